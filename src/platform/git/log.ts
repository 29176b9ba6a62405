// Reads commits' messages and dates. Nothing here is masked.
import type { ProgramOptions } from '../process/program.ts';
import { git, recordsOf } from './git.ts';

export interface LoggedCommit {
  hash: string;
  /** At least 8 digits, and unique in this repository. */
  short: string;
  parents: string[];
  author: string;
  /** The author's date, as in 2025-03-10. */
  date: string;
  /** The same moment in seconds since 1970. */
  time: number;
  message: string;
}

/** Overrides each setting by which a repository could change what `git log` prints, reads or runs. */
export const LOG = [
  'log',
  '--encoding=UTF-8',
  '--no-follow',
  '--no-notes',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '-O/dev/null',
];

export function parseCommit(record: string): LoggedCommit {
  const [facts = '', author = ''] = record.split('\n', 2);
  const [hash = '', short = '', date = '', time = '', ...parents] = facts.trim().split(' ');
  const message = record.slice(facts.length + author.length + 2);
  return { hash, short, parents, author, date, time: Number(time), message: message.replaceAll('\r\n', '\n').trim() };
}

/** One unparsed record per commit. `selection` is revisions, options and paths as `git log` takes them. */
export async function logRecords(
  folder: string,
  selection: readonly string[],
  options: ProgramOptions,
): Promise<string[]> {
  return recordsOf(
    await git(folder, [...LOG, '-z', '--abbrev=8', '--format=%H %h %as %at %P%n%aN%n%B', ...selection], options),
  );
}

export async function logCommits(
  folder: string,
  selection: readonly string[],
  options: ProgramOptions,
): Promise<LoggedCommit[]> {
  return (await logRecords(folder, selection, options)).map(parseCommit);
}

/** Reads the commits with these full hashes, and skips those that the repository lacks. */
export async function commitsByHash(
  folder: string,
  hashes: readonly string[],
  signal?: AbortSignal,
): Promise<LoggedCommit[]> {
  if (hashes.length === 0) return [];
  const input = `${hashes.join('\n')}\n`;
  return logCommits(folder, ['--no-walk=unsorted', '--ignore-missing', '--stdin', '--'], { signal, input }).then(
    // If none of them exists, git lists HEAD instead.
    (commits) => commits.filter(({ hash }) => hashes.includes(hash)),
  );
}
