// Converts Java's expressions and types for the linker. Literals keep their type names, which distinguish overloads.
import {
  applied,
  type Expression,
  either,
  element,
  foreign,
  guess,
  instance,
  keyIn,
  NOTHING,
  UNKNOWN,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder, type TypeParameter } from '../recorder.ts';

const argumentsOf = (node: Node): readonly Node[] => node.field('arguments')?.children ?? [];

export function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  return (node.child('type_parameters')?.children ?? []).map((parameter) => {
    const [name, bound] = [parameter.child('type_identifier'), parameter.child('type_bound')];
    out.skip(name);
    return { name, bound: bound && out.expression(bound.first) };
  });
}

export function parametersOf(node: Node, out: Recorder): Parameter[] {
  const list = node.field('parameters');
  return (list?.type === 'identifier' ? [list] : (list?.children ?? [])).map((parameter) => {
    if (parameter.type === 'identifier') return { name: parameter };
    const rest = parameter.type === 'spread_parameter';
    const type = out.expression(
      rest ? parameter.children.find((part) => part.type !== 'modifiers') : parameter.field('type'),
    );
    return {
      name: (rest ? parameter.last : parameter)?.field('name'),
      type: parameter.field('dimensions') ? foreign('[]', type) : type,
      rest,
    };
  });
}

function creation(node: Node, out: Recorder): Expression {
  const type = out.expression(node.field('type'));
  out.call(type, argumentsOf(node));
  const body = node.child('class_body');
  if (!body?.child('method_declaration', 'field_declaration')) return type;
  const name = `new ${/[\w$]+(?=<|$)/.exec(node.field('type')?.text ?? '')?.[0]}`;
  return instance(out.define(body, body, 'class', { name, bases: [type], unbound: true, traits: ['usedImplicitly'] }));
}

/** The class whose builder a chain of calls starts with, as in `Order.builder().id(1)`. */
function builtClass(node: Node | undefined): Node | undefined {
  const name = node?.type === 'method_invocation' ? node.field('name')?.text : undefined;
  if (!name || name === 'build') return undefined;
  return name === 'builder' || name === 'toBuilder' ? node?.field('object') : builtClass(node?.field('object'));
}

function invocation(node: Node, out: Recorder): Expression {
  const [holder, name] = [node.field('object'), node.field('name')];
  if (!holder) return out.call(out.functionName(name), argumentsOf(node));
  // A builder that Lombok generates has a method for each field.
  const built = builtClass(holder);
  const type = built && instance(out.expression(built));
  const field = type && name && name.text !== 'build' ? keyIn(type, name.text) : undefined;
  const result = out.call(out.member(out.expression(holder), name, undefined, field), argumentsOf(node));
  return type && !field ? either(result, guess([type])) : result;
}

function arithmetic(node: Node, out: Recorder): Expression {
  if (/^(?:[<>=!]=?|&&|\|\|)$/.test(node.field('operator')?.type ?? '')) return foreign('boolean');
  const sides = node.children.map((side) => out.expression(side));
  return (
    sides.find(({ label }) => label === 'String') ??
    sides.find(({ label }) => label === 'double') ??
    sides[0] ??
    UNKNOWN
  );
}

const named = (name: string) => (): Expression => foreign(name);

export const expressions: ExpressionRules = {
  identifier: (node, out) => out.name(node),
  this: (node, out) => out.self(node),
  super: (node, out) => out.super(node),
  scoped_identifier: (node, out) => out.member(out.expression(node.field('scope')), node.field('name')),
  field_access(node, out) {
    const [holder, name] = [out.expression(node.field('object')), node.field('field')];
    if (name?.type === 'this') return instance(holder);
    // Kotlin compiles an object and a companion to these fields.
    return out.member(
      holder,
      name,
      undefined,
      /^(?:INSTANCE|Companion)$/.test(name?.text ?? '') ? instance(holder) : undefined,
    );
  },
  method_invocation: invocation,
  explicit_constructor_invocation(node, out) {
    const keyword = node.field('constructor');
    return out.call(
      out.use(keyword, keyword?.type === 'super' ? out.super(node) : out.selfType(node)),
      argumentsOf(node),
    );
  },
  method_reference: ({ first, last }, out) => (last === first ? UNKNOWN : out.member(out.expression(first), last)),
  lambda_expression: (node, out) => out.function(node, { parameters: parametersOf(node, out) }),
  object_creation_expression: creation,
  array_access: (node, out) => element(out.expression(node.field('array'))),
  cast_expression: (node, out) => out.expression(node.field('type')),
  ternary_expression: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
  binary_expression: arithmetic,
  unary_expression: (node, out) =>
    node.field('operator')?.type === '!' ? foreign('boolean') : out.expression(node.last),
  ...each('parenthesized_expression assignment_expression update_expression annotated_type wildcard', ({ last }, out) =>
    out.expression(last),
  ),
  ...each('array_type array_creation_expression', ({ first }, out) => foreign('[]', out.expression(first))),
  ...each('integral_type floating_point_type boolean_type', ({ text }) => foreign(text)),
  ...each('decimal_integer_literal hex_integer_literal', ({ text }) => foreign(/l$/i.test(text) ? 'long' : 'int')),
  ...each('true false instanceof_expression', named('boolean')),
  ...each('null_literal void_type', () => NOTHING),
  decimal_floating_point_literal: ({ text }) => foreign(/f$/i.test(text) ? 'float' : 'double'),
  string_literal: named('String'),
  character_literal: named('char'),
  class_literal: ({ first }, out) => foreign('Class', out.expression(first)),
  type_identifier: (node, out) => instance(out.name(node)),
  scoped_type_identifier: ({ first, last }, out) =>
    instance(out.member(out.expression(first).operands[0] ?? UNKNOWN, last)),
  generic_type: ({ first, last }, out) =>
    applied(out.expression(first), last?.children.map((type) => out.expression(type)) ?? []),
};
