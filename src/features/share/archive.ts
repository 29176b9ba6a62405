// The archive: one JSON document with a format version and a checksum, gzipped if its name ends in `.gz`.
// This feature moves and deletes stored data. export.ts writes an archive, and join.ts imports one after source.ts has
// checked its origin. attach.ts adopts the data of a lost checkout, and purge.ts and traces.ts delete data.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { LoreError, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { problemsOf } from '../../core/problems.ts';
import { decodeText } from '../../core/text.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { type PortableDiscussions, parseDiscussions } from '../discussions/portable.ts';
import { SCOPES } from '../memory/memory.ts';
import type { PortableMemory } from '../memory/transfer.ts';
import { type Source, source } from './source.ts';

export interface Archive {
  source: Source;
  memories: PortableMemory[];
  discussions?: PortableDiscussions;
}

/** The archive's file name in a folder that it is published to. */
export const PUBLISHED_NAME = 'codelore-archive.json.gz';

const FORMAT = 'codelore-archive';
const VERSION = 1;
const MAX_BYTES = 400_000_000;

const envelope = z
  .object({ format: z.literal(FORMAT), version: z.int().min(1), sha256: z.unknown(), content: z.unknown() })
  .partial({ sha256: true, content: true });
const content = z.object({
  source,
  memories: z.array(z.object({ id: z.string(), scope: z.enum(SCOPES), markdown: z.string() })),
  discussions: z.unknown().optional(),
});

const checksum = (value: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify(value ?? null))
    .digest('hex');

/** Writes the archive and returns its size. It holds no timestamp, so the same content gives the same bytes. */
export function writeArchive(file: string, archive: Archive, { ownerOnly }: { ownerOnly: boolean }): number {
  const text = Buffer.from(
    `${JSON.stringify({ format: FORMAT, version: VERSION, sha256: checksum(archive), content: archive })}\n`,
  );
  if (text.length > MAX_BYTES)
    throw new LoreError('refused', 'An archive holds at most 400 MB. Purge some discussions.');
  const bytes = file.endsWith('.gz') ? gzipSync(text) : text;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileDurably(file, bytes, ownerOnly ? { mode: 0o600 } : {});
  } catch (cause) {
    if (cause instanceof LoreError) throw cause;
    throw new LoreError('refused', `${file} could not be written (${messageOf(cause)}). Name another place.`, {
      cause,
    });
  }
  return bytes.length;
}

export function readArchive(file: string): Archive {
  const refuse = (why: string): never => {
    throw new LoreError('bad-data', `${file} ${why} Nothing was changed.`);
  };
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new LoreError('not-found', `${file} does not exist. Name what \`export\` or \`publish\` wrote.`);
  if (!stats.isFile() || stats.size > MAX_BYTES) refuse('is not a file of at most 400 MB.');
  let bytes = readFileSync(file);
  try {
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) bytes = gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
  } catch {
    refuse('is damaged, or unpacks to more than 400 MB. Copy or export it again.');
  }
  const outer = envelope.safeParse(parseJson(decodeText(bytes))).data;
  if (!outer) return refuse('is damaged, or is not a codelore archive. Copy or export it again.');
  if (outer.version > VERSION) refuse(`was written by a newer codelore (format ${outer.version}). Upgrade codelore.`);
  if (outer.sha256 !== checksum(outer.content)) refuse('is damaged: its checksum is wrong. Copy or export it again.');
  const parsed = content.safeParse(outer.content);
  if (!parsed.success) return refuse(`cannot be read: ${problemsOf(parsed.error, content)} Export it again.`);
  const { discussions, ...rest } = parsed.data;
  return { ...rest, discussions: discussions === undefined ? undefined : parseDiscussions(discussions) };
}
