// Replaces one definition with new text, and keeps whatever that text leaves out: the comments and decorators before
// it, other code on its lines, and a comment after it.
import { type Definition, isData, isTitle } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import { clip } from '../../../core/text.ts';
import { indentOf } from '../text/lines.ts';
import { keepLead, type Merged, splitLead } from './lead.ts';
import type { Extent } from './outline.ts';

/** What may follow a definition on a line of its own: a separator and a comment. */
const LINE_END = /^((?:\s*[;,])?)(\s*(?:(?:\/\/|#|--).*|\/\*.*\*\/\s*)?)$/;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
const unchanged = (text: string): Merged => ({ text, kept: [], dropped: [] });

/**
 * The definition's lines, split into its leading comments and decorators, the code before it, the definition itself,
 * and the rest.
 */
interface Pieces {
  lead: string;
  before: string;
  own: string;
  after: string;
}

function piecesOf(old: string, { name }: Definition, { range }: Extent): Pieces {
  const bodyStart = old.length - splitLead(old, name).body.length;
  const start = Math.max(bodyStart, range?.start ?? 0);
  const own = old.slice(start, range?.end).trimEnd();
  return {
    lead: old.slice(0, bodyStart),
    before: old.slice(bodyStart, start),
    own,
    after: old.slice(start + own.length),
  };
}

/** Whether the definition's lines hold other code too. */
export function sharesLines(old: string, definition: Definition, extent: Extent): boolean {
  const { before, after } = piecesOf(old, definition, extent);
  return extent.neighbours.length > 0 || before !== '' || !LINE_END.test(after);
}

/** Whether the text names all other definitions on the lines, so that it may be meant for the lines as a whole. */
export function namesNeighbours(text: string, { neighbours }: Extent): boolean {
  const words = new Set(wordsOf(text));
  return neighbours.length > 0 && neighbours.every((name) => wordsOf(name).every((word) => words.has(word)));
}

/** Replaces the definition's whole lines with the text. */
export function replaceLines(old: string, fresh: string, definition: Definition, extent: Extent): Merged {
  if (definition.kind === 'section') return unchanged(fresh);
  const merged = keepLead(old, fresh, definition.name);
  const [, separator = '', comment = ''] = LINE_END.exec(piecesOf(old, definition, extent).after) ?? [];
  const lastLine = fresh.slice(fresh.lastIndexOf('\n') + 1);
  if (isTitle(definition.kind) || /(?:^|\s)(?:\/\/|#|--|\/\*)(?=[^"'`]*$)/.test(lastLine)) return merged;
  if (comment.trim() && lastLine.includes(comment.trim())) return merged;
  return { ...merged, text: merged.text + (/[;,]$/.test(lastLine) ? '' : separator) + comment };
}

function cannotSeparate(old: string, { name }: Definition, reference: string): LoreError {
  const shown = clip(splitLead(old, name).body.split('\n')[0] ?? '', 120);
  const next = 'Use replace, or give the whole line with all that it defines.';
  return new LoreError(
    'refused',
    `${reference} shares its line with other code, which this text would lose: ${shown}\n${next}`,
  );
}

/** For a definition that shares its lines: replaces only its own part of them. Empty text removes that part. */
export function replaceWithin(
  old: string,
  fresh: string,
  definition: Definition,
  extent: Extent,
  reference: string,
): Merged {
  const { name, kind } = definition;
  const { lead, before, own, after } = piecesOf(old, definition, extent);
  // In `a, b = pair` the name has no text of its own.
  if (!extent.range || (own === name && /^[^;{]*=/.test(after))) throw cannotSeparate(old, definition, reference);
  if (!fresh) {
    const isLast = !/^\s*[;,]/.test(after) || (after.trimStart().startsWith(';') && /,\s*$/.test(before));
    const [left, right] = isLast
      ? [before.replace(/,?\s*$/, ''), after]
      : [before, after.replace(/^\s*[;,][ \t]*/, '')];
    return unchanged(lead + (left ? left + right : right.trimStart()));
  }

  const given = splitLead(fresh, name);
  let { body } = given;
  // The text may repeat the code around the definition, as `read` shows it.
  const repeatsBefore = before !== '' && body.startsWith(before.trimEnd());
  if (repeatsBefore) body = body.slice(before.trimEnd().length).trimStart();
  if ((repeatsBefore || wordsOf(after).length > 0) && after.trim() && body.endsWith(after.trim()))
    body = body.slice(0, -after.trim().length).trimEnd();
  if (isData(kind) && own.startsWith(name) && !body.startsWith(name)) {
    // One of several declarators shares its keywords and type with the others, so the text can only repeat them.
    const opening = body.slice(0, Math.max(0, body.search(new RegExp(`\\b${name.replace(/\W/g, '\\$&')}\\b`))));
    const shared = new Set(wordsOf(before));
    if (wordsOf(opening).some((word) => !shared.has(word))) throw cannotSeparate(old, definition, reference);
    body = body.slice(opening.length);
  }
  if (!/[;,]$/.test(own)) body = body.replace(/[;,]$/, '');
  const freshLead = given.lead.map(({ text }) => text).join('');
  if (before === '' || isData(kind)) return keepLead(old, indentOf(old) + freshLead + before + body + after, name);
  const inner = keepLead(own, (repeatsBefore ? '' : freshLead) + body, name);
  return { ...inner, text: lead + before + inner.text + after };
}
