// What a package manifest says, whatever its format.
import { joinPath } from '../languages/paths.ts';
import { folderOf } from '../platform/workspace/paths.ts';
import { at, table, text } from './parse.ts';

export interface Dependency {
  name: string;
  version?: string;
  /** Only for developing the package: tests, tools, docs. */
  dev: boolean;
  /** Listed only because another dependency needs it. */
  indirect?: boolean;
}

/** Paths and globs are relative to the manifest's folder. */
export interface ManifestContent {
  name?: string;
  version?: string;
  description?: string;
  dependencies: Dependency[];
  /** Globs of the packages in its workspace. */
  members?: string[];
  /** The files of its programs and of its main module. */
  entries?: string[];
  scripts?: Record<string, string>;
  /** Tools that it configures or names without depending on them. */
  tools?: string[];
  /** Set if its development dependencies end up in the product, as in a bundled application. */
  bundlesDevDependencies?: boolean;
  /** The whole parsed document, from which its own ecosystem reads further settings. */
  document?: unknown;
}

export interface Manifest extends ManifestContent {
  path: string;
  /** The registry that its dependencies come from. */
  ecosystem: string;
}

export interface ManifestFormat {
  /** Matched against the file's name. */
  file: RegExp;
  /** Takes decoded text, and throws if it is not of this format. */
  read(text: string): ManifestContent | Promise<ManifestContent>;
}

export function identityIn(fields: unknown): Pick<ManifestContent, 'name' | 'version' | 'description'> {
  const [name, version, description] = ['name', 'version', 'description'].map((key) => text.parse(at(fields, key)));
  return { name, version, description };
}

/** Reads dependencies from a table that maps each name to a version, or to a table with a `version`. */
export function dependenciesIn(fields: unknown, dev: boolean): Dependency[] {
  return Object.entries(table.parse(fields)).map(([name, wanted]) => {
    return { name, version: text.parse(wanted) ?? text.parse(at(wanted, 'version')), dev };
  });
}

/** A script may be a list of commands, which run one after another. */
export function scriptsIn(fields: unknown): Record<string, string> {
  const bodyOf = (value: unknown): string =>
    Array.isArray(value) ? value.map(bodyOf).join(' && ') : (text.parse(at(value, 'command') ?? value) ?? '');
  return Object.fromEntries(Object.entries(table.parse(fields)).map(([name, value]) => [name, bodyOf(value)]));
}

/**
 * Reads dependencies from a manifest that is a program. It is never run, so only literal declarations are found.
 * `pattern` has the groups `name` and, optionally, `version`.
 */
export function literalDependencies(source: string, pattern: RegExp, dev?: RegExp): Dependency[] {
  return source.split('\n').flatMap((line) => {
    const isCode = line.length < 500 && !/^\s*(?:#|\/\/|\/?\*)/.test(line);
    const { name, version } = (isCode && pattern.exec(line)?.groups) || {};
    return name ? [{ name, version, dev: dev?.test(line) ?? false }] : [];
  });
}

/** The entry files that the manifests name, relative to the root. */
export const declaredEntries = (manifests: readonly Manifest[]): Set<string> =>
  new Set(manifests.flatMap(({ path, entries = [] }) => entries.map((entry) => joinPath(folderOf(path), entry))));

/** Whether the manifest depends on the package or configures it. */
export function uses(manifest: ManifestContent | undefined, name: string): boolean {
  return !!manifest && (!!manifest.tools?.includes(name) || manifest.dependencies.some((one) => one.name === name));
}

/** Like `uses`, but any package whose name has this prefix counts, such as a plugin. */
export function usesFamily(manifest: ManifestContent | undefined, prefix: string): boolean {
  return uses(manifest, prefix) || !!manifest?.dependencies.some(({ name }) => name.startsWith(prefix));
}
