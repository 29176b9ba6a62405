// Places the hunks of a patch in a file. Their old lines must match exactly: at the stated line, or at one other place.
import { LoreError } from '../../../core/errors.ts';
import { someOf } from '../../../core/phrases.ts';
import { type Document, rewrite } from '../text/document.ts';
import { positionsOfLines, type Splice } from '../text/lines.ts';
import { nearestMatch } from '../text/nearest.ts';
import type { PatchHunk } from './patch-parser.ts';

const bare = (line: string): string => line.replace(/^\uFEFF|\r?\n$/g, '');
const sideOf = ({ lines }: PatchHunk, other: '+' | '-'): string[] =>
  lines.filter((line) => line[0] !== other).map((line) => line.slice(1));

function place(
  { path, shown }: Document,
  lines: readonly string[],
  old: string[],
  stated: number | undefined,
  label: string,
): number {
  if (lines.length + old.length === 0) return 0;
  const fits = stated !== undefined && stated <= lines.length && old.every((line, at) => lines[stated + at] === line);
  if (fits) return stated;
  if (old.length === 0)
    throw new LoreError('refused', `${label} has no context and no line number in ${path}. Add a line of context.`);
  const [only, ...others] = positionsOfLines(lines, old);
  if (only === undefined)
    throw new LoreError('not-found', `${label} does not match ${path}. ${nearestMatch(shown, old.join('\n'))}`);
  if (others.length === 0) return only;
  const where = someOf(
    [only, ...others].map((at) => String(at + 1)),
    10,
  );
  throw new LoreError('refused', `${label} matches ${path} at lines ${where}. Add context, or give its line number.`);
}

export function patched(document: Document, hunks: readonly PatchHunk[]): Buffer {
  const lines = document.lines.map(bare);
  let { stored } = document;
  let drift = 0;
  // A patch that contains any CR was made from the real bytes, so its line endings are used as they are.
  const exact = hunks.some((hunk) => hunk.lines.some((line) => line.endsWith('\r\n')));
  const splices = hunks.map((hunk, index): Splice => {
    const [old, fresh] = [sideOf(hunk, '+'), sideOf(hunk, '-')];
    const stated = hunk.start === undefined ? undefined : hunk.start + drift;
    let start = place(document, lines, old.map(bare), stated, `Hunk ${index + 1}`);
    const end = start + old.length;
    drift = start - (hunk.start ?? start);
    if (start === 0 && old[0]?.startsWith('\uFEFF')) {
      if (fresh[0]?.startsWith('\uFEFF')) fresh[0] = fresh[0].slice(1);
      else stored = { ...stored, mark: Buffer.alloc(0) };
    }
    const last = document.lines.at(-1);
    if (end === lines.length && last?.endsWith('\n') === false && hunk.lines.every((line) => line.endsWith('\n'))) {
      // The patch does not mention the missing final newline, so it stays missing.
      if (old.length === 0) fresh.unshift(`${document.lines[--start]}\n`);
      if (fresh.length > 0) fresh.push(bare(fresh.pop() ?? ''));
    }
    if ((end < lines.length ? fresh : fresh.slice(0, -1)).some((line) => !line.endsWith('\n')))
      throw new LoreError('refused', `Hunk ${index + 1} ends ${document.path} before its last line. Read it again.`);
    return { start, end, lines: fresh };
  });
  splices.sort((a, b) => a.start - b.start);
  if (splices.some(({ start }, index) => start < (splices[index - 1]?.end ?? 0)))
    throw new LoreError('refused', `Two hunks cover the same lines of ${document.path}. Join them.`);
  return rewrite({ ...document, stored }, splices, exact);
}
