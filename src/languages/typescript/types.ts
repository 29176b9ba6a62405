// Converts TypeScript's types for the linker. Each is represented by a value of that type.

import {
  applied,
  type Expression,
  element,
  foreign,
  guess,
  instance,
  memberOf,
  NOTHING,
  object,
  resultOf,
  tuple,
  UNKNOWN,
  union,
} from '../expression.ts';
import { keyOf, stringOf } from '../javascript/expressions.ts';
import { functionOf } from '../javascript/patterns.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';

/** Vue's and React's reference types, and the field in which each holds its value. */
const REFERENCE_FIELDS = new Map([
  ...['Ref', 'ShallowRef', 'ComputedRef', 'WritableComputedRef'].map((name) => [name, 'value'] as const),
  ...['RefObject', 'MutableRefObject'].map((name) => [name, 'current'] as const),
]);

const all = (node: Node | undefined, out: Recorder): Expression[] =>
  node?.children.map((type) => out.expression(type)) ?? [];

/** Whether the node is part of the data of a type alias or interface, rather than of a parameter or a condition. */
function isPartOfNamedType({ parent }: Node): boolean {
  if (parent?.type === 'type_alias_declaration' || parent?.type === 'interface_body') return true;
  const passesOn =
    /^(?:(?:union|intersection|array|object|parenthesized|generic)_type|type_a(?:nnotation|rguments)|property_signature)$/;
  return !!parent && passesOn.test(parent.type) && isPartOfNamedType(parent);
}

function objectType(node: Node, out: Recorder): Expression {
  const isNamed = isPartOfNamedType(node);
  const members = node.all('property_signature', 'method_signature').map((member): [string, Expression] => {
    const name = member.field('name');
    if (member.type === 'property_signature') {
      const value = out.expression(member.field('type'));
      const details = { name: keyOf(name), value, unbound: true, traits: ['exported' as const] };
      return [keyOf(name), isNamed ? out.define(member, name, 'field', details) : value];
    }
    return [
      keyOf(name),
      out.define(member, name, 'method', { value: functionOf(member, out), unbound: true, traits: ['usedImplicitly'] }),
    ];
  });
  return union([
    object(members),
    ...callSignatures(node, out),
    ...node.all('index_signature').map((index) => foreign('', out.expression(index.last))),
  ]);
}

export function callSignatures(body: Node | undefined, out: Recorder): Expression[] {
  return body?.all('call_signature').map((signature) => out.expression(signature)) ?? [];
}

export const types: ExpressionRules = {
  ...each('type_annotation parenthesized_type readonly_type optional_type type_query', ({ first }, out) =>
    out.expression(first),
  ),
  ...each('union_type intersection_type', (node, out) => union(all(node, out))),
  ...each('function_type call_signature', functionOf),
  type_identifier: (node, out) => instance(out.name(node)),
  nested_identifier: (node, out) => out.member(out.expression(node.first), node.last),
  nested_type_identifier: (node, out) => instance(out.member(out.expression(node.field('module')), node.field('name'))),
  array_type: ({ first }, out) => foreign('Array', out.expression(first)),
  tuple_type: (node, out) => tuple(all(node, out)),
  object_type: objectType,
  this_type: (node, out) => out.self(node),
  literal_type: ({ first }, out) => out.expression(first),
  conditional_type: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
  predefined_type: ({ text }) =>
    text === 'void' || text === 'never' ? NOTHING : /^(?:any|unknown|object)$/.test(text) ? UNKNOWN : foreign(text),
  generic_type(node, out) {
    const [name, holds] = [node.field('name'), all(node.field('type_arguments'), out)];
    if (name?.text === 'ReturnType') return resultOf(holds[0] ?? UNKNOWN);
    const type = applied(out.expression(name), holds);
    const field = REFERENCE_FIELDS.get(name?.text.replace(/^React\./, '') ?? '');
    return field && holds[0] ? union([type, object([[field, holds[0]]])]) : type;
  },
  lookup_type({ first, last }, out) {
    const key = stringOf(last?.first);
    return key ? memberOf(out.expression(first), key) : element(out.expression(first));
  },
  as_expression({ first, last }, out) {
    if (last === first) return out.expression(first);
    out.expect(first, out.expression(last));
    // A cast to `any` hides the type from the compiler, and changes nothing about what is called.
    return last?.text === 'any' ? guess([out.expression(first)]) : out.expression(last);
  },
  type_assertion: ({ first }, out) => out.expression(first?.first),
};
