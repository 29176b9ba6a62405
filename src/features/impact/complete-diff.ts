// Adds to a diff the changes that git does not show: those inside submodules and nested clones, and those to source
// that it treats as binary because it is UTF-16, is marked `-diff`, or holds a NUL.
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { splitLines } from '../../core/text.ts';
import { unmaskedText } from '../../engine/indexer/source.ts';
import { languageOf } from '../../languages/registry.ts';
import { type Diff, type DiffOptions, diffCommits } from '../../platform/git/diff.ts';
import { readNestedBlobs } from '../../platform/git/objects.ts';
import type { FileDiff, Hunk } from '../../platform/git/patch.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { diffWorkTree } from '../../platform/workspace/diff.ts';
import { byPath, MAX_FILE_BYTES } from '../../platform/workspace/tree.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';

/** Past this many differing lines, the whole file counts as replaced. */
const MAX_EDITS = 2000;

function hunksBetween(before: string, after: string, context: number): Hunk[] {
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDITS });
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const lines = [...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)];
  const hunks = patch?.hunks ?? [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: fresh.length, lines }];
  // Git numbers an empty side by the line before it.
  return hunks.map((hunk) => ({
    oldStart: hunk.oldStart - Number(hunk.oldLines === 0),
    oldCount: hunk.oldLines,
    newStart: hunk.newStart - Number(hunk.newLines === 0),
    newCount: hunk.newLines,
    lines: hunk.lines.filter((line) => line[0] !== '\\'),
  }));
}

async function asText(root: string, file: FileDiff, onDisk: boolean, context: number): Promise<FileDiff> {
  const { path, oldBlob = '', newBlob = '', repository, status } = file;
  const sides = await readNestedBlobs(
    root,
    [oldBlob, newBlob].map((oid) => ({ oid, repository })),
  );
  if (onDisk) sides[1] = readRegularFile(join(root, path));
  const [before, after] = sides.map((bytes, side) => {
    if (status === (side === 0 ? 'added' : 'deleted')) return '';
    return bytes && bytes.length <= MAX_FILE_BYTES ? unmaskedText(bytes, path)?.text : undefined;
  });
  if (before === undefined || after === undefined) return file;
  return { ...file, binary: undefined, hunks: hunksBetween(before, after, context) };
}

/** From a commit to another or, without `to`, to the files on disk. */
export async function completeDiff(
  project: Project,
  from: string | undefined,
  to: string | undefined,
  options: DiffOptions & { context: number },
): Promise<Diff> {
  const { root } = project;
  const compare = (folder: string, base: string | undefined, end: string | undefined): Promise<Diff> =>
    end ? diffCommits(folder, base, end, options) : diffWorkTree(folder, base, options);
  const [diff, { nested = [] }] = await Promise.all([compare(root, from, to), treeAt(project, to)]);
  for (const repository of nested) {
    // If the outer repository records no other commit for it, only its uncommitted changes count.
    const pointer = diff.files.find(({ path }) => path === repository);
    if (to && !pointer?.oldBlob) continue;
    const inner = await compare(join(root, repository), pointer?.oldBlob, to && pointer?.newBlob).catch(() =>
      to ? undefined : compare(join(root, repository), undefined, undefined),
    );
    for (const { path, oldPath, ...file } of inner?.files ?? [])
      diff.files.push({
        ...file,
        repository,
        path: `${repository}/${path}`,
        oldPath: oldPath && `${repository}/${oldPath}`,
      });
    diff.cut ||= !!inner?.cut;
  }
  const files: FileDiff[] = [];
  for (const file of diff.files) {
    const mayBeText = file.binary && /^(?:code|template|settings|prose)$/.test(languageOf(file.path).role);
    files.push(mayBeText ? await asText(root, file, !to, options.context) : file);
  }
  return { files: files.sort(byPath), cut: diff.cut };
}
