// Asks git which commit last changed some lines of a committed file. The work tree is never read.
import { git } from './git.ts';
import { unquoted } from './patch.ts';

export interface Blamed {
  /** The line that was asked about. */
  line: number;
  commit: string;
  /** The line's path in that commit, relative to the top of the repository. */
  path: string;
  lineThen: number;
}

export interface BlameOptions {
  /** Where to look for an older copy of a line. Nowhere by default; other files take much longer. */
  copies?: 'in the file' | 'across files';
  /** Counts a change of white space as a change of the line. */
  keepSpace?: boolean;
  /** Commits that blame skips. Each must exist. */
  ignored?: readonly string[];
  signal?: AbortSignal;
}

const MAX_RANGES = 200;

function rangesOf(lines: readonly number[]): string[] {
  const wanted = new Set(lines);
  const sorted = [...wanted].sort((a, b) => a - b);
  const starts = sorted.filter((line) => !wanted.has(line - 1));
  const ends = sorted.filter((line) => !wanted.has(line + 1));
  return starts.length > MAX_RANGES
    ? [`-L${starts[0]},${ends.at(-1)}`]
    : starts.map((start, at) => `-L${start},${ends[at]}`);
}

/** `top` is the top of the work tree, and `path` is relative to it. */
export async function blame(
  top: string,
  commit: string,
  path: string,
  lines: readonly number[],
  { copies, keepSpace, ignored = [], signal }: BlameOptions,
): Promise<Blamed[]> {
  if (lines.length === 0) return [];
  // An empty `--ignore-revs-file` would still open the file that the configuration names; this form does not.
  const safe = [
    '--porcelain',
    '--no-textconv',
    '--no-ignore-revs-file',
    ...ignored.map((hash) => `--ignore-rev=${hash}`),
  ];
  const search = copies === 'across files' ? ['-M', '-C'] : copies ? ['-M'] : [];
  const args = ['blame', ...safe, ...(keepSpace ? [] : ['-w']), ...search, ...rangesOf(lines), commit, '--', path];
  const wanted = new Set(lines);
  const blamed: Blamed[] = [];
  const paths = new Map<string, string>();
  let header: string[] = [];
  for (const text of (await git(top, args, { signal })).toString().split('\n')) {
    const [hash = '', lineThen, line] = header;
    if (/^[0-9a-f]{40,64} /.test(text)) header = text.split(' ');
    else if (text.startsWith('filename ')) paths.set(hash, unquoted(text.slice('filename '.length)));
    else if (text.startsWith('\t') && wanted.has(Number(line)))
      blamed.push({ line: Number(line), commit: hash, path: paths.get(hash) ?? path, lineThen: Number(lineThen) });
  }
  return blamed;
}
