// Rust as the shared `Code` tree.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

/** Methods that return their receiver, converted to another type. */
const CONVERSIONS = /^(?:to_string|to_owned|into|clone|as_str|as_ref|unwrap)$/;

/** The grammar leaves the arguments of a macro or an attribute as tokens. Literals, paths and `key = value` are read. */
function macroArguments(tokens: Node | undefined, build: CodeBuilder): Code[] {
  const args: Code[] = [];
  let previous: Node | undefined;
  for (const token of tokens?.children ?? []) {
    const last = args.at(-1);
    if (last && previous?.followedBy('::')) args.splice(-1, 1, build.member(token, last, token));
    else if (last && previous?.followedBy('=')) args.splice(-1, 1, build.pair(token, previous.text, build.code(token)));
    else if (!last || previous?.followedBy(',')) args.push(build.code(token));
    else if (token.text === '()') args.splice(-1, 1, build.call(token, last, []));
    else args.splice(-1, 1, build.block(token, [last, build.code(token)]));
    previous = token;
  }
  return args;
}

function attributesOf(node: Node, build: CodeBuilder): Code[] {
  const siblings = node.parent?.children ?? [];
  const attributes: Code[] = [];
  for (let index = siblings.indexOf(node) - 1; siblings[index]?.type === 'attribute_item'; index--) {
    const attribute = siblings[index]?.first as Node;
    attributes.unshift(
      build.call(attribute, build.code(attribute.first), macroArguments(attribute.field('arguments'), build)),
    );
  }
  return attributes;
}

function imports(node: Node | undefined, outer: string[], build: CodeBuilder): Code[] {
  if (!node) return [];
  const own = (node.field('path') && node.type !== 'scoped_identifier' ? node.field('path') : node)?.text ?? '';
  if (node.type === 'use_list') return node.children.flatMap((one) => imports(one, outer, build));
  const path = [...outer, ...own.split('::')].filter((part, index) => part !== 'self' || index === 0);
  if (node.type === 'scoped_use_list') return imports(node.field('list'), path, build);
  const name = path.at(-1) ?? '';
  return [build.import(node, node.field('alias')?.text ?? name, path.join('::'))];
}

/** A block's value is its last expression. `if` and `match` have the value of each branch. */
function resultOf(node: Node | undefined, build: CodeBuilder): Code[] {
  const branches = (nodes: readonly (Node | undefined)[]): Code[] =>
    nodes.map((branch) => build.block(branch, resultOf(branch, build), true));
  switch (node?.type) {
    case undefined:
      return [];
    case 'block':
      return [...build.all(node.children.slice(0, -1)), ...resultOf(node.last, build)];
    case 'if_expression':
      return [build.code(node.first), ...branches([node.field('consequence'), node.field('alternative')?.first])];
    case 'match_expression':
      return [build.code(node.first), ...branches(node.last?.children.map((arm) => arm.field('value')) ?? [])];
    case 'expression_statement':
      return node.text.endsWith(';') ? [build.code(node)] : resultOf(node.first, build);
    default:
      return [/_(?:declaration|item)$/.test(node?.type ?? '') ? build.code(node) : build.returns(node)];
  }
}

export const codeRules: CodeRules = {
  ...each('string_literal raw_string_literal', COMMON.string),
  ...each('integer_literal boolean_literal', COMMON.literal),
  ...each('identifier type_identifier crate super', COMMON.name),
  ...each('array_expression tuple_expression field_initializer_list', COMMON.list),
  ...each(
    'parenthesized_expression await_expression try_expression generic_type generic_function expression_statement',
    COMMON.first,
  ),
  ...each('reference_expression reference_type struct_expression', COMMON.last),
  ...each('if_expression match_arm', COMMON.conditional),
  ...each('field_expression scoped_identifier scoped_type_identifier', (node: Node, build: CodeBuilder) =>
    build.member(node, build.code(node.first), node.last),
  ),
  self: COMMON.self,
  binary_expression: COMMON.binary,
  return_expression: COMMON.returns,
  attribute_item: (node, build) => build.block(node, []),
  use_declaration: (node, build) => build.block(node, imports(node.field('argument'), [], build)),
  field_initializer: (node, build) => build.pair(node, node.first?.text ?? '', build.code(node.last)),
  call_expression(node, build) {
    const [callee, args] = [node.first, build.all(node.field('arguments')?.children)];
    const method = callee?.field('field')?.text ?? '';
    const receiver = callee?.first;
    if (callee?.text === 'Vec::new') return build.list(node, []);
    if (CONVERSIONS.test(method)) return build.code(receiver);
    if (method === 'concat' && receiver?.type === 'array_expression')
      return build.concat(node, build.all(receiver.children));
    if (args[0] && receiver?.type === 'identifier' && /^(?:append|extend|push)$/.test(method))
      return build.append(node, receiver, method === 'push' ? build.list(node, args) : args[0]);
    return build.call(node, build.code(callee), args);
  },
  macro_invocation(node, build) {
    const [name, args] = [node.first?.text.replace(/.*::/, ''), macroArguments(node.last, build)];
    // A macro with square brackets, such as `vec![…]`, is a list.
    if (node.last?.startsWith('[')) return build.list(node, args);
    if (name === 'concat') return build.concat(node, args);
    const [template] = args;
    if (name !== 'format' || template?.kind !== 'text') return build.call(node, build.code(node.first), args);
    const positional = args.slice(1);
    const values = Array.from(template.text.matchAll(/(?<!\{)\{(\w*)\}/g), ([, inner]) =>
      inner ? build.name(node, inner) : (positional.shift() ?? build.code(undefined)),
    );
    return build.format(node, [template, ...values], /(?<!\{)\{\w*\}/);
  },
  ...each('let_declaration const_item static_item', (node: Node, build: CodeBuilder) =>
    build.assign(node, build.name(node.field('pattern') ?? node.field('name')), {
      value: build.optional(node.field('value')),
      type: build.optional(node.field('type')),
      declares: node.type === 'let_declaration',
    }),
  ),
  assignment_expression: (node, build) => build.assign(node, build.code(node.first), { value: build.code(node.last) }),
  ...each('function_item closure_expression', (node: Node, build: CodeBuilder) => {
    const name = node.field('name');
    const parameters = (node.field('parameters')?.all('parameter', 'identifier') ?? []).map((one) => ({
      name: (one.field('pattern') ?? one).text,
      type: build.optional(one.field('type')),
    }));
    const [decorators, body] = [attributesOf(node, build), resultOf(node.field('body'), build)];
    return build.make(node, { kind: 'function', name: name?.text ?? '', parameters, decorators, body }, name);
  }),
  ...each('struct_item impl_item', (node: Node, build: CodeBuilder) => {
    const name = node.field('name') ?? node.field('type');
    const body = build.all(node.field('body')?.children);
    return build.make(
      node,
      { kind: 'class', name: name?.text ?? '', bases: [], decorators: attributesOf(node, build), body },
      name,
    );
  }),
};
