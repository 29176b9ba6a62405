// Types that PHP code states in documentation comments: `@var`, `@param`, `@return` and `@property`.
import { type Expression, foreign, instance, memberOf, moduleNamed, UNKNOWN, union } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

const TAG =
  /@(var|param|return|property)(?:-read|-write)?[ \t]+((?:[^\s<]|<[^\n]{0,200}>){1,200})(?:[ \t]+(?:\.\.\.)?(\$\w+))?/g;

/** `at` is the node from which the type's names are looked up. */
function typeOf(text: string, at: Node, out: Recorder): Expression {
  const [, collection, held] = /^([\w\\]+)<(?:[^<>,]+,)?\s*(.+)>(?:\|null)?$/.exec(text) ?? [];
  if (collection && held)
    return /^[a-z]/.test(collection)
      ? foreign('array', typeOf(held, at, out))
      : instance(classOf(collection, at, out), typeOf(held, at, out));
  if (text.includes('|')) return union(text.split('|').map((part) => typeOf(part.replace(/<.*/, ''), at, out)));
  if (text.endsWith('[]')) return foreign('array', typeOf(text.slice(0, -2), at, out));
  if (/^(?:\$this|static|self)$/.test(text)) return out.self(at);
  // A short name in capitals is a type parameter, and `T` may start a longer one.
  return /^\??\\?(?!T[A-Z]|[A-Z]$)[A-Z][\w\\]*$/.test(text)
    ? instance(classOf(text.replace('?', ''), at, out))
    : UNKNOWN;
}

function classOf(path: string, at: Node, out: Recorder): Expression {
  const [first, ...rest] = path.split('\\');
  return rest.reduce(memberOf, first ? out.lookUp(at, first) : moduleNamed(''));
}

export interface DocType {
  /** The variable, with its `$`, if the tag names one. */
  name: string | undefined;
  type: Expression;
}

/** The types that the tags of one kind give in the comment before the node. */
export function docTypes(node: Node, tag: 'var' | 'param' | 'return' | 'property', out: Recorder): DocType[] {
  return [...node.docComment.matchAll(TAG)]
    .filter(([, kind]) => kind === tag)
    .map(([, , text = '', name]) => ({ name, type: typeOf(text, node, out) }))
    .filter(({ type }) => type !== UNKNOWN);
}

/** The declared type, or the documented one if the declared type is absent or as vague as `array`. */
export function statedType(
  declared: Node | undefined,
  documented: DocType | undefined,
  out: Recorder,
): Expression | undefined {
  const isVague = !declared || /^\??(?:array|iterable|object|mixed|Collection)$/.test(declared.text);
  return isVague && documented ? documented.type : declared && out.expression(declared);
}
