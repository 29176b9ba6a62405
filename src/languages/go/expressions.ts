// Converts Go's expressions and types for the linker. A pointer is treated as the value that it points to.
import {
  applied,
  type Expression,
  element,
  foreign,
  instance,
  NOTHING,
  object,
  tuple,
  UNKNOWN,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder, type TypeParameter } from '../recorder.ts';
import { declaresRoute, defineHandler } from '../route-handlers.ts';

function parametersOf(list: Node | undefined, out: Recorder): Parameter[] {
  return (list?.children ?? []).flatMap((declaration) => {
    const shared = { type: out.expression(declaration.field('type')), rest: declaration.type.startsWith('variadic') };
    const names = declaration.fields('name');
    return names.length > 0 ? names.map((name) => ({ name, ...shared })) : [shared];
  });
}

export function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  return (node.field('type_parameters')?.children ?? []).flatMap((declaration) =>
    declaration.fields('name').map((name) => ({ name, bound: out.expression(declaration.field('type')) })),
  );
}

export function functionOf(node: Node, out: Recorder): Expression {
  const stated = node.field('result');
  const results =
    stated?.type === 'parameter_list'
      ? parametersOf(stated, out)
      : [{ type: stated ? out.expression(stated) : NOTHING }];
  const types = results.map(({ type }) => type ?? UNKNOWN);
  const result = types.length === 1 ? types[0] : tuple(types);
  const value = out.function(node, {
    parameters: parametersOf(node.field('parameters'), out),
    result,
    typeParameters: typeParametersOf(node, out),
  });
  for (const { name, type } of [...parametersOf(node.field('receiver'), out), ...results] as Parameter[]) {
    out.bind(name, type ?? UNKNOWN, { in: node, declared: true });
  }
  return value;
}

function call(node: Node, out: Recorder): Expression {
  const callee = node.field('function');
  const first = node.field('arguments')?.first;
  if (callee?.type === 'identifier' && /^(?:make|new|append)$/.test(callee.text)) {
    return callee.text === 'new' && first?.type === 'identifier'
      ? instance(out.expression(first))
      : out.expression(first);
  }
  const [called, last] = [callee?.field('field')?.text ?? '', node.field('arguments')?.last];
  const hasHandler =
    last?.type === 'func_literal' && declaresRoute(called) && /^["`](?:[A-Z]+ )?\//.test(first?.text ?? '');
  if (first && hasHandler && !node.within('function_declaration')?.first?.startsWith('Test'))
    defineHandler(called, first, last, out);
  // Only functions can be generic, so the arguments of a method say nothing about its result.
  const holder = callee?.field('operand') ?? callee;
  const isFunction = holder?.type === 'identifier' && !out.isVariable(holder);
  const result = out.call(out.expression(callee), isFunction ? node.field('arguments')?.children : undefined);
  return /^sync\.Once(?:Value|Values|Func)$/.test(isFunction ? (callee?.text ?? '') : '')
    ? out.expression(first)
    : result;
}

/** `written` is the literal's type. Inside a slice or a map, the type of each element may be left out. */
function recordKeys(body: Node | undefined, written: Node | undefined, type: Expression, out: Recorder): void {
  const isCollection = /^(?:slice|array|implicit_length_array|map)_type$/.test(written?.type ?? '');
  for (const part of body?.children ?? []) {
    const key = part.type === 'keyed_element' ? part.first?.first : undefined;
    const value = (key ? part.last : part)?.first;
    if (value?.type === 'literal_value')
      recordKeys(value, isCollection ? written?.last : undefined, element(type), out);
    else if (!isCollection && key?.type === 'identifier') out.key(type, key, out.expression(value));
  }
}

function literal(node: Node, out: Recorder): Expression {
  const type = out.expression(node.field('type'));
  recordKeys(node.field('body'), node.field('type'), type, out);
  return type;
}

const passOn = ({ last }: Node, out: Recorder): Expression => out.expression(last);

/** A parameter is in scope only in its function's body, so in `setter setter` the second word is still the type. */
function followsSameNamedParameter(type: Node): boolean {
  const signature = type.within('parameter_list', 'block')?.parent;
  const parameters = signature?.field('parameters')?.children ?? [];
  return parameters.some((parameter) => parameter.fields('name').some(({ text }) => text === type.text));
}

export const expressions: ExpressionRules = {
  identifier: (node, out) => out.name(node),
  selector_expression: (node, out) => out.member(out.expression(node.field('operand')), node.field('field')),
  call_expression: call,
  composite_literal: literal,
  nil: () => NOTHING,
  index_expression: (node, out) => element(out.expression(node.field('operand'))),
  slice_expression: (node, out) => out.expression(node.field('operand')),
  unary_expression: (node, out) =>
    node.field('operator')?.type === '<-' ? element(passOn(node, out)) : passOn(node, out),
  ...each('parenthesized_expression parenthesized_type pointer_type type_elem type_constraint', passOn),
  ...each('type_assertion_expression type_conversion_expression', (node, out) => out.expression(node.field('type'))),
  ...each('func_literal function_type', functionOf),
  ...each('interpreted_string_literal raw_string_literal int_literal float_literal true false', () => foreign()),
  ...each('slice_type array_type implicit_length_array_type map_type channel_type', (node, out) =>
    foreign('', passOn(node, out)),
  ),
  type_identifier: (node, out) =>
    node.text === 'any' ? UNKNOWN : instance(followsSameNamedParameter(node) ? out.typeName(node) : out.name(node)),
  qualified_type: (node, out) => instance(out.member(out.name(node.field('package')), node.field('name'))),
  generic_type: (node, out) =>
    applied(
      out.expression(node.field('type')),
      node.field('type_arguments')?.children.map((type) => out.expression(type)) ?? [],
    ),
  struct_type: ({ first }, out) =>
    object(
      (first?.children ?? []).flatMap((field) =>
        field.fields('name').map((name) => [name.text, out.expression(field.field('type'))] as const),
      ),
    ),
};
