// Rust's items, variables and `use` trees. An `impl` block takes its type's name, so its functions read `Type.function`.
import type { Kind } from '../../core/definitions.ts';
import { type Expression, element, moduleNamed, NOTHING, object, UNKNOWN, union } from '../expression.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules, type TypeParameter } from '../recorder.ts';
import { bindPattern, moduleFrom, variantField } from './expressions.ts';

const PLAIN_ATTRIBUTE =
  /^(?:inline|cfg|allow|expect|doc|must_use|cold|deprecated|track_caller|derive|repr|non_exhaustive)$/;
const KINDS: Record<string, Kind> = {
  struct_item: 'struct',
  union_item: 'struct',
  enum_item: 'enum',
  trait_item: 'interface',
  type_item: 'type',
  associated_type: 'type',
  const_item: 'constant',
  static_item: 'variable',
  macro_definition: 'macro',
};

/** The prefix of the specifier of a module whose file is named by `#[path = "…"]`. */
export const FILE_MODULE = 'file:';

const attributesOf = new WeakMap<Node, Node[]>();

/** In the grammar, attributes are siblings that precede their item. */
function noteAttributes({ children }: Node): void {
  let attributes: Node[] = [];
  for (const child of children) {
    if (child.type === 'attribute_item') attributes.push(child.first ?? child);
    else if (attributes.length > 0) {
      attributesOf.set(child, attributes);
      attributes = [];
    }
  }
}

function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  const clauses = node.child('where_clause')?.children ?? [];
  return (node.field('type_parameters')?.all('type_parameter') ?? []).map((parameter) => {
    const name = parameter.field('name');
    out.skip(name);
    const bounds =
      parameter.field('bounds') ?? clauses.find(({ first }) => first?.text === name?.text)?.field('bounds');
    return { name, bound: bounds && out.expression(bounds) };
  });
}

function traitsOf(node: Node): NonNullable<Details['traits']> {
  // `cfg_attr(condition, name)` stands for the attribute that it names.
  const nameOf = ({ first, text }: Node): string =>
    /^cfg_attr\((?:\w+\(.*?\)|[^,(]*),\s*([\w:]+)/s.exec(text)?.[1] ?? first?.text ?? '';
  const names = attributesOf.get(node)?.map(nameOf) ?? [];
  const holder = node.parent?.parent;
  return [
    (node.child('visibility_modifier')?.text === 'pub' || holder?.type === 'trait_item') && 'exported',
    names.some((name) => /(?:^|::)(?:rs)?test$/.test(name)) && 'test',
    !node.child('visibility_modifier') &&
      !holder?.field('trait') &&
      /^(?:impl|struct)_item$/.test(holder?.type ?? '') &&
      'private',
    (names.some((name) => !PLAIN_ATTRIBUTE.test(name)) ||
      !!holder?.field('trait') ||
      node.field('name')?.text === 'main') &&
      'usedImplicitly',
  ];
}

function functionItem(node: Node, out: Recorder): void {
  const nodes = node.field('parameters')?.all('parameter') ?? [];
  const parameters = nodes.map((parameter) => ({ type: out.expression(parameter.field('type')) }));
  const result = node.field('return_type');
  const value = out.function(node, {
    parameters,
    result: result ? out.expression(result) : NOTHING,
    typeParameters: typeParametersOf(node, out),
  });
  for (const [index, parameter] of nodes.entries())
    bindPattern(parameter.field('pattern'), parameters[index]?.type ?? UNKNOWN, out, { in: node });
  if (node.field('name')?.text === 'main') out.entryPoint();
  out.define(node, node.field('name'), 'function', { value, traits: traitsOf(node) });
}

function usePath(node: Node | undefined, base: Expression | undefined, out: Recorder): Expression {
  if (!node) return base ?? UNKNOWN;
  if (node.type === 'self') return base ?? moduleFrom(node, 'self');
  if (!base)
    return node.type === 'scoped_identifier' || node.type === 'identifier'
      ? out.expression(node)
      : moduleFrom(node, node.type);
  if (node.type !== 'scoped_identifier') return out.member(base, node);
  out.skip(node);
  return out.member(usePath(node.field('path'), base, out), node.field('name'));
}

function useTree(node: Node | undefined, base: Expression | undefined, out: Recorder): void {
  if (!node) return;
  if (node.type === 'use_list') for (const entry of node.children) useTree(entry, base, out);
  else if (node.type === 'scoped_use_list') useTree(node.field('list'), usePath(node.field('path'), base, out), out);
  else if (node.type === 'use_wildcard') out.import(node, usePath(node.first, base, out), { as: '*' });
  else {
    const [path, alias] = node.type === 'use_as_clause' ? [node.field('path'), node.field('alias')] : [node];
    out.skip(alias);
    const as = alias?.text ?? (node.type === 'self' ? String(base?.label) : (node.field('name') ?? node).text);
    // `use log;` names a crate. Looked up as a plain name, it would resolve to this import itself.
    out.import(node, !base && path?.type === 'identifier' ? moduleNamed(path.text) : usePath(path, base, out), { as });
  }
}

/** The names that a `use` adds to the inline module that contains it. */
function reexportsOf(node: Node | undefined, out: Recorder): Expression[] {
  if (node?.type === 'use_list') return node.children.flatMap((entry) => reexportsOf(entry, out));
  if (node?.type === 'scoped_use_list') return reexportsOf(node.field('list'), out);
  if (node?.type === 'use_wildcard') return node.fieldName === 'argument' ? [out.expression(node.first)] : [];
  const name = node?.field('alias') ?? node?.field('name') ?? node;
  return name?.type === 'identifier' ? [object([[name.text, out.lookUp(name)]])] : [];
}

export const rules: Rules = {
  ...each('source_file declaration_list', noteAttributes),
  ...each('function_item function_signature_item', functionItem),
  ...each('block if_expression while_expression', (node, out) => out.scope(node)),
  ...each(Object.keys(KINDS).join(' '), (node, out) => {
    const bounds = node.field('bounds');
    const details = {
      value: out.expression(node.field('type')),
      bases: bounds && [out.expression(bounds)],
      typeParameters: typeParametersOf(node, out),
    };
    out.define(node, node.field('name'), KINDS[node.type] ?? 'type', { ...details, traits: traitsOf(node) });
  }),
  attribute_item: (node, out) => out.attribute(node),
  closure_expression(node, out) {
    out.expression(node);
    out.returns(node.field('body'));
  },
  ordered_field_declaration_list(node, out) {
    const variant = node.parent?.type === 'enum_variant' ? node.parent.field('name')?.text : undefined;
    for (const [index, type] of node.fields('type').entries())
      out.unnamedField(node, variant ? variantField(variant, index) : String(index), out.expression(type));
  },
  field_declaration: (node, out) =>
    out.define(node, node.field('name'), 'field', {
      value: out.expression(node.field('type')),
      traits: traitsOf(node),
    }),
  enum_variant: (node, out) =>
    out.define(node, node.field('name'), 'constant', { value: out.self(node), traits: ['exported'] }),
  impl_item(node, out) {
    const [type, trait] = [node.field('type'), node.field('trait')];
    const name = /[\w]+(?=<|$)/.exec(type?.text ?? '')?.[0] ?? type?.text;
    const details = {
      name,
      owner: out.expression(type).operands[0] ?? UNKNOWN,
      value: out.expression(type),
      bases: trait && [out.expression(trait)],
    };
    out.define(node, type, 'impl', { ...details, typeParameters: typeParametersOf(node, out) });
  },
  mod_item(node, out) {
    const [name, body] = [node.field('name'), node.field('body')];
    if (body) {
      const uses = body.all('use_declaration').filter((use) => use.child('visibility_modifier'));
      const value = uses.length > 0 ? union(uses.flatMap((use) => reexportsOf(use.field('argument'), out))) : undefined;
      out.define(node, name, /^tests?$/.test(name?.text ?? '') ? 'test' : 'module', { traits: traitsOf(node), value });
      out.scope(body);
    } else {
      out.skip(name);
      const attributes = attributesOf.get(node) ?? [];
      const paths = attributes.flatMap(({ text }) => /\bpath\s*=\s*"([^"]+)"/.exec(text)?.[1] ?? []);
      const specifiers = paths.map((path) => FILE_MODULE + path);
      // A path under `cfg_attr` is conditional, so other configurations still use the default file.
      if (!attributes.some(({ first }) => first?.text === 'path')) specifiers.push(`self::${name?.text}`);
      for (const specifier of specifiers) out.import(node, moduleNamed(specifier), { as: name?.text });
    }
  },
  extern_crate_declaration(node, out) {
    const [name, alias] = [node.field('name'), node.field('alias')];
    for (const part of node.children) out.skip(part);
    out.import(node, moduleNamed(name?.text ?? ''), { as: (alias ?? name)?.text });
  },
  use_declaration: (node, out) => useTree(node.field('argument'), undefined, out),
  let_declaration: (node, out) => {
    // A partly inferred type such as `Vec<_>` is less informative than the value.
    const stated = /\b_\b/.test(node.field('type')?.text ?? '') ? undefined : node.field('type');
    bindPattern(node.field('pattern'), out.expression(stated ?? node.field('value')), out, { after: node });
  },
  let_condition: (node, out) =>
    bindPattern(node.field('pattern'), out.expression(node.field('value')), out, { after: node }),
  for_expression(node, out) {
    out.scope(node);
    bindPattern(node.field('pattern'), element(out.expression(node.field('value'))), out, {
      after: node.field('value'),
    });
  },
  match_arm: (node, out) =>
    bindPattern(node.field('pattern'), out.expression(node.parent?.parent?.field('value')), out, { in: node }),
};
