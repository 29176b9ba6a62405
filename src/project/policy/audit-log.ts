// The record of every change, command and request for approval: one owner-only file of JSON lines a month. An entry
// starts with a full line, and each later line with the same id updates its outcome.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { z } from 'zod';
import { LoreError, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { appendLines } from '../../platform/files/append.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { dataFolder, findDataFolder } from '../data-folder.ts';
import type { Project } from '../project.ts';
import { oneVisibleLine, truncated } from './visible.ts';

const VERSION = 1;
const KEPT_DAYS = 365;
/** Enough for the whole text of a memory that was forgotten or overwritten. */
const MAX_DETAIL = 50_000;
const MONTH_FILE = /^\d{4}-\d\d\.jsonl$/;

const update = z.object({
  id: z.string(),
  /**
   * `approved` means that the agent has yet to retry. `authorised` means that it still runs, or its process was killed.
   */
  outcome: z.enum(['pending', 'approved', 'denied', 'cancelled', 'expired', 'authorised', 'done', 'failed']),
  note: z.string().optional(),
  /** How it was approved. */
  approval: z.enum(['own-call', 'not-needed', 'elicitation', 'terminal', 'client', 'request', 'period']).optional(),
  /** When a pending or approved request expires. */
  expires: z.string().optional(),
});

const entry = update.extend({
  time: z.string(),
  root: z.string(),
  via: z.string(),
  client: z.string(),
  title: z.string(),
  detail: z.string(),
  /** Every file that it changes, relative to the top of the repository, or absolute if outside it. */
  paths: z.array(z.string()).optional(),
});

type Update = z.output<typeof update>;
export type AuditEntry = Omit<z.output<typeof entry>, 'paths'> & { paths: string[] };
export type AuditFacts = Pick<AuditEntry, 'via' | 'client' | 'title' | 'detail' | 'paths'>;

export interface AuditFilter {
  /** A file or a folder, relative to the root. */
  path?: string;
  /** Text in the title, the client, the outcome, the note or a path, in any letter case. */
  match?: string;
}

const fileOf = (time: number): string => `${new Date(time).toISOString().slice(0, 7)}.jsonl`;
const monthsIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : []).filter((name) => MONTH_FILE.test(name)).sort();
const linesIn = (file: string): string[] =>
  existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];

/** Worktrees and subfolder roots share the log, so its paths are relative to the top of the repository. */
function fromTop({ root, repository }: Project, path: string): string {
  if (isAbsolute(path)) return relativeInside(repository?.top ?? root, path) ?? path;
  return posix.join(repository?.prefix ?? '', path).replace(/^\.\/?$|\/$/, '');
}

async function append(project: Project, line: object): Promise<void> {
  const folder = join(await dataFolder(project), 'audit');
  const file = join(folder, fileOf(Date.now()));
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const oldest = fileOf(Date.now() - KEPT_DAYS * 86_400_000);
    for (const name of monthsIn(folder)) if (name < oldest) rmSync(join(folder, name), { force: true });
  }
  appendLines(file, JSON.stringify({ version: VERSION, ...line }));
}

/** The text must have passed through `visible`. Returns the entry's id. */
export async function logEntry(project: Project, facts: AuditFacts & Omit<Update, 'id'>): Promise<string> {
  const id = randomBytes(6).toString('hex');
  const detail = truncated(facts.detail, MAX_DETAIL, MAX_DETAIL, 'the log keeps the start');
  const paths = [...new Set(facts.paths.map((path) => fromTop(project, path)))];
  await append(project, { id, time: new Date().toISOString(), root: project.root, ...facts, detail, paths });
  return id;
}

export function updateEntry(project: Project, id: string, { note, ...rest }: Omit<Update, 'id'>): Promise<void> {
  return append(project, { id, ...rest, note: note && oneVisibleLine(note, 500) });
}

/** Logs something that has already happened. The caller must get its result even if the log cannot be written. */
export function tryUpdateEntry(project: Project, id: string, change: Omit<Update, 'id'>): Promise<void> {
  return updateEntry(project, id, change).catch((error) => project.announce(`The audit log: ${messageOf(error)}`));
}

/** Removes every other entry from the disk. */
export async function keepOnlyEntry(project: Project, id: string): Promise<void> {
  const folder = join(await dataFolder(project), 'audit');
  for (const file of monthsIn(folder).map((name) => join(folder, name))) {
    const kept = linesIn(file).filter((line) => update.safeParse(parseJson(line)).data?.id === id);
    if (kept.length > 0) writeFileDurably(file, `${kept.join('\n')}\n`);
    else rmSync(file);
  }
}

/** Merges the log of an earlier data folder into another's, ahead of its entries. */
export function mergeAuditLog(from: string, to: string): void {
  for (const name of monthsIn(join(from, 'audit'))) {
    const [source, target] = [join(from, 'audit', name), join(to, 'audit', name)];
    writeFileDurably(target, `${[...linesIn(source), ...linesIn(target)].join('\n')}\n`, { mode: 0o600 });
    rmSync(source);
  }
  rmSync(join(from, 'audit'), { recursive: true, force: true });
}

/** An entry that was written without `paths` names its files in its diff, or in the heading of a memory. */
function pathsInDetail(project: Project, { root, title, detail }: z.output<typeof entry>): string[] {
  const folder = relativeInside(project.repository?.top ?? project.root, root) ?? '';
  const names = /^(?:--- a\/|\+\+\+ b\/)(.+)$|^(?:Before: |After: )?(\.codelore\/\S+\.md) |^Write (\S+\.md)$/gm;
  const found = [...`${title}\n${detail}`.matchAll(names)].map(([, ...groups]) => posix.join(folder, groups.join('')));
  return [...new Set(found)];
}

/** A waiting call may use an approval and log that before the process that gave the approval has logged it. */
function combined(older: Update, newer: Update | undefined): Update {
  const isLate = newer?.outcome === 'approved' && !['approved', 'denied'].includes(older.outcome);
  return isLate ? older : { ...older, ...newer };
}

function matcher(project: Project, { path, match = '' }: AuditFilter): (entry: AuditEntry) => boolean {
  const wanted = path && fromTop(project, path.replaceAll('\\', '/'));
  const text = match.trim().toLowerCase();
  return ({ paths, title, client, outcome, note = '' }) =>
    (!wanted || paths.some((changed) => `${changed}/`.startsWith(`${wanted}/`))) &&
    (!text || [title, client, outcome, note, ...paths].some((field) => field.toLowerCase().includes(text)));
}

/** This repository's entries, newest first. The filter is applied to the whole log, and then the limit. */
export async function readAuditLog(project: Project, limit = 100, filter: AuditFilter = {}): Promise<AuditEntry[]> {
  const data = await findDataFolder(project);
  if (!data) return [];
  const matches = matcher(project, filter);
  const entries: AuditEntry[] = [];
  const updates = new Map<string, Update>();
  for (const name of monthsIn(join(data, 'audit')).reverse()) {
    for (const text of linesIn(join(data, 'audit', name)).reverse()) {
      const line = parseJson(text) as { version?: number; time?: string } | null | undefined;
      if ((line?.version ?? VERSION) > VERSION)
        throw new LoreError('bad-data', 'A newer codelore wrote to the audit log. Update codelore to read it.');
      const first = line?.time ? entry.safeParse(line).data : undefined;
      if (!first) {
        const later = update.safeParse(line).data;
        if (later) updates.set(later.id, combined(later, updates.get(later.id)));
        continue;
      }
      const { expires, ...found } = {
        ...first,
        ...updates.get(first.id),
        paths: first.paths ?? pathsInDetail(project, first),
      };
      const isOpen = found.outcome === 'pending' || found.outcome === 'approved';
      if (isOpen && expires && Date.parse(expires) <= Date.now()) found.outcome = 'expired';
      if (matches(found) && entries.push(found) >= limit) return entries;
    }
  }
  return entries;
}
