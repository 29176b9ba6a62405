// Dart. A file sees all that it imports, and a name that starts with an underscore is private.
import type { Kind } from '../../core/definitions.ts';
import { type Expression, element, instance, moduleNamed, UNKNOWN } from '../expression.ts';
import { skipAll, words } from '../forms.ts';
import type { Language, Layout, Locate, Resolver } from '../language.ts';
import type { Node } from '../node.ts';
import { joinPath, parentOf } from '../paths.ts';
import { type Details, each, type Recorder, type Rules } from '../recorder.ts';
import { expressions, parametersOf, siblingOf, typeIn } from './expressions.ts';

const TYPES: Record<string, Kind> = {
  class_definition: 'class',
  mixin_declaration: 'class',
  extension_type_declaration: 'class',
  enum_declaration: 'enum',
};

function traitsOf(name: Node | undefined, holder: Node): NonNullable<Details['traits']> {
  const isAnnotated = siblingOf(holder, -1)?.type === 'annotation';
  return [
    !name?.startsWith('_') && 'exported',
    holder.startsWith('static') && 'static',
    isAnnotated && 'usedImplicitly',
  ];
}

/** The type that an extension around the node adds members to. */
function extendedBy(node: Node, out: Recorder): Expression | undefined {
  const extension = node.parent?.type === 'extension_body' ? node.parent.parent : undefined;
  return node.startsWith('static') ? undefined : typeIn(extension, out);
}

function signature(node: Node, out: Recorder): void {
  const holder = /^(?:method_signature|declaration)$/.test(node.parent?.type ?? '') ? (node.parent as Node) : node;
  const next = siblingOf(holder, 1);
  const body = next?.type === 'function_body' ? next : undefined;
  const [names, isConstructor] = [node.all('identifier'), node.type.includes('constructor')];
  const name = node.type === 'operator_signature' ? node.child('binary_operator') : names.at(-1);
  const result = isConstructor ? instance(out.selfType(node)) : typeIn(node, out);
  const value = out.function(body ?? holder, {
    parameters: parametersOf(node.child('formal_parameter_list'), out),
    result,
  });
  const isNamedConstructor = isConstructor && names.length > 1;
  const isMain = name?.text === 'main' && holder.parent?.type === 'program';
  const defined = holder.parent?.type === 'lambda_expression' ? (holder.parent.parent ?? holder) : holder;
  out.define(defined, name, 'function', {
    value,
    through: body && defined === holder ? [body] : [],
    receiver: extendedBy(holder, out),
    traits: [
      ...traitsOf(name, holder),
      isNamedConstructor ? 'static' : isConstructor && 'constructor',
      node.type === 'getter_signature' && 'getter',
      (isMain || node.type === 'operator_signature') && 'usedImplicitly',
    ],
  });
  if (isNamedConstructor) out.skip(names[0]);
  if (isMain) out.entryPoint();
}

function variable(node: Node, out: Recorder): void {
  const list = node.parent as Node;
  const holder = list.parent?.type === 'declaration' ? list.parent : undefined;
  const [name, given] = [node.first, node.children.length > 1 ? out.expression(node.last) : UNKNOWN];
  if (list.type === 'initialized_variable_definition') {
    out.bind(name, given, { after: node });
    return;
  }
  // At the top of a file, the type is one of the siblings before the list.
  const before = [-3, -2, -1].flatMap((offset) => siblingOf(list, offset) ?? []);
  const written = holder
    ? undefined
    : before.filter(({ type, startLine }) => type === 'type_identifier' && startLine === list.startLine);
  out.define(node, name, holder ? 'field' : node.type === 'static_final_declaration' ? 'constant' : 'variable', {
    span: holder,
    value: typeIn(holder, out, written) ?? given,
    traits: traitsOf(name, holder ?? node),
  });
}

const uriIn = (node: Node): string => /['"]([^'"]+)['"]/.exec(node.text)?.[1] ?? '';

const rules: Rules = {
  ...each(Object.keys(TYPES).join(' '), (node: Node, out: Recorder) => {
    const clauses = [
      node.child('superclass'),
      node.child('superclass')?.child('mixins'),
      node.child('interfaces'),
      node.child('mixins'),
    ];
    const bases = [...clauses, node.type === 'mixin_declaration' ? node : undefined].flatMap((clause) =>
      (clause?.all('type_identifier') ?? []).map((one) => typeIn(clause, out, [one]) ?? UNKNOWN),
    );
    const typeParameters = node.child('type_parameters')?.children.map(({ first }) => ({ name: first }));
    const name = node.child('identifier');
    out.define(node, name, TYPES[node.type] ?? 'class', {
      bases,
      typeParameters,
      traits: [!name?.startsWith('_') && 'exported'],
    });
  }),
  ...each(
    `function_signature getter_signature setter_signature operator_signature constructor_signature
     constant_constructor_signature factory_constructor_signature redirecting_factory_constructor_signature`,
    signature,
  ),
  ...each('initialized_identifier static_final_declaration', variable),
  extension_declaration(node, out) {
    const [name, type] = [node.field('name'), node.field('class')];
    out.define(node, name ?? type, 'impl', {
      name: name ? undefined : `on ${type?.text}`,
      owner: typeIn(node, out),
      traits: ['exported'],
    });
  },
  enum_constant: (node, out) =>
    void out.define(node, node.field('name'), 'constant', {
      value: instance(out.selfType(node)),
      traits: ['exported', 'static'],
    }),
  type_alias(node, out) {
    const name = node.child('type_identifier');
    out.define(node, name, 'type', {
      value: typeIn(node, out, node.all('type_identifier').slice(1)),
      traits: traitsOf(name, node),
    });
  },
  annotation: (node, out) => out.attribute(node),
  documentation_comment: (node, out) => out.comment(node),
  block: (node, out) => out.scope(node),
  initialized_variable_definition(node, out) {
    const type = typeIn(node, out);
    out.bind(node.field('name'), type ?? out.expression(node.fields('value').at(-1)), {
      after: node,
      declared: !!type,
    });
  },
  for_loop_parts(node, out) {
    const value = typeIn(node, out) ?? element(out.expression(node.fields('value').at(-1)));
    out.bind(node.field('name'), value, { in: node.parent });
  },
  catch_parameters(node, out) {
    for (const name of node.children) out.bind(name, UNKNOWN);
  },
  variable_pattern: (node, out) => out.bind(node.child('identifier'), typeIn(node, out) ?? UNKNOWN),
  field_initializer: (node, out) => void out.member(out.self(node), node.child('identifier')),
  return_statement: ({ last }, out) => out.returns(last),
  import_specification(node, out) {
    out.import(node, moduleNamed(uriIn(node)), { as: node.child('identifier')?.text ?? '*' });
    out.skip(node.child('identifier'));
  },
  library_export: (node, out) => out.import(node, moduleNamed(uriIn(node)), { as: '*', exported: 'only' }),
  // The parts of a library see each other, and all that it imports.
  ...each('part_directive part_of_directive', (node: Node, out: Recorder) => {
    if (uriIn(node)) out.import(node, moduleNamed(uriIn(node)), { as: '*', exported: 'also' });
    skipAll(node, out);
  }),
  expression_statement(node, out) {
    const [called, selector] = node.children;
    const title = selector?.first?.child('arguments')?.first?.first;
    if (/^(?:test|testWidgets|group)$/.test(called?.text ?? '') && title?.type === 'string_literal')
      out.define(node, title, 'test', { name: title.text.slice(1, -1), traits: [called?.text !== 'group' && 'test'] });
  },
};

function resolver(layout: Layout, locate: Locate): Resolver {
  return (specifier, from) => {
    const candidates = specifier.includes(':') ? locate(specifier, from) : [joinPath(parentOf(from), specifier)];
    const file = candidates.find((path) => layout.has(path));
    return file ? { files: [file] } : undefined;
  };
}

export const dart: Language = {
  name: 'Dart',
  files: ['.dart'],
  role: 'code',
  grammar: { name: 'dart', rules, expressions, unoptimised: true },
  linking: {
    family: 'dart',
    visibility: 'file',
    resolver,
    implicitSelf: true,
    extensions: 'member',
    callOperator: 'call',
    library: {
      element: words('first last single firstWhere lastWhere singleWhere elementAt removeLast removeAt'),
      same: words('where toList toSet reversed take skip values'),
      wrappers: words('Future FutureOr'),
    },
  },
};
