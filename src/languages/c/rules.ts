// The rules for each node type of C and C++.
import { element, guess, instance, moduleNamed, UNKNOWN } from '../expression.ts';
import { skipAll, typePathOf } from '../forms.ts';
import type { Node } from '../node.ts';
import { each, type Recorder, type Rules } from '../recorder.ts';
import {
  type Dialect,
  holderOf,
  isInFunction,
  notePrivate,
  readDeclaration,
  readFunction,
  readType,
  readTypedef,
  spanOf,
  TYPES,
  traitsOf,
} from './declarations.ts';
import { declaredBy, partsOf, typeParametersOf } from './declarators.ts';

/** To the grammar, `TEST_CASE("title") { }` is a call and then a block. */
function titledTests({ children }: Node, out: Recorder): void {
  for (const [index, node] of children.entries()) {
    const [title, body] = [node.first?.field('arguments')?.child('string_literal'), children[index + 1]];
    if (title && body?.type === 'compound_statement' && /TEST|SCENARIO/.test(node.first?.first?.text ?? ''))
      out.define(node, title, 'test', { name: title.text.slice(1, -1), through: [body], traits: ['test'] });
  }
}

/** The rules that are the same in C and C++, and in headers and source files. */
const sharedRules: Rules = {
  field_declaration_list: notePrivate,
  ...each('translation_unit declaration_list', titledTests),
  ...each('compound_statement for_statement catch_clause if_statement', (node, out) => out.scope(node)),
  enumerator(node, out) {
    out.define(node, node.field('name'), 'constant', {
      value: instance(out.selfType(node)),
      traits: [
        'exported',
        'static',
        !/^enum\s+(?:class|struct)/.test(node.within('enum_specifier')?.text.slice(0, 20) ?? '') && 'unscoped',
      ],
    });
  },
  parameter_declaration(node, out) {
    const { name } = declaredBy(node.field('declarator'));
    const isArgument =
      !name &&
      node.first?.type === 'type_identifier' &&
      node.parent?.parent?.parent?.type === 'declaration' &&
      isInFunction(node);
    if (isArgument) return void (node.field('declarator') ? out.call(out.name(node.first)) : out.name(node.first));
    if (node.parent?.parent?.type === 'catch_clause')
      out.bind(name, out.expression(node.field('type')), { declared: true });
    else out.skip(name);
  },
  for_range_loop(node, out) {
    const type = node.field('type');
    const value =
      type?.type === 'placeholder_type_specifier' ? element(out.expression(node.field('right'))) : out.expression(type);
    out.bind(declaredBy(node.field('declarator')).name, value, { declared: true, in: node });
  },
  structured_binding_declarator(node, out) {
    // A map's elements are treated as its values, which are the second item of each entry.
    const range = node.parent?.parent?.field('right') ?? node.parent?.field('right');
    for (const [index, name] of node.children.entries())
      out.bind(name, range && index === 1 ? guess([element(out.expression(range))]) : UNKNOWN);
  },
  initializer_list(node, out) {
    const type = node.parent?.type === 'compound_literal_expression' ? out.expression(node.parent) : out.expected(node);
    for (const part of node.children) {
      const key = part.first?.type === 'field_designator' ? part.first.first : undefined;
      const value = part.type === 'initializer_pair' ? part.last : part;
      const field = key && out.key(type, key, out.expression(value));
      if (value?.type === 'initializer_list') out.expect(value, field ?? element(type));
    }
  },
  assignment_expression(node, out) {
    // `ops->flush = disk_flush` fills a function pointer.
    const [left, right] = [node.field('left'), node.field('right')];
    if (left?.type === 'field_expression' && right && /^(?:identifier|pointer_expression)$/.test(right.type))
      out.stores(out.expression(left), out.expression(right));
  },
  preproc_include(node, out) {
    const path = node.field('path');
    if (path && path.type !== 'identifier')
      out.import(node, moduleNamed(`${path.text[0]}${path.text.slice(1, -1)}`.replace(/^"/, './').replace(/^</, '/')));
  },
  namespace_definition(node, out) {
    const isInline = node.token('inline');
    if (!isInline)
      out.namespace(
        node,
        partsOf(node.field('name'))
          .map(({ text }) => text)
          .join('.'),
      );
  },
  namespace_alias_definition: (node, out) =>
    out.import(node, typePathOf(partsOf(node.last), out), { as: node.first?.text }),
  using_declaration(node, out) {
    if (!holderOf(node))
      out.import(node, out.expression(node.last), {
        as: node.token('namespace') ? '*' : partsOf(node.last).at(-1)?.text,
      });
  },
  return_statement: ({ first }, out) => out.returns(first),
};

export function rulesFor(dialect: Dialect): Rules {
  return {
    ...sharedRules,
    ...each(TYPES.join(' '), (node, out) => readType(node, out, dialect)),
    ...each('declaration field_declaration', (node, out) => readDeclaration(node, out, dialect)),
    ...each('preproc_def preproc_function_def', (node, out) => {
      const name = node.field('name');
      const isGuard =
        !node.field('value') && node.parent?.type === 'preproc_ifdef' && node.parent.first?.text === name?.text;
      skipAll(node.field('parameters'), out);
      if (isGuard) out.skip(name);
      else
        out.define(node, name, node.field('parameters') ? 'macro' : 'constant', {
          traits: [dialect.isHeader ? 'exported' : 'local'],
        });
    }),
    function_definition: (node, out) => readFunction(node, out, dialect),
    type_definition: (node, out) => readTypedef(node, out, dialect),
    alias_declaration: (node, out) =>
      void out.define(node, node.field('name'), 'type', {
        span: spanOf(node),
        value: out.expression(node.field('type')),
        typeParameters: typeParametersOf(node),
        traits: traitsOf(node, dialect),
      }),
  };
}
