// Lua. A table that is given functions is treated as a class or a module, and a file's return value is its only export.
import { type Expression, element, guess, instance, moduleNamed, NOTHING, object, UNKNOWN } from '../expression.ts';
import { asFirst, literals } from '../forms.ts';
import type { Language, Layout, Resolver } from '../language.ts';
import type { Node } from '../node.ts';
import { foldersAbove, joinPath } from '../paths.ts';
import { type ExpressionRules, each, type Recorder, type Rules } from '../recorder.ts';

const textIn = (node: Node | undefined): string | undefined => (node?.type === 'string' ? node.first?.text : undefined);

const tablesByFile = new WeakMap<Node, Set<string>>();

/** The names that the file adds functions to, as `M` in `function M.setup()` and `M.setup = function()`. */
function tablesIn(chunk: Node): Set<string> {
  const holderOf = (statement: Node): string[] => {
    const isAssigned =
      statement.type === 'assignment_statement' && statement.last?.first?.type === 'function_definition';
    const name = isAssigned ? statement.first?.first : statement.field('name');
    return name?.field('table')?.type === 'identifier' ? [name.first?.text ?? ''] : [];
  };
  if (!tablesByFile.has(chunk)) tablesByFile.set(chunk, new Set(chunk.children.flatMap(holderOf)));
  return tablesByFile.get(chunk) as Set<string>;
}

function signatureOf(node: Node, out: Recorder): Expression {
  const parameters = (node.field('parameters')?.children ?? []).map((name) =>
    name.type === 'identifier' ? { name, optional: true } : { rest: true },
  );
  return out.function(node, { parameters });
}

function defineFunction(
  node: Node,
  name: Node | undefined,
  value: Expression,
  isLocal: boolean,
  out: Recorder,
  span?: Node,
): void {
  const table = name?.field('table');
  const own = table ? name?.last : name;
  out.define(node, own, table ? 'method' : 'function', {
    value,
    span,
    ...(table && { owner: out.expression(table), ownerName: table.text, unbound: true }),
    traits: [isLocal ? 'local' : 'exported', own?.text.startsWith('__') && 'usedImplicitly'],
  });
  if (table) out.skip(name);
}

/** `setmetatable({}, Base)` and `Base:extend()` make a table that inherits. */
function basesOf(value: Node | undefined, out: Recorder): Expression[] {
  const callee = value?.type === 'function_call' ? value.first : undefined;
  if (callee?.type === 'method_index_expression') return [instance(out.expression(callee.first))];
  const meta = callee?.text === 'setmetatable' ? value?.last?.children[1] : undefined;
  const base =
    meta?.type === 'table_constructor' ? meta.children.find(({ first }) => first?.text === '__index')?.last : meta;
  return base?.type === 'identifier' ? [instance(out.expression(base))] : [];
}

function assignment(node: Node, out: Recorder): void {
  const isLocal = node.parent?.type === 'variable_declaration';
  const statement = isLocal ? (node.parent as Node) : node;
  const chunk = statement.parent?.type === 'chunk' ? statement.parent : undefined;
  for (const [index, name] of (node.first?.children ?? []).filter(({ type }) => type !== 'attribute').entries()) {
    const given = node.last?.children[index];
    const isPlain = name.type === 'identifier';
    const traits = [isLocal ? 'local' : 'exported'] as const;
    if (
      given?.type === 'function_definition' &&
      (isLocal || (chunk && (isPlain || name.type === 'dot_index_expression')))
    )
      defineFunction(given, name, out.expression(given), isLocal, out, statement);
    else if (isPlain && isLocal && /^require\b/.test(given?.text ?? '') && !tablesIn(chunk ?? node).has(name.text)) {
      out.skip(name);
      out.import(statement, out.expression(given), { as: name.text });
    } else if (isPlain && chunk && tablesIn(chunk).has(name.text) && !/^require\b/.test(given?.text ?? ''))
      out.define(node, name, 'class', { span: statement, bases: basesOf(given, out), traits });
    else if (isPlain && chunk && given && !out.isVariable(name))
      out.define(name, name, 'variable', { span: statement, value: out.expression(given), traits });
    else if (isPlain) out.bind(name, out.expression(given), { after: node, assigned: !isLocal });
    else if (name.first?.text === 'self' && name.type === 'dot_index_expression')
      out.field(name.last, out.expression(given), { span: node });
  }
}

const rules: Rules = {
  block: (node, out) => out.scope(node),
  assignment_statement: assignment,
  variable_declaration({ first }, out) {
    for (const name of first?.type === 'variable_list' ? first.all('identifier') : []) out.bind(name, NOTHING);
  },
  function_declaration: (node, out) =>
    defineFunction(node, node.field('name'), signatureOf(node, out), node.startsWith('local'), out),
  field(node, out) {
    const [name, value] = [node.field('name'), node.field('value')];
    if (name?.type !== 'identifier' || node.startsWith('[')) return;
    out.skip(name);
    const isTopLevel = !node.within('function_definition', 'function_declaration');
    if (value?.type === 'function_definition' && isTopLevel)
      definedFields.set(
        node,
        out.define(node, name, 'function', {
          value: out.expression(value),
          unbound: true,
          traits: ['exported', 'usedImplicitly'],
        }),
      );
  },
  for_generic_clause(node, out) {
    const [key, value] = node.first?.children ?? [];
    out.bind(key, UNKNOWN, { in: node.parent });
    out.bind(value, element(out.expression(node.last?.first?.last?.first)), { in: node.parent });
  },
  for_numeric_clause: (node, out) => out.bind(node.first, UNKNOWN, { in: node.parent }),
  function_call(node, out) {
    const [title, body] = node.last?.children ?? [];
    const called = node.first?.text ?? '';
    if (/^(?:it|describe|test|spec)$/.test(called) && textIn(title) && body?.type === 'function_definition')
      out.define(node, title, 'test', { name: textIn(title), traits: [called !== 'describe' && 'test'] });
    const isBound = node.parent?.parent?.parent?.type === 'variable_declaration';
    if (called === 'require' && textIn(title) && !isBound) out.import(node, out.expression(node));
  },
};

/** A table's value is made after its fields were visited, so that it can hold their definitions. */
const definedFields = new WeakMap<Node, Expression>();

const after: Rules = {
  return_statement(node, out) {
    const value = node.first?.first;
    if (node.parent?.type !== 'chunk') return out.returns(value);
    const table = value?.type === 'function_call' && value.first?.text === 'setmetatable' ? value.last?.first : value;
    for (const field of table?.type === 'table_constructor' ? table.children : [])
      if (field.children.length === 2 && field.last?.type === 'identifier')
        out.export(field.first?.text ?? '', out.expression(field.last));
    out.export('default', table?.type === 'table_constructor' ? tableOf(table, out) : out.expression(table));
  },
};

function tableOf(node: Node, out: Recorder): Expression {
  const named = node.children.filter((field) => field.field('name')?.type === 'identifier' && !field.startsWith('['));
  for (const field of named) out.skip(field.first);
  return object(
    named
      .slice(0, 200)
      .map((field) => [field.first?.text ?? '', definedFields.get(field) ?? out.expression(field.last)]),
  );
}

const expressions: ExpressionRules = {
  identifier: (node, out) => (node.text === 'self' ? out.self(node) : out.name(node)),
  ...each('dot_index_expression method_index_expression', (node: Node, out: Recorder) =>
    out.member(out.expression(node.first), node.last),
  ),
  bracket_index_expression: ({ first }, out) => element(out.expression(first)),
  parenthesized_expression: asFirst,
  function_definition: signatureOf,
  table_constructor: tableOf,
  binary_expression: (node, out) =>
    node.token('or') ? guess(node.children.map((side) => out.expression(side))) : UNKNOWN,
  function_call(node, out) {
    const [first, second] = node.last?.children ?? [];
    const required = node.first?.text === 'require' ? textIn(first) : undefined;
    if (required) return moduleNamed(required);
    if (node.first?.text !== 'setmetatable' || second?.type !== 'identifier')
      return out.call(out.expression(node.first));
    return second.text === 'self' ? out.self(node) : instance(out.expression(second));
  },
  ...literals({ string: 'string', number: 'number', boolean: 'true false' }),
  nil: () => NOTHING,
};

/** The search path is set at run time, so a module is looked for in the usual folders above the file, then anywhere. */
function resolver(layout: Layout): Resolver {
  return (specifier, from) => {
    const path = specifier.replaceAll('.', '/');
    const endings = [`${path}.lua`, `${path}/init.lua`];
    const near = foldersAbove(from)
      .flatMap((folder) =>
        ['lua', 'src', 'lib', ''].flatMap((root) => endings.map((ending) => joinPath(folder, root, ending))),
      )
      .find((candidate) => candidate !== from && layout.has(candidate));
    const far = endings.flatMap((ending) =>
      layout.named(ending.replace(/.*\//, '')).filter((one) => one.endsWith(`/${ending}`)),
    );
    const file = near ?? (far.length === 1 && path.includes('/') ? far[0] : undefined);
    return file ? { files: [file] } : undefined;
  };
}

export const lua: Language = {
  name: 'Lua',
  files: ['.lua'],
  interpreters: ['lua', 'luajit'],
  role: 'code',
  grammar: { name: 'lua', rules, expressions, after },
  linking: { family: 'lua', visibility: 'namespace', resolver },
};
