// Records what `setup` created only to hold its entries, so that `--remove` can remove that too. It holds no file's
// content.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ownFolders } from '../../platform/config/folders.ts';
import { readJsonFile } from '../../platform/config/json-file.ts';
import { writeFileDurably } from '../../platform/files/write.ts';

const VERSION = 1;
const record = z.object({
  version: z.int().max(VERSION, 'a newer codelore wrote it, so upgrade').default(VERSION),
  files: z
    .record(z.string(), z.object({ isNew: z.boolean(), traces: z.record(z.string(), z.string().nullable()) }))
    .default({}),
  /** The folders that `setup` created. */
  folders: z.array(z.string()).default([]),
});

export type SetupRecord = z.output<typeof record>;

const recordFile = (): string => join(ownFolders().data, 'setup.json');

export function readRecord(): SetupRecord {
  return structuredClone(readJsonFile(recordFile(), record));
}

export function writeRecord(value: SetupRecord): void {
  mkdirSync(ownFolders().data, { recursive: true, mode: 0o700 });
  writeFileDurably(recordFile(), `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
}
