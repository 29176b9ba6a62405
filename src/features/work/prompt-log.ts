// The log of captured prompts: a line of JSON each, in one owner-only file for a repository and its worktrees.
// The hook loads this before every prompt, so it starts no program and imports nothing heavy.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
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

/** Returns the older file first. They may not exist. */
export function promptFiles(folder: string): [string, string] {
  const real = realpathSync.native(folder);
  // FNV-1a, since loading node:crypto would take longer than all the rest of the hook.
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(homeOf(real) ?? real))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  const stem = join(ownFolders().data, 'prompts', hash.toString(16));
  return [`${stem}.old.jsonl`, `${stem}.jsonl`];
}

export function appendPrompt(folder: string, prompt: CapturedPrompt): void {
  const [older, file] = promptFiles(folder);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK = 0 } = constants;
  const descriptor = openSync(file, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, 0o600);
  // The line break comes first, so that a line cut short by a full disk spoils no other.
  writeSync(descriptor, `\n${JSON.stringify(prompt)}`);
  const isFull = fstatSync(descriptor).size > MAX_FILE_BYTES;
  closeSync(descriptor);
  if (isFull) renameSync(file, older);
}

export function readPrompts(folder: string): CapturedPrompt[] {
  return promptFiles(folder)
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    .map((line) => parseJson(line) as CapturedPrompt | undefined)
    .filter((prompt): prompt is CapturedPrompt => prompt?.version === 1 && typeof prompt.text === 'string');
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
