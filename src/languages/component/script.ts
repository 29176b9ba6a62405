// Reads declarations from a script's syntax tree, before any rule has run.
import { keyOf } from '../javascript/expressions.ts';
import type { Node } from '../node.ts';

/** The value of an object literal's property. */
export function propertyNamed(object: Node | undefined, name: string): Node | undefined {
  return object?.children.find((part) => part.type === 'pair' && keyOf(part.field('key')) === name)?.field('value');
}
