// GraphQL: a schema's types, and the fields that operations and fragments select from them.

import type { Kind } from '../../core/definitions.ts';
import { capitalised } from '../../core/phrases.ts';
import { type Expression, instance, memberOf, moduleNamed, UNKNOWN } from '../expression.ts';
import { asFirst } from '../forms.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder, type Rules } from '../recorder.ts';

const KINDS: Record<string, Kind> = {
  object: 'class',
  interface: 'interface',
  input_object: 'struct',
  enum: 'enum',
  union: 'type',
  scalar: 'type',
};
/** Clients and generated code use these definitions in ways that the graph does not see. */
const traits = ['exported', 'usedImplicitly'] as const;

const interfacesOf = (list: Node | undefined): Node[] =>
  list ? [...interfacesOf(list.child('implements_interfaces')), ...list.all('named_type')] : [];

function typeRules([prefix, kind]: [string, Kind]): [string, Rules[string]][] {
  const define =
    (isExtension: boolean) =>
    (node: Node, out: Recorder): void => {
      const name = node.child('name');
      const bases = interfacesOf(node.child('implements_interfaces')).map((base) => out.expression(base));
      out.define(node, name, isExtension ? 'impl' : kind, {
        bases,
        owner: isExtension ? out.typeName(name) : undefined,
        traits,
      });
    };
  return [
    [`${prefix}_type_definition`, define(false)],
    [`${prefix}_type_extension`, define(true)],
  ];
}

const rules: Rules = {
  ...Object.fromEntries(Object.entries(KINDS).flatMap(typeRules)),
  ...each('field_definition input_value_definition', (node, out) => {
    if (node.parent?.type !== 'arguments_definition')
      out.define(node, node.child('name'), 'field', { value: out.expression(node.child('type')), traits });
  }),
  enum_value_definition: (node, out) => void out.define(node, node.child('enum_value'), 'constant', { traits }),
  directive_definition: (node, out) => void out.define(node, node.child('name'), 'macro', { traits }),
  operation_definition: (node, out) => void out.define(node, node.child('name'), 'function', { traits }),
  fragment_definition: (node, out) =>
    void out.define(node, node.child('fragment_name'), 'function', { traits: ['exported'] }),
};

/** The type whose fields a selection set selects. */
function selected({ parent }: Node, out: Recorder): Expression {
  if (parent?.type === 'field') return out.expression(parent);
  if (parent?.type !== 'operation_definition') {
    const outer = parent?.within('selection_set');
    return parent?.child('type_condition') ? out.expression(parent.child('type_condition')) : out.expression(outer);
  }
  const kind = parent.child('operation_type')?.text ?? 'query';
  return instance(memberOf(moduleNamed(''), capitalised(kind)));
}

const expressions: ExpressionRules = {
  ...each('type non_null_type list_type type_condition', asFirst),
  named_type: ({ first }, out) => instance(out.typeName(first)),
  selection_set: selected,
  field: (node, out) => out.member(out.expression(node.within('selection_set')), node.child('name')),
  fragment_spread: ({ first }, out) => out.call(out.name(first)),
  directive: ({ first }, out) => (first ? out.name(first) : UNKNOWN),
};

export const graphql: Language = {
  name: 'GraphQL',
  files: ['.graphql', '.graphqls', '.gql'],
  role: 'code',
  grammar: { name: 'graphql', rules, expressions },
  linking: { family: 'graphql', visibility: 'namespace' },
};
