// Converts C#'s expressions and types for the linker. A type name is a plain identifier, so only its position shows
// that it is a type.
import { type Expression, element, foreign, guess, instance, moduleNamed, NOTHING, UNKNOWN } from '../expression.ts';
import { asFirst, asLast, literals } from '../forms.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder } from '../recorder.ts';
import { declaresRoute, defineHandler } from '../route-handlers.ts';

const BOXED: Record<string, string> = { string: 'String', object: 'Object', dynamic: 'Object' };

const argumentsOf = (node: Node): readonly Node[] => node.child('argument_list')?.children ?? [];
const nameIn = (node: Node | undefined): Node | undefined => (node?.type === 'generic_name' ? node.first : node);

function isTypePlace({ fieldName, parent }: Node): boolean {
  if (fieldName === 'type' || fieldName === 'returns' || fieldName === 'qualifier') return true;
  return (
    /^(?:base_list|type_argument_list|explicit_interface_specifier)$/.test(parent?.type ?? '') ||
    (fieldName === 'right' && /^(?:as|is)_expression$/.test(parent?.type ?? ''))
  );
}

const typeArgumentsOf = (node: Node | undefined, out: Recorder): Expression[] =>
  node?.child('type_argument_list')?.children.map((type) => out.expression(type)) ?? [];

function name(node: Node, out: Recorder): Expression {
  if (node.fieldName === 'qualifier' && node.type === 'identifier') return out.typeName(node);
  if (node.text === 'dynamic') return UNKNOWN;
  return isTypePlace(node)
    ? instance(out.typeName(nameIn(node)), ...typeArgumentsOf(node, out))
    : out.name(nameIn(node));
}

function member(holder: Expression, node: Node | undefined, out: Recorder): Expression {
  const use = out.member(holder, nameIn(node));
  out.skip(node);
  return use;
}

function holderOf(node: Node | undefined, out: Recorder): Expression {
  if (node?.type === 'this') return out.self(node);
  return node?.type === 'base' ? out.super(node) : out.expression(node);
}

export function parametersOf(node: Node, out: Recorder): Parameter[] {
  const list = node.field('parameters') ?? node.child('parameter_list');
  if (list?.type === 'implicit_parameter') return [{ name: list }];
  const plain = (list?.all('parameter') ?? []).map((one) => ({
    name: one.field('name'),
    type: one.field('type') && out.expression(one.field('type')),
    optional: one.last !== one.field('name'),
  }));
  const rest = list?.field('type');
  return rest ? [...plain, { name: list?.field('name'), type: element(out.expression(rest)), rest: true }] : plain;
}

function creation(node: Node, out: Recorder): Expression {
  const type = out.expression(node.field('type'));
  out.call(type, argumentsOf(node));
  return initialised(node, type, out);
}

/** Records the members that `{ Port = 1 }` sets. */
function initialised(node: Node, type: Expression, out: Recorder): Expression {
  for (const part of node.child('initializer_expression')?.all('assignment_expression') ?? [])
    if (part.first?.type === 'identifier') out.key(type, part.first);
  return type;
}

export const expressions: ExpressionRules = {
  ...each('identifier generic_name', name),
  qualified_name(node, out) {
    const path = member(out.expression(node.field('qualifier')), node.field('name'), out);
    return node.fieldName !== 'qualifier' && isTypePlace(node)
      ? instance(path, ...typeArgumentsOf(node.field('name'), out))
      : path;
  },
  alias_qualified_name: (node, out) => member(moduleNamed(''), node.last, out),
  predefined_type: ({ text }) => (text === 'void' ? NOTHING : foreign(BOXED[text] ?? text)),
  array_type: ({ first }, out) => foreign('[]', out.expression(first)),
  member_access_expression: (node, out) => member(holderOf(node.field('expression'), out), node.field('name'), out),
  conditional_access_expression: (node, out) =>
    node.last?.type === 'member_binding_expression'
      ? member(holderOf(node.field('condition'), out), node.last.field('name'), out)
      : UNKNOWN,
  invocation_expression(node, out) {
    const [callee, given] = [node.field('function'), node.field('arguments')];
    const [path, handler] = [given?.first?.last, given?.last?.last];
    const called = handler?.type === 'lambda_expression' ? (callee?.field('name')?.text ?? '') : '';
    if (path && handler && called.startsWith('Map') && declaresRoute(called)) defineHandler(called, path, handler, out);
    return out.call(out.expression(callee), argumentsOf(node));
  },
  object_creation_expression: creation,
  implicit_object_creation_expression(node, out) {
    const holder = node.parent?.type === 'variable_declarator' ? node.parent.parent : node.parent;
    if (!/^(?:variable|property)_declaration$/.test(holder?.type ?? ''))
      return initialised(node, out.expected(node), out);
    return initialised(node, out.call(out.expression(holder?.field('type')), argumentsOf(node)), out);
  },
  primary_constructor_base_type: (node, out) => out.call(out.expression(node.field('type')), argumentsOf(node)),
  constructor_initializer(node, out) {
    const keyword = node.token('base') ?? node.token('this');
    return out.call(
      out.use(keyword, keyword?.type === 'base' ? out.super(node) : out.selfType(node)),
      argumentsOf(node),
    );
  },
  argument(node, out) {
    // A named argument cannot be matched to a parameter by position.
    out.skip(node.field('name'));
    if (node.field('name')) return UNKNOWN;
    return node.token('this') ? out.self(node) : out.expression(node.last);
  },
  attribute(node, out) {
    const written = node.field('name');
    // `[Cached]` names `CachedAttribute`.
    return written?.type === 'identifier' && !written.text.endsWith('Attribute')
      ? out.name(written, `${written.text}Attribute`)
      : UNKNOWN;
  },
  ...each('lambda_expression anonymous_method_expression', (node, out) =>
    out.function(node, { parameters: parametersOf(node, out) }),
  ),
  element_access_expression: (node, out) => element(holderOf(node.field('expression'), out)),
  binary_expression: (node, out) => (node.field('operator')?.type === '??' ? out.expression(node.first) : UNKNOWN),
  conditional_expression: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
  ...each(
    'nullable_type ref_type cast_expression postfix_unary_expression array_creation_expression declaration_expression',
    asFirst,
  ),
  ...each('parenthesized_expression await_expression as_expression assignment_expression', asLast),
  ...literals({
    String: 'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression',
    int: 'integer_literal',
    double: 'real_literal',
    char: 'character_literal',
    bool: 'boolean_literal',
    Type: 'typeof_expression',
    Object: 'anonymous_object_creation_expression',
  }),
  null_literal: () => NOTHING,
};
