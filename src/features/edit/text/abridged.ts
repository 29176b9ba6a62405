// Refuses new text that was copied from an answer which had cut or masked it, since the real text would be lost.
import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import { decodeText } from '../../../core/text.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import { LINE_WIDTH } from '../../../engine/reading/render.ts';
import type { Project } from '../../../project/project.ts';
import type { FileChange } from '../draft.ts';
import { MASK, shownLines } from './document.ts';
import { linesOf } from './lines.ts';

/** Answers never truncate a line that is shorter than this. */
const SHORTEST_CUT = 200;
/** This many characters beside an ellipsis or a mask identify the line that it came from. */
const CONTEXT = 24;
const MORE_LINES = /^\.\.\. [\d,]+ more lines?; (?:read "|next: cursor)/;
/** Random enough to be masked wherever a secret is expected, and like no known kind of token. */
const STAND_IN = 'q7Zk2Vx9Lm4Rt8Wb3Ny6';

/** `known` are the lines of the file that the text goes into. */
export function refuseCutLines(path: string, known: readonly string[], text: string): void {
  const suspects = linesOf(text)
    .map((line) => line.replace(/^[+]?(?=\.\.\. )|\r?\n$/g, ''))
    .filter((line) => MORE_LINES.test(line) || (line.length > SHORTEST_CUT && /^\W?…|…$/.test(line)));
  const long = suspects.length > 0 ? known.filter((line) => line.length > SHORTEST_CUT) : [];
  const isCut = (line: string): boolean => {
    const [head, tail] = [/^\W?…(.*)/.exec(line)?.[1]?.slice(0, CONTEXT), line.slice(-CONTEXT - 1, -1)];
    if (known.some((other) => other.includes(line.slice(1)))) return false;
    if (MORE_LINES.test(line) || (line.endsWith('…') && Math.abs(line.length - LINE_WIDTH - 1) <= 1)) return true;
    const continues = (other: string): boolean => other.includes(tail) && !other.includes(`${tail}…`);
    const precedes = (other: string): boolean => !!head && other.includes(head) && !other.includes(`…${head}`);
    return long.some((other) => (line.endsWith('…') && continues(other)) || precedes(other));
  };
  const cut = suspects.find(isCut);
  if (cut === undefined) return;
  throw new LoreError(
    'refused',
    `The text for ${path} has a line that an answer cut short ("${cut.slice(0, 40)}"), so the rest would be lost. Use replace on a part of the line, or move the file.`,
  );
}

/** Each mask with what stands just before it. A mask that stands alone, as in a key's body, is its line. */
function maskContexts(lines: readonly string[]): string[] {
  return lines.flatMap((line) => {
    const pieces = line.trim().split(MASK).slice(0, -1);
    return pieces.map((piece) => piece.slice(-CONTEXT));
  });
}

const realLines = (bytes: Buffer | undefined): string[] => (bytes ? linesOf(decodeText(bytes)) : []);

async function maskedInProject(project: Project, call: Call): Promise<Set<string>> {
  const snapshot = await indexOf(project).snapshot(call);
  const files = [...snapshot.files.filter(({ facts }) => facts.summary.masked), ...snapshot.pending.slice(0, 2000)];
  const contents = await snapshot.bytes(files);
  const masked = files.flatMap(({ path }, at) => {
    const bytes = contents[at];
    const real = new Set(realLines(bytes));
    return ((bytes && shownLines(path, bytes)) || []).filter((line) => line.includes(MASK) && !real.has(line));
  });
  return new Set(maskContexts(masked));
}

const linesWithMask = (bytes: Buffer | undefined): string[] =>
  realLines(bytes).flatMap((line) => (line.includes(MASK) ? line.trim() : []));

/**
 * The mask's text may be written, but not where a secret belongs or as an answer showed it. In a project with secrets
 * it may not be a whole string either, unless the file already contains it.
 */
export async function refuseCopiedMasks(project: Project, changes: readonly FileChange[], call: Call): Promise<void> {
  let [known, shown]: [Set<string>?, Set<string>?] = [];
  for (const { path, before, after } of changes) {
    if (after?.kind !== 'file' || !shownLines(path, after.bytes)?.some((line) => line.includes(MASK))) continue;
    known ??= new Set(changes.flatMap((change) => linesWithMask(change.before?.bytes)));
    const lines = realLines(after.bytes);
    let filled: string[] | undefined;
    for (const [index, line] of lines.entries()) {
      if (!line.includes(MASK) || known.has(line.trim())) continue;
      shown ??= await maskedInProject(project, call);
      filled ??= shownLines(path, Buffer.from(lines.join('').replaceAll(MASK, STAND_IN)));
      const isCopy =
        !filled?.[index]?.includes(STAND_IN) ||
        maskContexts([line]).some((context) => shown?.has(context)) ||
        (shown.size > 0 && /(["'])\[masked\]\1/.test(line) && linesWithMask(before?.bytes).length === 0);
      if (!isCopy) continue;
      throw new LoreError(
        'refused',
        `${path}:${index + 1} would hold ${MASK} in place of a secret. Move the file that has the secret, or ask the user to copy it.`,
      );
    }
  }
}
