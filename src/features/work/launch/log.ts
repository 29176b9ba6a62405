// The log of launches: a line of JSON when one starts, and again when it ends.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../core/parse-json.ts';
import { ownFolders } from '../../../platform/config/folders.ts';
import { appendLines } from '../../../platform/files/append.ts';
import { writeFileDurably } from '../../../platform/files/write.ts';
import { relativeInside } from '../../../platform/workspace/paths.ts';
import { PROVIDER_NAMES } from './providers.ts';

const entry = z.object({
  version: z.literal(1),
  started: z.iso.datetime(),
  pid: z.int(),
  provider: z.enum(PROVIDER_NAMES),
  model: z.string().optional(),
  project: z.string(),
  /** Absent while it runs, and if codelore was killed. */
  seconds: z.number().optional(),
  status: z.int().optional(),
});

export type Launch = z.output<typeof entry>;

const logFile = (): string => join(ownFolders().data, 'launches.jsonl');
const readLines = (): string[] => (existsSync(logFile()) ? readFileSync(logFile(), 'utf8').split('\n') : []);

export function logLaunch(launch: Launch): void {
  mkdirSync(ownFolders().data, { recursive: true, mode: 0o700 });
  appendLines(logFile(), JSON.stringify(launch));
}

/** Returns the latest first. */
export function readLaunches(days = Number.POSITIVE_INFINITY): Launch[] {
  const entries = readLines().flatMap((line) => entry.safeParse(parseJson(line)).data ?? []);
  const latest = new Map(entries.map((launch) => [`${launch.started} ${launch.pid}`, launch]));
  return [...latest.values()].filter(({ started }) => Date.now() - Date.parse(started) <= days * 86_400_000).reverse();
}

/** Forgets the launches in that folder and below it. */
export function dropLaunches(folder: string): void {
  const lines = readLines();
  const kept = lines.filter((line) => {
    const launch = entry.safeParse(parseJson(line)).data;
    return !launch || relativeInside(folder, launch.project) === undefined;
  });
  if (kept.length < lines.length) writeFileDurably(logFile(), kept.join('\n'));
}
