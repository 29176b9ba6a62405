// Requests that wait for the user, shared by all of a repository's processes. A request is a file named
// `<id>.<digest>.<state>`, so answering is one rename, and an approval is used up by the one process that deletes it.
import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Question } from '../../core/caller.ts';
import { LoreError, systemCode } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { dataFolder, findDataFolder } from '../data-folder.ts';
import type { Project } from '../project.ts';

export type Answer = 'approved' | 'denied';

export interface PendingRequest extends Question {
  expires: string;
}

interface Filed {
  id: string;
  digest: string;
  state: string;
  file: string;
  expires: number;
}

/** How long a request waits for an answer, and then the answer for the retry. */
export const REQUEST_MINUTES = 15;
const MOST_PENDING = 50;

const stored = z.object({
  root: z.string(),
  client: z.string(),
  title: z.string(),
  detail: z.string(),
  destructive: z.boolean(),
});

/** Another process may take a request away at any moment. */
function unlessGone<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

/** The oldest first. Expired ones are deleted. */
async function filed(project: Project): Promise<Filed[]> {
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

function read({ id, file, expires }: Filed): PendingRequest | undefined {
  const question = stored.safeParse(parseJson(unlessGone(() => readFileSync(file, 'utf8')) ?? '')).data;
  return question && { id, ...question, expires: new Date(expires).toISOString() };
}

/** Gives the id, which stays the same while the same change waits. */
export async function fileRequest(project: Project, digest: string, question: Omit<Question, 'id'>): Promise<string> {
  const waiting = (await filed(project)).filter(({ state }) => state === 'pending');
  const known = waiting.find((request) => request.digest === digest);
  if (known) return known.id;
  for (const { file } of waiting.slice(0, 1 - MOST_PENDING)) rmSync(file, { force: true });
  const folder = join(await dataFolder(project), 'requests');
  const id = randomBytes(4).toString('hex');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileDurably(join(folder, `${id}.${digest}.pending`), JSON.stringify(question), { mode: 0o600 });
  return id;
}

/** Uses up the user's answer to this change, if there is one. */
export async function takeAnswer(project: Project, digest: string): Promise<Answer | undefined> {
  const answered = (await filed(project)).filter((request) => request.digest === digest && request.state !== 'pending');
  const take = (file: string): boolean => {
    unlinkSync(file);
    return true;
  };
  return answered.find(({ file }) => unlessGone(() => take(file)))?.state as Answer | undefined;
}

/** Deletes requests, and answers that nobody has used. */
export async function dropRequests(
  project: Project,
  matches: (request: { digest: string; state: string }) => boolean,
): Promise<void> {
  for (const { file } of (await filed(project)).filter(matches)) rmSync(file, { force: true });
}

/** What waits in this repository, with its diffs, the oldest first. */
export async function pendingRequests(project: Project): Promise<PendingRequest[]> {
  return (await filed(project)).flatMap((request) => (request.state === 'pending' && read(request)) || []);
}

const unknownRequest = (id: string): LoreError =>
  new LoreError(
    'not-found',
    `No request ${id} waits in this project. One expires after ${REQUEST_MINUTES} minutes: let the agent try again, or run this in the folder that it named.`,
  );

/** Also one whose answer has not been used yet. */
export async function requestNamed(project: Project, id: string): Promise<PendingRequest> {
  const found = (await filed(project)).find((request) => request.id === id);
  const request = found && read(found);
  if (!request) throw unknownRequest(id);
  return request;
}

/** A call that still waits goes on; else its retry does. An answer can be changed until it is used. */
export async function answerRequest(project: Project, id: string, answer: Answer): Promise<void> {
  const { file } = (await filed(project)).find((request) => request.id === id) ?? {};
  const move = (from: string): boolean => {
    utimesSync(from, new Date(), new Date());
    renameSync(from, from.replace(/\w+$/, answer));
    return true;
  };
  if (!file || !unlessGone(() => move(file))) throw unknownRequest(id);
}
