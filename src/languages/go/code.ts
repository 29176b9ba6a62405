// Go as the shared `Code` tree.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

function assignments(node: Node, build: CodeBuilder): Code | undefined {
  const targets = node.field('left')?.children ?? node.fields('name');
  const values = (node.field('right') ?? node.field('value'))?.children ?? [];
  const [first, ...others] = targets.map((target, index) =>
    build.assign(node, build.code(target), {
      value: build.optional(values[index]),
      type: build.optional(node.field('type')),
      declares: node.type === 'short_var_declaration' && targets.length === 1,
    }),
  );
  return first && others.length > 0 ? build.block(node, [first, ...others]) : first;
}

export const codeRules: CodeRules = {
  ...each('interpreted_string_literal raw_string_literal', COMMON.string),
  ...each('int_literal true false', COMMON.literal),
  ...each('identifier type_identifier package_identifier field_identifier', COMMON.name),
  ...each('parenthesized_expression unary_expression pointer_type literal_element expression_statement', COMMON.first),
  ...each('if_statement expression_case default_case', COMMON.conditional),
  ...each('short_var_declaration assignment_statement var_spec const_spec field_declaration', assignments),
  ...each('selector_expression qualified_type', (node: Node, build: CodeBuilder) =>
    build.member(node, build.code(node.first), node.last),
  ),
  binary_expression: COMMON.binary,
  variadic_argument: COMMON.spread,
  literal_value: COMMON.list,
  composite_literal: COMMON.last,
  return_statement: (node, build) => build.returns(node, build.code(node.first?.first)),
  keyed_element(node, build) {
    const key = node.first?.first;
    return build.pair(node, key?.type === 'identifier' ? key.text : build.code(key), build.code(node.last));
  },
  call_expression(node, build) {
    const [callee, args] = [node.field('function'), build.all(node.field('arguments')?.children)];
    const [first, ...others] = args;
    if (callee?.text === 'append' && first) return build.concat(node, [first, build.list(node, others)]);
    if (callee?.text === 'path.Join') {
      const parts = args.filter((arg) => arg.kind !== 'text' || arg.text !== '');
      return build.concat(
        node,
        parts.flatMap((part, index) => (index > 0 ? [build.text(node, '/'), part] : part)),
      );
    }
    const formatted = callee?.text === 'fmt.Sprintf' ? build.format(node, args, /%[sdv]/) : undefined;
    return formatted ?? build.call(node, build.code(callee), args);
  },
  range_clause: (node, build) => build.loopVariable(node.field('left')?.children[1], node.field('right')),
  import_spec(node, build) {
    const specifier = node.field('path')?.text.slice(1, -1) ?? '';
    const name = node.field('name')?.text ?? specifier.replace(/[/.]v\d+$/, '').replace(/.*\//, '');
    return build.import(node, name, specifier);
  },
  type_spec(node, build) {
    const [name, body] = [node.field('name'), build.all(node.field('type')?.first?.children)];
    return build.make(node, { kind: 'class', name: name?.text ?? '', bases: [], decorators: [], body }, name);
  },
  ...each('function_declaration method_declaration func_literal', (node: Node, build: CodeBuilder) => {
    const [name, receiver] = [node.field('name'), node.field('receiver')?.first];
    const parameters = (node.field('parameters')?.children ?? []).flatMap((group) =>
      group.fields('name').map(({ text }) => ({ name: text, type: build.optional(group.field('type')) })),
    );
    const body = [
      ...(receiver
        ? [build.assign(receiver, build.name(receiver.field('name')), { type: build.code(receiver.field('type')) })]
        : []),
      build.code(node.field('body')),
    ];
    return build.make(node, { kind: 'function', name: name?.text ?? '', parameters, decorators: [], body }, name);
  }),
};
