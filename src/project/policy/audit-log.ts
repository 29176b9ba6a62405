// The record of every change and command, and of every refusal by the user: one owner-only file of JSON lines a month.
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { dataFolder, findDataFolder } from '../data-folder.ts';
import type { Project } from '../project.ts';
import { oneVisibleLine, opening } from './visible.ts';

const VERSION = 1;
const KEPT_DAYS = 365;
const MOST_DETAIL = 20_000;
const MONTH_FILE = /^\d{4}-\d\d\.jsonl$/;

const ending = z.object({
  id: z.string(),
  /** `authorised` is what remains of work that still runs, or whose process was killed. */
  outcome: z.enum(['authorised', 'done', 'failed', 'pending', 'denied', 'cancelled']),
  note: z.string().optional(),
});

const entry = ending.extend({
  time: z.string(),
  root: z.string(),
  via: z.string(),
  client: z.string(),
  title: z.string(),
  detail: z.string(),
  /** What let it go ahead. */
  approval: z.enum(['own-call', 'not-needed', 'elicitation', 'terminal', 'client', 'request', 'period']).optional(),
});

export type AuditEntry = z.output<typeof entry>;

const fileOf = (time: number): string => `${new Date(time).toISOString().slice(0, 7)}.jsonl`;
const monthsIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : []).filter((name) => MONTH_FILE.test(name)).sort();

async function append(project: Project, line: object): Promise<void> {
  const folder = join(await dataFolder(project), 'audit');
  const file = join(folder, fileOf(Date.now()));
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const oldest = fileOf(Date.now() - KEPT_DAYS * 86_400_000);
    for (const name of monthsIn(folder)) if (name < oldest) rmSync(join(folder, name), { force: true });
  }
  // One write in append mode, so the lines of several processes do not mix.
  appendFileSync(file, `${JSON.stringify({ version: VERSION, ...line })}\n`, { mode: 0o600 });
}

/** The text must have passed `visible`. Gives the entry's id. */
export async function logEntry(project: Project, facts: Omit<AuditEntry, 'id' | 'time' | 'root'>): Promise<string> {
  const id = randomBytes(6).toString('hex');
  const detail = opening(facts.detail, MOST_DETAIL, MOST_DETAIL, 'the log keeps the start');
  await append(project, { id, time: new Date().toISOString(), root: project.root, ...facts, detail });
  return id;
}

export function logOutcome(project: Project, id: string, outcome: 'done' | 'failed', note?: string): Promise<void> {
  return append(project, { id, outcome, note: note && oneVisibleLine(note, 500) });
}

/** Removes every other entry from the disk. */
export async function keepOnlyEntry(project: Project, id: string): Promise<void> {
  const folder = join(await dataFolder(project), 'audit');
  for (const file of monthsIn(folder).map((name) => join(folder, name))) {
    const kept = readFileSync(file, 'utf8')
      .split('\n')
      .find((line) => ending.safeParse(parseJson(line)).data?.id === id);
    if (kept) writeFileSync(file, `${kept}\n`);
    else rmSync(file);
  }
}

/** This repository's entries, the newest first, each with its outcome. */
export async function readAuditLog(project: Project, limit = 100): Promise<AuditEntry[]> {
  const data = await findDataFolder(project);
  if (!data) return [];
  const entries: AuditEntry[] = [];
  const endings = new Map<string, z.output<typeof ending>>();
  for (const name of monthsIn(join(data, 'audit')).reverse()) {
    const lines = readFileSync(join(data, 'audit', name), 'utf8').split('\n');
    for (const line of lines.reverse().map(parseJson)) {
      if (z.object({ version: z.number().gt(VERSION) }).safeParse(line).success) {
        throw new LoreError('bad-data', 'A newer codelore wrote to the audit log. Update codelore to read it.');
      }
      const [whole, end] = [entry.safeParse(line).data, ending.safeParse(line).data];
      if (whole) entries.push({ ...whole, ...endings.get(whole.id) });
      else if (end) endings.set(end.id, end);
      if (entries.length >= limit) return entries;
    }
  }
  return entries;
}
