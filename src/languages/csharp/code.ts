// C# as the shared `Code` tree.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

const attributesOf = (node: Node, build: CodeBuilder): Code[] =>
  node.all('attribute_list').flatMap((list) => build.all(list.all('attribute')));

function functionOf(node: Node, build: CodeBuilder): Code {
  const [name, given, body] = [node.field('name'), node.field('parameters'), node.field('body')];
  const all = given?.type === 'implicit_parameter' ? [given] : (given?.children ?? []);
  const parameters = all.map((one) => ({
    name: (one.field('name') ?? one).text,
    type: build.optional(one.field('type')),
  }));
  // An extension method is called on its first parameter.
  const receivers = all[0]?.child('modifier')?.text === 'this' ? parameters.splice(0, 1) : [];
  const statements = [
    ...receivers.map(({ name: receiver, type }) =>
      build.assign(given ?? node, build.name(given, receiver), { value: COMMON.self(node, build), type }),
    ),
    ...(!body || body.type === 'block' ? build.all(body?.children) : [build.returns(body)]),
  ];
  const decorators = attributesOf(node, build);
  return build.make(node, { kind: 'function', name: name?.text ?? '', parameters, decorators, body: statements }, name);
}

export const codeRules: CodeRules = {
  ...each('string_literal raw_string_literal interpolated_string_expression', COMMON.string),
  ...each('integer_literal boolean_literal', COMMON.literal),
  ...each('initializer_expression collection_expression', COMMON.list),
  ...each(
    `parenthesized_expression await_expression generic_name expression_statement global_statement
     arrow_expression_clause nullable_type collection_element expression_element`,
    COMMON.first,
  ),
  ...each('implicit_array_creation_expression array_creation_expression', COMMON.last),
  ...each('method_declaration constructor_declaration local_function_statement lambda_expression', functionOf),
  identifier: COMMON.name,
  this: COMMON.self,
  binary_expression: COMMON.binary,
  conditional_expression: COMMON.ternary,
  if_statement: COMMON.conditional,
  return_statement: COMMON.returns,
  verbatim_string_literal: (node, build) => build.text(node, node.text.slice(2, -1)),
  interpolation: (node, build) => build.code(node.children[1]),
  ...each('member_access_expression qualified_name', (node: Node, build: CodeBuilder) => {
    const [name, of] = [node.field('name'), node.field('expression') ?? node.field('qualifier')];
    return build.member(node, of ? build.code(of) : COMMON.self(node, build), name?.first ?? name);
  }),
  ...each('argument attribute_argument', (node: Node, build: CodeBuilder) => {
    const [name, value] = [node.field('name'), build.code(node.last)];
    return name ? build.pair(node, name.text, value) : value;
  }),
  attribute: (node, build) =>
    build.call(node, build.code(node.field('name')), build.all(node.child('attribute_argument_list')?.children)),
  ...each('invocation_expression object_creation_expression', (node: Node, build: CodeBuilder) => {
    const args = [...(node.field('arguments')?.children ?? []), ...(node.field('initializer')?.children ?? [])];
    if (node.first?.text === 'nameof') return build.text(node, args[0]?.text.replace(/.*\./, ''));
    return build.call(node, build.code(node.first), build.all(args));
  }),
  assignment_expression: (node, build) =>
    node.parent?.type === 'initializer_expression'
      ? build.pair(node, node.first?.text ?? '', build.code(node.last))
      : build.assign(node, build.code(node.first), { value: build.code(node.last) }),
  variable_declarator: (node, build) =>
    build.assign(node, build.name(node.first), {
      value: build.optional(node.children[1]),
      type: build.optional(node.parent?.field('type')),
    }),
  property_declaration: (node, build) =>
    build.assign(node, build.name(node.field('name')), {
      value: build.optional(node.field('value')),
      type: build.code(node.field('type')),
      decorators: attributesOf(node, build),
    }),
  ...each(
    'class_declaration interface_declaration record_declaration struct_declaration',
    (node: Node, build: CodeBuilder) => {
      const name = node.field('name');
      const [bases, body] = [build.all(node.child('base_list')?.children), build.all(node.field('body')?.children)];
      return build.make(
        node,
        { kind: 'class', name: name?.text ?? '', bases, decorators: attributesOf(node, build), body },
        name,
      );
    },
  ),
};
