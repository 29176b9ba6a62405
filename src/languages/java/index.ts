// Java. Annotations are part of a declaration's node, so its lines include them.

import type { Kind } from '../../core/definitions.ts';
import { type Expression, element, foreign, instance, moduleNamed, union } from '../expression.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules } from '../recorder.ts';
import { deadCode } from './dead-code.ts';
import { expressions, parametersOf, typeParametersOf } from './expressions.ts';
import { JVM, PLAIN_ANNOTATION } from './library.ts';

const KINDS: Record<string, Kind> = {
  class_declaration: 'class',
  record_declaration: 'class',
  interface_declaration: 'interface',
  annotation_type_declaration: 'interface',
  enum_declaration: 'enum',
};

const annotationsOf = (node: Node | undefined): string[] =>
  node?.child('modifiers')?.children.map((annotation) => annotation.field('name')?.text ?? '') ?? [];

/** Whether Lombok generates accessors for the field, by an annotation on it or on its class. */
const hasAccessors = (field: Node): boolean =>
  [...annotationsOf(field), ...annotationsOf(field.parent?.parent)].some((name) =>
    /^(?:lombok\.)?(?:Data|Value|Getter|Setter|With)$/.test(name),
  );

function traitsOf(node: Node): NonNullable<Details['traits']> {
  const modifiers = node.child('modifiers');
  const annotations = annotationsOf(node);
  return [
    (!!modifiers?.token('public') || !!modifiers?.token('protected') || node.parent?.type === 'interface_body') &&
      'exported',
    modifiers?.token('protected') && 'protected',
    modifiers?.token('static') && 'static',

    annotations.some((name) => name.endsWith('Test')) && 'test',
    annotations.some((name) => !PLAIN_ANNOTATION.test(name)) && 'usedImplicitly',
  ];
}

function typeDeclaration(node: Node, out: Recorder): void {
  const listed = node.all('super_interfaces', 'extends_interfaces').flatMap(({ first }) => first?.children ?? []);
  const bases = [node.field('superclass')?.first, ...listed].flatMap((base) => (base ? out.expression(base) : []));
  out.define(node, node.field('name'), KINDS[node.type] ?? 'class', {
    bases,
    typeParameters: typeParametersOf(node, out),
    traits: traitsOf(node),
  });
  for (const component of node.field('parameters')?.children ?? []) {
    out.define(component, component.field('name'), 'field', {
      value: out.expression(component.field('type')),
      traits: ['exported', 'getter'],
    });
  }
}

function method(node: Node, out: Recorder): void {
  const name = node.field('name');
  const isConstructor = node.type.endsWith('constructor_declaration');
  const signature = {
    parameters: parametersOf(node, out),
    result: out.expression(node.field('type')),
    typeParameters: typeParametersOf(node, out),
  };
  if (name?.text === 'main') out.entryPoint();
  const isHook = /^(?:main|readObject|writeObject|readResolve|writeReplace|toString|equals|hashCode)$/.test(
    name?.text ?? '',
  );
  out.define(node, name, 'method', {
    value: out.function(node, signature),
    traits: [...traitsOf(node), isConstructor && 'constructor', isHook && 'usedImplicitly'],
  });
}

function stated(type: Node | undefined, otherwise: Expression, out: Recorder): Expression {
  return type?.text === 'var' ? otherwise : out.expression(type);
}

function variables(node: Node, out: Recorder): void {
  for (const declarator of node.fields('declarator')) {
    const [name, initial] = [declarator.field('name'), declarator.field('value')];
    const type = stated(node.field('type'), out.expression(initial), out);
    const value = declarator.field('dimensions') ? foreign('[]', type) : type;
    const traits = traitsOf(node);
    const isConstant =
      node.type === 'constant_declaration' || (traits.includes('static') && node.child('modifiers')?.token('final'));
    out.expect(initial, value);
    if (node.type === 'local_variable_declaration') out.bind(name, value, { declared: true });
    else
      out.define(node, name, isConstant ? 'constant' : 'field', {
        value,
        traits: [...traits, hasAccessors(node) && 'accessors'],
      });
  }
}

function pathOf(node: Node | undefined, out: Recorder): Expression {
  if (node?.type !== 'scoped_identifier') return out.member(moduleNamed(''), node);
  out.skip(node);
  return out.member(pathOf(node.field('scope'), out), node.field('name'));
}

const rules: Rules = {
  ...each(Object.keys(KINDS).join(' '), typeDeclaration),
  ...each(
    'method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration',
    method,
  ),
  ...each('field_declaration constant_declaration local_variable_declaration', variables),
  ...each('block constructor_body for_statement catch_clause try_with_resources_statement switch_block', (node, out) =>
    out.scope(node),
  ),
  ...each('labeled_statement break_statement continue_statement element_value_pair', (node, out) =>
    out.skip(node.child('identifier')),
  ),
  package_declaration(node, out) {
    out.namespace(node.parent ?? node, node.last?.text ?? '');
    for (let part = node.last; part; part = part.first) for (const name of [part, ...part.children]) out.skip(name);
  },
  import_declaration(node, out) {
    const as = node.child('asterisk') ? '*' : (node.first?.last ?? node.first)?.text;
    out.import(node, pathOf(node.first, out), { as });
  },
  enum_constant(node, out) {
    const type = out.selfType(node.parent ?? node);
    const body = node.field('body');
    out.define(node, node.field('name'), 'constant', {
      value: instance(type),
      traits: ['exported', 'static', 'usedImplicitly'],
    });
    out.call(out.use(node, type), node.field('arguments')?.children ?? []);
    if (body)
      out.define(body, body, 'class', {
        name: 'new',
        bases: [instance(type)],
        unbound: true,
        traits: ['usedImplicitly'],
      });
  },
  enhanced_for_statement: (node, out) =>
    out.bind(node.field('name'), stated(node.field('type'), element(out.expression(node.field('value'))), out), {
      in: node,
      declared: true,
    }),
  catch_formal_parameter: (node, out) =>
    out.bind(node.field('name'), union(node.child('catch_type')?.children.map((type) => out.expression(type)) ?? []), {
      declared: true,
    }),
  resource: (node, out) =>
    out.bind(node.field('name'), stated(node.field('type'), out.expression(node.field('value')), out), {
      declared: true,
    }),
  instanceof_expression: (node, out) => out.bind(node.field('name'), out.expression(node.field('right'))),
  type_pattern: ({ first, last }, out) => out.bind(last, out.expression(first)),
  return_statement: ({ first }, out) => out.returns(first),
};

export const java: Language = {
  name: 'Java',
  files: ['.java'],
  role: 'code',
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: { name: 'java', rules, expressions },
  linking: { ...JVM, deadCode, refactorRules: async () => (await import('./refactoring.ts')).refactorRules },
};
