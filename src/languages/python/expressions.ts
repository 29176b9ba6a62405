// Converts Python's expressions and annotations for the linker.

import {
  applied,
  type Expression,
  element,
  foreign,
  guess,
  instance,
  memberOf,
  NOTHING,
  tuple,
  typeVariable,
  UNKNOWN,
  union,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';
import { isSettings, settingNamed, useSettings } from './django-settings.ts';
import { libraryResult, managerOf, TAKES_FIELDS } from './libraries.ts';
import { classBodyOf } from './scopes.ts';

const TRANSPARENT = /(?:^|\.)(?:Annotated|ClassVar|Final|Required|NotRequired|Mapped)$/;

export const lastName = (node: Node | undefined): string =>
  (node?.type === 'attribute' ? node.field('attribute') : node)?.text ?? '';

function generic(base: Node | undefined, parameters: readonly Node[], out: Recorder): Expression {
  const name = base?.text ?? '';
  if (/(?:^|\.)Literal$/.test(name)) return foreign();
  const holds = parameters.map((parameter) => typeOf(parameter, out));
  if (/(?:^|\.)(?:Optional|Union)$/.test(name)) return union(holds);
  if (/(?:^|\.)[tT]uple$/.test(name) && parameters.at(-1)?.text !== '...') return tuple(holds);
  if (/(?:^|\.)[tT]ype$/.test(name)) return holds[0]?.operands[0] ?? UNKNOWN;
  if (/(?:^|\.)(?:[tT]uple|(?:Async)?Generator)$/.test(name)) return foreign('', holds[0] ?? UNKNOWN);
  return TRANSPARENT.test(name) ? (holds[0] ?? UNKNOWN) : applied(typeOf(base, out), holds);
}

/** Whether a value can only be a type, as in `CurrentUser = Annotated[User, Depends(log_in)]`. */
export function isTypeExpression(node: Node | undefined): boolean {
  if (node?.type === 'subscript')
    return /^(?:Annotated|Optional|Union|[lL]ist|[dD]ict|Sequence)$/.test(lastName(node.first));
  return node?.type === 'binary_operator' && node.field('operator')?.type === '|' && node.last?.type === 'none';
}

/** A value of the type that an annotation names. */
export function typeOf(node: Node | undefined, out: Recorder): Expression {
  switch (node?.type) {
    case 'type':
    case 'parenthesized_expression':
      return typeOf(node.first, out);
    case 'identifier':
    case 'attribute':
      if (lastName(node) === 'Self') return out.self(node);
      return /^(?:Any|object)$/.test(lastName(node)) ? UNKNOWN : instance(out.expression(node));
    case 'none':
      return NOTHING;
    case 'union_type':
    case 'binary_operator':
      return union(node.children.map((part) => typeOf(part, out)));
    case 'generic_type':
      return generic(node.first, node.last?.children ?? [], out);
    case 'subscript':
      return generic(node.field('value'), node.fields('subscript'), out);
    case 'string': {
      const [first, ...rest] = /^["'](?:Optional\[)?([\w.]+)/.exec(node.text)?.[1]?.split('.') ?? [];
      return first ? instance(rest.reduce(memberOf, out.name(node, first))) : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function call(node: Node, out: Recorder): Expression {
  const callee = node.field('function');
  const name = lastName(callee);
  const args = node.field('arguments')?.children ?? [];
  if (name === 'super') return out.super(node);
  // Python has no overloads to tell apart, so arguments are left out.
  const isGenericClass = callee?.type === 'subscript' && /^_?[A-Z]+[a-z]/.test(lastName(callee.first));
  const result = out.call(isGenericClass ? typeOf(callee, out) : out.expression(callee));
  const keywords = args.filter(({ type }) => type === 'keyword_argument');
  // A dataclass or a model takes its fields as keywords, and a query may add a lookup to each: `title__startswith`.
  for (const { first, last } of /^(?:_?[A-Z]|cls$)/.test(name) || TAKES_FIELDS.test(name) ? keywords : [])
    out.key(out.expression(callee), first, out.expression(last), first?.text.replace(/(?<=\w)__\w+$/, ''));
  useSettings(name, args, out);
  if (name === 'cast' && args.length === 2) return typeOf(args[0], out);
  if (name === 'TypeVar') {
    const bound = keywords.find(({ first }) => first?.text === 'bound')?.last;
    return typeVariable(args[0]?.text.slice(1, -1) ?? '', bound && typeOf(bound, out));
  }
  const known = libraryResult(name, args, result, out);
  if (known) return known;
  if (callee?.type !== 'identifier' || args.length === 0) return result;
  if (/^(?:list|sorted|reversed|set|tuple|iter)$/.test(name)) return foreign('', element(out.expression(args[0])));
  return name === 'enumerate' ? foreign('', tuple([foreign(), element(out.expression(args[0]))])) : result;
}

export const expressions: ExpressionRules = {
  identifier(node, out) {
    const body = classBodyOf(node);
    return body ? out.member(out.selfType(body), node) : out.name(node);
  },
  attribute(node, out) {
    const setting = isSettings(node.first) ? settingNamed(lastName(node)) : undefined;
    const member = out.member(out.expression(node.first), node.field('attribute'), undefined, setting);
    return managerOf(node, member, out) ?? member;
  },
  call,
  none: () => NOTHING,
  subscript: ({ first, last }, out) =>
    last?.type === 'slice' ? out.expression(first) : element(out.expression(first)),
  ...each('parenthesized_expression await', ({ first }, out) => out.expression(first)),
  ...each('named_expression assignment', ({ last }, out) => out.expression(last)),
  ...each('conditional_expression boolean_operator', ({ first, last }, out) =>
    guess([out.expression(first), out.expression(last)]),
  ),
  ...each('string concatenated_string integer float true false dictionary set dictionary_comprehension', () =>
    foreign(),
  ),
  ...each('list list_comprehension generator_expression', ({ first }, out) =>
    foreign('', guess([out.expression(first)])),
  ),
  ...each('tuple expression_list', ({ children }, out) =>
    tuple(children.slice(0, 8).map((part) => out.expression(part))),
  ),
};
