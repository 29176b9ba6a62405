// Kotlin as the shared `Code` tree.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

const annotationsOf = (node: Node, build: CodeBuilder): Code[] => build.all(node.child('modifiers')?.all('annotation'));

export const codeRules: CodeRules = {
  ...each('integer_literal boolean_literal', COMMON.literal),
  ...each('simple_identifier type_identifier interpolated_identifier', COMMON.name),
  ...each('parenthesized_expression interpolated_expression', COMMON.first),
  ...each('annotation annotated_lambda', COMMON.last),
  string_literal: COMMON.string,
  collection_literal: COMMON.list,
  this_expression: COMMON.self,
  if_expression: COMMON.conditional,
  jump_expression: COMMON.returns,
  user_type: (node, build) => build.name(node.all('type_identifier').at(-1)),
  additive_expression: (node, build) => build.concat(node, build.all(node.children)),
  navigation_expression: (node, build) => build.member(node, build.code(node.first), node.last?.last),
  callable_reference: (node, build) =>
    node.children.length > 1 ? build.member(node, build.code(node.first), node.last) : build.name(node.last),
  value_argument: (node, build) =>
    node.children.length > 1 ? build.pair(node, node.first?.text ?? '', build.code(node.last)) : build.code(node.first),
  ...each('call_expression constructor_invocation', (node: Node, build: CodeBuilder) => {
    const suffix = node.child('call_suffix') ?? node;
    const args = [...(suffix.child('value_arguments')?.children ?? []), ...suffix.all('annotated_lambda')];
    const callee = build.code(node.first);
    // The grammar parses `f(a) { … }` as a call of the result of `f(a)`.
    if (callee.kind === 'call' && !suffix.child('value_arguments'))
      return build.call(node, callee.callee, [...callee.args, ...build.all(args)]);
    return build.call(node, callee, build.all(args));
  }),
  property_declaration: (node, build) =>
    build.assign(node, build.name(node.child('variable_declaration')?.first), {
      value: node.last?.type === 'variable_declaration' ? undefined : build.code(node.last),
      decorators: annotationsOf(node, build),
    }),
  ...each('function_declaration lambda_literal', (node: Node, build: CodeBuilder) => {
    const name = node.child('simple_identifier');
    const given = node
      .child('function_value_parameters', 'lambda_parameters')
      ?.all('parameter', 'variable_declaration');
    const parameters = (given ?? []).map((one) => ({
      name: one.first?.text ?? '',
      type: build.optional(one.children[1]),
    }));
    const inner = (node.child('function_body') ?? node).last;
    const body = inner?.type === 'statements' ? build.all(inner.children) : [build.returns(inner)];
    return build.make(
      node,
      { kind: 'function', name: name?.text ?? '', parameters, decorators: annotationsOf(node, build), body },
      name,
    );
  }),
  ...each('class_declaration object_declaration', (node: Node, build: CodeBuilder) => {
    const name = node.child('type_identifier');
    const bases = node.all('delegation_specifier').map(({ first }) => build.code(first?.child('user_type') ?? first));
    const body = build.all(node.child('class_body')?.children);
    return build.make(
      node,
      { kind: 'class', name: name?.text ?? '', bases, decorators: annotationsOf(node, build), body },
      name,
    );
  }),
};
