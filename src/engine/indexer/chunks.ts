// Cuts a file into the pieces that search ranks: one per definition, and windows over the rest.
import { type Definition, isData, type Span } from '../../core/definitions.ts';

export interface Chunk extends Span {
  /** Position of the definition that the chunk is part of, or -1. */
  definition: number;
}

/** A function of up to this many lines stays whole, with whatever it nests. */
const WHOLE_LINES = 60;
const WINDOW_LINES = 40;
/** A constant or field of at least this many lines is a chunk of its own. */
const LONG_DATA_LINES = 6;

const lengthOf = ({ startLine, endLine }: Span): number => endLine - startLine + 1;

/** Chunks are in order, never overlap, and cover every line that holds a letter or digit. */
export function chunksOf(definitions: readonly Definition[], lines: readonly string[]): Chunk[] {
  const chunks: Chunk[] = [];
  const children = new Map<number, [number, Definition][]>();
  for (const entry of definitions.entries()) {
    const [, child] = entry;
    if (isData(child.kind) && lengthOf(child) < LONG_DATA_LINES) continue;
    const siblings = children.get(child.parent) ?? [];
    children.set(child.parent, siblings);
    siblings.push(entry);
  }
  const isBlank = (line: number): boolean => !lines[line - 1]?.trim();

  const addWindows = (first: number, last: number, definition: number): void => {
    for (let startLine = first; startLine <= last; startLine++) {
      if (!/[\p{L}\p{N}]/u.test(lines[startLine - 1] ?? '')) continue;
      const top = startLine > first && !isBlank(startLine - 1) && chunks.at(-1)?.endLine !== startLine - 1 ? 1 : 0;
      let endLine = last;
      if (last - startLine >= WHOLE_LINES) {
        endLine = startLine + WINDOW_LINES;
        while (endLine > startLine + WINDOW_LINES / 2 && !isBlank(endLine)) endLine--;
        if (!isBlank(endLine)) endLine = startLine + WINDOW_LINES;
      }
      while (isBlank(endLine)) endLine--;
      chunks.push({ startLine: startLine - top, endLine, definition });
      startLine = endLine;
    }
  };

  const divide = (first: number, last: number, owner: number): void => {
    let next = first;
    for (const [index, child] of children.get(owner) ?? []) {
      // A definition on its parent's first line, or on a line already taken, is part of that chunk.
      if (child.line < next || child.line === definitions[owner]?.line) continue;
      const start = Math.max(next, child.startLine);
      addWindows(next, start - 1, owner);
      const staysWhole = child.kind === 'function' || child.kind === 'method' || isData(child.kind);
      if (staysWhole && lengthOf(child) <= WHOLE_LINES) addWindows(start, child.endLine, index);
      else divide(start, child.endLine, index);
      next = child.endLine + 1;
    }
    addWindows(next, last, owner);
  };

  divide(1, lines.length, -1);
  return chunks;
}
