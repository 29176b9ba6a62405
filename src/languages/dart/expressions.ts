// Converts Dart's expressions and types for the linker. The grammar has no node for a call or a member: `a.b(c)` is a
// name followed by two selectors, so each selector applies to the sibling before it.
import { type Expression, element, foreign, instance, NOTHING, UNKNOWN } from '../expression.ts';
import { asLast, literals, typePathOf } from '../forms.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder } from '../recorder.ts';

export function siblingOf(node: Node, offset: number): Node | undefined {
  const siblings = node.parent?.children ?? [];
  return siblings[siblings.indexOf(node) + offset];
}

/** The type that is written among the node's children, as `p.Box<Disk>?` is. */
export function typeIn(
  node: Node | undefined,
  out: Recorder,
  names = node?.all('type_identifier') ?? [],
): Expression | undefined {
  const last = names.at(-1);
  if (!last) return undefined;
  if (/^(?:dynamic|Object)$/.test(last.text)) return UNKNOWN;
  const given = siblingOf(last, 1);
  const holds =
    given?.type === 'type_arguments'
      ? given.all('type_identifier').map((one) => typeIn(given, out, [one]) ?? UNKNOWN)
      : [];
  return instance(typePathOf(names, out), ...holds);
}

export function parametersOf(list: Node | undefined, out: Recorder): Parameter[] {
  const all = (list?.children ?? []).flatMap((one) =>
    one.type === 'formal_parameter' ? [one] : one.all('formal_parameter'),
  );
  return all.map((one) => {
    const optional = one.parent !== list;
    const forwarded = one.child('constructor_param', 'super_formal_parameter');
    if (!forwarded) return { name: one.child('identifier'), type: typeIn(one, out), optional };
    const holder = forwarded.type === 'constructor_param' ? out.self(one) : out.super(one);
    return { type: out.member(holder, forwarded.child('identifier')), optional };
  });
}

function select(node: Node | undefined, holder: Expression, out: Recorder): Expression {
  if (node?.type === 'argument_part') return out.call(holder, node.child('arguments')?.children ?? []);
  if (node?.first?.type === 'index_selector') return element(holder);
  // What is left is `!` and type arguments, which keep the value.
  return node?.first?.type === 'identifier' ? out.member(holder, node.first) : holder;
}

function cascade(node: Node, out: Recorder): Expression {
  const target = out.expression(siblingOf(node, -1));
  let value = target;
  for (const step of node.children.filter(({ type }) => /selector|argument_part/.test(type))) {
    value = select(step.type === 'selector' ? step.first : step, value, out);
    out.skip(step);
  }
  return target;
}

function creation(node: Node, out: Recorder): Expression {
  const [type, name] = [typePathOf(node.all('type_identifier'), out), node.child('identifier')];
  return out.call(name ? out.member(type, name) : type, node.child('arguments')?.children ?? []);
}

export const expressions: ExpressionRules = {
  ...each('identifier identifier_dollar_escaped', (node: Node, out: Recorder) => out.name(node)),
  type_identifier: (node, out) => out.typeName(node),
  this: (node, out) => out.self(node),
  super: (node, out) => out.super(node),
  selector(node, out) {
    const value = select(node.first, out.expression(siblingOf(node, -1)), out);
    out.skip(node.first);
    return value;
  },
  ...each('unconditional_assignable_selector conditional_assignable_selector', (node: Node, out: Recorder) =>
    select(node, out.expression(siblingOf(node, -1)), out),
  ),
  cascade_section: cascade,
  // In a pattern, `Filter.all` is a list of names.
  qualified: ({ children: [first, ...members] }, out) =>
    members.reduce((holder, name) => out.member(holder, name), out.expression(first)),
  ...each('new_expression const_object_expression constructor_invocation', creation),
  ...each('parenthesized_expression await_expression unary_expression argument assignable_expression', asLast),
  named_argument(node, out) {
    out.skip(node.first?.first);
    return out.expression(node.last);
  },
  type_cast_expression: ({ last }, out) => typeIn(last, out) ?? UNKNOWN,
  function_expression: (node, out) => out.function(node, { parameters: parametersOf(node.field('parameters'), out) }),
  list_literal: (node, out) => foreign('List', typeIn(node.child('type_arguments'), out) ?? UNKNOWN),
  ...literals({ String: 'string_literal', int: 'decimal_integer_literal', bool: 'true false' }),
  null_literal: () => NOTHING,
};
