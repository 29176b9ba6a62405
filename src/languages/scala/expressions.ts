// Converts Scala's expressions and types for the linker.
import { applied, type Expression, either, foreign, instance, NOTHING, UNKNOWN } from '../expression.ts';
import { asFirst, asLast, literals } from '../forms.ts';
import { primitiveNamed } from '../java/library.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';

function argumentsOf(list: Node | undefined): readonly Node[] {
  return list?.type === 'arguments' ? list.children : list ? [list] : [];
}

function call(node: Node, out: Recorder): Expression {
  const [written, args] = [node.field('function'), argumentsOf(node.field('arguments'))];
  const target = written?.type === 'generic_function' ? written.first : written;
  // A further list of arguments belongs to the same call.
  if (target?.type === 'call_expression') return out.expression(target);
  if (target?.text === 'this') return out.call(out.use(target, out.selfType(node)), args);
  const callee = out.expression(target);
  const name = target?.type === 'field_expression' ? target.last : target;
  if (name?.type !== 'identifier' || !/^[A-Z]/.test(name.text)) return out.call(callee, args);
  // `Disk(…)` is its companion's `apply`, or else its constructor.
  for (const { type, first } of args) if (type === 'assignment_expression') out.key(instance(callee), first);
  const made = out.call(callee, args);
  return either(out.call(out.member(callee, name, 'apply'), args), made);
}

function creation(node: Node, out: Recorder): Expression {
  const written = node.first?.type === 'compound_type' ? node.first.children : node.children.slice(0, 1);
  const bases = written.filter(({ type }) => type !== 'template_body').map((type) => out.expression(type));
  const [type = UNKNOWN] = bases;
  out.call(type, argumentsOf(node.field('arguments')));
  const body = node.child('template_body');
  if (!body) return type;
  const name = `new ${/^[\w.]*/.exec(written[0]?.text ?? '')?.[0]}`.trim();
  return instance(out.define(body, body, 'class', { name, bases, unbound: true, traits: ['usedImplicitly'] }));
}

function lambda(node: Node, out: Recorder): Expression {
  const list = node.field('parameters');
  const parameters = (list?.type === 'bindings' ? list.children : list ? [list] : []).map((one) => ({
    name: one.field('name') ?? one,
    type: one.field('type') && out.expression(one.field('type')),
  }));
  return out.function(node, { parameters });
}

export const expressions: ExpressionRules = {
  identifier: (node, out) =>
    node.text === 'this' ? out.self(node) : node.text === 'super' ? out.super(node) : out.name(node),
  ...each('field_expression stable_identifier', ({ first, last }, out) => out.member(out.expression(first), last)),
  call_expression: call,
  infix_expression: (node, out) => {
    const [name, right] = [node.field('operator'), node.field('right')];
    // An operator that ends in a colon is a method of its right side.
    const [holder, argument] = name?.text.endsWith(':') ? [right, node.first] : [node.first, right];
    return out.call(out.member(out.expression(holder), name), argumentsOf(argument));
  },
  assignment_expression(node, out) {
    if (node.parent?.type === 'arguments') out.skip(node.first);
    return UNKNOWN;
  },
  instance_expression: creation,
  lambda_expression: lambda,
  ...each(
    'generic_function parenthesized_expression lazy_parameter_type repeated_parameter_type annotated_type compound_type',
    asFirst,
  ),
  ascription_expression: asLast,
  ...each('block indented_block', (node, out) => (node.children.length === 1 ? out.expression(node.first) : UNKNOWN)),
  type_identifier: (node, out) => primitiveNamed(node.text) ?? instance(out.typeName(node)),
  stable_type_identifier: ({ first, last }, out) => instance(out.member(out.expression(first), last)),
  generic_type: ({ first, last }, out) =>
    applied(out.expression(first), last?.children.map((type) => out.expression(type)) ?? []),
  function_type: (node, out) =>
    out.function(node, {
      parameters: (node.first?.children ?? []).map((type) => ({ type: out.expression(type) })),
      result: out.expression(node.last),
    }),
  ...literals({
    int: 'integer_literal',
    double: 'floating_point_literal',
    boolean: 'boolean_literal',
    char: 'character_literal',
    String: 'string',
  }),
  interpolated_string_expression: ({ first }) => (first?.text === 's' ? foreign('String') : UNKNOWN),
  null_literal: () => NOTHING,
};
