// PHP. Classes are found by their namespaces, so no autoloader's settings are needed.

import type { Kind } from '../../core/definitions.ts';
import { element, instance, moduleNamed, UNKNOWN } from '../expression.ts';
import { includeResolver, pathOf, skipAll } from '../forms.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules } from '../recorder.ts';
import { withTemplateRules } from '../template/uses.ts';
import { deadCode } from './dead-code.ts';
import { docTypes, statedType } from './doc-types.ts';
import { basesOf, expressions, namesIn, parametersOf } from './expressions.ts';
import { ACCESSORS, hasOtherNames, LIBRARY, modelResult } from './libraries.ts';
import { templateRules } from './templates.ts';

const KINDS: Record<string, Kind> = {
  class_declaration: 'class',
  trait_declaration: 'class',
  interface_declaration: 'interface',
  enum_declaration: 'enum',
};

function traitsOf(node: Node): NonNullable<Details['traits']> {
  return [
    node.child('visibility_modifier')?.text !== 'private' && 'exported',
    node.child('static_modifier') && 'static',
    node.field('attributes') && 'usedImplicitly',
  ];
}

function method(node: Node, out: Recorder): void {
  const name = node.field('name')?.text ?? '';
  const result = modelResult(node, out) ?? statedType(node.field('return_type'), docTypes(node, 'return', out)[0], out);
  const isInSuite = /Test(?:Case)?$/.test(node.parent?.parent?.field('name')?.text ?? '');
  const isTest = (isInSuite && name.startsWith('test')) || /\bTest\b/.test(node.field('attributes')?.text ?? '');
  out.define(node, node.field('name'), 'function', {
    value: out.function(node, { parameters: parametersOf(node, out), result }),
    traits: [
      ...traitsOf(node),
      name === '__construct' && 'constructor',
      isTest && 'test',
      hasOtherNames(node) && 'accessors',
      (/^__(?!construct)/.test(name) || (isInSuite && /^(?:setUp|tearDown)/.test(name))) && 'usedImplicitly',
    ],
  });
}

function typeDeclaration(node: Node, out: Recorder): void {
  out.define(node, node.field('name'), KINDS[node.type] ?? 'class', {
    bases: basesOf(node, out),
    traits: traitsOf(node),
  });
  for (const { name, type } of docTypes(node, 'property', out)) if (name) out.unnamedField(node, name, type);
}

function assignment(node: Node, out: Recorder): void {
  const left = node.field('left');
  const documented = docTypes(node, 'var', out).find(({ name }) => !name || name === left?.text);
  const value = documented?.type ?? out.expression(node.field('right'));
  if (left?.type === 'variable_name') out.bind(left, value, { function: true, after: node });
  else if (left?.type === 'member_access_expression' && left.first?.text === '$this')
    out.field(left.last?.type === 'name' ? left.last : undefined, value, { text: `$${left.last?.text}`, span: node });
}

const rules: Rules = {
  ...each(Object.keys(KINDS).join(' '), typeDeclaration),
  ...each('method_declaration function_definition', method),
  ...each('require_expression require_once_expression include_expression include_once_expression', (node, out) => {
    const path = (node.first?.type === 'parenthesized_expression' ? node.first.first : node.first)?.text.slice(-200);
    const file = /['"]\/?([^'"$]+\.\w+)['"]$/.exec(path ?? '')?.[1];
    if (file) out.import(node, moduleNamed(`./${file}`));
  }),
  namespace_definition(node, out) {
    out.namespace(
      node.field('body') ? node : (node.parent ?? node),
      node.field('name')?.text.replaceAll('\\', '.') ?? '',
    );
    skipAll(node.field('name'), out);
  },
  namespace_use_declaration(node, out) {
    const shared = pathOf(namesIn(node.child('namespace_name')), out);
    for (const clause of (node.field('body') ?? node).all('namespace_use_clause')) {
      const names = namesIn(clause.first);
      out.import(node, pathOf(names, out, shared), { as: (clause.field('alias') ?? names.at(-1))?.text });
    }
    skipAll(node, out);
  },
  property_element(node, out) {
    const holder = node.parent ?? node;
    out.define(node, node.field('name'), 'field', {
      span: holder,
      value: statedType(holder.field('type'), docTypes(holder, 'var', out)[0], out),
      traits: traitsOf(holder),
    });
  },
  property_promotion_parameter(node, out) {
    const type = node.within(...Object.keys(KINDS));
    out.define(node, node.field('name'), 'field', {
      value: out.expression(node.field('type')),
      in: type,
      traits: traitsOf(node),
    });
  },
  const_element: (node, out) =>
    void out.define(node, node.first, 'constant', {
      span: node.parent,
      traits: [...traitsOf(node.parent ?? node), 'static'],
    }),
  enum_case: (node, out) =>
    void out.define(node, node.field('name'), 'constant', {
      value: instance(out.selfType(node)),
      traits: ['exported', 'static', 'usedImplicitly'],
    }),
  // A variable's name has a node of its own, which must not be recorded as a use.
  variable_name: ({ first }, out) => out.skip(first),
  assignment_expression: assignment,
  foreach_statement({ children: [source, target] }, out) {
    const name = target?.type === 'pair' ? target.last : target;
    if (name?.type === 'variable_name') out.bind(name, element(out.expression(source)), { function: true });
    if (target?.type === 'pair') out.bind(target.first, UNKNOWN, { function: true });
  },
  catch_clause: (node, out) => out.bind(node.field('name'), out.expression(node.field('type')), { in: node }),
  function_call_expression(node, out) {
    const [title, body] =
      node
        .field('arguments')
        ?.children.slice(0, 2)
        .map(({ first }) => first) ?? [];
    if (
      title?.type.endsWith('string') &&
      body?.type.endsWith('_function') &&
      /^(?:it|test|describe)$/.test(node.first?.text ?? '')
    )
      out.define(node, title, 'test', {
        name: title.text.slice(1, -1),
        traits: [node.first?.text !== 'describe' && 'test'],
      });
  },
  return_statement: ({ first }, out) => out.returns(first),
};

export const php: Language = {
  name: 'PHP',
  files: ['.php', '.phtml'],
  interpreters: ['php'],
  role: 'code',
  grammar: { name: 'php', rules: withTemplateRules(rules, templateRules), expressions, unoptimised: true },
  codeRules: async () => (await import('./code.ts')).codeRules,
  linking: {
    family: 'php',
    deadCode,
    visibility: 'namespace',
    resolver: includeResolver,
    callOperator: '__invoke',
    accessors: ACCESSORS,
    library: LIBRARY,
  },
};
