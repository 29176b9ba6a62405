// A file's definitions, comments and links, by its language's grammar, reader or scanner.

import { type Definition, qualifiedName } from '../../core/definitions.ts';
import type { Host } from '../../languages/host.ts';
import type { Language, Meaning } from '../../languages/language.ts';
import { LANGUAGES } from '../../languages/registry.ts';
import { inChildProcess } from '../../platform/process/pool.ts';
import { mayChangeV8Flags } from '../../platform/process/v8-flags.ts';
import { type ParsedTree, type Problem, readHost } from './embedded.ts';
import type { StoredLinks } from './links.ts';
import { Recording } from './record/recording.ts';
import { writeLinks } from './record/write-links.ts';
import type { Place } from './syntax.ts';

/** Why a file's definitions may be missing. */
export type Flaw = 'syntax-error' | 'no-grammar' | 'not-parsed';

export interface Outline {
  /** In source order, each parent before its children. */
  definitions: Definition[];
  comments: Place[];
  links?: StoredLinks;
  flaw?: Flaw;
  /** The places that cause the flaw, in a file that embeds other languages. */
  problems?: readonly Problem[];
}

/** `language` is a position in the registry. */
export interface ParseTask {
  want: 'outline' | 'errors';
  language: number;
  text: string;
  path?: string;
}

const parseInChild = inChildProcess<ParseTask, Outline | number[]>('parse-worker');

/** Some grammars are safe only with changed V8 flags, so the library runs those in a process of its own. */
const needsChild = (language: Language): boolean =>
  !!(language.host?.embeds ?? language).grammar?.unoptimised && !mayChangeV8Flags() && LANGUAGES.includes(language);

const NOT_PARSED: Outline = { definitions: [], comments: [], flaw: 'not-parsed' };
const MAX_PARSED_CHARACTERS = 2_000_000;
const MAX_RETRIED_CHARACTERS = 200_000;

/** Minified text is not parsed, since its names mean nothing and its trees are huge. */
export function isMinified(text: string, lines: readonly string[]): boolean {
  return text.length > 5000 && text.length / lines.length > 400;
}

export async function treeOf({ grammar, reader }: Language, text: string): Promise<ParsedTree | undefined> {
  return grammar ? (await import('./syntax.ts')).parse(grammar, text) : reader?.read(text);
}

export function outlineOfRecording(recording: Recording, { linking }: Language, text: string): Outline {
  const { comments, attributes, drafts } = recording;
  const { kept, definitions } = drafts.settle(text, [...comments, ...attributes], linking?.overloads !== undefined);
  return { definitions, comments, links: linking && writeLinks(recording, kept, linking) };
}

function record(tree: ParsedTree, meaning: Meaning, language: Language, text: string): Outline {
  const flaw = tree.hasError ? 'syntax-error' : tree.cut ? 'not-parsed' : undefined;
  try {
    return { ...outlineOfRecording(new Recording(tree, meaning, language.linking), language, text), flaw };
  } catch {
    // A bug in a language's rules loses this file's symbols, and must not fail the whole index.
    return NOT_PARSED;
  }
}

async function outlineOfHost(language: Language, host: Host, text: string, path: string): Promise<Outline> {
  const tree = await readHost(host, text, path, treeOf);
  const outline = record(tree, tree.meaning, language, text);
  if (outline === NOT_PARSED) return outline;
  if (tree.hasError) return { ...outline, problems: tree.errors };
  return tree.unreadParts.length > 0 ? { ...outline, flaw: 'no-grammar', problems: tree.unreadParts } : outline;
}

async function outlineAsIs(language: Language, text: string, lines: readonly string[], path: string): Promise<Outline> {
  const { grammar, reader, host } = language;
  const meaning = grammar ?? reader;
  if (!meaning && !host) {
    const definitions = language.scan?.(lines) ?? [];
    return { definitions, comments: [], ...(language.role === 'unknown' && { flaw: 'no-grammar' }) };
  }
  if (text.length > MAX_PARSED_CHARACTERS) return NOT_PARSED;
  // Markup has long lines for other reasons, such as the paths of an icon.
  if (host) return outlineOfHost(language, host, text, path);
  const tree = isMinified(text, lines) ? undefined : await treeOf(language, text);
  return tree && meaning ? record(tree, meaning, language, text) : NOT_PARSED;
}

/**
 * Blanks out each top-level block that does not parse alone. A block starts at an unindented line after an empty one.
 */
async function withoutBrokenBlocks(language: Language, text: string): Promise<string> {
  let kept = '';
  for (const block of text.split(/(?<=\n\n)(?=[^\s)\]}])/)) {
    const tree = await treeOf(language, block);
    kept += tree && !tree.hasError ? block : block.replace(/[^\n]/g, ' ');
  }
  return kept;
}

/**
 * An unclosed bracket can swallow the rest of a file, which is common in mid-edit. Then that block is left out instead.
 * The path matters only to a host that names what it defines after the file.
 */
export async function outlineOf(
  language: Language,
  text: string,
  lines: readonly string[],
  path = '',
): Promise<Outline> {
  if (needsChild(language))
    return parseInChild({ want: 'outline', language: LANGUAGES.indexOf(language), text, path }) as Promise<Outline>;
  const whole = await outlineAsIs(language, text, lines, path);
  if (whole.flaw !== 'syntax-error' || !language.grammar || text.length > MAX_RETRIED_CHARACTERS) return whole;
  const rest = await outlineAsIs(language, await withoutBrokenBlocks(language, text), lines, path);
  const known = new Set(whole.definitions.map((definition) => qualifiedName(whole.definitions, definition)));
  const findsMore = rest.definitions.some((definition) => !known.has(qualifiedName(rest.definitions, definition)));
  // Losing the broken block's own definition is acceptable if those after it are found.
  const isBetter = !rest.flaw && findsMore && rest.definitions.length >= whole.definitions.length - 1;
  return isBetter ? { ...rest, flaw: 'syntax-error', problems: whole.problems } : whole;
}

/** Where the language's grammar finds errors in the text, without the rewriting that hides some of them from an outline. */
export async function errorOffsetsIn(language: Language, text: string): Promise<readonly number[]> {
  const { grammar } = language;
  if (!grammar) return [];
  if (needsChild(language))
    return parseInChild({ want: 'errors', language: LANGUAGES.indexOf(language), text }) as Promise<number[]>;
  const { parse } = await import('./syntax.ts');
  return (await parse({ ...grammar, prepare: undefined, lastResort: undefined }, text))?.errorOffsets ?? [];
}
