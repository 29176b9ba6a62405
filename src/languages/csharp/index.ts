// C#. A property is recorded as a field whose lines include its accessors.

import type { Kind } from '../../core/definitions.ts';
import { type Expression, element, instance } from '../expression.ts';
import { firstBranches, pathOf, skipAll, words } from '../forms.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules, type TypeParameter } from '../recorder.ts';
import { withTemplateRules } from '../template/uses.ts';
import { expressions, parametersOf } from './expressions.ts';
import { templateRules } from './templates.ts';

const KINDS: Record<string, Kind> = {
  class_declaration: 'class',
  record_declaration: 'class',
  struct_declaration: 'struct',
  interface_declaration: 'interface',
  enum_declaration: 'enum',
};
const PLAIN_ATTRIBUTE =
  /^(?:Obsolete|MethodImpl|Pure|SuppressMessage|EditorBrowsable|Browsable|Conditional|Debugger\w+|\w*NotNull\w*)$/;
const TEST_ATTRIBUTE = /(?:Fact|Theory)|^(?:Test|TestCase|TestCaseSource|(?:Data)?TestMethod)$/;

const has = (node: Node, keyword: string): boolean => node.all('modifier').some(({ text }) => text === keyword);

function traitsOf(node: Node): NonNullable<Details['traits']> {
  const attributes = node
    .all('attribute_list')
    .flatMap((list) => list.all('attribute').map(({ first }) => first?.text ?? ''));
  const isCalledImplicitly =
    has(node, 'override') ||
    node.child('explicit_interface_specifier') ||
    attributes.some((name) => !PLAIN_ATTRIBUTE.test(name));
  return [
    (has(node, 'public') || has(node, 'protected') || node.parent?.parent?.type === 'interface_declaration') &&
      'exported',
    (has(node, 'static') || has(node, 'const')) && 'static',
    has(node, 'partial') && 'partial',
    has(node, 'file') && 'local',
    node.type === 'method_declaration' && attributes.some((name) => TEST_ATTRIBUTE.test(name)) && 'test',
    !!isCalledImplicitly && 'usedImplicitly',
  ];
}

function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  const clauses = node.all('type_parameter_constraints_clause');
  return (node.child('type_parameter_list')?.children ?? []).map((one) => {
    const clause = clauses.find(({ first }) => first?.text === one.field('name')?.text);
    const bound = clause?.children.map((constraint) => constraint.field('type')).find(Boolean);
    return { name: one.field('name'), bound: bound && out.expression(bound) };
  });
}

function typeDeclaration(node: Node, out: Recorder): void {
  const name = node.field('name');
  const bases = node.child('base_list')?.children.filter(({ type }) => type !== 'argument_list') ?? [];
  out.define(node, name, KINDS[node.type] ?? 'class', {
    bases: bases.map((base) => out.expression(base)),
    typeParameters: typeParametersOf(node, out),
    traits: traitsOf(node),
  });
  const primary = node.child('parameter_list');
  if (!primary || !name) return;
  const parameters = parametersOf(node, out);
  for (const { name: own, type } of parameters) {
    if (node.type === 'record_declaration' && own?.parent)
      out.define(own.parent, own, 'field', { value: type, traits: ['exported'] });
    else if (type) out.bind(own, type, { declared: true, in: node });
  }
  const value = out.function(primary, { parameters: parameters.map((one) => ({ ...one, name: undefined })) });
  out.define(name, name, 'method', { span: primary, value, traits: ['constructor', 'exported'] });
}

/** Makes up names for destructors, indexers and operators. */
function specialName(node: Node): string | undefined {
  if (node.type === 'destructor_declaration') return `~${node.field('name')?.text}`;
  if (node.type === 'indexer_declaration') return 'this[]';
  return node.type.includes('operator')
    ? `operator ${(node.field('operator') ?? node.field('type'))?.text}`
    : undefined;
}

function method(node: Node, out: Recorder): void {
  const [name, special] = [node.field('name') ?? node.token('operator') ?? node.token('this'), specialName(node)];
  const all = parametersOf(node, out);
  const first = node.field('parameters')?.first;
  const [self] = first && has(first, 'this') ? all : [];
  if (self?.type) out.bind(self.name, self.type, { declared: true, in: node });
  const result = node.field('returns') ?? node.field('type');
  const isMain = name?.text === 'Main' && has(node, 'static');
  const isConstructor = node.type === 'constructor_declaration';
  if (isMain) out.entryPoint();
  out.define(
    node,
    name,
    node.type === 'local_function_statement' ? 'function' : node.type === 'delegate_declaration' ? 'type' : 'method',
    {
      name: special,
      value: out.function(node, {
        parameters: all.slice(self ? 1 : 0),
        result: out.expression(result),
        typeParameters: typeParametersOf(node, out),
      }),
      receiver: self?.type,
      traits: [
        ...traitsOf(node),
        isConstructor && !has(node, 'static') && 'constructor',
        (isMain || !!special || (isConstructor && has(node, 'static'))) && 'usedImplicitly',
      ],
    },
  );
  out.skip(name);
}

function stated(type: Node | undefined, otherwise: () => Expression, out: Recorder): Expression {
  return type?.type === 'implicit_type' ? otherwise() : out.expression(type);
}

function variables(node: Node, out: Recorder): void {
  const field = node.parent?.type.endsWith('field_declaration') ? node.parent : undefined;
  for (const declarator of node.all('variable_declarator')) {
    const name = declarator.field('name');
    const initial = declarator.last === name ? undefined : declarator.last;
    const value = stated(node.field('type'), () => out.expression(initial), out);
    if (field)
      out.define(declarator, name, has(field, 'const') ? 'constant' : 'field', {
        span: field,
        value,
        traits: traitsOf(field),
      });
    else out.bind(name, value, { declared: true });
  }
}

const partsOf = (node: Node | undefined): Node[] =>
  node?.type === 'qualified_name' ? node.children.flatMap(partsOf) : node ? [node] : [];

const rules: Rules = {
  ...each(Object.keys(KINDS).join(' '), typeDeclaration),
  ...each(
    'method_declaration constructor_declaration destructor_declaration operator_declaration conversion_operator_declaration indexer_declaration local_function_statement delegate_declaration',
    method,
  ),
  ...each('property_declaration event_declaration', (node, out) => {
    const value = out.expression(node.field('type'));
    out.define(node, node.field('name'), 'field', { value, traits: traitsOf(node) });
    out.bind(node, value, { text: 'value', in: node, declared: true });
  }),
  ...each('block for_statement using_statement catch_clause switch_section switch_expression_arm', (node, out) =>
    out.scope(node),
  ),
  ...each('catch_declaration declaration_pattern declaration_expression', (node, out) =>
    out.bind(node.field('name'), out.expression(node.field('type')), { declared: true }),
  ),
  ...each('namespace_declaration file_scoped_namespace_declaration', (node, out) => {
    out.namespace(node.field('body') ? node : (node.parent ?? node), node.field('name')?.text ?? '');
    skipAll(node.field('name'), out);
  }),
  ...each('labeled_statement goto_statement tuple_element', (node, out) =>
    out.skip(node.field('name') ?? node.child('identifier')),
  ),
  variable_declaration: variables,
  enum_member_declaration: (node, out) =>
    void out.define(node, node.field('name'), 'constant', {
      value: instance(out.selfType(node)),
      traits: ['exported', 'static', 'usedImplicitly'],
    }),
  using_directive(node, out) {
    const [alias, parts] = [node.field('name'), partsOf(node.last)];
    const isPlain = parts.every(({ type }) => type === 'identifier');
    out.import(node, isPlain ? pathOf(parts, out) : out.expression(node.last), {
      as: alias?.text ?? '*',
      everywhere: !!node.token('global'),
    });
    if (isPlain) skipAll(node, out);
  },
  foreach_statement: (node, out) =>
    out.bind(
      node.field('left'),
      stated(node.field('type'), () => element(out.expression(node.field('right'))), out),
      { in: node, declared: true },
    ),
  anonymous_object_creation_expression({ children }, out) {
    // A key is followed by `=`.
    for (const [index, key] of children.entries())
      if (key.type === 'identifier' && key.followedBy('=') && children[index + 1]) out.skip(key);
  },
  global_statement: (_, out) => out.entryPoint(),
  return_statement: ({ first }, out) => out.returns(first),
};

export const csharp: Language = {
  name: 'C#',
  files: ['.cs', '.csx'],
  role: 'code',
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: {
    name: 'c_sharp',
    rules: withTemplateRules(rules, templateRules),
    expressions,
    lastResort: firstBranches,
    unoptimised: true,
  },
  linking: {
    family: 'dotnet',
    visibility: 'namespace',
    implicitSelf: true,
    openTypes: 'marked',
    extensions: 'static',
    overloads: {
      bool: [],
      char: words('int long double'),
      int: words('long float double decimal uint ulong short byte'),
      long: words('float double decimal'),
      double: words('float decimal'),
      String: words('ReadOnlySpan IEnumerable'),
      Type: words('MemberInfo'),
      '[]': words('IList IReadOnlyList ICollection IEnumerable Span ReadOnlySpan Array'),
      List: words('IList IReadOnlyList ICollection IReadOnlyCollection IEnumerable'),
      Dictionary: words('IDictionary IReadOnlyDictionary IEnumerable'),
    },
    library: {
      capitalised: true,
      element: words('First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find Dequeue Pop Peek'),
      same: words('Where OrderBy OrderByDescending Skip Take Distinct ToList ToArray'),
      wrappers: words('Task ValueTask Nullable'),
      results: { ToString: 'String', GetType: 'Type' },
    },
  },
};
