// Finds the tags of a template, and where the blocks that they open end. What is malformed is reported and skipped.
import type { HostFile, Range } from '../host.ts';

export interface Delimiter {
  /** It must have no capturing groups, since the delimiters are joined into one pattern with a group for each. */
  open: RegExp;
  /** Absent if the opening delimiter is the whole tag. */
  close?: RegExp;
  holds: 'code' | 'comment' | 'text';
}

export interface Tag extends Range {
  opening: string;
  /** The range between its delimiters. */
  code: Range;
  text: string;
}

/** Scanning stops after this many unclosed tags, because each one costs a search to the end of the text. */
const MAX_UNCLOSED = 20;
/** An end tag is matched with one of this many innermost blocks. */
const MAX_SKIPPED = 50;

export const STRING = /"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\]|\\[\s\S])*'?/g;

/** A second opening delimiter inside a tag means that the tag is unclosed, and that the end belongs to a later one. */
function holdsAnotherTag(opening: string, inner: string): boolean {
  const start = opening.slice(0, 2);
  if (!/^(?:\{[{%]|<%)$/.test(start) || !inner.includes(start)) return false;
  // The quotes of the markup that an unclosed tag runs into may make the next tag look like a part of a string.
  const runsIntoMarkup = inner.includes('\n') && inner.includes('</');
  return runsIntoMarkup || inner.replace(STRING, '').includes(start);
}

/** Returns the tags that hold code. If several delimiters match at one place, the first in the list is used. */
export function findTags(file: HostFile, delimiters: readonly Delimiter[]): Tag[] {
  const { text } = file;
  const next = new RegExp(delimiters.map(({ open }) => `(${open.source})`).join('|'), 'g');
  const closers = delimiters.map(({ close }) => new RegExp(close ?? '', 'g'));
  const tags: Tag[] = [];
  let unclosed = 0;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const [{ 0: opening, index: start }, position] = [found, found.slice(1).findIndex(Boolean)];
    const [{ holds }, closer] = [delimiters[position] as Delimiter, closers[position] as RegExp];
    closer.lastIndex = next.lastIndex;
    const closing = closer.exec(text);
    const code = { start: next.lastIndex, end: closing?.index ?? next.lastIndex };
    const inner = text.slice(code.start, code.end);
    if (!closing || (holds === 'code' && holdsAnotherTag(opening, inner))) {
      file.error(start, `${opening.trim()} is not closed`);
      if (++unclosed === MAX_UNCLOSED) break;
      continue;
    }
    const end = closer.lastIndex;
    next.lastIndex = end;
    if (holds === 'comment') file.comment({ start, end });
    if (holds === 'code') tags.push({ start, end, opening, code, text: inner });
  }
  return tags;
}

/** The kind of block that a tag opens or closes. An empty `closes` closes a block of any kind. */
export interface Boundary {
  opens?: string;
  closes?: string;
}

/** Maps each opening tag to the range of its block. An unclosed block ends where the enclosing block does. */
export function findBlocks(file: HostFile, tags: readonly Tag[], boundaryOf: (tag: Tag) => Boundary): Map<Tag, Range> {
  const blocks = new Map<Tag, Range>();
  const open: { tag: Tag; kind: string }[] = [];
  const abandon = (depth: number, end: number): void => {
    for (const { tag, kind } of open.splice(depth)) {
      file.error(tag.start, `the "${kind}" block is not closed`);
      blocks.set(tag, { start: tag.start, end });
    }
  };
  for (const tag of tags) {
    const { opens, closes } = boundaryOf(tag);
    if (opens) open.push({ tag, kind: opens });
    if (closes === undefined) continue;
    const innermost = open.slice(-MAX_SKIPPED).reverse();
    const skipped = innermost.findIndex(({ kind }) => !closes || kind === closes);
    if (skipped < 0) file.error(tag.start, `no ${closes ? `"${closes}" ` : ''}block is open here`);
    else abandon(open.length - skipped, tag.start);
    const opener = skipped < 0 ? undefined : open.pop()?.tag;
    if (opener) blocks.set(opener, { start: opener.start, end: tag.end });
  }
  abandon(0, file.text.length);
  return blocks;
}
