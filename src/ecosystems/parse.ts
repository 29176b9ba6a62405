// Parsers for the formats that manifests are written in, and tolerant ways to read their fields.
import type { XmlElement } from '@rgrove/parse-xml';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { parse as parseTomlText } from 'smol-toml';
import { z } from 'zod';

// A field of an unexpected type is skipped: manifests allow many shapes, and the rest is still useful.
export const text = z.string().optional().catch(undefined);
export const table = z.record(z.string(), z.unknown()).catch({});
export const strings = z
  .array(z.unknown())
  .catch([])
  .transform((items) => items.filter((item) => typeof item === 'string'));

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

/** Allows comments and trailing commas. */
export function parseJson(source: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(source, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  throw new Error(`${printParseErrorCode(error.error)} on line ${source.slice(0, error.offset).split('\n').length}`);
}

/** For settings files that their own tools accept despite syntax errors. */
export const parseJsonLeniently = (source: string): unknown => parse(source, [], { allowTrailingComma: true });

export const parseToml = (source: string): unknown => parseTomlText(source, { integersAsBigInt: 'asNeeded' });

export async function parseYaml(source: string): Promise<unknown> {
  return (await import('yaml')).parse(source, { logLevel: 'error', prettyErrors: false });
}

export async function parseXml(source: string): Promise<XmlElement | undefined> {
  const parser = await import('@rgrove/parse-xml');
  return parser.parseXml(source.trimStart(), { ignoreUndefinedEntities: true }).root ?? undefined;
}

export function elementsAt(parent: XmlElement | undefined, ...path: string[]): XmlElement[] {
  const named = (element: XmlElement, name: string): XmlElement[] =>
    element.children.filter(
      (child): child is XmlElement => child.type === 'element' && 'name' in child && child.name === name,
    );
  return path.reduce((found, name) => found.flatMap((element) => named(element, name)), parent ? [parent] : []);
}

export function textAt(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return elementsAt(parent, ...path)[0]?.text.trim() || undefined;
}
