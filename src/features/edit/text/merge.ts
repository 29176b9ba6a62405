// Three-way merge by lines, which keeps every byte of both sides or gives up.
import { decode, encode } from './encoding.ts';
import { type Splice, spliced, splicesBetween } from './lines.ts';

const isSame = (a: Splice, b: Splice): boolean =>
  a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('');

/**
 * Applies the change from `base` to `wanted` to `present`. On a conflict, it returns the conflicting line of `base`.
 */
export function mergeBytes(base: Buffer, present: Buffer, wanted: Buffer): Buffer | { line?: number } {
  const [old, ours, theirs] = [base, present, wanted].map(decode);
  if (!old || !ours || !theirs) return {};
  if (ours.encoding !== old.encoding || theirs.encoding !== old.encoding) return {};
  const splices = [...splicesBetween(old.lines, ours.lines), ...splicesBetween(old.lines, theirs.lines)]
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .filter((splice, index, all) => index === 0 || !isSame(splice, all[index - 1] as Splice));
  const collision = splices.find(({ start, end }, index) => {
    const last = splices[index - 1];
    // Two insertions at one place conflict, since their order is unknown.
    return last && (start < last.end || (last.start === last.end && end === last.end));
  });
  if (collision) return { line: collision.start + 1 };
  const lines = spliced(old.lines, splices);
  if (lines.slice(0, -1).some((line) => !line.endsWith('\n'))) return { line: old.lines.length };
  return encode({ ...ours, mark: ours.mark.equals(old.mark) ? theirs.mark : ours.mark, lines });
}
