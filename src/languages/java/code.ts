// Java as the shared `Code` tree.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

const annotationsOf = (node: Node, build: CodeBuilder): Code[] =>
  build.all(node.child('modifiers')?.all('annotation', 'marker_annotation'));

export const codeRules: CodeRules = {
  ...each('decimal_integer_literal true false', COMMON.literal),
  ...each('identifier type_identifier', COMMON.name),
  ...each('element_value_array_initializer array_initializer', COMMON.list),
  ...each('parenthesized_expression generic_type expression_statement', COMMON.first),
  ...each('field_access scoped_identifier scoped_type_identifier method_reference', (node: Node, build: CodeBuilder) =>
    build.member(node, build.code(node.first), node.last),
  ),
  string_literal: COMMON.string,
  this: COMMON.self,
  binary_expression: COMMON.binary,
  ternary_expression: COMMON.ternary,
  if_statement: COMMON.conditional,
  return_statement: COMMON.returns,
  element_value_pair: (node, build) => build.pair(node, node.first?.text ?? '', build.code(node.last)),
  ...each('annotation marker_annotation object_creation_expression', (node: Node, build: CodeBuilder) =>
    build.call(
      node,
      build.code(node.field('name') ?? node.field('type')),
      build.all(node.field('arguments')?.children),
    ),
  ),
  method_invocation(node, build) {
    const [object, name] = [node.field('object'), node.field('name')];
    const callee = object ? build.member(node, build.code(object), name) : build.name(name);
    return build.call(node, callee, build.all(node.field('arguments')?.children));
  },
  assignment_expression: (node, build) => build.assign(node, build.code(node.first), { value: build.code(node.last) }),
  ...each('field_declaration constant_declaration local_variable_declaration', (node: Node, build: CodeBuilder) => {
    const items = node.fields('declarator').map((one) =>
      build.assign(node, build.name(one.field('name')), {
        value: build.optional(one.field('value')),
        type: build.code(node.field('type')),
        decorators: annotationsOf(node, build),
      }),
    );
    return items.length === 1 ? items[0] : build.block(node, items);
  }),
  ...each('method_declaration constructor_declaration lambda_expression', (node: Node, build: CodeBuilder) => {
    const [name, given, body] = [node.field('name'), node.field('parameters'), node.field('body')];
    const parameters = (given?.type === 'identifier' ? [given] : (given?.children ?? [])).map((parameter) => ({
      name: (parameter.field('name') ?? parameter).text,
      type: build.optional(parameter.field('type')),
    }));
    const statements = !body || /block|body/.test(body.type) ? build.all(body?.children) : [build.returns(body)];
    const decorators = annotationsOf(node, build);
    return build.make(
      node,
      { kind: 'function', name: name?.text ?? '', parameters, decorators, body: statements },
      name,
    );
  }),
  ...each(
    'class_declaration interface_declaration record_declaration enum_declaration',
    (node: Node, build: CodeBuilder) => {
      const name = node.field('name');
      const bases = node
        .all('superclass', 'super_interfaces', 'extends_interfaces')
        .flatMap((clause) => build.all((clause.child('type_list') ?? clause).children));
      const body = build.all(node.field('body')?.children);
      return build.make(
        node,
        { kind: 'class', name: name?.text ?? '', bases, decorators: annotationsOf(node, build), body },
        name,
      );
    },
  ),
};
