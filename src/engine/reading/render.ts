// What was read, as text. Each item gets a fair share of the budget and says how to get what it left out.
import type { Budget } from '../../core/budget.ts';
import { numbered, quoted } from '../../core/listing.ts';
import { offsetOf } from '../../core/pages.ts';
import { count } from '../../core/phrases.ts';
import { spanReference } from '../../core/references.ts';
import { clip, splitLines } from '../../core/text.ts';
import type { Item, ReadRequest, ReadResult } from './item.ts';

export const LINE_WIDTH = 1000;

function heading({ ref, kind, startLine, endLine, lineCount, hash, text }: Item): string {
  if (kind === 'choices') return `${ref} has ${splitLines(text).length} definitions; read one:`;
  if (!hash) return ref;
  const whole = startLine === 1 && endLine === lineCount;
  const lines = startLine === endLine ? `line ${startLine}` : `lines ${startLine}-${endLine}`;
  return `${ref}  ${whole ? count(lineCount ?? 0, 'line') : `${lines} of ${lineCount}`}  hash ${hash}`;
}

/** A view has long runs of empty lines where it leaves something out. Only the first two of each are listed. */
function sourceLines({ text, isView, startLine = 1 }: Item): { number: number; line: string }[] {
  const lines = splitLines(text);
  const all = lines.map((line, index) => ({ number: startLine + index, line }));
  return isView ? all.filter(({ line }, index) => line || lines[index - 1] || lines[index - 2]) : all;
}

function listingOf(item: Item): string[] {
  const { kind, text } = item;
  if (kind === 'source') return sourceLines(item).map(({ number, line }) => numbered(number, line, LINE_WIDTH));
  return splitLines(text).flatMap((line) => {
    // A paragraph is often one long line, so it is split rather than cut, and paging can reach all of it.
    return kind === 'record' ? (line.match(/.{1,1000}/gsu) ?? ['']).map(quoted) : clip(line, LINE_WIDTH);
  });
}

function remainder(item: Item, total: number, shown: number): string {
  const { kind, path = '', endLine = 1 } = item;
  const more = `... ${count(total - shown, 'more line')}`;
  if (kind !== 'source') return `${more}; next: cursor "c${shown}"`;
  return `${more}; read "${spanReference(path, { startLine: sourceLines(item)[shown]?.number ?? endLine, endLine })}", or use outline`;
}

function renderItem(item: Item, offset: number, budget: Budget): string {
  const listing = listingOf(item);
  if (offset > 0 && offset >= listing.length) return `${heading(item)}\nNo more: that cursor is past the end.`;
  const notes = budget.share(0.3).take(item.notes ?? []);
  budget.charge([heading(item), remainder(item, listing.length, 0), ...notes, ''].join('\n'));
  const shown = budget.take(listing.slice(offset));
  // Part of the first line is always shown, so that paging makes progress.
  const first = listing[offset];
  if (shown.length === 0 && first !== undefined) shown.push(clip(first, Math.max(20, Math.floor(budget.tokens))));
  const rest = offset + shown.length < listing.length ? [remainder(item, listing.length, offset + shown.length)] : [];
  return [heading(item), ...shown, ...rest, ...notes].join('\n');
}

export function renderItems({ items }: ReadResult, { cursor }: ReadRequest, budget: Budget): string {
  const rendered = new Map<Item, string>();
  // Short items are rendered first, so that the budget they do not need goes to the long ones.
  items
    .toSorted((a, b) => a.text.length - b.text.length)
    .forEach((item, index) => {
      const text = renderItem(item, offsetOf(cursor), budget.share(1 / (items.length - index)));
      budget.charge(`${text}\n`);
      rendered.set(item, text);
    });
  return items.map((item) => rendered.get(item)).join('\n\n');
}
