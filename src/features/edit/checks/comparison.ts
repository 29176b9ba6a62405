// The project's graph as it is, and as it would be with an edit that is still only a plan.

import type { Graph } from '../../../engine/graph/graph.ts';
import { graphOf } from '../../../engine/graph/open.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import { purposeOf } from '../../../engine/indexer/purpose.ts';
import { type IndexedFile, Snapshot } from '../../../engine/indexer/snapshot.ts';
import { languageOf, VARIANTS } from '../../../languages/registry.ts';
import type { Hunk } from '../../../platform/git/diff.ts';
import { byPath, type Tree } from '../../../platform/workspace/tree.ts';
import { classifierOf } from '../../../project/classifier.ts';
import type { Project } from '../../../project/project.ts';
import { lineChanges, visibleChanges } from '../diff.ts';
import type { FileChange } from '../draft.ts';
import { shownLines } from '../text/document.ts';
import type { Splice } from '../text/lines.ts';

/** One text file of an edit. `old` is absent if it is new, and `file` if it is deleted. */
export interface Edited {
  change: FileChange;
  old?: IndexedFile;
  file?: IndexedFile;
  oldLines: readonly string[];
  lines: readonly string[];
  splices: readonly Splice[];
}

export interface Comparison {
  before: Graph;
  after: Graph;
  edited: readonly Edited[];
}

/** Numbers the hunks as `git diff -U0` would. */
export function hunkRanges(splices: readonly Splice[]): Hunk[] {
  let shift = 0;
  return splices.map(({ start, end, lines: { length } }) => {
    const [oldCount, newStart] = [end - start, start + shift + Math.sign(length)];
    shift += length - oldCount;
    return { oldStart: start + Math.sign(oldCount), oldCount, newStart, newCount: length, lines: [] };
  });
}

export async function indexed(project: Project, path: string, bytes: Buffer): Promise<IndexedFile> {
  const facts = await indexOf(project).factsOf(path, bytes);
  const language = VARIANTS[facts.summary.variant ?? -1] ?? languageOf(path);
  return {
    path,
    size: bytes.length,
    stamp: '',
    language,
    purpose: purposeOf(classifierOf(project), path, facts),
    facts,
  };
}

/** Parses both sides of each text file. That needs no index of the rest. */
export async function editedFiles(project: Project, changes: readonly FileChange[]): Promise<Edited[]> {
  const edited: Edited[] = [];
  for (const change of visibleChanges(changes)) {
    const { path, movedFrom = path, before, after } = change;
    const text = lineChanges(change);
    if (!text) continue;
    const old = before?.kind === 'file' ? await indexed(project, movedFrom, before.bytes) : undefined;
    const file = after?.kind === 'file' ? await indexed(project, path, after.bytes) : undefined;
    edited.push({
      change,
      old,
      file,
      oldLines: text.old,
      lines: (after && shownLines(path, after.bytes)) || [],
      splices: text.splices,
    });
  }
  return edited;
}

/** A snapshot of only `others` and the edited files as they were, for checks that need no other file. */
export function excerpt(edited: readonly Edited[], others: readonly IndexedFile[]): Snapshot {
  const files = [...edited.flatMap(({ old }) => old ?? []), ...others].sort(byPath);
  return new Snapshot({ files, skipped: [], read: async (some) => some.map(() => undefined) }, files, [], []);
}

/** The snapshot with other contents at some paths. A path without contents is gone. */
function overlaid(snapshot: Snapshot, bytes: Map<string, Buffer | undefined>, files: readonly IndexedFile[]): Snapshot {
  const all = [...snapshot.files.filter(({ path }) => !bytes.has(path)), ...files].sort(byPath);
  const read: Tree['read'] = async (some) => {
    const stored = await snapshot.bytes(some);
    return some.map(({ path }, index) => bytes.get(path) ?? stored[index]);
  };
  return new Snapshot({ files: all, skipped: snapshot.skipped, read }, all, snapshot.pending, []);
}

/** The snapshot may hold the files as they are before the edit, or after it. */
export async function compare(project: Project, snapshot: Snapshot, files: readonly Edited[]): Promise<Comparison> {
  // The graph identifies a file by its object, so the snapshot's own object must be used for the old side.
  const edited = files.map(({ old, ...rest }) => {
    const known = old && snapshot.file(old.path);
    return { ...rest, old: known?.facts.key === old?.facts.key ? known : old };
  });
  const side = (key: 'old' | 'file', entry: 'before' | 'after'): Snapshot => {
    const paths = edited.flatMap(({ change: { path, movedFrom = path } }) => [path, movedFrom]);
    const bytes = new Map<string, Buffer | undefined>(paths.map((path) => [path, undefined]));
    for (const each of edited) if (each[key]) bytes.set(each[key].path, each.change[entry]?.bytes);
    return overlaid(
      snapshot,
      bytes,
      edited.flatMap((each) => each[key] ?? []),
    );
  };
  const isBefore = edited.every(({ old, change }) => snapshot.file(old?.path ?? change.path) === old);
  const before = await graphOf(project, isBefore ? snapshot : side('old', 'before'));
  return { before, after: await graphOf(project, side('file', 'after')), edited };
}
