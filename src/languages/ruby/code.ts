// Ruby as the shared `Code` tree. A symbol is a text, a module is a class, and a call's block is its last argument.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

/** A method or a block returns the value of its last statement. */
function functionOf(node: Node, build: CodeBuilder): Code {
  const name = node.field('name');
  const body = (node.type === 'lambda' ? node.field('body') : node)?.field('body');
  const statements = body && /^(?:body_statement|block_body)$/.test(body.type) ? body.children : [body ?? []].flat();
  const last = statements.findLast(({ type }) => !/^(?:rescue|ensure|heredoc_body)$/.test(type));
  const parameters = (node.field('parameters')?.children ?? []).map((parameter) => ({
    name: (parameter.field('name') ?? parameter).text,
    fallback: build.optional(parameter.field('value')),
  }));
  const items = statements.map((one) => (one === last && one.type !== 'return' ? build.returns(one) : build.code(one)));
  return build.make(node, { kind: 'function', name: name?.text ?? '', parameters, decorators: [], body: items }, name);
}

function call(node: Node, build: CodeBuilder): Code {
  const [receiver, method] = [node.field('receiver'), node.field('method')];
  if (receiver && /^(?:freeze|to_s|to_sym)$/.test(method?.text ?? '')) return build.code(receiver);
  const given = node.field('arguments')?.children ?? [];
  const callee = receiver ? build.member(method ?? node, build.code(receiver), method) : build.name(method);
  const made = build.call(node, callee, build.all([...given, ...node.fields('block')]));
  // An environment variable is assumed to have its default value.
  const hasDefault = receiver?.text === 'ENV' && method?.text === 'fetch' && given.length > 1;
  return hasDefault ? build.choice(node, [made, build.code(given[1])]) : made;
}

function typeOf(node: Node, build: CodeBuilder): Code {
  const name = node.field('name')?.field('name') ?? node.field('name');
  const statements = node.field('body')?.children ?? [];
  const mixins = statements
    .filter((one) => one.type === 'call' && /^(?:include|prepend)$/.test(one.first?.text ?? ''))
    .flatMap((one) => one.field('arguments')?.children ?? []);
  // The last module to be included is searched first, and the superclass last.
  const bases = build.all([...mixins.reverse(), ...(node.field('superclass')?.children ?? [])]);
  return build.make(
    node,
    { kind: 'class', name: name?.text ?? '', bases, decorators: [], body: build.all(statements) },
    name,
  );
}

export const codeRules: CodeRules = {
  ...each('string bare_string bare_symbol delimited_symbol heredoc_body', COMMON.string),
  ...each('integer true false hash_key_symbol', COMMON.literal),
  ...each('identifier constant nil', COMMON.name),
  ...each('array string_array symbol_array hash', COMMON.list),
  ...each('splat_argument hash_splat_argument', COMMON.spread),
  ...each('interpolation block_argument', COMMON.first),
  ...each('if unless elsif else when rescue if_modifier unless_modifier', COMMON.conditional),
  ...each('method singleton_method block do_block lambda', functionOf),
  ...each('class module', typeOf),
  ...each('assignment operator_assignment', (node: Node, build: CodeBuilder) => {
    const [left, value] = [node.field('left'), build.code(node.field('right'))];
    if (node.field('operator')?.text === '+=') return build.append(node, left, value);
    const target = build.code(left);
    // `config.prefix = …` sets a member.
    return build.assign(node, target.kind === 'call' ? target.callee : target, { value });
  }),
  call,
  self: COMMON.self,
  binary: COMMON.binary,
  conditional: COMMON.ternary,
  parenthesized_statements: (node, build) => (node.children.length === 1 ? build.code(node.first) : undefined),
  chained_string: (node, build) => build.concat(node, build.all(node.children)),
  simple_symbol: (node, build) => build.text(node, node.text.slice(1)),
  regex(node, build) {
    const parts = node.children.map((part) => (part.type === 'interpolation' ? '.+' : part.text));
    return build.make(node, { kind: 'text', text: parts.join(''), isRegex: true });
  },
  instance_variable: (node, build) => build.member(node, COMMON.self(node, build), node),
  scope_resolution: (node, build) =>
    node.field('scope') ? build.member(node, build.code(node.first), node.last) : build.name(node.last),
  element_reference(node, build) {
    const isNamed = /^(?:string|simple_symbol)$/.test(node.last?.type ?? '') && node.children.length === 2;
    const key = isNamed ? build.code(node.last) : undefined;
    return key?.kind === 'text' ? build.member(node, build.code(node.first), node.last, key.text) : undefined;
  },
  pair: (node, build) =>
    build.pair(node, build.code(node.first), build.optional(node.field('value')) ?? build.name(node.first)),
  return: (node, build) => build.returns(node, build.code(node.first?.first)),
  for: (node, build) =>
    build.block(node, [build.loopVariable(node.first, node.field('value')?.first), build.code(node.field('body'))]),
};
