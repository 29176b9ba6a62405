// Source code as answers show it: with line numbers, and with what is left out marked.
import { count } from './phrases.ts';
import { clip } from './text.ts';

export function numbered(line: number, text: string, width = 240): string {
  return `${line}  ${clip(text, width)}`.trimEnd();
}

/** Marks text that others wrote as a quotation, so that an agent does not take it for the tool's own words. */
export function quoted(text: string): string {
  return text
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

/** The chosen lines of a text that starts at `startLine`, without their common indent. */
export function excerpt(lines: readonly string[], startLine: number, chosen: ReadonlySet<number>): string[] {
  const shown = lines.filter((text, index) => chosen.has(startLine + index) && text.trim());
  const indent = shown.reduce((least, text) => Math.min(least, text.search(/\S/)), Number.POSITIVE_INFINITY);
  const listing: string[] = [];
  let skipped = 0;
  lines.forEach((text, index) => {
    if (!text.trim()) return;
    if (!chosen.has(startLine + index)) {
      skipped = index + 1;
      return;
    }
    if (skipped > 0 && listing.length > 0) listing.push('...');
    skipped = 0;
    listing.push(numbered(startLine + index, text.slice(indent)));
  });
  const rest = lines.length - 1 - lines.findLastIndex((text, index) => chosen.has(startLine + index) && text.trim());
  return skipped > 0 ? [...listing, `... ${count(rest, 'more line')}`] : listing;
}
