// Parses the patches that git prints.
import type { Change } from './status.ts';

export interface Hunk {
  /** If the count is 0, the start is the line before the change. */
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
  /** Each starts with ` `, `-` or `+`. Secrets are not masked. */
  lines: string[];
}

export interface FileDiff {
  path: string;
  /** Only for a rename. */
  oldPath?: string;
  status: Change;
  /** Absent on a side that does not exist, and where only the name or mode changed. */
  oldBlob?: string;
  /** A work-tree file's blob need not be in the object store: read the file instead. */
  newBlob?: string;
  /** Also set for a file too large to compare. Such a file has no hunks. */
  binary?: true;
  submodule?: true;
  /** The nested repository that holds the blobs, relative to the root. */
  repository?: string;
  untracked?: true;
  /** Such as `100644`. Both are set only if the mode changed. */
  oldMode?: string;
  newMode?: string;
  /** What the line ends were changed to. The lines of the hunks do not show it. */
  newLineEnds?: 'LF' | 'CRLF';
  hunks: Hunk[];
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Undoes git's quoting of a path with quotes or control characters in it. */
export function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

function readHeader(file: FileDiff, line: string): void {
  const [, oldBlob = '', newBlob = ''] = /^index (\w+)\.\.(\w+)/.exec(line) ?? [];
  if (/[^0]/.test(oldBlob)) file.oldBlob = oldBlob;
  if (/[^0]/.test(newBlob)) file.newBlob = newBlob;
  if (/^(?:index \S+|\w+ file mode) 160000$/.test(line)) file.submodule = true;
  if (line.startsWith('new file')) file.status = 'added';
  else if (line.startsWith('deleted file')) file.status = 'deleted';
  else if (line.startsWith('old mode ')) file.oldMode = line.slice('old mode '.length);
  else if (line.startsWith('new mode ')) file.newMode = line.slice('new mode '.length);
  else if (line.startsWith('Binary files')) file.binary = true;
  else if (line.startsWith('rename from ')) file.oldPath = unquoted(line.slice('rename from '.length));
  else if (line.startsWith('rename to ')) {
    file.path = unquoted(line.slice('rename to '.length));
    file.status = 'renamed';
  }
}

/** `lines` are those of the file's hunks as git printed them. */
function newLineEndsOf(lines: readonly string[]): FileDiff['newLineEnds'] {
  const [before = [], after = []] = ['+', '-'].map((mark) => lines.filter((line) => line[0] !== mark));
  const [had, has] = [before, after].map((side) => side.some((line) => line.endsWith('\r')));
  return before.length === 0 || after.length === 0 || had === has ? undefined : has ? 'CRLF' : 'LF';
}

export function parsePatch(patch: string): FileDiff[] {
  const files: FileDiff[] = [];
  let hunk: Hunk | undefined;
  for (const line of patch.split('\n').slice(0, -1)) {
    const file = files.at(-1);
    const range = line.startsWith('@@') && /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (line.startsWith('diff --git ')) {
      // The two names are equal, except in a rename, whose own header lines then correct them.
      const names = line.slice('diff --git '.length);
      files.push({ path: unquoted(names.slice((names.length + 1) / 2)).slice(2), status: 'modified', hunks: [] });
      hunk = undefined;
    } else if (range) {
      const [oldStart = 0, oldCount = 0, newStart = 0, newCount = 0] = range.slice(1).map((part) => Number(part ?? 1));
      hunk = { oldStart, oldCount, newStart, newCount, lines: [] };
      file?.hunks.push(hunk);
    } else if (hunk) {
      // `diff.suppressBlankEmpty` drops the mark of an empty line.
      if (/^[-+ ]|^$/.test(line)) hunk.lines.push(line);
    } else if (file) readHeader(file, line);
  }
  for (const file of files) {
    const newLineEnds = newLineEndsOf(file.hunks.flatMap(({ lines }) => lines));
    if (newLineEnds) file.newLineEnds = newLineEnds;
    for (const own of file.hunks) own.lines = own.lines.map((line) => line.replace(/\r$/, '') || ' ');
  }
  return files;
}
