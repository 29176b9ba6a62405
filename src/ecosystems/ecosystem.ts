// What an ecosystem's folder supplies. Shared code reads these fields and never an ecosystem's name.
import type { Locate } from '../languages/language.ts';
import type { ManifestFormat } from './manifest.ts';
import type { ProjectFiles } from './project-files.ts';

/** How the imports of one family of languages relate to the ecosystem's packages. */
export interface ImportRules {
  /** As in a language's `Linking.family`. */
  family: string;
  /** Reads the aliases, source roots and local packages that the project declares. */
  locator(files: ProjectFiles): Promise<Locate>;
  isRelative(specifier: string): boolean;
  /** The package that an import needs. Gives nothing for the standard library, and for whatever is no package. */
  packageOf(specifier: string): string | undefined;
  /** Whether a declared dependency supplies the package that `packageOf` gave. */
  provides(declared: string, wanted: string): boolean;
}

/** Each field but `name` is one ability, which an ecosystem may lack. */
export interface Ecosystem {
  name: string;
  /** The package registry, if it is that of another ecosystem. Results show this name. */
  registry?: string;
  manifests?: readonly ManifestFormat[];
  imports?: ImportRules;
}
