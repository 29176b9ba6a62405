// PHP as the shared `Code` tree. Variables and properties keep their `$`, and `User::class` stands for the class.
import type { Code } from '../code.ts';
import { COMMON, type CodeBuilder, type CodeRules } from '../code-builder.ts';
import type { Node } from '../node.ts';
import { each } from '../recorder.ts';
import { namesIn } from './expressions.ts';

const argumentsOf = (node: Node, build: CodeBuilder): Code[] => build.all(node.child('arguments')?.children);

function attributesOf(node: Node | undefined, build: CodeBuilder): Code[] {
  return (node?.field('attributes')?.children ?? [])
    .flatMap((group) => group.children)
    .map((one) => build.call(one, build.code(one.first), argumentsOf(one, build)));
}

function functionOf(node: Node, build: CodeBuilder): Code {
  const [name, body] = [node.field('name'), node.field('body')];
  const parameters = (node.field('parameters')?.children ?? []).map((parameter) => ({
    name: parameter.field('name')?.text ?? '',
    type: build.optional(parameter.field('type')),
    fallback: build.optional(parameter.field('default_value')),
  }));
  const statements = node.type === 'arrow_function' ? [build.returns(body)] : build.all(body?.children);
  const decorators = attributesOf(node, build);
  return build.make(node, { kind: 'function', name: name?.text ?? '', parameters, decorators, body: statements }, name);
}

function typeOf(node: Node, build: CodeBuilder): Code {
  const [name, members] = [node.field('name'), node.field('body')?.children ?? []];
  const traits = members.filter(({ type }) => type === 'use_declaration');
  const bases = [...traits, ...node.all('base_clause')].flatMap((list) => list.all('name', 'qualified_name'));
  const body = members
    .filter((member) => !traits.includes(member))
    .flatMap((member) =>
      /^(?:property|const)_declaration$/.test(member.type) ? member.all('property_element', 'const_element') : member,
    );
  const decorators = attributesOf(node, build);
  return build.make(
    node,
    { kind: 'class', name: name?.text ?? '', bases: build.all(bases), decorators, body: build.all(body) },
    name,
  );
}

function functionCall(node: Node, build: CodeBuilder): Code | undefined {
  const [name, args] = [node.first?.text, argumentsOf(node, build)];
  if (name === 'sprintf' && args[0]?.kind === 'text') return build.format(node, args, /%[sd]/);
  const made = build.call(node, build.code(node.first), args);
  // An environment variable is assumed to have its default value.
  const hasDefault = name === 'env' && args.length > 1;
  return hasDefault ? build.choice(node, [made, build.code(node.child('arguments')?.last)]) : made;
}

export const codeRules: CodeRules = {
  ...each('string encapsed_string heredoc_body', COMMON.string),
  ...each('integer boolean nowdoc_body', COMMON.literal),
  ...each('name null', COMMON.name),
  ...each('expression_statement parenthesized_expression named_type optional_type', COMMON.first),
  ...each('if_statement else_if_clause else_clause case_statement catch_clause', COMMON.conditional),
  ...each('function_definition method_declaration anonymous_function arrow_function', functionOf),
  ...each('class_declaration trait_declaration enum_declaration anonymous_class', typeOf),
  ...each('heredoc nowdoc', (node: Node, build: CodeBuilder) => build.code(node.field('value'))),
  ...each('property_element const_element enum_case', (node: Node, build: CodeBuilder) =>
    build.assign(node, build.name(node.child('name', 'variable_name')), {
      value: node.children.length > 1 ? build.code(node.last) : undefined,
      type: build.optional(node.parent?.field('type')),
    }),
  ),
  ...each(
    'member_call_expression nullsafe_member_call_expression scoped_call_expression',
    (node: Node, build: CodeBuilder) => {
      const name = node.field('name');
      return build.call(node, build.member(name ?? node, build.code(node.first), name), argumentsOf(node, build));
    },
  ),
  ...each('member_access_expression nullsafe_member_access_expression', (node: Node, build: CodeBuilder) =>
    build.member(node, build.code(node.first), node.last, `$${node.last?.text}`),
  ),
  ...each('scoped_property_access_expression class_constant_access_expression', (node: Node, build: CodeBuilder) =>
    node.last?.text === 'class' ? build.code(node.first) : build.member(node, build.code(node.first), node.last),
  ),
  ...each(
    'require_expression require_once_expression include_expression include_once_expression',
    (node: Node, build: CodeBuilder) => build.call(node, build.name(node, 'require'), [build.code(node.first)]),
  ),
  relative_scope: COMMON.self,
  array_creation_expression: COMMON.list,
  variadic_unpacking: COMMON.spread,
  return_statement: COMMON.returns,
  function_call_expression: functionCall,
  variable_name: (node, build) => (node.text === '$this' ? COMMON.self(node, build) : build.name(node)),
  qualified_name(node, build) {
    const [first, ...rest] = namesIn(node);
    return rest.reduce((of, name) => build.member(name, of, name), build.name(first));
  },
  object_creation_expression: (node, build) => build.call(node, build.code(node.first), argumentsOf(node, build)),
  argument(node, build) {
    const [name, value] = [node.field('name'), build.code(node.last)];
    return name ? build.pair(node, name.text, value) : value;
  },
  array_element_initializer: (node, build) =>
    node.children.length > 1 ? build.pair(node, build.code(node.first), build.code(node.last)) : build.code(node.first),
  subscript_expression: (node, build) =>
    node.last?.type === 'string' && node.children.length > 1
      ? build.member(node, build.code(node.first), node.last, node.last.text.slice(1, -1))
      : undefined,
  binary_expression: (node, build) =>
    node.field('operator')?.text === '.' ? build.concat(node, build.all(node.children)) : COMMON.binary(node, build),
  conditional_expression: (node, build) => build.choice(node, build.all(node.children.slice(-2))),
  assignment_expression: (node, build) => build.assign(node, build.code(node.first), { value: build.code(node.last) }),
  augmented_assignment_expression: (node, build) =>
    node.field('operator')?.text === '.=' ? build.append(node, node.first, build.code(node.last)) : undefined,
  foreach_statement(node, build) {
    const [list, variable] = node.children;
    return build.block(node, [build.loopVariable(variable, list), build.code(node.field('body'))]);
  },
  namespace_use_declaration(node, build) {
    const shared = namesIn(node.child('namespace_name'));
    const items = (node.field('body') ?? node).all('namespace_use_clause').map((clause) => {
      const names = [...shared, ...namesIn(clause.first)].map(({ text }) => text);
      const name = names.pop() ?? '';
      return build.import(clause, clause.field('alias')?.text ?? name, names.join('.'), name);
    });
    return build.block(node, items);
  },
};
