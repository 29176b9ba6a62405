// A diff and a commit as lines of text.
import { count } from '../../core/phrases.ts';
import type { Commit } from './commits.ts';
import type { ShownFile } from './shown-diff.ts';

/** A longer list would fill the first pages before any change is seen. */
const MAX_LISTED = 40;

function heading({ path, oldPath, status, added, removed, note, omitted }: ShownFile): string {
  const size = added + removed > 0 ? `  +${added} -${removed}` : '';
  return `${status} ${oldPath ? `${oldPath} -> ` : ''}${path}${size}${note ? `  (${note})` : ''}${omitted ? `  (not shown: ${omitted})` : ''}`;
}

export function diffLines(files: readonly ShownFile[]): string[] {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + file[side], 0);
  const more = files.length > MAX_LISTED ? [`... and ${files.length - MAX_LISTED} more, below`] : [];
  const list = files.length > 2 ? [...files.slice(0, MAX_LISTED).map(heading), ...more] : [];
  const patches = files
    .filter(({ hunks }, index) => hunks.length > 0 || list.length === 0 || index >= MAX_LISTED)
    .flatMap((file) => [
      '',
      heading(file),
      ...file.hunks.flatMap(({ oldStart, oldCount, newStart, newCount, lines }) =>
        [`@@ -${oldStart},${oldCount} +${newStart},${newCount} @@`].concat(lines),
      ),
    ]);
  return [`${count(files.length, 'file')} changed, +${sum('added')} -${sum('removed')}`, ...list].concat(patches);
}

export function commitHeading({ date, author, parents }: Commit): string {
  const refs = parents.map((parent) => `commit:${parent.slice(0, 10)}`);
  return `${date} ${author}${parents.length > 1 ? `, a merge of ${refs[1]} compared with ${refs[0]}` : ''}`;
}
