// A file's definitions, comments and links, by its language's grammar or scanner.
import type { Definition } from '../core/definitions.ts';
import type { Language, Tree } from '../languages/language.ts';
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

export async function outlineOf(language: Language, text: string, lines: readonly string[]): Promise<Outline> {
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
