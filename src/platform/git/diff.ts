// Asks git for the diff between two commits, or between a commit and the staged or tracked files.
import { LoreError } from '../../core/errors.ts';
import type { ProgramOptions } from '../process/program.ts';
import { withoutFilters } from './filters.ts';
import { git, gitFailure, tryGit } from './git.ts';
import { unchangedLfsFiles } from './lfs.ts';
import { type FileDiff, parsePatch } from './patch.ts';
import { resolveCommit } from './repository.ts';

export type { FileDiff, Hunk } from './patch.ts';

export interface DiffOptions {
  /** Files or folders, relative to the root. They are not treated as globs. */
  paths?: readonly string[];
  /** Unchanged lines around each change; 3 by default. */
  context?: number;
  /** Treat lines that differ only in white space as unchanged. */
  ignoreSpace?: boolean;
  signal?: AbortSignal;
}

export interface Diff {
  /** Ordered by path. Paths are relative to the root. */
  files: FileDiff[];
  /** Whether files are missing because the diff is larger than 64 MB. */
  cut: boolean;
}

export const MAX_DIFF_BYTES = 64_000_000;
/** Git treats a larger file as binary, and so prints none of its lines. */
const MAX_TEXT_BYTES = 8_000_000;

async function emptyTree(root: string): Promise<string> {
  return (await git(root, ['hash-object', '-t', 'tree', '--stdin'])).toString().trim();
}

async function compare(
  root: string,
  command: readonly string[],
  { paths = [], context = 3, ignoreSpace, signal }: DiffOptions,
  options: ProgramOptions = { signal },
): Promise<Diff> {
  const flags = ['-p', `-U${context}`, '-M', '--full-index', '--relative', '--no-ext-diff', '--no-textconv'];
  if (ignoreSpace) flags.push('-w');
  const args = ['-c', `core.bigFileThreshold=${MAX_TEXT_BYTES}`, ...command, ...flags, '--ignore-submodules=dirty'];
  const output = await tryGit(root, [...args, '--', ...paths], { ...options, maxBytes: MAX_DIFF_BYTES });
  if (output.status !== 0 && !output.cut)
    throw new LoreError('program-failed', `git diff failed: ${gitFailure(output.stderr)}`);
  const files = parsePatch(output.stdout.toString());
  return {
    files: (output.cut ? files.slice(0, -1) : files).sort((a, b) => (a.path < b.path ? -1 : 1)),
    cut: output.cut,
  };
}

/** Without `from`, every file of `to` counts as added. */
export async function diffCommits(
  root: string,
  from: string | undefined,
  to: string,
  options: DiffOptions = {},
): Promise<Diff> {
  const hashOf = (name: string): string | Promise<string> =>
    /^[0-9a-f]{40,64}$/.test(name) ? name : resolveCommit(root, name);
  const sides = await Promise.all([from ? hashOf(from) : emptyTree(root), hashOf(to)]);
  return compare(root, ['diff-tree', '-r', ...sides], options);
}

/** Before the first commit, HEAD is treated as an empty tree. */
function baseOf(root: string, base: string): Promise<string> {
  return resolveCommit(root, base).catch((error: unknown) =>
    base === 'HEAD' ? emptyTree(root) : Promise.reject(error),
  );
}

export async function diffStaged(root: string, base = 'HEAD', options: DiffOptions = {}): Promise<Diff> {
  const [tree, unfiltered] = await Promise.all([baseOf(root, base), withoutFilters(root, options.signal)]);
  return compare(root, ['diff-index', '--cached', tree], options, unfiltered);
}

/** Compares `base` with the tracked files on disk, staged or not. */
export async function diffTracked(root: string, base: string, options: DiffOptions): Promise<Diff> {
  const [tree, unfiltered] = await Promise.all([baseOf(root, base), withoutFilters(root, options.signal)]);
  const diff = await compare(root, ['diff-index', tree], options, unfiltered);
  if (!unfiltered.usesLfs) return diff;
  const modified = diff.files.flatMap(({ path, status, oldBlob }) =>
    status === 'modified' && oldBlob ? [[path, oldBlob] as const] : [],
  );
  const unchanged = await unchangedLfsFiles(root, new Map(modified));
  return { ...diff, files: diff.files.filter(({ path }) => !unchanged.has(path)) };
}
