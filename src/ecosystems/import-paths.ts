// What the ecosystems know about imports, in the form that a language's resolver takes.
import type { Locate } from '../languages/language.ts';
import { withFilesAboveRoot } from '../platform/workspace/above-root.ts';
import type { Tree } from '../platform/workspace/tree.ts';
import type { Project } from '../project/project.ts';
import { ProjectFiles } from './project-files.ts';
import { ECOSYSTEMS } from './registry.ts';

type Files = Pick<Tree, 'files' | 'read'>;

/**
 * Returns a locator for each language family. A root inside a larger repository also uses the settings in the folders
 * above it.
 */
export async function importLocators(
  project: Project,
  tree: Files,
  families: ReadonlySet<string>,
): Promise<Map<string, Locate>> {
  const prefix = project.repository?.prefix ?? '';
  const files = new ProjectFiles(await withFilesAboveRoot(project, tree));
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
