// Requests that wait for the user, shared by all of a repository's processes. A request is a file named
// `<id>.<digest>.<state>`, so answering is one rename, and an approval is used up by the one process that deletes it.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, unlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Question } from '../../core/caller.ts';
import { LoreError, systemCode } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { isRunning, renameWithRetry, writeFileDurably } from '../../platform/files/write.ts';
import { dataFolder, findDataFolder } from '../data-folder.ts';
import type { Project } from '../project.ts';
import { type AuditFacts, logEntry, tryUpdateEntry } from './audit-log.ts';

export type Answer = 'approved' | 'denied';

export interface PendingRequest extends Question {
  /** Every file that it would change, relative to the root. */
  paths: string[];
  expires: string;
}

export interface RequestedChange {
  /** Identifies exactly this change by this client. */
  digest: string;
  /** The caller's id. */
  caller: string;
  facts: AuditFacts;
  destructive: boolean;
}

/** A request's id, and that of its entry in the audit log. */
export interface RequestIds {
  id: string;
  entry: string;
}

interface RequestFile {
  id: string;
  digest: string;
  state: string;
  file: string;
  expires: number;
}

/** How long a request waits for an answer, and how long the answer then waits for the agent's retry. */
export const REQUEST_MINUTES = 15;
const MAX_PENDING = 50;

const stored = z.object({
  root: z.string(),
  client: z.string(),
  title: z.string(),
  detail: z.string(),
  destructive: z.boolean(),
  paths: z.array(z.string()).default([]),
  entry: z.string().optional(),
  caller: z.string().optional(),
  pid: z.int().optional(),
});

const expiry = (): string => new Date(Date.now() + REQUEST_MINUTES * 60_000).toISOString();

/** Another process may delete a request at any moment. */
function ignoringMissingFile<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

/** Lists the requests, oldest first, and deletes expired ones. */
async function requestFiles(project: Project): Promise<RequestFile[]> {
  const data = await findDataFolder(project);
  const folder = data && join(data, 'requests');
  if (!folder || !existsSync(folder)) return [];
  const found = readdirSync(folder).flatMap((name) => {
    const [, id, digest = '', state = ''] = /^(\w+)\.(\w+)\.(pending|approved|denied)$/.exec(name) ?? [];
    const file = join(folder, name);
    const stats = id && statSync(file, { throwIfNoEntry: false });
    return stats ? { id, digest, state, file, expires: stats.mtimeMs + REQUEST_MINUTES * 60_000 } : [];
  });
  const now = Date.now();
  for (const { file, expires } of found) if (expires <= now) rmSync(file, { force: true });
  return found.filter(({ expires }) => expires > now).sort((a, b) => a.expires - b.expires);
}

function contentOf({ file }: RequestFile): z.output<typeof stored> | undefined {
  return stored.safeParse(parseJson(ignoringMissingFile(() => readFileSync(file, 'utf8')) ?? '')).data;
}

function read(request: RequestFile): PendingRequest | undefined {
  const content = contentOf(request);
  if (!content) return undefined;
  const { entry: _entry, caller: _caller, pid: _pid, ...question } = content;
  return { id: request.id, ...question, expires: new Date(request.expires).toISOString() };
}

/**
 * Two windows of one client have the same name, so a request belongs to the process that filed it. Once that has ended,
 * it passes to the next one, as after a restart of the client.
 */
async function ownRequests(project: Project, digest: string): Promise<RequestFile[]> {
  return (await requestFiles(project)).filter((request) => {
    const pid = request.digest === digest && contentOf(request)?.pid;
    return pid && (pid === process.pid || !isRunning(pid));
  });
}

/** Returns whether this process was the one that deleted it. */
function remove({ file }: RequestFile): boolean {
  return !!ignoringMissingFile(() => {
    unlinkSync(file);
    return true;
  });
}

/** Files a request and starts its entry in the log. If the same change is already pending, it returns that request. */
export async function fileRequest(project: Project, change: RequestedChange): Promise<RequestIds> {
  const { digest, caller, facts, destructive } = change;
  const [known] = await ownRequests(project, digest);
  const knownEntry = known && contentOf(known)?.entry;
  if (known && knownEntry) return { id: known.id, entry: knownEntry };
  const tooMany = (await requestFiles(project)).filter(({ state }) => state === 'pending').slice(0, 1 - MAX_PENDING);
  await cancelRequests(project, ({ id }) => tooMany.some((old) => old.id === id), 'too many requests waited');

  const id = randomBytes(4).toString('hex');
  const entry = await logEntry(project, { ...facts, outcome: 'pending', note: `request ${id}`, expires: expiry() });
  const content = { ...facts, root: project.root, destructive, entry, caller, pid: process.pid };
  const folder = join(await dataFolder(project), 'requests');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileDurably(join(folder, `${id}.${digest}.pending`), JSON.stringify(content), { mode: 0o600 });
  return { id, entry };
}

/** Consumes this caller's request for a change, if it is in one of these states. */
export async function takeRequest(
  project: Project,
  digest: string,
  states: readonly string[],
): Promise<{ state: string; entry?: string } | undefined> {
  for (const request of await ownRequests(project, digest)) {
    const entry = contentOf(request)?.entry;
    if (states.includes(request.state) && remove(request)) return { state: request.state, entry };
  }
  return undefined;
}

/** Deletes requests, and answers that nobody has used. The log gets the reason. */
export async function cancelRequests(
  project: Project,
  matches: (request: { id: string; state: string; caller?: string }) => boolean,
  reason: string,
): Promise<void> {
  for (const request of await requestFiles(project)) {
    if (!matches({ ...request, caller: contentOf(request)?.caller })) continue;
    const entry = contentOf(request)?.entry;
    if (remove(request) && entry && request.state !== 'denied')
      await tryUpdateEntry(project, entry, { outcome: 'cancelled', note: reason });
  }
}

/** This repository's pending requests with their diffs, oldest first. */
export async function pendingRequests(project: Project): Promise<PendingRequest[]> {
  return (await requestFiles(project)).flatMap((request) => (request.state === 'pending' && read(request)) || []);
}

const unknownRequest = (id: string): LoreError =>
  new LoreError(
    'not-found',
    `No request ${id} waits in this project. One expires after ${REQUEST_MINUTES} minutes: let the agent try again, or run this in the folder that it named.`,
  );

/** Also finds a request that was answered, if the answer has not been used yet. */
export async function requestNamed(project: Project, id: string): Promise<PendingRequest> {
  const found = (await requestFiles(project)).find((request) => request.id === id);
  const request = found && read(found);
  if (!request) throw unknownRequest(id);
  return request;
}

/**
 * A call that is still waiting continues; otherwise its retry does. An approval can be revoked until it is used, but a
 * denial is final.
 */
export async function answerRequest(project: Project, id: string, answer: Answer): Promise<void> {
  const request = (await requestFiles(project)).find((one) => one.id === id);
  if (!request) throw unknownRequest(id);
  if (request.state === 'denied' && answer === 'approved')
    throw new LoreError('conflict', `Request ${id} was already denied. To allow it, let the agent ask again.`);
  const entry = contentOf(request)?.entry;
  const isAnswered = ignoringMissingFile(() => {
    utimesSync(request.file, new Date(), new Date());
    renameWithRetry(request.file, request.file.replace(/\w+$/, answer));
    return true;
  });
  if (!isAnswered) throw unknownRequest(id);
  if (entry) await tryUpdateEntry(project, entry, { outcome: answer, expires: expiry() });
}
