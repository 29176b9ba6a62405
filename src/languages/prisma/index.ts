// Prisma schemas: models, enums and their fields. The files of one folder are one schema.
import type { Kind } from '../../core/definitions.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { parentOf } from '../paths.ts';
import type { ExpressionRules, Recorder, Rules } from '../recorder.ts';
import { clientProperty, modelName } from './client.ts';

/** The generated client uses these definitions in ways that the graph does not see. */
const GENERATED = { traits: ['exported', 'usedImplicitly'] } as const;

const defining =
  (kind: Kind): Rules[string] =>
  (node, out) =>
    void out.define(node, node.first, kind, GENERATED);

function model(node: Node, out: Recorder): void {
  const value = out.define(node, node.first, 'struct', GENERATED);
  const property = clientProperty(node.first?.text ?? '');
  // Exporting the property's plain name makes it an alias of the model, so that its uses are examined.
  for (const name of [property, modelName(property)]) out.export(name, value);
}

const namesIn = (node: Node): Node[] =>
  node.type === 'array' ? node.all('identifier') : node.children.flatMap(namesIn);

const rules: Rules = {
  model_declaration: model,
  view_declaration: model,
  type_declaration: defining('struct'),
  enum_declaration: defining('enum'),
  datasource_declaration: defining('section'),
  generator_declaration: defining('section'),
  column_declaration: defining('field'),
  enumeral: defining('constant'),
  // Reads the fields that an attribute names, as in `@@unique([teamId, name])`.
  block_attribute_declaration(node, out) {
    for (const name of namesIn(node)) out.member(out.self(node), name);
  },
};

const expressions: ExpressionRules = { column_type: ({ first }, out) => out.typeName(first) };

export const prisma: Language = {
  name: 'Prisma',
  files: ['.prisma'],
  role: 'code',
  grammar: { name: 'prisma', rules, expressions },
  linking: {
    family: 'prisma',
    visibility: 'namespace',
    namespaceOf: (path) => `/${parentOf(path).replaceAll('.', '/')}`,
  },
};
