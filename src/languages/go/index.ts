// Go: a folder is a package.

import { type Expression, element, item, moduleNamed, UNKNOWN } from '../expression.ts';
import type { Language, Layout, Locate, Resolver } from '../language.ts';
import type { Node } from '../node.ts';
import { parentOf } from '../paths.ts';
import { each, type Recorder, type Rules } from '../recorder.ts';
import { withTemplateRules } from '../template/uses.ts';
import { deadCode } from './dead-code.ts';
import { expressions, functionOf, typeParametersOf } from './expressions.ts';
import { templateRules } from './templates.ts';

const isPublic = (name: Node | undefined): 'exported' | false => /^\p{Lu}/u.test(name?.text ?? '') && 'exported';
/** If a declaration holds a single spec, the definition includes the declaration's keyword and comment. */
const spanOf = (spec: Node): Node => (spec.parent?.startLine === spec.startLine ? spec.parent : spec);
const namespaceOfFolder = (folder: string): string => `/${folder.replaceAll('.', '_')}`;

function valuesOf(names: readonly Node[], list: Node | undefined, out: Recorder): Expression[] {
  const given = list?.type === 'expression_list' ? list.children : list ? [list] : [];
  if (given.length === names.length) return given.map((value) => out.expression(value));
  // Apart from calls, an expression with two results yields a value and an `ok` flag.
  const [only] = given;
  return names.map((_, index) =>
    only?.type === 'call_expression' ? item(out.expression(only), index) : index === 0 ? out.expression(only) : UNKNOWN,
  );
}

function variables(node: Node, out: Recorder): void {
  const [names, type] = [node.fields('name'), node.field('type')];
  const values = valuesOf(names, node.field('value'), out);
  const isTop = !node.within('block');
  names.forEach((name, index) => {
    const value = type ? out.expression(type) : (values[index] ?? UNKNOWN);
    if (!isTop || name.text === '_') out.bind(name, value, { after: node, declared: true });
    else
      out.define(node, name, node.type === 'const_spec' ? 'constant' : 'variable', {
        span: spanOf(node),
        value,
        traits: [isPublic(name)],
      });
  });
}

function typeSpec(node: Node, out: Recorder): void {
  const [name, type] = [node.field('name'), node.field('type')];
  const kind = type?.type === 'struct_type' ? 'struct' : type?.type === 'interface_type' ? 'interface' : 'type';
  const fields = kind === 'struct' ? (type?.first?.children ?? []) : [];
  const embedded =
    kind === 'interface'
      ? type?.all('type_elem')
      : fields.filter((field) => !field.field('name')).map((field) => field.field('type'));
  const value = kind === 'type' ? out.expression(type) : undefined;
  const bases = embedded?.map((base) => out.expression(base));
  out.define(node, name, kind, {
    span: spanOf(node),
    value,
    bases,
    typeParameters: typeParametersOf(node, out),
    traits: [isPublic(name)],
  });
  for (const field of fields) {
    const fieldType = field.field('type');
    const names = field.fields('name');
    // An embedded type is also a field with the type's name.
    const embeddedName = fieldType?.field('name') ?? fieldType?.field('type') ?? fieldType;
    if (names.length === 0) out.unnamedField(field, embeddedName?.text ?? '', out.expression(fieldType));
    for (const fieldName of names)
      out.define(field, fieldName, 'field', { value: out.expression(fieldType), traits: [isPublic(fieldName)] });
  }
}

const rules: Rules = {
  ...each(
    'block if_statement for_statement expression_switch_statement expression_case default_case communication_case',
    (node, out) => out.scope(node),
  ),
  ...each('var_spec const_spec', variables),
  ...each('type_spec type_alias', typeSpec),
  package_clause: (node, out) => out.namespace(node.parent ?? node, node.first?.text ?? ''),
  import_spec(node, out) {
    const path = node.field('path')?.text.slice(1, -1) ?? '';
    const guessed = path.replace(/[/.]v\d+$/, '').replace(/.*\/(?:go-)?|[-.]go$/g, '');
    const name = node.field('name')?.text ?? guessed;
    out.import(node, moduleNamed(path), { as: name === '.' ? '*' : name === '_' ? undefined : name });
  },
  function_declaration(node, out) {
    const name = node.field('name');
    const text = name?.text ?? '';
    if (text === 'main') out.entryPoint();
    const traits = [
      isPublic(name),
      /^(?:main|init|TestMain|Benchmark.*)$/.test(text) && ('usedImplicitly' as const),
      /^(?:Test|Fuzz|Example)(?!Main$|[a-z])/.test(text) && ('test' as const),
    ];
    out.define(node, name, 'function', { value: functionOf(node, out), traits });
  },
  method_declaration(node, out) {
    const [name, receiver] = [node.field('name'), node.field('receiver')?.first?.field('type')];
    const ownerName = /[\p{L}\p{N}_]+/u.exec(receiver?.text ?? '')?.[0];
    // The receiver may have the name of its type.
    const owner = receiver && out.lookUp(receiver, ownerName);
    out.define(node, name, 'method', {
      value: functionOf(node, out),
      owner,
      ownerName,
      traits: [isPublic(name)],
    });
  },
  method_elem(node, out) {
    const value = functionOf(node, out);
    if (node.parent?.parent?.type === 'type_spec')
      out.define(node, node.field('name'), 'method', { value, traits: [isPublic(node.field('name'))] });
  },
  ...each('short_var_declaration receive_statement', (node, out) => {
    const names = node.field('left')?.all('identifier') ?? [];
    const values = valuesOf(names, node.field('right'), out);
    for (const [index, name] of names.entries()) out.bind(name, values[index] ?? UNKNOWN, { after: node });
  }),
  range_clause(node, out) {
    const names = node.field('left')?.all('identifier') ?? [];
    for (const [index, name] of names.entries())
      out.bind(name, index === 1 ? element(out.expression(node.field('right'))) : UNKNOWN, { after: node });
  },
  type_switch_statement(node, out) {
    const alias = node.field('alias')?.first;
    out.scope(node);
    out.skip(alias);
    for (const branch of node.all('type_case', 'default_case')) {
      const types = branch.fields('type');
      out.bind(alias, out.expression(types.length === 1 ? types[0] : node.field('value')), {
        in: branch,
        declared: true,
      });
    }
  },
};

function resolver(layout: Layout, locate: Locate): Resolver {
  return (specifier, from) =>
    locate(specifier, from).flatMap((folder) => {
      const files = layout.filesIn(folder).filter((path) => path.endsWith('.go') && !path.endsWith('_test.go'));
      return files.length > 0 ? { namespace: namespaceOfFolder(folder), files } : [];
    })[0];
}

/** Since Go 1.26 `new` also takes a value, where the grammar expects a type. Under another name it parses as a call. */
const repair = (text: string): string =>
  text.replace(/\bnew\((?!(?:[*[\]\d]|\bmap\[|\bchan )*[A-Za-z_][\w.]*(?:\][\w.*[\]]+|\{\})?\))(?!func\b)/g, 'neu(');

export const go: Language = {
  name: 'Go',
  files: ['.go'],
  role: 'code',
  checkRules: async () => (await import('./checks.ts')).checkRules,
  codeRules: async () => (await import('./code.ts')).codeRules,
  grammar: { name: 'go', rules: withTemplateRules(rules, templateRules), expressions, repair },
  linking: {
    family: 'go',
    deadCode,
    refactorRules: async () => (await import('./refactoring.ts')).refactorRules,
    visibility: 'namespace',
    resolver,
    namespaceOf: (path, declared) => namespaceOfFolder(parentOf(path)) + (declared.endsWith('_test') ? ' test' : ''),
    structural: true,

    library: { returnsOwnTypes: true },
  },
};
