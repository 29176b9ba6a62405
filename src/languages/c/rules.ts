// The declarations of C and C++.
import type { Kind } from '../../core/definitions.ts';
import { element, guess, instance, moduleNamed, UNKNOWN } from '../expression.ts';
import { skipAll, typePathOf } from '../forms.ts';
import type { Node } from '../node.ts';
import { type Details, each, type Recorder, type Rules } from '../recorder.ts';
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
const TYPES = Object.keys(KINDS);
const ENTRY = /^(?:w?main|w?WinMain|DllMain|LLVMFuzzerTestOneInput)$/;

const has = (node: Node | undefined, keyword: string): boolean =>
  !!node &&
  (!!node.token(keyword) ||
    node.children.some((child) => /specifier$|qualifier$/.test(child.type) && child.token(keyword)));
const isInFunction = (node: Node): boolean =>
  node.within('compound_statement', 'field_declaration_list')?.type === 'compound_statement';
const holderOf = (node: Node): Node | undefined =>
  node.within('friend_declaration') ? undefined : node.within('field_declaration_list')?.parent;
const spanOf = (node: Node): Node => (node.parent?.type === 'template_declaration' ? spanOf(node.parent) : node);

function qualifiedBy(scopes: readonly Node[], out: Recorder): Details {
  return scopes.length > 0
    ? { owner: typePathOf(scopes, out), ownerName: scopes.map(({ text }) => text).join('.') }
    : {};
}

/** Members that follow `private:`, or come first in a class. */
const PRIVATE = new WeakSet<Node>();

function notePrivate({ children, parent }: Node): void {
  let isPrivate = parent?.type === 'class_specifier';
  for (const child of children) {
    if (child.type === 'access_specifier') isPrivate = child.text === 'private';
    else if (isPrivate) PRIVATE.add(child);
  }
}

/** To the grammar, `TEST_CASE("title") { }` is a call and then a block. */
function titledTests({ children }: Node, out: Recorder): void {
  for (const [index, node] of children.entries()) {
    const [title, body] = [node.first?.field('arguments')?.child('string_literal'), children[index + 1]];
    if (title && body?.type === 'compound_statement' && /TEST|SCENARIO/.test(node.first?.first?.text ?? ''))
      out.define(node, title, 'test', { name: title.text.slice(1, -1), through: [body], traits: ['test'] });
  }
}

interface Dialect {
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

export function rulesFor({ isHeader, constructs }: Dialect): Rules {
  function traitsOf(node: Node): NonNullable<Details['traits']> {
    if (holderOf(node)) return [!PRIVATE.has(spanOf(node)) && 'exported', has(node, 'static') && 'static'];
    const namespace = node.within('namespace_definition');
    const isLocal =
      !isHeader && (has(node, 'static') || node.type.startsWith('preproc') || (namespace && !namespace.field('name')));
    return [isLocal ? 'local' : 'exported'];
  }

  function defineFunction(node: Node, declarator: Node | undefined, declared: Declared, out: Recorder): void {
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
      signature: constructs ? signatureOf(declared.function) : undefined,
      ...qualifiedBy(scopes, out),
      traits: [
        ...traitsOf(node),
        isPrototype && 'prototype',
        isConstructor && 'constructor',
        /^preproc_el/.test(spanOf(node).parent?.type ?? '') && 'alternative',
        (isSpecial || isEntry || has(declared.function, 'override')) && 'hooked',
      ],
    });
    if (isSpecial) skipAll(name, out);
    for (let part = name?.parent; part && part !== node && !part.type.endsWith('declarator'); part = part.parent)
      out.skip(part);
  }

  function functionDefinition(node: Node, out: Recorder): void {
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
        traits: [isTest && 'test', 'hooked'],
      });
      skipAll(declarator, out);
    } else if (declared.function) defineFunction(node, declarator, declared, out);
  }

  function declaration(node: Node, out: Recorder): void {
    const [isLocal, type] = [isInFunction(node), node.field('type')];
    if (node.parent?.type === 'friend_declaration') return;
    for (const declarator of node.fields('declarator').slice(0, 200)) {
      const declared = declaredBy(declarator);
      const initial = declarator.field('value') ?? node.field('value');
      const value =
        type?.type === 'placeholder_type_specifier' ? out.expression(initial) : typeOf(node, declarator, out);
      if (initial?.type === 'initializer_list') out.expect(initial, value);
      if (declared.function && !isLocal) {
        // Without a type it is a constructor, or else the use of a macro.
        if (type || holderOf(node)) defineFunction(node, declarator, declared, out);
      } else if (isLocal) {
        const args = constructorArguments(declarator, declared);
        if (args?.some((one) => declaredBy(one.field('declarator')).name) || has(node, 'extern')) continue;
        const isClass = constructs && type?.type !== 'placeholder_type_specifier' && !node.field('value');
        if (args && isClass) out.call(value, args);
        out.bind(declared.name, value, { declared: true });
      } else {
        const isConstant = has(node, 'constexpr') || (has(node, 'const') && !!initial);
        const kind = holderOf(node) ? 'field' : isConstant ? 'constant' : 'variable';
        out.define(node, declared.name, kind, {
          value,
          ...qualifiedBy(declared.scopes, out),
          traits: [...traitsOf(node), has(node, 'extern') && 'prototype'],
        });
      }
    }
  }

  function typeDefinition(node: Node, out: Recorder): void {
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
      traits: traitsOf(node),
    });
    out.skip(node.field('name'));
  }

  function typeAlias(node: Node, out: Recorder): void {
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
          traits: traitsOf(node),
        });
    }
  }

  return {
    ...each(TYPES.join(' '), typeDefinition),
    ...each('declaration field_declaration', declaration),
    ...each('compound_statement for_statement catch_clause if_statement', (node, out) => out.scope(node)),
    ...each('preproc_def preproc_function_def', (node, out) => {
      const name = node.field('name');
      const isGuard =
        !node.field('value') && node.parent?.type === 'preproc_ifdef' && node.parent.first?.text === name?.text;
      skipAll(node.field('parameters'), out);
      if (isGuard) out.skip(name);
      else
        out.define(node, name, node.field('parameters') ? 'macro' : 'constant', {
          traits: [isHeader ? 'exported' : 'local'],
        });
    }),
    ...each('translation_unit declaration_list', titledTests),
    function_definition: functionDefinition,
    type_definition: typeAlias,
    field_declaration_list: notePrivate,
    alias_declaration: (node, out) =>
      void out.define(node, node.field('name'), 'type', {
        span: spanOf(node),
        value: out.expression(node.field('type')),
        typeParameters: typeParametersOf(node),
        traits: traitsOf(node),
      }),
    enumerator(node, out) {
      out.define(node, node.field('name'), 'constant', {
        value: instance(out.selfType(node)),
        traits: [
          'exported',
          'static',
          !/^enum\s+(?:class|struct)/.test(node.within('enum_specifier')?.text.slice(0, 20) ?? '') && 'unscoped',
        ],
      });
    },
    parameter_declaration(node, out) {
      const { name } = declaredBy(node.field('declarator'));
      const isArgument =
        !name &&
        node.first?.type === 'type_identifier' &&
        node.parent?.parent?.parent?.type === 'declaration' &&
        isInFunction(node);
      if (isArgument) return void (node.field('declarator') ? out.call(out.name(node.first)) : out.name(node.first));
      if (node.parent?.parent?.type === 'catch_clause')
        out.bind(name, out.expression(node.field('type')), { declared: true });
      else out.skip(name);
    },
    for_range_loop(node, out) {
      const type = node.field('type');
      const value =
        type?.type === 'placeholder_type_specifier'
          ? element(out.expression(node.field('right')))
          : out.expression(type);
      out.bind(declaredBy(node.field('declarator')).name, value, { declared: true, in: node });
    },
    structured_binding_declarator(node, out) {
      // A map's elements are treated as its values, which are the second item of each entry.
      const range = node.parent?.parent?.field('right') ?? node.parent?.field('right');
      for (const [index, name] of node.children.entries())
        out.bind(name, range && index === 1 ? guess([element(out.expression(range))]) : UNKNOWN);
    },
    initializer_list(node, out) {
      const type =
        node.parent?.type === 'compound_literal_expression' ? out.expression(node.parent) : out.expected(node);
      for (const part of node.children) {
        const key = part.first?.type === 'field_designator' ? part.first.first : undefined;
        const value = part.type === 'initializer_pair' ? part.last : part;
        const field = key && out.key(type, key, out.expression(value));
        if (value?.type === 'initializer_list') out.expect(value, field ?? element(type));
      }
    },
    assignment_expression(node, out) {
      // `ops->flush = disk_flush` fills a function pointer.
      const [left, right] = [node.field('left'), node.field('right')];
      if (left?.type === 'field_expression' && right && /^(?:identifier|pointer_expression)$/.test(right.type))
        out.stores(out.expression(left), out.expression(right));
    },
    preproc_include(node, out) {
      const path = node.field('path');
      if (path && path.type !== 'identifier')
        out.import(
          node,
          moduleNamed(`${path.text[0]}${path.text.slice(1, -1)}`.replace(/^"/, './').replace(/^</, '/')),
        );
    },
    namespace_definition(node, out) {
      const isInline = node.token('inline');
      if (!isInline)
        out.namespace(
          node,
          partsOf(node.field('name'))
            .map(({ text }) => text)
            .join('.'),
        );
    },
    namespace_alias_definition: (node, out) =>
      out.import(node, typePathOf(partsOf(node.last), out), { as: node.first?.text }),
    using_declaration(node, out) {
      if (!holderOf(node))
        out.import(node, out.expression(node.last), {
          as: node.token('namespace') ? '*' : partsOf(node.last).at(-1)?.text,
        });
    },
    return_statement: ({ first }, out) => out.returns(first),
  };
}
