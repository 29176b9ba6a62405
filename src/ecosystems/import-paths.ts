// What the ecosystems know about imports, in the form that a language's resolver takes.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locate } from '../languages/language.ts';
import { foldersAbove, joinPath } from '../languages/paths.ts';
import type { Tree, TreeFile } from '../platform/workspace/tree.ts';
import { readRegularFile } from '../platform/workspace/working-tree.ts';
import type { Project } from '../project/project.ts';
import { ProjectFiles } from './project-files.ts';
import { ECOSYSTEMS } from './registry.ts';

type Files = Pick<Tree, 'files' | 'read'>;

/** The tree as seen from the repository's top, with the files that lie directly in the folders above the root. */
function seenFromTop(tree: Files, top: string, prefix: string): Files {
  const inside = new Map(tree.files.map((file) => [prefix + file.path, file]));
  const outside = foldersAbove(prefix.slice(0, -1)).flatMap((folder) =>
    readdirSync(join(top, folder), { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }): TreeFile => ({ path: joinPath(folder, name), size: 0, stamp: '' })),
  );
  return {
    files: [...outside, ...tree.files.map(({ path, size, stamp }) => ({ path: prefix + path, size, stamp }))],
    async read(files) {
      const contents = await tree.read(files.flatMap(({ path }) => inside.get(path) ?? []));
      return files.map(({ path }) => (inside.has(path) ? contents.shift() : readRegularFile(join(top, path))));
    },
  };
}

/** By family of languages. A root below the repository's top also follows the settings in the folders above it. */
export async function importLocators(
  { repository }: Project,
  tree: Files,
  families: ReadonlySet<string>,
): Promise<Map<string, Locate>> {
  const prefix = repository?.prefix ?? '';
  const files = new ProjectFiles(repository && prefix ? seenFromTop(tree, repository.top, prefix) : tree);
  const locators = new Map<string, Locate>();
  for (const { imports } of ECOSYSTEMS) {
    if (!imports || !families.has(imports.family)) continue;
    const locate = await imports.locator(files);
    const withinRoot: Locate = (specifier, from) =>
      locate(specifier, prefix + from)
        .filter((path) => `${path}/`.startsWith(prefix))
        .map((path) => path.slice(prefix.length));
    locators.set(imports.family, prefix ? withinRoot : locate);
  }
  return locators;
}
