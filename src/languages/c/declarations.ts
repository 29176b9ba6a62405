// Reads the declarations of C and C++: functions, variables, fields and types.
import type { Kind } from '../../core/definitions.ts';
import { skipAll, typePathOf } from '../forms.ts';
import type { Node } from '../node.ts';
import type { Details, Recorder } from '../recorder.ts';
import {
  type Declared,
  declaredBy,
  parametersOf,
  partsOf,
  signatureOf,
  typeOf,
  typeParametersOf,
} from './declarators.ts';

const KINDS: Record<string, Kind> = {
  struct_specifier: 'struct',
  union_specifier: 'struct',
  class_specifier: 'class',
  enum_specifier: 'enum',
};
export const TYPES = Object.keys(KINDS);
const ENTRY = /^(?:w?main|w?WinMain|DllMain|LLVMFuzzerTestOneInput)$/;

const has = (node: Node | undefined, keyword: string): boolean =>
  !!node &&
  (!!node.token(keyword) ||
    node.children.some((child) => /specifier$|qualifier$/.test(child.type) && child.token(keyword)));
export const isInFunction = (node: Node): boolean =>
  node.within('compound_statement', 'field_declaration_list')?.type === 'compound_statement';
export const holderOf = (node: Node): Node | undefined =>
  node.within('friend_declaration') ? undefined : node.within('field_declaration_list')?.parent;
export const spanOf = (node: Node): Node => (node.parent?.type === 'template_declaration' ? spanOf(node.parent) : node);

function qualifiedBy(scopes: readonly Node[], out: Recorder): Details {
  return scopes.length > 0
    ? { owner: typePathOf(scopes, out), ownerName: scopes.map(({ text }) => text).join('.') }
    : {};
}

/** Members that follow `private:`, or come first in a class. */
const PRIVATE = new WeakSet<Node>();

export function notePrivate({ children, parent }: Node): void {
  let isPrivate = parent?.type === 'class_specifier';
  for (const child of children) {
    if (child.type === 'access_specifier') isPrivate = child.text === 'private';
    else if (isPrivate) PRIVATE.add(child);
  }
}

export interface Dialect {
  /**
   * A header's `static` declarations become part of each file that includes it, so only source files have local names.
   */
  isHeader: boolean;
  /** Declaring a variable runs a constructor, and functions may be overloaded. */
  constructs: boolean;
}

/** The constructor arguments of a local variable, or undefined if no constructor is called. */
function constructorArguments(declarator: Node, { function: called }: Declared): readonly Node[] | undefined {
  // `Disk disk(name)` reads like the declaration of a function.
  if (called) return called.field('parameters')?.children;
  const initial = declarator.field('value');
  if (initial?.type === 'argument_list') return initial.children;
  if ((initial ? declarator.field('declarator') : declarator)?.type !== 'identifier') return undefined;
  return !initial || initial.type === 'initializer_list' ? (initial?.children ?? []) : undefined;
}

export function traitsOf(node: Node, { isHeader }: Dialect): NonNullable<Details['traits']> {
  if (holderOf(node)) return [!PRIVATE.has(spanOf(node)) && 'exported', has(node, 'static') && 'static'];
  const namespace = node.within('namespace_definition');
  const isLocal =
    !isHeader && (has(node, 'static') || node.type.startsWith('preproc') || (namespace && !namespace.field('name')));
  return [isLocal ? 'local' : 'exported'];
}

function defineFunction(
  node: Node,
  declarator: Node | undefined,
  declared: Declared,
  out: Recorder,
  dialect: Dialect,
): void {
  const { name, scopes } = declared;
  const type = scopes.at(-1) ?? partsOf(holderOf(node)?.field('name')).at(-1);
  const isConstructor = !!type && name?.text === type.text;
  const isSpecial = !!name && (name.type.startsWith('operator') || name.type === 'destructor_name');
  const isEntry = !type && ENTRY.test(name?.text ?? '');
  const result = declared.function?.child('trailing_return_type')?.first;
  const signature = {
    parameters: parametersOf(declared.function, out),
    result: result ? out.expression(result) : typeOf(node, declarator, out),
    typeParameters: typeParametersOf(node),
  };
  const isPrototype = !node.field('body') && !node.child('default_method_clause', 'try_statement');
  if (isEntry && !isPrototype) out.entryPoint();
  out.define(node, name, scopes.length > 0 ? 'method' : 'function', {
    name: isSpecial ? name?.text.replace(/(?<!operator ?)\(.*/s, '') : undefined,
    span: spanOf(node),
    value: out.function(node, signature),
    signature: dialect.constructs ? signatureOf(declared.function) : undefined,
    ...qualifiedBy(scopes, out),
    traits: [
      ...traitsOf(node, dialect),
      isPrototype && 'prototype',
      isConstructor && 'constructor',
      /^preproc_el/.test(spanOf(node).parent?.type ?? '') && 'alternative',
      (isSpecial || isEntry || has(declared.function, 'override')) && 'usedImplicitly',
    ],
  });
  if (isSpecial) skipAll(name, out);
  for (let part = name?.parent; part && part !== node && !part.type.endsWith('declarator'); part = part.parent)
    out.skip(part);
}

export function readFunction(node: Node, out: Recorder, dialect: Dialect): void {
  const declarator = node.field('declarator');
  const declared = declaredBy(declarator);
  const list = declarator?.field('parameters');
  const isMacro = !node.field('type') && declared.scopes.length === 0 && !holderOf(node);
  if (isInFunction(node)) return;
  // Without a result type, `TEST(Suite, Name) { }` is a macro that defines something.
  const [macro, inner] = declared.function
    ? [declared.name, list?.children]
    : [node.field('type'), declarator?.children];
  if ((isMacro || !declared.function) && macro && inner && /^[A-Z][A-Z_\d]+$/.test(macro.text)) {
    const isTest = /TEST|SCENARIO|BENCH/.test(macro.text);
    const fixture = /_[FP]$/.test(macro.text) ? inner[0]?.first : undefined;
    out.function(node, { parameters: [] });
    out.define(node, macro, isTest ? 'test' : 'function', {
      name:
        inner
          .slice(0, 2)
          .map(({ text }) => text)
          .join('.') || macro.text,
      owner: fixture && out.typeName(fixture),
      unbound: true,
      traits: [isTest && 'test', 'usedImplicitly'],
    });
    skipAll(declarator, out);
  } else if (declared.function) defineFunction(node, declarator, declared, out, dialect);
}

export function readDeclaration(node: Node, out: Recorder, dialect: Dialect): void {
  const [isLocal, type] = [isInFunction(node), node.field('type')];
  if (node.parent?.type === 'friend_declaration') return;
  for (const declarator of node.fields('declarator').slice(0, 200)) {
    const declared = declaredBy(declarator);
    const initial = declarator.field('value') ?? node.field('value');
    const value = type?.type === 'placeholder_type_specifier' ? out.expression(initial) : typeOf(node, declarator, out);
    if (initial?.type === 'initializer_list') out.expect(initial, value);
    if (declared.function && !isLocal) {
      // Without a type it is a constructor, or else the use of a macro.
      if (type || holderOf(node)) defineFunction(node, declarator, declared, out, dialect);
    } else if (isLocal) {
      const args = constructorArguments(declarator, declared);
      if (args?.some((one) => declaredBy(one.field('declarator')).name) || has(node, 'extern')) continue;
      const isClass = dialect.constructs && type?.type !== 'placeholder_type_specifier' && !node.field('value');
      if (args && isClass) out.call(value, args);
      out.bind(declared.name, value, { declared: true });
    } else {
      const isConstant = has(node, 'constexpr') || (has(node, 'const') && !!initial);
      const kind = holderOf(node) ? 'field' : isConstant ? 'constant' : 'variable';
      out.define(node, declared.name, kind, {
        value,
        ...qualifiedBy(declared.scopes, out),
        traits: [...traitsOf(node, dialect), has(node, 'extern') && 'prototype'],
      });
    }
  }
}

export function readType(node: Node, out: Recorder, dialect: Dialect): void {
  if (!node.field('body')) return;
  const alias = node.parent?.type === 'type_definition' ? node.parent : undefined;
  const scopes = partsOf(node.field('name'));
  const name = scopes.pop() ?? declaredBy(alias?.field('declarator')).name;
  const listed = node.child('base_class_clause')?.children.filter(({ type }) => type !== 'access_specifier') ?? [];
  out.define(node, name, KINDS[node.type] ?? 'struct', {
    span: alias ?? spanOf(node),
    bases: listed.map((base) => out.expression(base)),
    typeParameters: typeParametersOf(node),
    ...qualifiedBy(scopes, out),
    traits: traitsOf(node, dialect),
  });
  out.skip(node.field('name'));
}

export function readTypedef(node: Node, out: Recorder, dialect: Dialect): void {
  const type = node.field('type');
  for (const [index, declarator] of node.fields('declarator').entries()) {
    const { name } = declaredBy(declarator);
    // The struct already has this name, so no alias is defined.
    const tag =
      type && TYPES.includes(type.type) ? (type.field('name')?.text ?? (index === 0 && name?.text)) : undefined;
    if (tag === name?.text) out.skip(name);
    // The struct's body is not part of the alias, so the alias covers only its declarator.
    else
      out.define(type?.field('body') ? declarator : node, name, 'type', {
        value: typeOf(node, declarator, out),
        traits: traitsOf(node, dialect),
      });
  }
}
