// Scala 2 and 3. A method without brackets is a getter: naming it calls it.
import type { Kind } from '../../core/definitions.ts';
import { element, instance } from '../expression.ts';
import { pathOf, skipAll, words } from '../forms.ts';
import { JVM, PLAIN_ANNOTATION } from '../java/library.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Parameter, type Recorder, type Rules, type TypeParameter } from '../recorder.ts';
import { expressions } from './expressions.ts';

const KINDS: Record<string, Kind> = {
  class_definition: 'class',
  object_definition: 'class',
  trait_definition: 'interface',
  enum_definition: 'enum',
  full_enum_case: 'class',
};

const has = (node: Node, keyword: string): boolean => !!node.child('modifiers')?.token(keyword);
const isMember = ({ parent }: Node): boolean => /(?:template|enum)_body$/.test(parent?.type ?? '');
const isImplicit = (list: Node): boolean => !!(list.token('implicit') ?? list.token('using'));

function traitsOf(node: Node): NonNullable<Details['traits']> {
  const annotations = node.all('annotation').map(({ first }) => first?.text ?? '');
  return [
    !node.child('modifiers')?.child('access_modifier')?.token('private') &&
      !node.parent?.type.endsWith('block') &&
      'exported',
    annotations.includes('Test') && 'test',
    (has(node, 'override') || has(node, 'implicit') || annotations.some((name) => !PLAIN_ANNOTATION.test(name))) &&
      'usedImplicitly',
  ];
}

const typeParametersOf = (node: Node): TypeParameter[] =>
  (node.child('type_parameters')?.children ?? []).flatMap((one) =>
    one.fieldName === 'name'
      ? { name: one }
      : one.type.endsWith('variant_type_parameter')
        ? { name: one.field('name') }
        : [],
  );

function parameterOf(one: Node, out: Recorder): Parameter {
  const type = one.field('type');
  return {
    name: one.field('name'),
    type: out.expression(type),
    optional: !!one.field('default_value'),
    rest: type?.type === 'repeated_parameter_type',
  };
}

function typeDefinition(node: Node, out: Recorder): void {
  const name = node.field('name');
  const bases = node.child('extends_clause')?.children.filter(({ type }) => type !== 'arguments') ?? [];
  const selfTypes = node.field('body')?.child('self_type')?.children.slice(1) ?? [];
  const isMain = bases.some(({ text }) => /^(?:IO)?App\b/.test(text));
  if (isMain) out.entryPoint();
  out.define(node, name, KINDS[node.type] ?? 'class', {
    bases: bases.map((base) => out.expression(base)),
    value: selfTypes[0] && out.expression(selfTypes[0]),
    typeParameters: typeParametersOf(node),
    traits: [...traitsOf(node), node.type === 'object_definition' && 'singleton', isMain && 'usedImplicitly'],
  });
  const lists = node.all('class_parameters');
  for (const one of lists.flatMap(({ children }) => children))
    out.define(one, one.field('name'), 'field', {
      value: out.expression(one.field('type')),
      traits: node.token('case') || one.token('val') || one.token('var') ? traitsOf(one) : [],
    });
  const [primary] = lists;
  if (!primary || !name || !node.field('body')?.children.some((one) => one.field('name')?.text === 'this')) return;
  // The primary constructor needs its own symbol only to distinguish it from the other constructors.
  const parameters = primary.children.map((one) => ({ ...parameterOf(one, out), name: undefined }));
  out.define(name, name, 'method', {
    span: primary,
    value: out.function(primary, { parameters }),
    traits: ['constructor', 'exported'],
  });
}

function functionDefinition(node: Node, out: Recorder): void {
  const [name, result] = [node.field('name'), node.field('return_type')];
  const lists = node.all('parameters');
  const first = lists.find((list) => !isImplicit(list));
  const extended = node.parent?.type === 'extension_definition' ? node.parent.child('parameters')?.first : undefined;
  const isMain = name?.text === 'main' || node.all('annotation').some(({ text }) => text === '@main');
  if (isMain) out.entryPoint();
  const value = out.function(node, {
    parameters: first?.children.map((one) => parameterOf(one, out)) ?? [],
    result: result && out.expression(result),
    typeParameters: typeParametersOf(node),
  });
  for (const one of lists.flatMap((list) => (list === first ? [] : list.children)))
    out.bind(one.field('name'), out.expression(one.field('type')), { declared: true, in: node });
  out.define(node, name, extended ? 'method' : 'function', {
    value,
    receiver: extended && out.expression(extended.field('type')),
    traits: [
      ...traitsOf(node),
      !first && 'getter',
      name?.text === 'this' && 'constructor',
      (isMain || /^(?:unapply|unapplySeq|update)$/.test(name?.text ?? '')) && 'usedImplicitly',
    ],
  });
}

/** `given show: Show[Coin] with …` is an object. Without a name, the compiler makes one from its type. */
function givenInstance(node: Node, out: Recorder): void {
  const [name, type] = [node.field('name'), node.field('return_type')];
  if (node.field('body')?.type.endsWith('template_body'))
    out.define(node, name ?? type, 'class', {
      name: name ? undefined : `given_${type?.text.replace(/\W+/g, '_').replace(/_$/, '')}`,
      bases: [out.expression(type)],
      traits: [...traitsOf(node), 'singleton', 'usedImplicitly'],
    });
  else variable(node, out);
}

function bindPattern(pattern: Node | undefined, out: Recorder): void {
  if (pattern?.type === 'identifier' && /^[a-z_]/.test(pattern.text))
    out.bind(
      pattern,
      out.expression(pattern.parent?.type === 'typed_pattern' ? pattern.parent.field('type') : undefined),
    );
  else if (/pattern$|^identifiers$/.test(pattern?.type ?? ''))
    for (const part of pattern?.children ?? []) if (part.fieldName !== 'operator') bindPattern(part, out);
}

function variable(node: Node, out: Recorder): void {
  const [name, stated] = [node.field('pattern') ?? node.field('name'), node.field('type') ?? node.field('return_type')];
  if (name?.type !== 'identifier') return void bindPattern(name, out);
  const isNamed = isMember(node) || node.parent?.type === 'compilation_unit';
  const value = out.expression(stated ?? node.field('value'));
  if (isNamed)
    out.define(node, name, isMember(node) ? 'field' : 'variable', {
      value,
      traits: [...traitsOf(node), node.type === 'given_definition' && 'usedImplicitly'],
    });
  else out.bind(name, value, { after: node, declared: !!stated });
}

function imports(node: Node, out: Recorder): void {
  let path: Node[] = [];
  const bring = (selector: Node): void => {
    const [first, ...rest] = path;
    const name = selector.field('name') ?? selector;
    const parts = selector.type === 'namespace_wildcard' ? rest : [...rest, name];
    const as = selector.type === 'namespace_wildcard' ? '*' : (selector.field('alias') ?? name).text;
    // A path starts at any name in scope, which a top-level package is too.
    if (first && as !== '_')
      out.import(
        node,
        pathOf(
          parts,
          out,
          first.text === as || /^[a-z_]/.test(first.text)
            ? pathOf(first.text === '_root_' ? [] : [first], out)
            : out.name(first),
        ),
        { as },
      );
  };
  for (const part of node.children) {
    if (part.followedBy('.')) path.push(part);
    else {
      for (const selector of part.type === 'namespace_selectors' ? part.children : [part]) bring(selector);
      path = [];
    }
  }
  skipAll(node, out);
}

const PACKAGES = new WeakMap<Node, string>();

const rules: Rules = {
  ...each(Object.keys(KINDS).join(' '), typeDefinition),
  ...each('function_definition function_declaration', functionDefinition),
  ...each('val_definition var_definition val_declaration var_declaration', variable),
  given_definition: givenInstance,
  ...each('block indented_block for_expression', (node, out) => out.scope(node)),
  ...each('package_clause package_object', (node, out) => {
    // Consecutive package clauses are joined.
    const holder = node.field('body') ? node : (node.parent ?? node);
    PACKAGES.set(holder, [PACKAGES.get(holder), node.field('name')?.text].filter(Boolean).join('.'));
    out.namespace(holder, PACKAGES.get(holder) ?? '');
    skipAll(node.field('name'), out);
  }),
  import_declaration: imports,
  type_definition: (node, out) =>
    void out.define(node, node.field('name'), 'type', {
      value: out.expression(node.field('type')),
      typeParameters: typeParametersOf(node),
      traits: traitsOf(node),
    }),
  simple_enum_case: (node, out) =>
    void out.define(node, node.field('name'), 'constant', {
      value: instance(out.selfType(node)),
      traits: ['exported', 'usedImplicitly'],
    }),
  extension_definition(node, out) {
    for (const one of node.all('parameters').flatMap(({ children }) => children))
      out.bind(one.field('name'), out.expression(one.field('type')), { declared: true, in: node });
  },
  self_type: (node, out) => out.bind(node.first, out.self(node), { declared: true, in: node.parent }),
  case_clause(node, out) {
    out.scope(node);
    bindPattern(node.field('pattern'), out);
  },
  enumerator({ first, last }, out) {
    if (first?.type === 'identifier' && first.followedBy('<-'))
      out.bind(first, element(out.expression(last)), { after: last });
    else bindPattern(first, out);
  },
  // `test("title") { }`, and `"title" in { }`.
  ...each('call_expression infix_expression', (node, out) => {
    const { first, last } = node;
    if (!/block$|^colon_argument$/.test(last?.type ?? '')) return;
    const isCall =
      first?.type === 'call_expression' &&
      first.first?.type === 'identifier' &&
      /^(?:test|it|property|scenario)$/.test(first.first.text);
    const title = isCall
      ? first.last?.first
      : node.field('operator')?.text === 'in'
        ? (first?.last ?? first)
        : undefined;
    if (title?.type.includes('string'))
      out.define(node, title, 'test', { name: title.text.replace(/^\w?"+|"$/g, ''), traits: ['test'] });
  }),
};

const after: Rules = { function_definition: (node, out) => out.returns(node.field('body')) };

/** The grammar takes no `with` after a parent's second list of arguments, so that list is joined to the first. */
const repair = (text: string): string =>
  text.replace(
    /\bextends\s+[\w.]+(?:\[[^\n]{0,200}?\])?(?:\((?:[^()]|\([^()]{0,200}\)){0,400}\)){2,4}(?=\s+with\b)/g,
    (parent) =>
      parent
        .replace(/(?<=\()\)\(|\)\((?=\))/g, '  ')
        .replace(/\)\((?:(?:using|implicit) )?/g, (found) => ','.padEnd(found.length)),
  );

export const scala: Language = {
  name: 'Scala',
  files: ['.scala', '.sc', '.sbt'],
  interpreters: ['scala', 'scala-cli'],
  role: 'code',
  hasSignificantIndentation: true,
  grammar: { name: 'scala', rules, expressions, after, repair, unoptimised: true },
  linking: {
    ...JVM,
    extensions: 'member',
    library: {
      ...JVM.library,
      element: words('get getOrElse head last'),
      same: words('filter filterNot find toList toSeq toVector reverse take drop'),
    },
  },
};
