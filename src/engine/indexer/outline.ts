// A file's definitions, comments and links, by its language's grammar or scanner.
import { type Definition, qualifiedName } from '../../core/definitions.ts';
import type { Language, Tree } from '../../languages/language.ts';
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
}

const MAX_PARSED_CHARACTERS = 2_000_000;
const MAX_MENDED_CHARACTERS = 200_000;

/** Minified and generated text: its names are noise, and its trees are huge. */
export function isMinified(text: string, lines: readonly string[]): boolean {
  return text.length > 5000 && text.length / lines.length > 400;
}

async function treeOf(
  { grammar, reader }: Language,
  text: string,
): Promise<(Tree & { hasError?: boolean; cut?: boolean }) | undefined> {
  return grammar ? (await import('./syntax.ts')).parse(grammar, text) : reader?.read(text);
}

async function outlineAsIs(language: Language, text: string, lines: readonly string[]): Promise<Outline> {
  const { grammar, reader, linking } = language;
  const meaning = grammar ?? reader;
  if (!meaning) {
    const definitions = language.scan?.(lines) ?? [];
    return { definitions, comments: [], ...(language.role === 'unknown' && { flaw: 'no-grammar' }) };
  }
  const parsable = text.length <= MAX_PARSED_CHARACTERS && !isMinified(text, lines);
  const tree = parsable ? await treeOf(language, text) : undefined;
  if (!tree) return { definitions: [], comments: [], flaw: 'not-parsed' };
  const recording = new Recording(tree, meaning, linking);
  const { comments, attributes, drafts } = recording;
  const { kept, definitions } = drafts.settle(text, [...comments, ...attributes], linking?.overloads !== undefined);
  const flaw = tree.hasError ? 'syntax-error' : tree.cut ? 'not-parsed' : undefined;
  return { definitions, comments, links: linking && writeLinks(recording, kept, linking), flaw };
}

/** The text with blanks for each top-level block, an unindented line after an empty one, that does not parse alone. */
async function withoutBrokenBlocks(language: Language, text: string): Promise<string> {
  let kept = '';
  for (const block of text.split(/(?<=\n\n)(?=[^\s)\]}])/)) {
    const tree = await treeOf(language, block);
    kept += tree && !tree.hasError ? block : block.replace(/[^\n]/g, ' ');
  }
  return kept;
}

/** An unclosed bracket can swallow the rest of a file, which is common in mid-edit. Then that block is left out instead. */
export async function outlineOf(language: Language, text: string, lines: readonly string[]): Promise<Outline> {
  const whole = await outlineAsIs(language, text, lines);
  if (whole.flaw !== 'syntax-error' || text.length > MAX_MENDED_CHARACTERS) return whole;
  const rest = await outlineAsIs(language, await withoutBrokenBlocks(language, text), lines);
  const known = new Set(whole.definitions.map((definition) => qualifiedName(whole.definitions, definition)));
  const regains = rest.definitions.some((definition) => !known.has(qualifiedName(rest.definitions, definition)));
  // The broken block's own definition is a fair price for those that follow it.
  const isBetter = !rest.flaw && regains && rest.definitions.length >= whole.definitions.length - 1;
  return isBetter ? { ...rest, flaw: 'syntax-error' } : whole;
}
