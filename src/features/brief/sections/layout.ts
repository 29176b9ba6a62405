// Where things are: the largest folders, a monorepo's packages, and where the program starts.
import { posix } from 'node:path';
import type { Manifest } from '../../../ecosystems/manifest.ts';
import { packageFolders } from '../../../ecosystems/manifests.ts';
import { depthOf } from '../../../ecosystems/project-files.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';
import type { Classifier } from '../../../project/classifier.ts';
import { defineSection, listLine } from '../section.ts';

const USUAL_ENTRY =
  /^(?:(?:src|lib)\/)?(?:main|index|lib|app|server|manage|Program)\.(?:[cm]?[jt]sx?|py|go|rs|cs|dart|c|cpp|php|zig)$|^cmd\/[^/]+\/main\.go$|^(?:src\/)?\w+\/__main__\.py$|^src\/\w+\/__init__\.py$|^src\/main\/.*Application\.(?:java|kt)$/;

/** A manifest names what the build makes; the source of that is what a reader wants. */
function sourcesOf(entry: string): string[] {
  const stem = entry
    .replace(/^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:cjs|esm|js)\/)?/, 'src/')
    .replace(/\.[cm]?js$/, '');
  return [...['.ts', '.tsx', '.js'].map((ending) => stem + ending), entry];
}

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
        sourcesOf(entry)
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
  // A library without either often has a file of its own name.
  const namesakes = manifests
    .filter(({ path }) => !path.includes('/'))
    .flatMap(({ name = '' }) => [`${name.split('/').at(-1)}.go`, `${name.toLowerCase()}/__init__.py`]);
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
