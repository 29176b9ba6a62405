// Says where a text that was not found comes closest, so that the next try can succeed without another read.
import { distance } from 'fastest-levenshtein';
import { numbered } from '../../../core/listing.ts';
import { splitLines } from '../../../core/text.ts';

const MAX_COMPARED = 20_000;
const MAX_SHOWN = 12;
const keyOf = (line: string): string => line.replace(/\s+/g, '').slice(0, 120);

export function nearestMatch(shown: readonly string[], text: string): string {
  const [keys, wanted] = [shown.map(keyOf), splitLines(text).map(keyOf)];
  const offsets = new Map(wanted.flatMap((key, index) => (key.length > 3 ? [[key, index] as const] : [])).reverse());
  const votes = new Map<number, number>();
  keys.forEach((key, index) => {
    const offset = offsets.get(key);
    if (offset !== undefined) votes.set(index - offset, (votes.get(index - offset) ?? 0) + key.length);
  });
  if (votes.size === 0) {
    const longest = wanted.reduce((a, b) => (b.length > a.length ? b : a), '');
    const offset = wanted.indexOf(longest);
    keys.slice(0, MAX_COMPARED).forEach((key, index) => {
      // Extra characters in a line cost little, since the wanted text may be only part of a line.
      const edits = distance(key, longest) - Math.max(0, key.length - longest.length) * 0.9;
      if (edits < longest.length / 2) votes.set(index - offset, -edits);
    });
  }
  const [best] = [...votes].sort((a, b) => b[1] - a[1]);
  if (!best) return 'Nothing in the file is like it. Read the file again.';
  const differing = wanted.findIndex((key, index) => key !== keys[best[0] + index]);
  const start = Math.max(0, best[0] + Math.max(0, differing - MAX_SHOWN / 2));
  const listing = shown
    .slice(start, Math.min(start + MAX_SHOWN, best[0] + wanted.length))
    .map((line, index) => numbered(start + index + 1, line));
  return `The nearest match${differing < 0 ? ' differs only in white space' : ' is'}:\n${listing.join('\n')}`;
}
