// The files that a `replace` with a glob changes.
import { LoreError } from '../../../core/errors.ts';
import { count } from '../../../core/phrases.ts';
import { treeAt } from '../../../platform/workspace/commit-tree.ts';
import { pathFilter } from '../../../platform/workspace/path-filter.ts';
import { batchesOf } from '../../../platform/workspace/tree.ts';
import type { Draft } from '../draft.ts';
import { shownLines } from '../text/document.ts';
import { withLf } from '../text/lines.ts';

const BATCH_BYTES = 2_000_000;

/**
 * Searches the files that git does not ignore. The text is matched as `read` shows it, so a secret cannot be probed.
 */
export async function filesHolding(draft: Draft, glob: string, quoted: string): Promise<string[]> {
  const [matches, tree, old] = [pathFilter(draft.project.root, glob), await treeAt(draft.project), withLf(quoted)];
  const holds = (path: string, bytes: Buffer | undefined): boolean =>
    !!bytes && !!shownLines(path, bytes)?.join('').includes(old);
  const drafted = new Map(
    draft.changes().map(({ path, after }) => [path, after?.kind === 'file' ? after.bytes : undefined]),
  );
  const found = [...drafted].flatMap(([path, bytes]) => (matches(path) && holds(path, bytes) ? path : []));
  const stored = tree.files.filter(({ path }) => matches(path) && !drafted.has(path));
  for (const batch of batchesOf(stored, BATCH_BYTES)) {
    const contents = await tree.read(batch);
    found.push(...batch.flatMap(({ path }, index) => (holds(path, contents[index]) ? path : [])));
  }
  if (found.length > 0) return found.sort();
  throw new LoreError(
    'not-found',
    `The old text is in none of the ${count(stored.length, 'file')} that ${glob} matches. Check both.`,
  );
}
