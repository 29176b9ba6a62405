// What a package manifest says, whatever its format.
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';

export type Ecosystem =
  'npm' | 'pypi' | 'cargo' | 'go' | 'maven' | 'composer' | 'gem' | 'pub' | 'hex' | 'nuget' | 'swift';

export interface Dependency {
  name: string;
  version?: string;
  /** Only for developing the package: tests, tools, docs. */
  dev: boolean;
  /** Listed only because another dependency needs it. */
  indirect?: boolean;
}

export interface Declared {
  name?: string;
  version?: string;
  description?: string;
  dependencies: Dependency[];
  /** Globs, from the manifest's folder, of the packages in its workspace. */
  members?: string[];
  /** From the manifest's folder. */
  entries?: string[];
  scripts?: Record<string, string>;
  /** Tools that it configures or names without depending on them. */
  tools?: string[];
}

export interface Manifest extends Declared {
  path: string;
  ecosystem: Ecosystem;
}

export interface Format {
  /** Matched against the file's name. */
  file: RegExp;
  ecosystem: Ecosystem;
  /** Takes decoded text, and throws if it is not of this format. */
  read(text: string): Declared | Promise<Declared>;
}

// A field of an unexpected type is passed over: manifests allow many shapes, and the rest is still of use.
export const text = z.string().optional().catch(undefined);
export const table = z.record(z.string(), z.unknown()).catch({});
export const strings = z
  .array(z.unknown())
  .catch([])
  .transform((items) => items.filter((item) => typeof item === 'string'));

export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

export function identityIn(fields: unknown): Pick<Declared, 'name' | 'version' | 'description'> {
  const [name, version, description] = ['name', 'version', 'description'].map((key) => text.parse(at(fields, key)));
  return { name, version, description };
}

/** From a table of names to versions, or to tables with a `version`. */
export function dependenciesIn(fields: unknown, dev: boolean): Dependency[] {
  return Object.entries(table.parse(fields)).map(([name, wanted]) => {
    return { name, version: text.parse(wanted) ?? text.parse(at(wanted, 'version')), dev };
  });
}

export function scriptsIn(fields: unknown): Record<string, string> {
  return Object.fromEntries(Object.entries(table.parse(fields)).map(([name, body]) => [name, text.parse(body) ?? '']));
}

export function parseJson(source: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(source, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  throw new Error(`${printParseErrorCode(error.error)} on line ${source.slice(0, error.offset).split('\n').length}`);
}

export async function parseToml(source: string): Promise<unknown> {
  return (await import('smol-toml')).parse(source, { integersAsBigInt: 'asNeeded' });
}

export async function parseYaml(source: string): Promise<unknown> {
  return (await import('yaml')).parse(source, { logLevel: 'error', prettyErrors: false });
}
