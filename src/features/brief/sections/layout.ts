// Where things are: the largest folders, a monorepo's packages, and where the program starts.

import { posix } from 'node:path';
import type { Manifest } from '../../../ecosystems/manifest.ts';
import { packageFolders } from '../../../ecosystems/manifests.ts';
import { depthOf } from '../../../ecosystems/project-files.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';
import type { Classifier } from '../../../project/classifier.ts';
import { entriesNamedAfter, sourcesOfEntry, USUAL_ENTRY } from '../../../project/entry-names.ts';
import { defineSection, listLine } from '../section.ts';

function entriesOf(
  manifests: readonly Manifest[],
  paths: ReadonlySet<string>,
  packages: readonly string[],
  classifier: Classifier,
): string[] {
  const folders = new Set(['', ...packages]);
  const declared = manifests.flatMap(({ path, entries = [] }) =>
    entries.flatMap(
      (entry) =>
        sourcesOfEntry(entry)
          .map((source) => posix.join(folderOf(path), source))
          .find((source) => paths.has(source)) ?? [],
    ),
  );
  const isUsual = (path: string): boolean => {
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
      if (folders.has(folder)) return USUAL_ENTRY.test(path.slice(folder.length + 1));
    }
    return USUAL_ENTRY.test(path);
  };
  const namesakes = manifests
    .filter(({ path }) => !path.includes('/'))
    .flatMap(({ name = '' }) => entriesNamedAfter(name));
  const usual = [...paths].filter(
    (path) => (isUsual(path) || namesakes.includes(path)) && !classifier.isAuxiliary(path),
  );
  return [...new Set([...declared, ...usual])].sort((a, b) => depthOf(a) - depthOf(b));
}

export const layout = defineSection({
  async gather(survey) {
    const [paths, manifests] = await Promise.all([survey.paths(), survey.manifests()]);
    const counts = new Map<string, number>();
    for (const path of paths) {
      const top = path.slice(0, path.indexOf('/') + 1) || './';
      if (top === './' || !top.startsWith('.')) counts.set(top, (counts.get(top) ?? 0) + 1);
    }
    const packages = packageFolders(manifests);
    return {
      folders: [...counts].sort((a, b) => b[1] - a[1]).map(([path, files]) => ({ path, files })),
      packages,
      entries: entriesOf(manifests, paths, packages, survey.classifier),
    };
  },
  lines: ({ folders, packages, entries }, full) => [
    ...listLine(
      'Files',
      folders.map(({ path, files }) => `${path} ${files}`),
      6,
      full,
    ),
    ...listLine('Entry points', entries, 3, full),
    ...listLine('Packages', packages, 5, full),
  ],
});
