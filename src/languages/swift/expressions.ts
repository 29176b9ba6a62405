// Converts Swift's expressions and types for the linker.
import {
  type Expression,
  element,
  foreign,
  guess,
  instance,
  labelled,
  lastArgumentOf,
  UNKNOWN,
} from '../expression.ts';
import { asFirst, asLast, literals, typePathOf } from '../forms.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder } from '../recorder.ts';

export const isTypeNode = ({ type }: Node): boolean => type.endsWith('_type') || type === 'metatype';

export function parametersOf(node: Node, out: Recorder): Parameter[] {
  const parts = [...node.children, ...node.tokens].sort((a, b) => a.start - b.start);
  return parts.flatMap((one, index) => {
    if (one.type !== 'parameter') return [];
    const [label, name = label] = one.all('simple_identifier');
    out.skip(label);
    return {
      name,
      label: label?.text,
      type: out.expression(one.children.findLast(isTypeNode)),
      optional: parts[index + 1]?.fieldName === 'default_value',
      rest: one.text.endsWith('...'),
    };
  });
}

/** The grammar reads `a + b.c()` as `(a + b).c()`, and `!a.b()` as `(!a).b()`. */
function operandOf(node: Node | undefined): Node | undefined {
  const isOperation =
    /^(?:additive|multiplicative|comparison|equality|conjunction|disjunction|nil_coalescing|range|infix|try|await|ternary)_expression$/.test(
      node?.type ?? '',
    );
  const isPrefixed = node?.type === 'prefix_expression' && node.field('operation')?.type !== '.';
  return isOperation || isPrefixed ? operandOf(node?.last) : node;
}

function call(node: Node, out: Recorder): Expression {
  const [target, suffix] = [operandOf(node.first), node.last];
  const list = suffix?.child('value_arguments');
  if (list?.startsWith('[')) return element(out.expression(target));
  const closures = suffix?.all('lambda_literal') ?? [];
  for (const label of suffix?.all('simple_identifier') ?? []) out.skip(label);
  if (target?.type === 'prefix_expression') out.expect(target, out.expected(node));
  const isOwnType = target?.type === 'simple_identifier' && target.text === 'Self';
  const callee = isOwnType ? out.use(target, out.selfType(node)) : out.expression(target);
  const result = out.call(callee, [...(list?.children ?? []), ...closures]);
  // The initialiser that a struct gets has a label for each property.
  for (const argument of /^[A-Z]/.test(String(callee.label)) ? (list?.children ?? []) : [])
    out.key(callee, argument.child('value_argument_label')?.first);
  if (closures.length === 1) out.expect(closures[0], lastArgumentOf(callee));
  return target?.last?.text === '.init' ? instance(out.expression(target.first)) : result;
}

function closure(node: Node, out: Recorder): Expression {
  const list = node.field('type')?.child('lambda_function_type_parameters')?.children;
  const parameters = (list ?? []).map((one) => {
    const type = one.children.findLast(isTypeNode);
    return { name: one.all('simple_identifier').at(-1), type: type && out.expression(type) };
  });
  const value = out.function(node, { parameters, result: UNKNOWN });
  if (!list) out.bind(node, out.parameter(node, 0), { text: '$0', in: node });
  return value;
}

export const expressions: ExpressionRules = {
  simple_identifier: (node, out) => (node.text === 'Self' ? out.selfType(node) : out.name(node)),
  self_expression: (node, out) => out.self(node),
  super_expression: (node, out) => out.super(node),
  navigation_expression(node, out) {
    const [holder, name] = [out.expression(operandOf(node.first)), node.last?.child('simple_identifier')];
    if (name?.text !== 'self') return out.member(holder, name);
    out.skip(name);
    return holder;
  },
  // `.shared` is a member of whichever type is expected.
  prefix_expression: (node, out) =>
    node.field('operation')?.type === '.' && node.last?.type === 'simple_identifier'
      ? out.member(guess([out.expected(node)]), node.last)
      : UNKNOWN,
  ...each('call_expression constructor_expression', call),
  value_argument(node, out) {
    const label = node.child('value_argument_label');
    const value = node.field('value');
    out.skip(label?.first);
    out.expect(value, out.expected(node));
    return labelled(label?.text ?? '_', out.expression(value));
  },
  lambda_literal: closure,
  ...each(
    'postfix_expression optional_type nil_coalescing_expression directly_assignable_expression type_annotation metatype',
    asFirst,
  ),
  ...each('try_expression await_expression as_expression existential_type opaque_type tuple_type_item', asLast),
  ...each('tuple_expression tuple_type', (node, out) =>
    node.children.length === 1 ? out.expression(node.first) : UNKNOWN,
  ),
  ternary_expression: ({ children }, out) => guess(children.slice(1).map((side) => out.expression(side))),
  ...each('array_type array_literal', ({ first }, out) => foreign('Array', out.expression(first))),
  dictionary_type: ({ children }, out) => foreign('Dictionary', ...children.map((type) => out.expression(type))),
  function_type: (node, out) =>
    out.function(node, {
      parameters: (node.field('params')?.children ?? []).map((one) => ({ type: out.expression(one) })),
      result: out.expression(node.last),
    }),
  user_type(node, out) {
    if (node.text === 'Self') return out.self(node);
    const holds = node.last?.type === 'type_arguments' ? node.last.children.map((type) => out.expression(type)) : [];
    return instance(typePathOf(node.all('type_identifier'), out), ...holds);
  },
  ...literals({
    String: 'line_string_literal multi_line_string_literal',
    Int: 'integer_literal',
    Double: 'real_literal',
    Bool: 'boolean_literal',
  }),
};
