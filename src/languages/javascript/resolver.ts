// Finds the file behind a specifier: by its path, or among the paths that aliases and packages map it to.
// It reads the listed files and not the disk, so it also works for a revision and without installed packages.
import type { Layout, Locate, Resolver } from '../language.ts';
import { joinPath, parentOf } from '../paths.ts';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts'];
/** Bundlers can be set to find components without their extension too. */
const COMPONENT_EXTENSIONS = ['.vue', '.svelte', '.astro'];

export function resolver(layout: Layout, locate: Locate): Resolver {
  const fileAt = (path: string): string | undefined => {
    // TypeScript's sources are imported by the names of their outputs.
    const bare = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
    return [
      path,
      ...EXTENSIONS.map((ending) => bare + ending),
      ...COMPONENT_EXTENSIONS.map((ending) => path + ending),
      ...[...EXTENSIONS, ...COMPONENT_EXTENSIONS].map((ending) => `${path ? `${path}/` : ''}index${ending}`),
    ].find((file) => layout.has(file));
  };
  return (written, from) => {
    const specifier = written.replace(/\?.*/, '');
    const beside = /^\.\.?(?:\/|$)/.test(specifier) ? fileAt(joinPath(parentOf(from), specifier)) : undefined;
    const file =
      beside ?? locate(specifier, from).reduce<string | undefined>((found, path) => found ?? fileAt(path), undefined);
    return file === undefined ? undefined : { files: [file] };
  };
}
