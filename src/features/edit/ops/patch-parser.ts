// Parses a unified diff from outside. Models miscount, so a hunk's counts are used only if they add up. A line that
// belongs to no hunk is an error, and is never dropped.
import { LoreError } from '../../../core/errors.ts';
import { clip, splitLines } from '../../../core/text.ts';
import { unquoted } from '../../../platform/git/patch.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import { withLf } from '../text/lines.ts';

export interface PatchHunk {
  /** The position of its first old line, from 0, if the header gives one. */
  start?: number;
  /** Each starts with ` `, `-` or `+`, and ends in a newline unless the patch says that it has none. */
  lines: string[];
}

export interface FilePatch {
  /** Absent for a new file. */
  from?: string;
  /** Absent for a deleted file. */
  to?: string;
  isCopy?: boolean;
  isExecutable?: boolean;
  hunks: PatchHunk[];
}

const RANGE = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@/;
const BODY = /^[-+ \\]|^\r?$/;

function malformed(index: number, line: string, why: string): LoreError {
  return new LoreError('invalid-input', `Line ${index + 1} of the patch ${why}: ${clip(maskSecrets(line), 80)}`);
}

/** Git writes each byte of a name that is not ASCII as an octal escape. */
function nameOf(written: string): string {
  const name = written.split('\t')[0] ?? '';
  return Buffer.from(unquoted(Buffer.from(name).toString('latin1')), 'latin1').toString();
}

function startsFile(lines: readonly string[], index: number): boolean {
  return !!lines[index]?.startsWith('--- ') && !!lines[index + 1]?.startsWith('+++ ');
}

/** The index after the hunk's last line. */
function hunkEnd(lines: readonly string[], first: number, range: RegExpExecArray | null): number {
  let end = first;
  if (range) {
    let [old, fresh] = [Number(range[2] ?? 1), Number(range[3] ?? 1)];
    for (; (old > 0 || fresh > 0 || lines[end]?.[0] === '\\') && BODY.test(lines[end] ?? '@'); end++) {
      const sign = lines[end]?.[0];
      if (sign !== '+' && sign !== '\\') old--;
      if (sign !== '-' && sign !== '\\') fresh--;
    }
    const isOver = !BODY.test(lines[end] ?? '@') || startsFile(lines, end) || lines[end] === '-- ';
    const tookHeader =
      end - 2 > first && startsFile(lines, end - 2) && /^--- (?:a\/|\/dev\/null)/.test(lines[end - 2] ?? '');
    if (old === 0 && fresh === 0 && isOver && !tookHeader) return end;
  }
  for (end = first; BODY.test(lines[end] ?? '@') && !startsFile(lines, end); ) end++;
  while (end > first && lines[end - 1] === '') end--;
  return end;
}

function readHeader(file: FilePatch, line: string, index: number): void {
  const [, how, side, name = ''] = /^(rename|copy) (from|to) (.+)/.exec(line) ?? [];
  if (side) Object.assign(file, { [side]: nameOf(name), isCopy: how === 'copy' });
  if (line.startsWith('new file mode')) file.from = undefined;
  if (line.startsWith('deleted file mode')) file.to = undefined;
  if (/^new (?:file )?mode 100\d{3}$/.test(line)) file.isExecutable = (Number(line.at(-3)) & 1) === 1;
  if (/^(?:Binary files |GIT binary patch)/.test(line))
    throw malformed(index, line, 'is for a binary file, which no patch here can change');
  if (/^(?:index \S+|\w+ (?:file )?mode) 1[26]0000$/.test(line))
    throw malformed(index, line, 'is for a link or submodule, which no patch here can change');
}

/** `path` names the file of hunks that come without a header. */
export function parseUnifiedDiff(patch: string, path?: string): FilePatch[] {
  // If the headers end in CRLF, the patch itself was saved so, and that says nothing about the files.
  const lines = splitLines(
    (/^(?:@@|diff --git )[^\n]*\r\n/m.test(patch) && !/^\+\+\+ [^\r\n]*\n/m.test(patch)
      ? withLf(patch)
      : patch
    ).replace(/^\uFEFF/, ''),
  );
  const files: FilePatch[] = [];
  let inGitHeader = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const file = files.at(-1);
    if (line.startsWith('diff --git ')) {
      const names = line.slice('diff --git '.length);
      const [old, fresh] = [nameOf(names.slice(0, names.length >> 1)), nameOf(names.slice((names.length + 1) >> 1))];
      const name = old === fresh ? fresh : fresh.slice(2);
      files.push({ from: name, to: name, hunks: [] });
      inGitHeader = true;
    } else if (startsFile(lines, index)) {
      const [old, fresh] = [line, lines[++index] ?? ''].map((header) =>
        nameOf(header.slice(4)).replace(/^\/dev\/null$/, ''),
      );
      const hasPrefix = /^(?:a\/|$)/.test(old ?? '') && /^(?:b\/|$)/.test(fresh ?? '');
      const [from, to] = [old, fresh].map((name) => name?.slice(hasPrefix ? 2 : 0) || undefined);
      const isSameFile = inGitHeader && [old, fresh].some((name) => name?.endsWith(file?.to ?? file?.from ?? ''));
      // Outside git's format, the old name is only that of a backup, such as `a.ts.orig`.
      if (!isSameFile) files.push({ from: from && !hasPrefix ? (to ?? from) : from, to, hunks: [] });
      else if (file) Object.assign(file, { from: from && file.from, to: to && file.to });
      inGitHeader = false;
    } else if (line.startsWith('@@')) {
      if (!file && !path) throw malformed(index, line, 'starts a hunk before any "--- a/path" and "+++ b/path" lines');
      if (!file) files.push({ from: path, to: path, hunks: [] });
      const range = RANGE.exec(line);
      const end = hunkEnd(lines, index + 1, range);
      const body: string[] = [];
      for (const text of lines.slice(index + 1, end)) {
        if (text[0] !== '\\') body.push(`${/^\r?$/.test(text) ? ' ' : ''}${text}\n`);
        else if (body.length > 0) body.push((body.pop() ?? '').replace(/\n$/, ''));
      }
      if (body.length === 0) throw malformed(index, line, 'starts an empty hunk');
      const hasOld = body.some((text) => text[0] !== '+');
      files
        .at(-1)
        ?.hunks.push({ start: range ? Math.max(0, Number(range[1]) - Number(hasOld)) : undefined, lines: body });
      [index, inGitHeader] = [end - 1, false];
    } else if (file && inGitHeader && !/^[-+]/.test(line)) readHeader(file, line, index);
    else if (file && /^[-+]/.test(line) && !/^--[- ]?$/.test(line))
      throw malformed(index, line, 'is outside any hunk; start each line of a hunk with a space, - or +');
  }
  if (files.length === 0 || files.some(({ from, to }) => !from && !to))
    throw new LoreError('invalid-input', 'That is no unified diff. Start with "--- a/path", "+++ b/path" and "@@".');
  return files;
}
