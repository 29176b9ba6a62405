// Someone else's text file while it is being changed. It keeps its encoding, line endings, mode and links.
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, lstatSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';

/** For each place that an edit filled: the white space that was there, or null if the place itself is new. */
export type Traces = Record<string, string | null>;

export interface Draft {
  /** The real path. */
  file: string;
  /** Absent if there is no such file. */
  bytes: Buffer | undefined;
  /** Without its byte-order mark, and with its own line endings. */
  text: string;
  traces: Traces;
  /** For a new file that needs more than the usual permissions. */
  mode?: number;
}

interface Encoding {
  mark: string;
  name: BufferEncoding;
  swapped?: boolean;
}

const MAX_BYTES = 50_000_000;
const MARKED: Encoding[] = [
  { mark: 'efbbbf', name: 'utf8' },
  { mark: 'fffe', name: 'utf16le' },
  { mark: 'feff', name: 'utf16le', swapped: true },
];

/** Latin-1 preserves every byte of any other encoding. */
function encodingOf(bytes: Buffer = Buffer.alloc(0)): Encoding {
  const start = bytes.toString('hex', 0, 3);
  return MARKED.find(({ mark }) => start.startsWith(mark)) ?? { mark: '', name: isUtf8(bytes) ? 'utf8' : 'latin1' };
}

export function unusable(file: string, why: string): LoreError {
  return new LoreError('bad-config', `${file} was left as it is: ${why}`);
}

export function bytesOf({ file, bytes, text }: Draft): Buffer {
  const { mark, name, swapped } = encodingOf(bytes);
  const body = Buffer.from(text, name);
  if (body.toString(name) !== text) throw unusable(file, 'its encoding cannot hold the new text. Save it as UTF-8.');
  return Buffer.concat([Buffer.from(mark, 'hex'), swapped ? body.swap16() : body]);
}

export function realFile(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

export function openDraft(path: string): Draft {
  const file = realFile(path);
  if (!lstatSync(file, { throwIfNoEntry: false })) return { file, bytes: undefined, text: '', traces: {} };
  const bytes = existsSync(file) && statSync(file).size <= MAX_BYTES ? readRegularFile(file) : undefined;
  if (!bytes) throw unusable(path, 'it is not a readable file of at most 50 MB. Move it away.');
  const { mark, name, swapped } = encodingOf(bytes);
  const body = Buffer.from(bytes.subarray(mark.length / 2));
  const text = (swapped && body.length % 2 === 0 ? body.swap16() : body).toString(name);
  const draft = { file, bytes, text, traces: {} };
  if (!bytesOf(draft).equals(bytes)) throw unusable(path, 'it is not valid in its own encoding. Save it as UTF-8.');
  return draft;
}

export function refuseIfChanged({ file, bytes }: Draft): void {
  const now = readRegularFile(file);
  if (now && bytes ? !now.equals(bytes) : now !== bytes)
    throw new LoreError('conflict', `${file} changed in the meantime, and was left as it is. Try again.`);
}

export function saveDraft(draft: Draft): void {
  // Writing by rename would get around a file's own write protection.
  if (draft.bytes && existsSync(draft.file)) accessSync(draft.file, constants.W_OK);
  mkdirSync(dirname(draft.file), { recursive: true });
  writeFileDurably(draft.file, bytesOf(draft), { mode: draft.mode, beforeReplace: () => refuseIfChanged(draft) });
}
