// "Did you mean": the known names that are closest to a mistyped one.
import { distance } from 'fastest-levenshtein';

export function nearest(wanted: string, known: Iterable<string>, most = 3): string[] {
  const lower = wanted.toLowerCase();
  const reach = Math.min(4, Math.max(2, Math.floor(wanted.length / 3)));
  return [...new Set(known)]
    .filter((name) => Math.abs(name.length - wanted.length) <= reach)
    .map((name) => ({ name, edits: distance(lower, name.toLowerCase()) }))
    .filter(({ edits }) => edits <= reach && edits < wanted.length)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ name }) => name);
}

/** Returns a sentence to append to an error, or an empty string. */
export function didYouMean(names: readonly string[]): string {
  return names.length > 0 ? ` Did you mean ${names.join(' or ')}?` : '';
}
