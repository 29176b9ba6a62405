// TypeScript and TSX: two grammars, one set of rules.
import type { Kind } from '../../core/definitions.ts';
import { union } from '../expression.ts';
import { keyOf } from '../javascript/expressions.ts';
import { expressions as javascriptExpressions, linking } from '../javascript/index.ts';
import { exportIfDefault, exportOf } from '../javascript/modules.ts';
import { typeParametersOf } from '../javascript/patterns.ts';
import { classOf, functionDeclaration, rules as javascriptRules, member } from '../javascript/rules.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules } from '../recorder.ts';
import { repair } from './repair.ts';
import { callSignatures, types } from './types.ts';

function declare(node: Node, kind: Kind, out: Recorder, details: Details = {}): void {
  const { span, exported } = exportOf(node);
  const name = node.field('name');
  out.skip(name);
  const typeParameters = typeParametersOf(node, out);
  exportIfDefault(
    node,
    out.define(node, name, kind, { ...details, name: keyOf(name), span, typeParameters, traits: [exported] }),
    out,
  );
}

const rules: Rules = {
  ...javascriptRules,
  ...each('public_field_definition abstract_method_signature', member),
  ...each('method_signature property_signature', (node, out) => {
    if (node.parent?.type !== 'object_type') member(node, out);
  }),
  ...each('internal_module module', (node, out) => declare(node, 'module', out)),
  abstract_class_declaration: classOf,
  function_signature: functionDeclaration,
  type_alias_declaration: (node, out) => declare(node, 'type', out, { value: out.expression(node.field('value')) }),
  interface_declaration(node, out) {
    const bases = node.child('extends_type_clause')?.children.map((type) => out.expression(type));
    declare(node, 'interface', out, { bases, value: union(callSignatures(node.field('body'), out)) });
  },
  enum_declaration(node, out) {
    declare(node, 'enum', out);
    for (const entry of node.field('body')?.children ?? []) out.define(entry, entry.field('name') ?? entry, 'constant');
  },
};

const expressions = { ...javascriptExpressions, ...types };

export const typescript: Language = {
  name: 'TypeScript',
  files: ['.ts', '.mts', '.cts'],
  interpreters: ['deno', 'bun', 'tsx', 'ts-node'],
  role: 'code',
  checkRules: async () => (await import('./checks.ts')).checkRules,
  codeRules: async () => (await import('../javascript/code.ts')).codeRules,
  grammar: { name: 'typescript', rules, expressions, repair },
  linking,
};

export const tsx: Language = {
  ...typescript,
  name: 'TSX',
  files: ['.tsx'],
  grammar: { name: 'tsx', rules, expressions, repair },
};
