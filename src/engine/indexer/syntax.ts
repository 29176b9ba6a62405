// Parses a text with its language's grammar, and again with that language's repairs if it has errors.
import type { Span } from '../../core/definitions.ts';
import type { Grammar as Rules } from '../../languages/language.ts';
import { memory, parserFor } from './parser.ts';
import { type ReadTree, readTree } from './tree-reader.ts';

/** `start` and `end` are offsets in UTF-16 units, as in a JavaScript string. */
export interface Place extends Span {
  start: number;
  end: number;
}

/** Gives nothing if the text costs far more to parse than real code of its size. */
export async function parse(
  { name, prepare, repair, lastResort }: Rules,
  text: string,
): Promise<(ReadTree & { hasError: boolean }) | undefined> {
  const parser = await parserFor(name);
  const attempt = (variant: string): (ReadTree & { hasError: boolean }) | undefined => {
    const tree = parser(variant);
    try {
      return tree ? { ...readTree(memory, tree, text), hasError: tree.rootNode.hasError } : undefined;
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
  const reduced = lastResort?.(text) ?? text;
  const third = reduced === text ? undefined : attempt(repair?.(reduced) ?? reduced);
  return third && !third.hasError ? { ...third, cut: true } : second;
}
