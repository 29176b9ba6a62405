// What Rust's expressions, paths and types stand for. A reference stands for what it refers to.
import {
  applied,
  type Expression,
  element,
  foreign,
  guess,
  instance,
  item,
  moduleNamed,
  OP,
  tuple,
  UNKNOWN,
  union,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';

const all = (node: Node | undefined, out: Recorder): Expression[] =>
  node?.children.filter(({ type }) => type !== 'lifetime').map((part) => out.expression(part)) ?? [];
const asType = (type: Expression): Expression => (type.op === OP.instance ? (type.operands[0] ?? UNKNOWN) : type);

/** `self::` and `super::` count from the inline module that they stand in. */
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

/** Gives each name of a pattern the part of the value that it takes. */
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
    const part = out.member(value, name);
    if (inner) bindPattern(inner, part, out, how);
    else out.bind(name, part, how);
  } else if (/_pattern$/.test(pattern.type)) {
    const parts = pattern.children.filter((part) => part !== type && part.fieldName !== 'condition');
    const whole =
      pattern.type === 'struct_pattern'
        ? out.expression(type)
        : !type
          ? value
          : /^(?:Some|Ok)$/.test(type.text)
            ? element(value)
            : UNKNOWN;
    for (const [index, part] of parts.entries())
      bindPattern(part, pattern.type === 'tuple_pattern' ? item(value, index) : whole, out, how);
  }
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
    else
      chain = /^(?:\??\.|::)$/.test(between)
        ? out.member(between.startsWith('?') ? element(chain) : chain, token)
        : out.expression(token);
  }
  return UNKNOWN;
}

function generic(node: Node, out: Recorder): Expression {
  const [type, holds] = [node.field('type'), all(node.field('type_arguments'), out)];
  // The linker takes the last argument for the element, and a result's last is its error.
  if (/(?:^|::)Result$/.test(type?.text ?? '')) return foreign('Result', holds[0] ?? UNKNOWN);
  return applied(out.expression(type), holds);
}

function call(node: Node, out: Recorder): Expression {
  const [callee, args] = [node.field('function'), node.field('arguments')?.children ?? []];
  const name = callee?.type === 'field_expression' ? '' : (callee?.text ?? '');
  if (/^(?:Some|Ok)$/.test(name)) return foreign('', out.expression(args[0]));
  const result = out.call(
    out.expression(callee),
    args.some(({ type }) => type === 'closure_expression') ? args : undefined,
  );
  if (/^(?:Box|Arc|Rc)::(?:new|clone)$/.test(name)) return out.expression(args[0]);
  // These are mostly derived, so no definition says what they give.
  if (name.endsWith('::default')) return instance(asType(out.expression(callee?.field('path'))));
  return callee?.field('field')?.text === 'clone' ? out.expression(callee.field('value')) : result;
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
  struct_expression: (node, out) => out.expression(node.field('name')),
  macro_invocation: (node, out) => out.call(out.expression(node.field('macro'))),
  token_tree: macroArguments,
  closure_expression(node, out) {
    const nodes = node.field('parameters')?.children ?? [];
    const types = nodes.map((parameter) =>
      parameter.type === 'parameter' ? out.expression(parameter.field('type')) : undefined,
    );
    const value = out.function(node, { parameters: types.map((type) => ({ type })) });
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
  ...each('try_expression index_expression', ({ first }, out) => element(out.expression(first))),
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
