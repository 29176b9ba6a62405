// Python as the shared `Code` tree.
import { type Code, nameOf } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

const SELF = /^(?:self|cls)$/;

function decoratorsOf({ parent }: Node, build: CodeBuilder): Code[] {
  return parent?.type === 'decorated_definition' ? parent.all('decorator').map(({ first }) => build.code(first)) : [];
}

function call(node: Node, build: CodeBuilder): Code | undefined {
  const [callee, args] = [node.field('function'), build.all(node.field('arguments')?.children)];
  const method = callee?.field('attribute')?.text;
  const [first, second] = args;
  if (method === 'format' && callee?.first?.type === 'string')
    return build.format(node, [build.code(callee.first), ...args], /\{[^{}]*\}/);
  if (first && callee?.first?.type === 'identifier' && node.parent?.type === 'expression_statement') {
    if (method === 'append') return build.append(node, callee.first, build.list(node, args));
    if (method === 'extend') return build.append(node, callee.first, first);
  }
  const made = build.call(node, build.code(callee), args);
  // An environment variable is assumed to have its default value.
  const hasDefault = second && /(?:^|\.)(?:getenv|environ\.get)$/.test(callee?.text ?? '');
  return hasDefault ? build.choice(node, [made, build.code(node.field('arguments')?.last)]) : made;
}

export const codeRules: CodeRules = {
  ...each('integer true false', COMMON.literal),
  ...each('list tuple set dictionary expression_list', COMMON.list),
  ...each('list_splat dictionary_splat', COMMON.spread),
  ...each('parenthesized_expression await interpolation type expression_statement', COMMON.first),
  ...each('if_statement elif_clause else_clause except_clause', COMMON.conditional),
  ...each('binary_operator boolean_operator', (node: Node, build: CodeBuilder) => {
    if (node.field('operator')?.text !== '%' || node.first?.type !== 'string') return COMMON.binary(node, build);
    const args = node.last?.type === 'tuple' ? node.last.children : node.children.slice(1);
    return build.format(node, build.all([node.first, ...args]), /%[sd]/);
  }),
  string: COMMON.string,
  concatenated_string: (node, build) => build.concat(node, build.all(node.children)),
  decorated_definition: COMMON.last,
  return_statement: COMMON.returns,
  identifier: (node, build) => (SELF.test(node.text) ? COMMON.self(node, build) : build.name(node)),
  attribute: (node, build) => build.member(node, build.code(node.first), node.last),
  subscript(node, build) {
    const [of, key] = [build.code(node.first), build.code(node.children[1])];
    if (key.kind === 'text') return build.member(node, of, node.last, key.text);
    return node.parent?.fieldName === 'superclasses' ? of : undefined;
  },
  call,
  keyword_argument: (node, build) => build.pair(node, node.first?.text ?? '', build.code(node.last)),
  pair: (node, build) => build.pair(node, build.code(node.first), build.code(node.last)),
  conditional_expression: (node, build) => build.choice(node, [build.code(node.first), build.code(node.last)]),
  assignment: (node, build) =>
    build.assign(node, build.code(node.first), {
      value: build.optional(node.field('right')),
      type: build.optional(node.field('type')),
    }),
  augmented_assignment: (node, build) =>
    node.field('operator')?.text === '+=' ? build.append(node, node.first, build.code(node.last)) : undefined,
  for_statement: (node, build) =>
    build.block(node, [build.loopVariable(node.field('left'), node.field('right')), build.code(node.field('body'))]),
  as_pattern: (node, build) => build.assign(node, build.name(node.last), { value: build.code(node.first) }),
  ...each('import_statement import_from_statement', (node: Node, build: CodeBuilder) => {
    const from = node.field('module_name')?.text;
    const items = node.fields('name').map((one) => {
      const [name = '', alias] = [(one.field('name') ?? one).text, one.field('alias')?.text];
      if (from !== undefined) return build.import(one, alias ?? name, from, name);
      const top = name.replace(/\..*/, '');
      return build.import(one, alias ?? top, alias ? name : top);
    });
    return build.block(node, items);
  }),
  ...each('function_definition lambda', (node: Node, build: CodeBuilder) => {
    const [name, body] = [node.field('name'), node.field('body')];
    const parameters = (node.field('parameters')?.children ?? [])
      .map((parameter) => ({
        name: (parameter.first ?? parameter).text,
        type: build.optional(parameter.field('type')),
        fallback: build.optional(parameter.field('value')),
      }))
      .filter((parameter) => !SELF.test(parameter.name));
    const statements = name ? build.all(body?.children) : [build.returns(body)];
    const decorators = decoratorsOf(node, build);
    return build.make(
      node,
      { kind: 'function', name: name?.text ?? '', parameters, decorators, body: statements },
      name,
    );
  }),
  class_definition(node, build) {
    const name = node.field('name');
    const bases = build
      .all(node.field('superclasses')?.children)
      .filter((base) => base.kind !== 'pair' && nameOf(base));
    const body = build.all(node.field('body')?.children);
    return build.make(
      node,
      { kind: 'class', name: name?.text ?? '', bases, decorators: decoratorsOf(node, build), body },
      name,
    );
  },
};
