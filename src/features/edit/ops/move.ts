// Moves or copies a file or a folder in a draft, with no regard to imports.
import { LoreError } from '../../../core/errors.ts';
import type { Entry } from '../../../platform/workspace/entries.ts';
import type { Draft } from '../draft.ts';
import { openDocument, refuseExposure, shownLines } from '../text/document.ts';
import { decode } from '../text/encoding.ts';

export function existing(draft: Draft, path: string): Entry {
  const entry = draft.get(path);
  if (!entry) throw new LoreError('not-found', `There is no file ${path}. Check the path, or create it with write.`);
  return entry;
}

export function refuseReadOnly(path: string, entry: Entry | undefined): void {
  if (entry?.kind === 'file' && !(entry.mode & 0o222))
    throw new LoreError('refused', `${path} is read-only. Ask the user to make it writable.`);
}

export function refuseTaken(draft: Draft, path: string): void {
  if (draft.get(path))
    throw new LoreError('conflict', `${path} exists already. Delete it first, or choose another path.`);
}

/** Returns the old paths of the files that moved. With `keep`, they are copied. */
export function movePath(draft: Draft, from: string, to: string, keep = false): string[] {
  refuseTaken(draft, to);
  if (to.startsWith(`${from}/`))
    throw new LoreError('invalid-input', `${from} cannot move into itself. Choose another path.`);
  const files: string[] = [];
  for (const path of [from, ...(existing(draft, from).kind === 'folder' ? draft.inside(from) : [])]) {
    const [entry, target] = [existing(draft, path), to + path.slice(from.length)];
    if (entry.kind === 'link')
      throw new LoreError('refused', `${path} is a link, which would then lead elsewhere. Ask the user.`);
    if (shownLines(path, entry.bytes) && decode(entry.bytes))
      refuseExposure(openDocument(path, entry.bytes), target, entry.bytes);
    if (keep) draft.set(target, entry);
    else draft.move(path, target);
    if (entry.kind === 'file') files.push(path);
  }
  return files;
}
