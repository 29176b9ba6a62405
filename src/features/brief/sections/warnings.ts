// What could trip an agent up before it starts.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { someOf } from '../../../core/phrases.ts';
import { ECOSYSTEMS } from '../../../ecosystems/registry.ts';
import { tryGit } from '../../../platform/git/git.ts';
import { gitRefusal } from '../../../platform/git/repository.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { pathFilter } from '../../../platform/workspace/path-filter.ts';
import { SKIP } from '../../../platform/workspace/tree.ts';
import { stampOf } from '../findings.ts';
import { defineSection } from '../section.ts';
import type { Survey } from '../survey.ts';

const UNFINISHED = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

async function unfinished({ project: { root, repository } }: Survey): Promise<string[]> {
  if (!repository) return [gitRefusal(root) ?? 'This folder is not in git.'];
  const folder = (await tryGit(root, ['rev-parse', '--absolute-git-dir'])).stdout.toString().trim();
  return Object.entries(UNFINISHED).flatMap(([mark, what]) =>
    folder && existsSync(resolve(folder, mark)) ? [`A ${what} is in progress.`] : [],
  );
}

async function exposed({ project, tree, classifier }: Survey): Promise<string[]> {
  const withheld = (await tree()).skipped.filter(
    ({ path, reason }) => reason === SKIP.withheld && !classifier.isAuxiliary(path),
  );
  const paths = withheld.map(({ path }) => path);
  return project.repository && paths.length > 0
    ? [`Git does not ignore ${someOf(paths, 2)}, which may hold credentials.`]
    : [];
}

/** A file that has changed or been hidden since it was indexed may no longer hold what was found. */
function fromIndex({ project: { root }, findings }: Survey, paths: ReadonlySet<string>): string[] {
  const { secrets = [], copyleft = [] } = findings() ?? {};
  const current = (found: typeof secrets): string[] =>
    found.filter(({ path, stamp }) => paths.has(path) && stamp === stampOf(root, path)).map(({ text }) => text);
  const samples =
    secrets.length > 0 ? readProjectSettings(root).release.sampleSecrets.map((glob) => pathFilter(root, glob)) : [];
  const places = current(secrets.filter(({ path }) => !samples.some((matches) => matches(path))));
  const packages = current(copyleft);
  return [
    ...(places.length > 0 ? [`Git tracks possible secrets in ${someOf(places, 2)}; see analyze secrets.`] : []),
    ...(packages.length > 0 ? [`Copyleft dependencies: ${someOf(packages, 2)}; see analyze licenses.`] : []),
  ];
}

export const warnings = defineSection({
  async gather(survey) {
    const [status, paths, ...found] = await Promise.all([
      survey.status(),
      survey.paths(),
      unfinished(survey),
      exposed(survey),
    ]);
    const conflicted = status?.changes.filter((change) => change.conflicted).map(({ path }) => path) ?? [];
    const rivals = ECOSYSTEMS.map(({ rivalLockFiles = [] }) => rivalLockFiles.filter((name) => paths.has(name)));
    const locks = rivals.find(({ length }) => length > 1) ?? [];
    return [
      ...(conflicted.length > 0 ? [`Conflicts in ${someOf(conflicted)}.`] : []),
      ...found.flat(),
      ...fromIndex(survey, paths),
      ...(locks.length > 1 ? [`Several package managers have a lock file: ${locks.join(', ')}.`] : []),
    ];
  },
  lines: (found) => found.map((warning) => `Warning: ${oneLine(warning, 240)}`),
});
