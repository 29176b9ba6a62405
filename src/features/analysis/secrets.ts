// The `secrets` report: where credentials are, and whether git tracks them. It never includes a value.

import { lstatSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import { purposeOf } from '../../engine/indexer/purpose.ts';
import { languageOf } from '../../languages/registry.ts';
import { git, recordsOf } from '../../platform/git/git.ts';
import { isWithheld } from '../../platform/secrets/withheld.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import { folderOf, isInGitFolder } from '../../platform/workspace/paths.ts';
import { byPath, MAX_FILE_BYTES, repositoryOf, SKIP } from '../../platform/workspace/tree.ts';
import { readRegularFile, scanWorkingTree } from '../../platform/workspace/working-tree.ts';
import { type Classifier, classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { type LocatedSecret, secretsInFile } from './secrets-kinds.ts';

export interface SecretFinding extends LocatedSecret {
  ref: string;
  text: string;
  path: string;
  /** Absent outside git. An `untracked` file is not ignored, so `git add` would take it. */
  git?: 'tracked' | 'untracked' | 'ignored';
  /** In a test, an example or the docs, where made-up values are common. */
  sample: boolean;
  /** The submodule or nested clone that holds the file. */
  repository?: string;
}

const FILES_PER_PAUSE = 200;
const GIT_STATES = { tracked: 'tracked by git', untracked: 'not tracked, and not ignored', ignored: 'ignored by git' };

export function mayBeMadeUp(classifier: Classifier, path: string): boolean {
  return /^(?:test|example|docs)$/.test(purposeOf(classifier, path)) || /\.(?:example|sample|template)$/.test(path);
}

function weightOf({ byShape, git: state, sample }: SecretFinding): number {
  return 4 * Number(state !== 'ignored' && !sample) + 2 * Number(byShape) + Number(!sample);
}

function summaryOf(findings: readonly SecretFinding[], files: number): string {
  const scope = `${count(files, 'file')} of the working tree; history is not searched`;
  if (findings.length === 0) return `No secrets found in ${scope}.`;
  const tracked = findings.filter(({ git: state }) => state === 'tracked');
  const samples = findings.filter(({ sample }) => sample).length;
  const advice = tracked.some(({ sample }) => !sample)
    ? ' Revoke any real one that was committed: deleting it leaves it in history.'
    : '';
  return `${count(findings.length, 'possible secret')} (${tracked.length} tracked by git, ${samples} in tests, examples or docs) in ${scope}.${advice}`;
}

export async function secretsReport(
  project: Project,
  request: { path?: string },
  call: Call,
): Promise<{ summary: string; findings: SecretFinding[]; gaps: Gap[] }> {
  const { root, repository } = project;
  const [inScope, hidden, classifier] = [pathFilter(root, request.path), hiddenPaths(project), classifierOf(project)];
  const listed = async (...flags: string[]): Promise<Set<string>> =>
    new Set(repository ? recordsOf(await git(root, ['ls-files', '-z', ...flags], { signal: call.signal })) : []);
  // `--directory` keeps out of ignored folders such as node_modules.
  const [tree, tracked, ignored] = await Promise.all([
    scanWorkingTree(project),
    listed(),
    listed('-oi', '--exclude-standard', '--directory'),
  ]);
  const seen = [...tree.files, ...tree.skipped.filter(({ reason }) => reason === SKIP.withheld)].map(
    ({ path }) => path,
  );
  // A .gitignore hides `.env` from every listing, in git or not.
  const beside = [...new Set(['', ...seen.map(folderOf)])].flatMap((folder) =>
    readdirSync(`${root}/${folder}`)
      .map((name) => posix.join(folder, name))
      .filter(isWithheld),
  );
  const local = [...ignored].filter(
    (path) => isWithheld(path) || /^(?:settings|code|template)$/.test(languageOf(path).role),
  );
  const paths = [...new Set([...seen, ...beside, ...local])].filter(
    (path) => inScope(path) && hidden(path) !== 'ignored' && !isInGitFolder(path),
  );
  for (const folder of tree.nested ?? []) {
    for (const path of recordsOf(await git(`${root}/${folder}`, ['ls-files', '-z']))) tracked.add(`${folder}/${path}`);
  }
  const unignored = new Set(seen);

  const findings: SecretFinding[] = [];
  const unread = tree.skipped
    .filter(({ path, reason }) => inScope(path) && (reason === SKIP.large || reason === SKIP.unreadable))
    .map(({ path }) => path);
  for (const [index, path] of paths.entries()) {
    if (index % FILES_PER_PAUSE === 0) await pause(undefined, { signal: call.signal });
    const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const bytes = stats.size <= MAX_FILE_BYTES ? readRegularFile(`${root}/${path}`) : undefined;
    if (!bytes) unread.push(path);
    const state = repository && (tracked.has(path) ? 'tracked' : unignored.has(path) ? 'untracked' : 'ignored');
    const nested = repositoryOf(tree.nested ?? [], path);
    const sample = mayBeMadeUp(classifier, path);
    for (const secret of bytes ? secretsInFile(path, bytes) : []) {
      const text = [secret.kind, state && GIT_STATES[state], sample && 'may be a sample'].filter(Boolean).join(', ');
      findings.push({
        ref: `${path}:${secret.line}`,
        text,
        path,
        ...secret,
        git: state,
        sample,
        ...(nested && { repository: nested }),
      });
    }
  }
  findings.sort((a, b) => weightOf(b) - weightOf(a) || byPath(a, b) || a.line - b.line);
  const gaps =
    unread.length > 0
      ? [{ code: 'skipped', message: `Too large or unreadable, so not searched: ${someOf(unread)}.` }]
      : [];
  return { summary: summaryOf(findings, paths.length), findings, gaps };
}
