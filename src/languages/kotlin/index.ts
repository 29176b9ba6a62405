// Kotlin. A companion's members count as static members of its class.
import { element, instance, UNKNOWN, union } from '../expression.ts';
import { pathOf, skipAll, words } from '../forms.ts';
import { ACCESSORS, JVM, PLAIN_ANNOTATION } from '../java/library.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules, type TypeParameter } from '../recorder.ts';
import { argumentsOf, basesOf, expressions, isTypeNode, parametersOf, statedType } from './expressions.ts';
import { repair } from './repair.ts';

const modifiersOf = (node: Node): string[] => node.child('modifiers')?.children.map(({ text }) => text) ?? [];
const isMember = ({ parent }: Node): boolean => !!parent?.type.endsWith('class_body');

function traitsOf(node: Node): NonNullable<Details['traits']> {
  const modifiers = modifiersOf(node);
  const annotations = modifiers.flatMap((text) => /^@(?:\w+[:.])*(\w+)/.exec(text)?.[1] ?? []);
  const isTop = node.parent?.type === 'source_file';
  return [
    (isTop || node.parent?.type !== 'statements') &&
      !modifiers.some((word) => word === 'private' || word === 'internal') &&
      'exported',
    isTop && modifiers.includes('private') && 'local',
    node.parent?.parent?.type === 'companion_object' && 'static',
    annotations.some((name) => /(?<!Before|After)Test$/.test(name)) && 'test',
    (annotations.some((name) => !PLAIN_ANNOTATION.test(name)) ||
      modifiers.some((word) => /^(?:override|operator|actual)$/.test(word))) &&
      'usedImplicitly',
  ];
}

function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  return (node.child('type_parameters')?.children ?? []).map((one) => ({
    name: one.child('type_identifier'),
    bound: statedType(one) && out.expression(statedType(one)),
  }));
}

function typeDeclaration(node: Node, out: Recorder): void {
  const name = node.child('type_identifier');
  const companion = node.child('class_body')?.child('companion_object');
  out.define(node, name, node.token('interface') ? 'interface' : node.token('enum') ? 'enum' : 'class', {
    bases: basesOf(node, out),
    value: companion && union(basesOf(companion, out)),
    typeParameters: typeParametersOf(node, out),
    traits: [...traitsOf(node), node.type === 'object_declaration' && 'singleton'],
  });
  const primary = node.child('primary_constructor');
  if (!primary || !name) return;
  const parameters = primary.all('class_parameter').map((one) => {
    const [own, type] = [one.child('simple_identifier'), out.expression(statedType(one))];
    if (one.child('binding_pattern_kind'))
      out.define(one, own, 'field', { value: type, traits: [...traitsOf(one), 'accessors'] });
    else out.bind(own, type, { declared: true, in: node });
    return {
      type,
      optional: one.last !== statedType(one) || !!one.token('null'),
      rest: modifiersOf(one).includes('vararg'),
    };
  });
  // The constructor is defined on the name node, so that the properties among its parameters still belong to the class.
  out.define(name, name, 'method', {
    span: primary,
    value: out.function(primary, { parameters }),
    traits: ['constructor', 'exported'],
  });
}

/** The type before the name is the receiver, and the one after it the result. */
function typesAround(node: Node, name: Node | undefined): (Node | undefined)[] {
  const types = node.children.filter(isTypeNode);
  return [types.find(({ start }) => start < (name?.start ?? 0)), types.find(({ start }) => start > (name?.start ?? 0))];
}

function functionDeclaration(node: Node, out: Recorder): void {
  const name = node.child('simple_identifier');
  const [extended, result] = typesAround(node, name);
  const receiver = extended && out.expression(extended);
  const isMain = name?.text === 'main' && !receiver;
  if (isMain) out.entryPoint();
  const signature = {
    parameters: parametersOf(node, out),
    result: result && out.expression(result),
    typeParameters: typeParametersOf(node, out),
  };
  out.define(node, name, receiver ? 'method' : 'function', {
    name: name?.text.replaceAll('`', ''),
    value: out.function(node, signature),
    receiver,
    owner: receiver,
    traits: [...traitsOf(node), isMain && 'usedImplicitly'],
  });
  out.skip(name);
}

/** An accessor on a line of its own is parsed as the property's sibling. */
const ACCESSED = new WeakMap<Node, Node[]>();

function noteAccessors({ children }: Node): void {
  let property: Node | undefined;
  for (const child of children) {
    if (child.type !== 'getter' && child.type !== 'setter') property = child;
    else if (property) ACCESSED.set(property, [...(ACCESSED.get(property) ?? []).slice(-1), child]);
  }
}

function property(node: Node, out: Recorder): void {
  const declared = node.child('variable_declaration');
  if (!declared) return;
  const initial = node.children.find(
    ({ start, type }) => start > declared.start && !/^[gs]etter$|^type_constraints$/.test(type),
  );
  const stated = statedType(declared);
  const value = out.expression(stated ?? initial);
  if (stated) out.expect(initial, value);
  if (!isMember(node) && node.parent?.type !== 'source_file')
    return void out.bind(declared.first, value, { declared: !!stated, after: node });
  const [extended] = typesAround(node, declared);
  const receiver = extended && out.expression(extended);
  const kind = modifiersOf(node).includes('const') ? 'constant' : isMember(node) || receiver ? 'field' : 'variable';
  out.define(node, declared.first, kind, {
    value,
    receiver,
    owner: receiver,
    traits: [...traitsOf(node), kind === 'field' && 'accessors'],
    typeParameters: typeParametersOf(node, out),
    through: ACCESSED.get(node),
  });
}

const rules: Rules = {
  ...each('class_declaration object_declaration', typeDeclaration),
  ...each('source_file class_body enum_class_body', noteAccessors),
  ...each('control_structure_body when_expression', (node, out) => out.scope(node)),
  function_declaration: functionDeclaration,
  property_declaration: property,
  secondary_constructor(node, out) {
    out.define(node, node.token('constructor'), 'method', {
      name: node.parent?.parent?.child('type_identifier')?.text,
      value: out.function(node, { parameters: parametersOf(node, out) }),
      traits: [...traitsOf(node), 'constructor'],
    });
  },
  type_alias: (node, out) =>
    void out.define(node, node.child('type_identifier'), 'type', {
      value: out.expression(node.last),
      typeParameters: typeParametersOf(node, out),
      traits: traitsOf(node),
    }),
  enum_entry(node, out) {
    const [type, body] = [out.selfType(node.parent ?? node), node.child('class_body')];
    out.define(node, node.child('simple_identifier'), 'constant', {
      value: instance(type),
      traits: ['exported', 'static', 'usedImplicitly'],
    });
    out.call(out.use(node, type), argumentsOf(node));
    if (body)
      out.define(body, body, 'class', {
        name: 'object',
        bases: [instance(type)],
        unbound: true,
        traits: ['usedImplicitly'],
      });
  },
  package_header(node, out) {
    out.namespace(node.parent ?? node, node.first?.text.replaceAll('`', '') ?? '');
    skipAll(node, out);
  },
  import_header(node, out) {
    const alias = node.child('import_alias')?.first;
    const as = node.child('wildcard_import') ? '*' : (alias ?? node.first?.last)?.text;
    out.import(node, pathOf(node.first?.children ?? [], out), { as });
    out.skip(alias);
  },
  for_statement(node, out) {
    const declared = node.child('variable_declaration');
    if (declared)
      out.bind(declared.first, element(out.expression(node.children.find(({ start }) => start > declared.start))), {
        in: node,
        after: declared,
      });
  },
  when_subject(node, out) {
    if (node.first?.type === 'variable_declaration')
      out.bind(node.first.first, out.expression(node.last), { after: node });
  },
  multi_variable_declaration(node, out) {
    for (const one of node.children) out.bind(one.first, out.expression(statedType(one)));
  },
  catch_block: (node, out) =>
    out.bind(node.child('simple_identifier'), out.expression(statedType(node)), { in: node, declared: true }),
  parameter_with_optional_type: (node, out) => out.bind(node.first, UNKNOWN, { in: node.parent }),
  parameter: (node, out) => out.skip(node.first),
  jump_expression(node, out) {
    if (node.token('return')) out.returns(node.last);
  },
  function_body(node, out) {
    if (node.first && node.first.type !== 'statements' && node.parent?.type === 'function_declaration')
      out.returns(node.first);
  },
};

export const kotlin: Language = {
  name: 'Kotlin',
  files: ['.kt', '.kts'],
  role: 'code',
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: { name: 'kotlin', rules, expressions, prepare: repair, repair, unoptimised: true },
  linking: {
    ...JVM,
    refactorRules: async () => (await import('./refactoring.ts')).refactorRules,
    extensions: 'member',
    callOperator: 'invoke',
    accessors: { ...ACCESSORS, readsGettersAsProperties: true },
    library: {
      ...JVM.library,
      element: words(
        'get getValue getOrNull getOrPut first firstOrNull last lastOrNull single singleOrNull find next removeAt',
      ),
      same: words(
        'filter filterNot filterNotNull sorted sortedBy reversed distinct take drop toList toMutableList toSet asSequence iterator values orEmpty',
      ),
    },
  },
};
