// Parses a text with its language's grammar, and again with that language's repairs if it has errors.
import type { Node as ParserNode } from 'web-tree-sitter';
import type { Span } from '../../core/definitions.ts';
import type { Grammar as Rules } from '../../languages/language.ts';
import { memory, parserFor } from './parser.ts';
import { type ReadTree, readTree } from './tree-reader.ts';

/** `start` and `end` are offsets in UTF-16 units, as in a JavaScript string. */
export interface Place extends Span {
  start: number;
  end: number;
}

export interface SyntaxTree extends ReadTree {
  hasError: boolean;
  errorOffsets: number[];
}

const MAX_ERRORS = 50;

/** Where the innermost nodes with an error start. */
function errorOffsetsIn(root: ParserNode): number[] {
  const offsets: number[] = [];
  const waiting = root.hasError ? [root] : [];
  for (let node = waiting.pop(); node && offsets.length < MAX_ERRORS; node = waiting.pop()) {
    const flawed = node.children.filter((child) => child.hasError || child.isMissing);
    if (flawed.length === 0) offsets.push(node.startIndex);
    for (const child of flawed.reverse()) waiting.push(child);
  }
  return offsets;
}

/** Returns undefined if the text costs far more to parse than real code of its size. */
export async function parse(
  { name, prepare, repair, secondRepair, lastResort }: Rules,
  text: string,
): Promise<SyntaxTree | undefined> {
  const parser = await parserFor(name);
  const attempt = (variant: string): SyntaxTree | undefined => {
    const tree = parser(variant);
    try {
      if (!tree) return undefined;
      const errorOffsets = errorOffsetsIn(tree.rootNode);
      return { ...readTree(memory, tree, text), hasError: errorOffsets.length > 0, errorOffsets };
    } finally {
      tree?.delete();
    }
  };
  const prepared = prepare?.(text) ?? text;
  const first = attempt(prepared);
  if (!first?.hasError) return first;
  const repaired = repair?.(text) ?? prepared;
  const second = repaired === prepared ? first : (attempt(repaired) ?? first);
  if (!second.hasError) return second;
  const rewritten = secondRepair?.(text) ?? repaired;
  const retried = rewritten === repaired ? undefined : attempt(rewritten);
  if (retried && !retried.hasError) return retried;
  const reduced = lastResort?.(text) ?? text;
  const third = reduced === text ? undefined : attempt(repair?.(reduced) ?? reduced);
  if (third && !third.hasError) return { ...third, cut: true };
  return retried && retried.errorOffsets.length < second.errorOffsets.length ? retried : second;
}
