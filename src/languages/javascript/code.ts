// JavaScript and TypeScript as the shared `Code` tree.
import { type Code, DEFAULT_EXPORT, nameOf, type Parameter } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';

const unquoted = (node: Node | undefined): string => node?.text.replace(/^['"`]|['"`]$/g, '') ?? '';

/** TypeScript's grammar puts a member's decorators before it, and those of an exported class on the export. */
function decoratorsOf(node: Node, build: CodeBuilder): Code[] {
  const siblings = node.parent?.children ?? [];
  const before: Node[] = [];
  for (let index = siblings.indexOf(node) - 1; siblings[index]?.type === 'decorator'; index--)
    before.unshift(siblings[index] as Node);
  return [...before, ...node.all('decorator')].map((decorator) => build.code(decorator.first));
}

function parameterOf(node: Node, build: CodeBuilder): Parameter {
  return {
    name: (node.field('pattern') ?? node.field('left') ?? node).text,
    type: build.optional(node.field('type')),
    fallback: build.optional(node.field('value') ?? node.field('right')),
  };
}

function functionOf(node: Node, build: CodeBuilder): Code {
  const [name, body] = [node.field('name'), node.field('body')];
  const parameters = node.field('parameters')?.children ?? node.fields('parameter');
  return build.make(
    node,
    {
      kind: 'function',
      name: name?.text ?? '',
      parameters: parameters.map((parameter) => parameterOf(parameter, build)),
      decorators: node.type === 'method_definition' ? decoratorsOf(node, build) : [],
      body: body?.type === 'statement_block' ? build.all(body.children) : [build.returns(body)],
    },
    name,
  );
}

function declaration(node: Node, build: CodeBuilder): Code[] {
  const [name, value] = [node.field('name'), node.field('value')];
  const bind = (target: Node | undefined, bound: Code | undefined): Code =>
    build.assign(node, build.name(target), {
      value: bound,
      type: build.optional(node.field('type')),
      declares: node.parent?.type === 'lexical_declaration',
    });
  if (name?.type !== 'object_pattern') return [bind(name, build.optional(value))];
  // The value is built once, so that a call in it is not repeated for each destructured name.
  const whole = `{${name.start}}`;
  return [
    build.assign(node, build.name(name, whole), { value: build.code(value) }),
    ...name.children.map((part) => {
      const key = part.field('key') ?? part.field('left') ?? part;
      return bind(part.field('value') ?? key, build.member(node, build.name(node.parent, whole), key));
    }),
  ];
}

function imports(node: Node, build: CodeBuilder): Code {
  const specifier = unquoted(node.field('source'));
  const items = (node.child('import_clause', 'export_clause')?.children ?? []).flatMap((part) => {
    if (part.type === 'identifier') return [build.import(part, part.text, specifier, DEFAULT_EXPORT)];
    if (part.type === 'namespace_import') return [build.import(part, part.first?.text ?? '', specifier)];
    return (part.type === 'named_imports' ? part.children : [part]).map((one) => {
      const [name, local] = [one.field('name'), (one.field('alias') ?? one.field('name'))?.text ?? ''];
      if (specifier) return build.import(one, local, specifier, name?.text);
      const isRenamed = local !== name?.text;
      return isRenamed ? build.assign(one, build.name(one, local), { value: build.name(name) }) : build.name(name);
    });
  });
  return build.block(node, items);
}

export const codeRules: CodeRules = {
  ...each('string template_string', COMMON.string),
  ...each('number true false', COMMON.literal),
  ...each('identifier type_identifier', COMMON.name),
  ...each('array', COMMON.list),
  ...each('if_statement else_clause switch_case catch_clause', COMMON.conditional),
  ...each(
    `parenthesized_expression await_expression as_expression satisfies_expression non_null_expression
     template_substitution computed_property_name type_annotation generic_type expression_statement`,
    COMMON.first,
  ),
  ...each('function_declaration function_expression arrow_function method_definition', functionOf),
  ...each('decorator interface_declaration type_alias_declaration type_arguments', (node: Node, build: CodeBuilder) =>
    build.block(node, []),
  ),
  this: COMMON.self,
  unary_expression: (node, build) => (node.first?.type === 'number' ? build.text(node) : undefined),
  spread_element: COMMON.spread,
  return_statement: COMMON.returns,
  ternary_expression: COMMON.ternary,
  binary_expression: COMMON.binary,
  regex: (node, build) => build.make(node, { kind: 'text', text: node.first?.text ?? '', isRegex: true }),
  object: (node, build) =>
    build.list(
      node,
      node.children.map((item) => {
        if (item.type === 'method_definition') return build.pair(item, unquoted(item.field('name')), build.code(item));
        const isShorthand = item.type === 'shorthand_property_identifier';
        return isShorthand ? build.pair(item, item.text, build.name(item)) : build.code(item);
      }),
    ),
  pair(node, build) {
    const key = node.field('key');
    const isComputed = key?.type === 'computed_property_name';
    return build.pair(node, isComputed ? build.code(key) : unquoted(key), build.code(node.field('value')));
  },
  ...each('member_expression nested_type_identifier', (node: Node, build: CodeBuilder) =>
    node.first?.type === 'meta_property' && node.last?.text === 'dirname'
      ? build.name(node, '__dirname')
      : build.member(node, build.code(node.first), node.last),
  ),
  subscript_expression: (node, build) =>
    node.last?.type === 'string' || node.last?.type === 'number'
      ? build.member(node, build.code(node.first), node.last, unquoted(node.last))
      : undefined,
  ...each('call_expression new_expression', (node: Node, build: CodeBuilder) => {
    const [callee, given] = [node.first, node.field('arguments')];
    const args = given?.type === 'template_string' ? [build.code(given)] : build.all(given?.children);
    if (/^(?:require|import)$/.test(callee?.text ?? '') && args[0]?.kind === 'text')
      return build.make(node, { kind: 'module', specifier: args[0].text });
    if (callee?.field('property')?.text === 'push' && callee.first?.type === 'identifier' && args.length > 0)
      return build.append(node, callee.first, build.list(node, args));
    return build.call(node, build.code(callee), args);
  }),
  ...each('lexical_declaration variable_declaration', (node: Node, build: CodeBuilder) => {
    const items = node.all('variable_declarator').flatMap((one) => declaration(one, build));
    return items.length === 1
      ? items[0]
      : build.block(
          node,
          items.map((item) => ({ ...item, declares: false })),
        );
  }),
  assignment_expression(node, build) {
    const left = node.field('left');
    const exported = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(left?.text ?? '');
    const target = exported ? build.name(left, exported[1] ?? DEFAULT_EXPORT) : build.code(left);
    const value = build.code(node.field('right'));
    // `exports.list = list` only exports an existing name, so it needs no assignment.
    return value.kind === 'name' && exported && value.name === nameOf(target)
      ? value
      : build.assign(node, target, { value });
  },
  augmented_assignment_expression: (node, build) =>
    node.field('operator')?.text === '+=' ? build.append(node, node.first, build.code(node.last)) : undefined,
  for_in_statement: (node, build) =>
    build.block(node, [build.loopVariable(node.field('left'), node.field('right')), build.code(node.field('body'))]),
  import_statement: imports,
  export_statement(node, build) {
    const inner = node.field('declaration') ?? node.field('value');
    if (!inner) return imports(node, build);
    const value = build.code(inner);
    if (!node.token('default')) return value;
    if (!node.field('declaration')) return build.assign(node, build.name(node, DEFAULT_EXPORT), { value });
    const alias = build.assign(node, build.name(node, DEFAULT_EXPORT), { value: build.name(node, nameOf(value)) });
    return build.block(node, [value, alias]);
  },
  ...each('class class_declaration abstract_class_declaration', (node: Node, build: CodeBuilder) => {
    const [name, heritage] = [node.field('name'), node.child('class_heritage')];
    const base = (heritage?.child('extends_clause') ?? heritage)?.first;
    return build.make(
      node,
      {
        kind: 'class',
        name: name?.text ?? '',
        bases: base && base.type !== 'implements_clause' ? [build.code(base)] : [],
        decorators: decoratorsOf(node, build),
        body: build.all(node.field('body')?.children),
      },
      name,
    );
  }),
  ...each('field_definition public_field_definition', (node: Node, build: CodeBuilder) =>
    build.assign(node, build.name(node.field('name') ?? node.field('property')), {
      value: build.optional(node.field('value')),
      type: build.optional(node.field('type')),
      decorators: decoratorsOf(node, build),
    }),
  ),
  enum_declaration(node, build) {
    const members = node.field('body')?.all('enum_assignment') ?? [];
    const items = members.map((member) => build.pair(member, unquoted(member.first), build.code(member.last)));
    return build.assign(node, build.name(node.field('name')), { value: build.list(node, items) });
  },
};
