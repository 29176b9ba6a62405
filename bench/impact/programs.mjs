// What the suites share: listing a project's sources, and running a program that writes a report.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { git } from '../checkout.mjs';

export const sourcesOf = (root, folder, pattern) =>
  git(root, 'ls-files', folder)
    .split('\n')
    .filter(
      (path) => pattern.test(path) && !/\.(?:test|d)\.|test-utils|\/(?:tests|migrations)\/|\/test\.py$/.test(path),
    );

/** Runs a suite and gives the report that it writes. */
export function reportOf(root, command, argsFor, env) {
  const report = `${root}.report`;
  rmSync(report, { force: true });
  const { stderr } = spawnSync(command, argsFor(report), {
    cwd: root,
    env: { ...process.env, ...env },
    maxBuffer: 1e9,
  });
  return existsSync(report) ? readFileSync(report, 'utf8') : { stderr: String(stderr) };
}
