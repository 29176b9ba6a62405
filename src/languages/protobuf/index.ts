// Protocol Buffers: messages, enums and services, and the types that their fields and methods name.
import { moduleNamed } from '../expression.ts';
import { includeResolver, pathOf, typePathOf } from '../forms.ts';
import type { Language } from '../language.ts';
import { type ExpressionRules, each, type Rules } from '../recorder.ts';

/** Generated code uses these definitions in ways that the graph does not see. */
const GENERATED = { traits: ['exported', 'usedImplicitly'] } as const;

const rules: Rules = {
  message: (node, out) => void out.define(node, node.child('message_name'), 'struct', GENERATED),
  enum: (node, out) => void out.define(node, node.child('enum_name'), 'enum', GENERATED),
  service: (node, out) => void out.define(node, node.child('service_name'), 'interface', GENERATED),
  rpc: (node, out) => void out.define(node, node.child('rpc_name'), 'method', GENERATED),
  enum_field: (node, out) => void out.define(node, node.child('identifier'), 'constant', GENERATED),
  ...each<Rules[string]>(
    'field map_field oneof_field',
    (node, out) => void out.define(node, node.child('identifier'), 'field', GENERATED),
  ),
  package: (node, out) => out.namespace(node.parent ?? node, node.first?.text ?? ''),
  import: (node, out) => out.import(node, moduleNamed(node.field('path')?.text.slice(1, -1) ?? '')),
  extend: ({ first }, out) => void typePathOf(first?.children ?? [], out),
};

const expressions: ExpressionRules = {
  message_or_enum_type: (node, out) => (node.startsWith('.') ? pathOf : typePathOf)(node.children, out),
};

export const protobuf: Language = {
  name: 'Protobuf',
  files: ['.proto'],
  role: 'code',
  grammar: { name: 'proto', rules, expressions, unoptimised: true },
  linking: { family: 'protobuf', visibility: 'namespace', resolver: includeResolver, implicitSelf: true },
};
