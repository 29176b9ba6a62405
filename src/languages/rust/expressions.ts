// Converts Rust's expressions, paths and types for the linker. A reference is treated as the value that it refers to.

import {
  applied,
  type Expression,
  either,
  element,
  firstTypeArgument,
  foreign,
  guess,
  instance,
  item,
  memberOf,
  moduleNamed,
  OP,
  tuple,
  UNKNOWN,
  union,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';
import { SMART_POINTERS } from './library.ts';

const all = (node: Node | undefined, out: Recorder): Expression[] =>
  node?.children.filter(({ type }) => type !== 'lifetime').map((part) => out.expression(part)) ?? [];
const asType = (type: Expression): Expression => (type.op === OP.instance ? (type.operands[0] ?? UNKNOWN) : type);

/** `self::` and `super::` are relative to the enclosing inline module. */
export function moduleFrom(node: Node, keyword: string): Expression {
  if (keyword === 'crate') return moduleNamed(keyword);
  return moduleNamed(keyword === 'super' && !node.within('mod_item') ? 'super' : 'self');
}

function pathOf(node: Node, out: Recorder): Expression {
  const path = node.field('path');
  const name = node.field('name');
  if (!path) return out.name(name);
  const holder = path.type === 'self' ? moduleFrom(path, 'self') : asType(out.expression(path));
  return name?.type === 'super' ? moduleNamed(`${holder.label}::super`) : out.member(holder, name);
}

/** Binds each name in a pattern to its part of the value. */
export function bindPattern(
  pattern: Node | undefined,
  value: Expression,
  out: Recorder,
  how: Parameters<Recorder['bind']>[2],
): void {
  if (!pattern) return;
  const type = pattern.field('type');
  if (pattern.type === 'identifier') {
    if (!/^[A-Z]/.test(pattern.text)) out.bind(pattern, value, how);
  } else if (pattern.type === 'field_pattern') {
    const [name, inner] = [pattern.field('name'), pattern.field('pattern')];
    const part = out.key(value, name);
    if (inner) bindPattern(inner, part, out, how);
    else out.bind(name, part, how);
  } else if (/_pattern$/.test(pattern.type)) {
    const parts = pattern.children.filter((part) => part !== type && part.fieldName !== 'condition');
    const partOf = (index: number): Expression => {
      if (pattern.type === 'tuple_pattern') return item(value, index);
      if (pattern.type === 'slice_pattern') return element(value);
      if (!type) return value;
      return pattern.type === 'struct_pattern' ? structNamed(type, out) : payloadOf(type, index, value, out);
    };
    for (const [index, part] of parts.entries()) bindPattern(part, partOf(index), out, how);
  }
}

/** A struct as a value, or a variant of an enum by its name. */
function structNamed(name: Node | undefined, out: Recorder): Expression {
  const type = out.expression(name);
  return name?.type === 'scoped_type_identifier' ? asType(type) : type;
}

/** The name under which an enum keeps one of a variant's unnamed fields. */
export const variantField = (variant: string, index: number): string => `${variant}.${index}`;

/** The value that the pattern `Name(…)` extracts at this position. */
function payloadOf(type: Node, index: number, value: Expression, out: Recorder): Expression {
  const name = (type.field('name') ?? type).text;
  if (name === 'Some' || name === 'Ok') return element(value);
  if (name === 'Err') return firstTypeArgument(value);

  const named = instance(out.expression(type));
  const ofVariant = [value, named].map((holder) => memberOf(holder, variantField(name, index)));
  return either(...ofVariant, SMART_POINTERS.includes(name) ? value : memberOf(named, String(index)));
}

function structLiteral(node: Node, out: Recorder): Expression {
  const type = structNamed(node.field('name'), out);
  for (const part of node.field('body')?.children ?? []) {
    if (part.type === 'field_initializer') out.key(type, part.field('field'), out.expression(part.field('value')));
    else if (part.type === 'shorthand_field_initializer') out.key(type, part.first, out.expression(part.first));
  }
  return out.expression(node.field('name'));
}

/**
 * Whether the word names a macro's argument, like the first `sign` in `format!("{sign}", sign = sign())`. The macro may
 * be parsed as a call or as tokens.
 */
export function namesMacroArgument(name: Node): boolean {
  const { parent, type, fieldName } = name;
  if (type !== 'identifier') return false;
  if (parent?.type === 'assignment_expression') return fieldName === 'left' && parent.parent?.type === 'arguments';
  return parent?.type === 'token_tree' && name.followedBy('= ') && !!parent.child('string_literal');
}

/** The grammar leaves a macro's arguments as tokens. Chains such as `a.b(…)` and `A::b(…)` are read from them. */
function macroArguments(node: Node, out: Recorder): Expression {
  const { text, start } = node;
  let chain = UNKNOWN;
  let end = start;
  for (const token of node.children) {
    const between = text.slice(end - start, token.start - start).trim();
    end = token.end;
    if (token.type === 'token_tree')
      chain = between === '' && text[token.start - start] === '(' ? out.call(chain) : UNKNOWN;
    else if (token.type !== 'identifier') chain = out.expression(token);
    else if (between === ',' && namesMacroArgument(token)) out.skip(token);
    else
      chain = /^(?:\??\.|::)$/.test(between)
        ? out.member(between.startsWith('?') ? element(chain) : chain, token)
        : out.expression(token);
  }
  return UNKNOWN;
}

function generic(node: Node, out: Recorder): Expression {
  const [type, holds] = [node.field('type'), all(node.field('type_arguments'), out)];
  // The linker treats the last type argument as the element, but a `Result` has its error last, so they are swapped.
  if (/(?:^|::)Result$/.test(type?.text ?? '')) return foreign('Result', holds[1] ?? UNKNOWN, holds[0] ?? UNKNOWN);
  return applied(out.expression(type), holds);
}

function call(node: Node, out: Recorder): Expression {
  const [callee, args] = [node.field('function'), node.field('arguments')?.children ?? []];
  const named = callee?.type === 'generic_function' ? callee.field('function') : callee;
  const method = named?.type === 'field_expression' ? named.field('field')?.text : undefined;
  const path = method ? '' : (named?.text ?? '');
  if (/^(?:Some|Ok)$/.test(path)) return foreign('', out.expression(args[0]));
  // Rust has no overloads, so the arguments matter only for the types of a callback.
  const hasCallback = method === 'map' || args.some(({ type }) => type === 'closure_expression');
  const result = out.call(out.expression(callee), hasCallback ? args : undefined);
  if (/^(?:Box|Arc|Rc)::(?:new|clone|pin)$/.test(path)) return out.expression(args[0]);
  if (/^(?:Mutex|RwLock|RefCell|Cell)::new$/.test(path)) return foreign('', out.expression(args[0]));
  // These are usually derived or implemented several times, so no single definition gives their result type.
  if (/(?<!^Default|^From)::(?:default|from)$/.test(path))
    return either(result, instance(asType(out.expression(named?.field('path')))));
  const receiver = out.expression(named?.field('value'));
  if (method === 'clone' || method === 'to_owned') return receiver;
  if (method === 'unwrap_err' || method === 'expect_err') return firstTypeArgument(receiver);
  if (method === 'enumerate') return either(result, foreign('', tuple([foreign(), element(receiver)])));
  const stated = callee?.field('type_arguments')?.first;
  if (method === 'collect' && stated && !stated.text.includes('_')) return out.expression(stated);
  // A smart pointer is treated as the value that it points to.
  return /^(?:into_inner|as_ref|as_mut|borrow|borrow_mut)$/.test(method ?? '')
    ? either(result, receiver, result)
    : result;
}

const passOn = ({ last }: Node, out: Recorder): Expression => out.expression(last);

export const expressions: ExpressionRules = {
  identifier: (node, out) => (node.text === 'Self' ? out.use(node, out.selfType(node)) : out.name(node)),
  self: (node, out) => out.self(node),
  ...each('crate super', (node) => moduleFrom(node, node.type)),
  scoped_identifier: pathOf,
  scoped_type_identifier: (node, out) => instance(pathOf(node, out)),
  type_identifier: (node, out) => (node.text === 'Self' ? out.self(node) : instance(out.name(node))),
  ...each('generic_type generic_type_with_turbofish', generic),
  generic_function: (node, out) => out.expression(node.field('function')),
  field_expression: (node, out) => out.member(out.expression(node.field('value')), node.field('field')),
  call_expression: call,
  struct_expression: structLiteral,
  block: ({ last }, out) =>
    last?.type !== 'expression_statement'
      ? out.expression(last)
      : last.first?.followedBy(';')
        ? UNKNOWN
        : out.expression(last.first),
  if_expression: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
  array_expression: ({ first }, out) => foreign('', out.expression(first)),
  macro_invocation: (node, out) => out.call(out.expression(node.field('macro'))),
  token_tree: macroArguments,
  assignment_expression({ first }, out) {
    if (first && namesMacroArgument(first)) out.skip(first);
    return UNKNOWN;
  },
  closure_expression(node, out) {
    const nodes = node.field('parameters')?.children ?? [];
    const types = nodes.map((parameter) =>
      parameter.type === 'parameter' ? out.expression(parameter.field('type')) : undefined,
    );
    const result = node.field('return_type');
    const value = out.function(node, {
      parameters: types.map((type) => ({ type })),
      result: result && out.expression(result),
    });
    for (const [index, parameter] of nodes.entries()) {
      bindPattern(
        parameter.type === 'parameter' ? parameter.field('pattern') : parameter,
        types[index] ?? out.parameter(node, index),
        out,
        { in: node },
      );
    }
    return value;
  },
  try_expression: ({ first }, out) => element(out.expression(first)),
  index_expression: ({ first, last }, out) =>
    last?.type === 'range_expression' ? out.expression(first) : element(out.expression(first)),
  ...each(
    'reference_expression unary_expression parenthesized_expression await_expression type_cast_expression',
    passOn,
  ),
  ...each('reference_type pointer_type dynamic_type abstract_type type_binding unsafe_block else_clause', passOn),
  ...each('bounded_type trait_bounds', (node, out) => union(all(node, out))),
  ...each('tuple_type tuple_expression', (node, out) => tuple(all(node, out))),
  ...each('string_literal raw_string_literal integer_literal primitive_type', () => foreign()),
  array_type: ({ first }, out) => foreign('', out.expression(first)),
  match_expression: (node, out) =>
    guess(
      node
        .field('body')
        ?.children.slice(0, 3)
        .map((arm) => out.expression(arm.field('value'))) ?? [],
    ),
};
