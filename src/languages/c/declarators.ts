// C's declarators, which wrap a name in pointers, arrays and parameter lists.
import { type Expression, foreign, UNKNOWN } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Parameter, Recorder, TypeParameter } from '../recorder.ts';

export interface Declared {
  name?: Node;
  /** The qualifiers of the name, outermost first. */
  scopes: Node[];
  /** The node with the parameter list, if this declares a function and not a function pointer. */
  function?: Node;
  isCallable: boolean;
  isArray: boolean;
}

const withoutArguments = (node: Node | undefined): Node | undefined =>
  node?.type.startsWith('template_') ? node.field('name') : node;

/** The parts of `a::B<T>::c`. A leading `::` is left out. */
export function partsOf(node: Node | undefined): Node[] {
  if (node?.type === 'nested_namespace_specifier') return node.children.flatMap(partsOf);
  const parts =
    node?.type === 'qualified_identifier'
      ? [withoutArguments(node.field('scope')), ...partsOf(node.field('name'))]
      : [withoutArguments(node)];
  return parts.filter((part) => part !== undefined);
}

export function declaredBy(declarator: Node | undefined): Declared {
  const declared: Declared = { scopes: [], isCallable: false, isArray: false };
  let node = declarator;
  while (node?.type.endsWith('_declarator')) {
    if (node.type.endsWith('function_declarator')) [declared.function, declared.isCallable] = [node, true];
    else if (node.type === 'pointer_declarator') declared.function = undefined;
    declared.isArray ||= node.type === 'array_declarator';
    node =
      node.field('declarator') ??
      (/^(?:reference|parenthesized|attributed|variadic)/.test(node.type)
        ? node.children.findLast(({ type }) => !type.startsWith('attribute_'))
        : undefined);
  }
  declared.scopes = partsOf(node);
  declared.name = declared.scopes.pop();
  if (declared.name?.type === 'operator_cast') declared.function = declared.name.field('declarator');
  return declared;
}

/** Pointers and references count as what they point to, except that `char *` is text. */
export function typeOf(holder: Node, declarator: Node | undefined, out: Recorder): Expression {
  const type = out.expression(holder.field('type'));
  if (type.label === 'char' && /^(?:abstract_)?(?:pointer|array)/.test(declarator?.type ?? '')) return foreign('char*');
  const { isCallable, isArray, function: isFunction } = declaredBy(declarator);
  if (isCallable && !isFunction) return UNKNOWN;
  return isArray ? foreign('[]', type) : type;
}

export function parametersOf(declarator: Node | undefined, out: Recorder): Parameter[] {
  const list = declarator?.field('parameters');
  if (!list || list.text === '(void)') return [];
  const parameters = list.children.map((one) => ({
    name: one.type === 'identifier' ? one : declaredBy(one.field('declarator')).name,
    type: typeOf(one, one.field('declarator'), out),
    optional: one.type === 'optional_parameter_declaration',
    rest: one.type.startsWith('variadic'),
  }));
  return /\.\.\.\s*\)$/.test(list.text.slice(-20)) && !parameters.at(-1)?.rest
    ? [...parameters, { type: UNKNOWN, rest: true }]
    : parameters;
}

export function typeParametersOf({ parent }: Node): TypeParameter[] {
  const list = parent?.type === 'template_declaration' ? parent.field('parameters') : undefined;
  return (list?.children ?? []).map((one) => ({
    name: one.field('declarator') ?? one.field('name') ?? one.child('type_identifier'),
  }));
}

/** The parameters' types and the function's qualifiers, without names, defaults, namespaces and spaces. */
export function signatureOf(declarator: Node | undefined): string {
  const types = (declarator?.field('parameters')?.children ?? []).map((one) => {
    const { name } = declaredBy(one.field('declarator'));
    const end = name?.start ?? (one.field('declarator') ?? one.field('type') ?? one).end;
    const type = one.text.slice(0, end - one.start);
    // A parameter that is passed by value may be `const` in the definition alone.
    return /[*&]/.test(type) ? type : type.replace(/\bconst\b/, '');
  });
  const qualifiers = declarator?.all('type_qualifier', 'ref_qualifier').map(({ text }) => text) ?? [];
  return `(${types.join()})${qualifiers.join()}`.replace(/\w*::|\bstruct\b|\s+/g, '');
}
