// Replaces a quoted text, which must occur exactly once in the file unless `all` is set.
import { LoreError } from '../../../core/errors.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { type Document, refuseMasks } from '../text/document.ts';
import { linesOf, type Splice, withLf } from '../text/lines.ts';
import { nearestMatch } from '../text/nearest.ts';

export function replaceSplices(document: Document, quoted: string, fresh: string, all: boolean): Splice[] {
  const { path, lines, shown } = document;
  const [whole, old, text] = [lines.join(''), withLf(quoted), withLf(fresh)];
  const matches: number[] = [];
  // Overlapping matches make a single replacement ambiguous too; a few are enough to say so.
  for (let at = whole.indexOf(old); at >= 0 && (all || matches.length < 100); ) {
    matches.push(at);
    at = whole.indexOf(old, at + (all ? old.length : 1));
  }
  if (matches.length === 0)
    throw new LoreError('not-found', `The old text is not in ${path}. ${nearestMatch(shown, old)}`);

  let [line, lineStart] = [0, 0];
  const advanceTo = (offset: number): number => {
    while (line < lines.length - 1 && lineStart + (lines[line]?.length ?? 0) <= offset)
      lineStart += lines[line++]?.length ?? 0;
    return line;
  };
  if (matches.length > 1 && !all) {
    const where = someOf([...new Set(matches.map((at) => String(advanceTo(at) + 1)))], 10);
    const times = `${matches.length === 100 ? 'at least ' : ''}${count(matches.length, 'time')}`;
    throw new LoreError(
      'refused',
      `The old text stands ${times} in ${path}, at lines ${where}. Quote more around it, or set all.`,
    );
  }
  refuseMasks(document, linesOf(text));

  const groups: { start: number; end: number; text: string; done: number; limit: number }[] = [];
  for (const at of matches) {
    const start = advanceTo(at);
    const last = groups.at(-1);
    const group = last && start < last.end ? last : { start, end: 0, text: '', done: lineStart, limit: 0 };
    if (group !== last) groups.push(group);
    group.text += whole.slice(group.done, at) + text;
    group.done = at + old.length;
    // The line after the match belongs to it, since the new text may join the two.
    group.end = advanceTo(group.done) + 1;
    group.limit = lineStart + (lines[line]?.length ?? 0);
  }
  return groups.map(({ start, end, text, done, limit }) => ({
    start,
    end,
    lines: linesOf(text + whole.slice(done, limit)),
  }));
}
