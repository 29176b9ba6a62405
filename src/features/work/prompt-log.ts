// The log of captured prompts: a line of JSON each, in one owner-only file for a repository and its worktrees.
// The hook loads this before every prompt, so it starts no program and imports nothing heavy.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseJson } from '../../core/parse-json.ts';
import { ownFolders } from '../../platform/config/folders.ts';

export interface CapturedPrompt {
  version: 1;
  id: string;
  time: string;
  client: string;
  /** Masked. */
  text: string;
  hadSecret: boolean;
}

/** At this size a new file is started, and the previous one is kept. */
const MAX_FILE_BYTES = 5_000_000;

/** The shared `.git` folder, if there is one. */
function homeOf(folder: string): string | undefined {
  const mark = join(folder, '.git');
  const stats = statSync(mark, { throwIfNoEntry: false });
  if (!stats) return dirname(folder) === folder ? undefined : homeOf(dirname(folder));
  const linked = stats.isFile() ? /^gitdir: (.+)/.exec(readFileSync(mark, 'utf8'))?.[1] : undefined;
  return linked ? resolve(folder, linked.trim()).replace(/[\\/]worktrees[\\/][^\\/]+$/, '') : mark;
}

const promptsFolder = (): string => join(ownFolders().data, 'prompts');

/** FNV-1a, since loading node:crypto would take longer than all the rest of the hook. */
function hashOf(path: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(path)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

/** A log is named by both: a move keeps the inode and the birth time, and a restore from a backup keeps the path. */
function namesOf(folder: string): { place: string; inode?: string } {
  const real = realpathSync.native(folder);
  const home = homeOf(real) ?? real;
  const stats = statSync(home, { bigint: true, throwIfNoEntry: false });
  // Without a birth time, a reused inode number could be mistaken for the old one.
  return { place: hashOf(home), inode: stats?.birthtimeNs ? hashOf(`${stats.ino} ${stats.birthtimeNs}`) : undefined };
}

/**
 * Returns the repository's logs, those from before a move included. `earlierHomes` are the paths that its `.git` folder
 * is known to have had.
 */
export function promptFiles(folder: string, earlierHomes: readonly string[] = []): string[] {
  const own = namesOf(folder);
  const logs = (existsSync(promptsFolder()) ? readdirSync(promptsFolder()) : []).map((name) => {
    const [, place = '', inode] = /^(\w+)(?:-(\w+))?\./.exec(name) ?? [];
    return { name, place, inode, isOwn: !!inode && inode === own.inode };
  });
  const places = [own.place, ...earlierHomes.map(hashOf)];
  // A log without an inode in its name belongs to whichever repository was at its place.
  const wasAt = (place: string): boolean => logs.some((log) => log.isOwn && log.place === place);
  return logs
    .filter(({ place, inode, isOwn }) => isOwn || places.includes(place) || (!inode && wasAt(place)))
    .map(({ name }) => join(promptsFolder(), name));
}

export function appendPrompt(folder: string, prompt: CapturedPrompt): void {
  const { place, inode } = namesOf(folder);
  const stem = join(promptsFolder(), inode ? `${place}-${inode}` : place);
  const [older, file] = [`${stem}.old.jsonl`, `${stem}.jsonl`];
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK = 0 } = constants;
  const descriptor = openSync(file, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, 0o600);
  // The line break comes first, so that a line cut short by a full disk spoils no other.
  writeSync(descriptor, `\n${JSON.stringify(prompt)}`);
  const isFull = fstatSync(descriptor).size > MAX_FILE_BYTES;
  closeSync(descriptor);
  if (isFull) renameSync(file, older);
}

/** Returns the oldest first. */
export function readPrompts(folder: string): CapturedPrompt[] {
  return promptFiles(folder)
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .map((line) => parseJson(line) as CapturedPrompt | undefined)
    .filter((prompt): prompt is CapturedPrompt => prompt?.version === 1 && typeof prompt.text === 'string')
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

const MENTION =
  /(?<![\w/&#-])(?:#|GH-)([1-9]\d{0,8})(?![\w-])|https?:\/\/([\w.:/+-]{1,300}?)(?:\/-)?\/(?:issues|work_items)\/([1-9]\d{0,8})\b/gi;

/** With a project, an address counts only if it is that project's. */
export function mentionedIssues(text: string, project?: { host: string; path: string }): number[] {
  const isOwn = (place: string): boolean =>
    !project || place.toLowerCase().replace(/^www\./, '') === `${project.host}/${project.path}`.toLowerCase();
  const numbers = [...text.matchAll(MENTION)].flatMap(([, short, place = '', long]) =>
    short || isOwn(place) ? Number(short ?? long) : [],
  );
  return [...new Set(numbers)];
}
