// Swift. All files share one namespace, as in a module. If two definitions have one name, the nearer is chosen.
import type { Kind } from '../../core/definitions.ts';
import { type Expression, element, instance, moduleNamed, UNKNOWN } from '../expression.ts';
import { allBranches, blank, firstBranches, skipAll, words } from '../forms.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules, type TypeParameter } from '../recorder.ts';
import { expressions, isTypeNode, parametersOf } from './expressions.ts';

const KINDS: Record<string, Kind> = { struct: 'struct', enum: 'enum', protocol: 'interface', extension: 'impl' };
const PLAIN_ATTRIBUTE =
  /^@(?:available|discardableResult|inlinable|inline|usableFromInline|MainActor|Sendable|preconcurrency|frozen|_\w+)\b/;

const modifiersOf = (node: Node | undefined): string[] =>
  node?.child('modifiers')?.children.map(({ text }) => text) ?? [];
const holderOf = ({ parent }: Node): Node | undefined =>
  /(?:class|protocol)_body$/.test(parent?.type ?? '') ? parent?.parent : undefined;
const isExtension = (node: Node | undefined): boolean => node?.field('declaration_kind')?.type === 'extension';

function traitsOf(node: Node): NonNullable<Details['traits']> {
  const [modifiers, holder] = [modifiersOf(node), holderOf(node)];
  const inherited = isExtension(holder) || holder?.type === 'protocol_declaration' ? modifiersOf(holder) : [];
  const isPrivate = modifiers.some((word) => word === 'private' || word === 'fileprivate');
  return [
    !isPrivate && [...modifiers, ...inherited].some((word) => word === 'public' || word === 'open') && 'exported',
    isPrivate && 'local',
    (modifiers.includes('static') ||
      modifiers.includes('class') ||
      (node.type === 'function_declaration' && node.token('class'))) &&
      'static',
    modifiers.some((word) => word === 'override' || (word.startsWith('@') && !PLAIN_ATTRIBUTE.test(word))) &&
      'usedImplicitly',
  ];
}

/** A member that an extension adds to an external type is found through its receiver. */
function receiverOf(node: Node, out: Recorder): Expression | undefined {
  const holder = holderOf(node);
  return isExtension(holder) ? out.expression(holder?.field('name')) : undefined;
}

function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  return (node.child('type_parameters')?.all('type_parameter') ?? []).map(({ first, last }) => ({
    name: first,
    bound: last === first ? undefined : out.expression(last),
  }));
}

function typeDeclaration(node: Node, out: Recorder): void {
  const name = node.field('name');
  if (modifiersOf(node).includes('@main')) out.entryPoint();
  out.define(node, name, KINDS[node.field('declaration_kind')?.type ?? ''] ?? 'class', {
    name: isExtension(node) ? (name?.all('type_identifier').at(-1) ?? name)?.text : undefined,
    owner: isExtension(node) ? out.expression(name) : undefined,
    bases: node.all('inheritance_specifier').map(({ first }) => out.expression(first)),
    typeParameters: typeParametersOf(node, out),
    traits: traitsOf(node),
  });
}

function functionDeclaration(node: Node, out: Recorder): void {
  const name =
    node.token('deinit') ??
    node.token('subscript') ??
    node.token('init') ??
    node.child('simple_identifier', 'custom_operator') ??
    node.tokens.find(({ fieldName }) => fieldName === 'name');
  const [parameters, result] = [parametersOf(node, out), node.children.findLast(isTypeNode)];
  const isInit = node.type === 'init_declaration';
  const isTest =
    modifiersOf(node).some((word) => /^@Test\b/.test(word)) ||
    (!!holderOf(node) && /^test/.test(name?.text ?? '') && parameters.length === 0);
  out.define(node, name, 'function', {
    value: out.function(node, {
      parameters,
      result: out.expression(result),
      typeParameters: typeParametersOf(node, out),
    }),
    receiver: isInit ? undefined : receiverOf(node, out),
    traits: [
      ...traitsOf(node),
      isInit && 'constructor',
      isTest && 'test',
      !isInit && (name?.type !== 'simple_identifier' || name.text === 'main') && 'usedImplicitly',
    ],
  });
}

/** A property wrapper may be given the type, as in `@Environment(Library.self) var library`. */
function injectedType(node: Node, out: Recorder): Expression {
  const argument = node.child('modifiers')?.child('attribute')?.child('navigation_expression');
  return argument?.last?.text === '.self' ? instance(out.expression(argument.first)) : UNKNOWN;
}

function property(node: Node, out: Recorder): void {
  const { children } = node;
  for (const [index, pattern] of children.entries()) {
    const name = pattern.type === 'pattern' ? pattern.field('bound_identifier') : undefined;
    if (!name) continue;
    const [next, further] = [children[index + 1], children[index + 2]];
    const stated = next?.type === 'type_annotation' ? next : undefined;
    const initial = [next, stated && further].find((one) => one?.fieldName === 'value');
    const value = (stated ?? initial) ? out.expression(stated ?? initial) : injectedType(node, out);
    if (stated) out.expect(initial, value);
    if (holderOf(node) || node.parent?.type === 'source_file')
      out.define(node, name, holderOf(node) ? 'field' : 'variable', {
        value,
        receiver: receiverOf(node, out),
        traits: traitsOf(node),
      });
    else out.bind(name, value, { after: node, declared: !!stated });
  }
}

/** `if let a = b`, and `guard let a`, which unwraps the `a` that is in scope. */
function conditions(node: Node, out: Recorder): void {
  const { children } = node;
  if (node.type !== 'guard_statement') out.scope(node);
  for (const [index, name] of children.entries()) {
    if (name.fieldName !== 'bound_identifier') continue;
    const value = children[index + 1];
    if (name.followedBy('=') || name.followedBy(':')) {
      // Unwrapping a variable under its own name does not change its type for the linker.
      if (name.text !== value?.text) out.bind(name, out.expression(value), { after: value });
    }
  }
}

const rules: Rules = {
  ...each('class_declaration protocol_declaration', typeDeclaration),
  ...each(
    'function_declaration protocol_function_declaration init_declaration deinit_declaration subscript_declaration',
    functionDeclaration,
  ),
  ...each('property_declaration protocol_property_declaration', property),
  ...each('if_statement guard_statement while_statement', conditions),
  ...each('switch_entry catch_block do_statement computed_property', (node, out) => out.scope(node)),
  ...each('typealias_declaration associatedtype_declaration', (node, out) => {
    out.define(node, node.child('type_identifier'), 'type', {
      value: out.expression(node.children.findLast(isTypeNode)),
      typeParameters: typeParametersOf(node, out),
      traits: traitsOf(node),
    });
  }),
  ...each('tuple_type_item enum_type_parameters', (node, out) => {
    for (const label of node.all('simple_identifier')) out.skip(label);
  }),
  enum_entry(node, out) {
    for (const name of node.fields('name'))
      out.define(node, name, 'constant', {
        value: instance(out.selfType(node)),
        traits: ['exported', 'static', 'usedImplicitly'],
      });
  },
  pattern(node, out) {
    const isDeclared = node.fieldName === 'name' || node.fieldName === 'item';
    const isInner =
      node.parent?.type === 'pattern' &&
      node.children.length === 1 &&
      node.first?.type === 'simple_identifier' &&
      !node.startsWith('.');
    if (!isDeclared) out.bind(node.field('bound_identifier') ?? (isInner ? node.first : undefined), UNKNOWN);
    if (node.startsWith('.') && node.first?.type === 'simple_identifier') out.member(UNKNOWN, node.first);
  },
  for_statement: (node, out) =>
    out.bind(node.field('item')?.field('bound_identifier'), element(out.expression(node.field('collection'))), {
      in: node,
    }),
  import_declaration(node, out) {
    out.import(node, moduleNamed(node.child('identifier')?.text ?? ''));
    skipAll(node, out);
  },
  control_transfer_statement: (node, out) => out.returns(node.field('result')),
};

/** Valid Swift that the grammar rejects. At any `#` its scanner also reads to the end of the file. */
function repair(text: string): string {
  return allBranches(text)
    .replace(
      /\bnonisolated\(unsafe\)|\b(?:sending|consume|consuming|borrowing)(?= [\w([@])|(?<=\bthrows)\([\w. ]+\)|@unchecked|@retroactive|~(?=Copyable)/g,
      blank,
    )
    .replace(/#(?:un)?available\([^()\n]{0,200}\)/g, (check) => 'true'.padEnd(check.length))
    .replace(/^[ \t]*#(?:error|warning)\(.*/gm, blank)
    .replace(/#(?=[a-zA-Z])/g, '_')
    .replace(/(?<=[(:,=] ?|return )\(\)(?! ?(?:->|async|throws))/g, '__');
}

export const swift: Language = {
  name: 'Swift',
  files: ['.swift'],
  interpreters: ['swift'],
  role: 'code',
  grammar: {
    name: 'swift',
    rules,
    expressions,
    prepare: repair,
    repair,
    lastResort: firstBranches,
    unoptimised: true,
  },
  linking: {
    family: 'swift',
    visibility: 'namespace',
    resolver: () => () => undefined,
    implicitSelf: true,
    labels: true,
    callOperator: 'callAsFunction',
    separateStatics: true,
    extensions: 'member',
    overloads: {
      Bool: [],
      Int: words('Double Float CGFloat TimeInterval UInt Int64'),
      String: words('StaticString Character'),
    },
    library: { element: words('first last removeFirst removeLast popLast'), same: words('filter sorted reversed') },
  },
};
