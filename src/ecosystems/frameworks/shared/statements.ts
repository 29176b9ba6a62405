// For frameworks whose routes are read from top to bottom, as a script with nested blocks.
import { type Code, type CodeOf, childrenOf, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';
import { Evaluation } from './evaluation/index.ts';
import type { BoundCode, Value } from './values.ts';

/** The outermost calls in the code, in order. Every branch of a condition counts as taken. */
export function outermostCalls(code: Code): CodeOf<'call'>[] {
  return childrenOf(code).flatMap((child) => {
    if (child.kind === 'call') return [child];
    return child.kind === 'function' || child.kind === 'class' ? [] : outermostCalls(child);
  });
}

/** The calls of a chain such as `a.b(x).c(y)`, in the order in which they run. */
export function chainOf(code: Code): CodeOf<'call'>[] {
  if (code.kind !== 'call') return [];
  return code.callee.kind === 'member' ? [...chainOf(code.callee.of), code] : [code];
}

/** The names that spell a constant, as in `Admin::Engine`. */
export function namesOf(code: Code | undefined): string[] {
  if (code?.kind === 'call') return namesOf(code.callee);
  return code?.kind === 'member' ? [...namesOf(code.of), code.name] : [nameOf(code)];
}

/** Each value gets its own evaluation, since an evaluation's work is limited and a routes file may be of any length. */
export const evaluated = (sources: Sources, bound: BoundCode | undefined): Promise<Value> =>
  new Evaluation(sources).value(bound);

/** A text, or all the texts of a list. */
export async function textsOf(sources: Sources, ...given: (BoundCode | undefined)[]): Promise<string[]> {
  const texts: string[] = [];
  for (const bound of given.filter(Boolean)) {
    const value = await evaluated(sources, bound);
    if (value.kind === 'list') texts.push(...(await textsOf(sources, ...value.items)));
    else texts.push(value.kind === 'text' ? value.text : UNKNOWN_TEXT);
  }
  return texts;
}

/** The named arguments and the entries of hashes among the arguments, by their keys. */
export async function entriesOf(
  sources: Sources,
  ...given: (BoundCode | undefined)[]
): Promise<Map<string, BoundCode>> {
  const entries = new Map<string, BoundCode>();
  for (const bound of given) {
    if (!bound) continue;
    const { code, frame } = bound;
    if (code.kind === 'pair') {
      const [key = ''] = await textsOf(sources, { code: code.key, frame });
      entries.set(key, { code: code.value, frame });
      continue;
    }
    const value = await evaluated(sources, code.kind === 'spread' ? { code: code.of, frame } : bound);
    const pairs = value.kind === 'list' ? value.items.filter((item) => item.code.kind === 'pair') : [];
    for (const [key, inner] of await entriesOf(sources, ...pairs)) entries.set(key, inner);
  }
  return entries;
}
