// Converts Kotlin's expressions and types for the linker.
import {
  CALLBACK_SELF,
  type Expression,
  either,
  element,
  foreign,
  guess,
  instance,
  lastArgumentOf,
  memberOf,
  NOTHING,
  UNKNOWN,
} from '../expression.ts';
import { asFirst, asLast, literals, typePathOf } from '../forms.ts';
import { primitiveNamed } from '../java/library.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder } from '../recorder.ts';

const TYPES = ['user_type', 'nullable_type', 'function_type', 'parenthesized_type', 'not_nullable_type'];

export const isTypeNode = ({ type }: Node): boolean => TYPES.includes(type);
export const statedType = (node: Node | undefined): Node | undefined => node?.child(...TYPES);
export const argumentsOf = (node: Node | undefined): readonly Node[] => node?.child('value_arguments')?.children ?? [];

/** A default value follows its parameter, and `vararg` comes before it. */
export function parametersOf(node: Node, out: Recorder): Parameter[] {
  const parts = node.child('function_value_parameters')?.children ?? [];
  return parts.flatMap((part, index) => {
    if (part.type !== 'parameter') return [];
    const [before, after] = [parts[index - 1], parts[index + 1]];
    return {
      name: part.first,
      type: out.expression(statedType(part)),
      optional: !!after && !after.type.startsWith('parameter'),
      rest: before?.type === 'parameter_modifiers' && before.text.includes('vararg'),
    };
  });
}

/** The scope functions, such as `apply`: how each passes its receiver to the block, and whether it returns it. */
const SCOPED = new Map([
  ['apply', { passes: 'this', gives: true }],
  ['run', { passes: 'this', gives: false }],
  ['also', { passes: 'it', gives: true }],
  ['takeIf', { passes: 'it', gives: true }],
  ['takeUnless', { passes: 'it', gives: true }],
  ['let', { passes: 'it', gives: false }],
  ['use', { passes: 'it', gives: false }],
]);

function call(node: Node, out: Recorder): Expression {
  const block = node.last?.child('annotated_lambda');
  // `f(a) { }` is parsed as a call of the result of `f(a)`.
  const joins = block && node.last?.first === block && node.first?.type === 'call_expression';
  const head = joins && node.first ? node.first : node;
  if (head !== node) out.skip(head);
  const [target, args] = [head.first, argumentsOf(head.last)];
  const callee =
    target?.type === 'simple_identifier' && !out.isVariable(target) ? out.functionName(target) : out.expression(target);
  // The named arguments of a constructor, and of a data class's `copy`, are properties.
  const made = /^[A-Z]/.test(String(callee.label)) ? callee : callee.label === 'copy' ? callee.operands[0] : undefined;
  for (const { first } of made ? args : [])
    if (made && first?.type === 'simple_identifier' && first.followedBy('=') && !first.followedBy('=='))
      out.key(made, first);
  const called = out.call(callee, block ? [...args, block] : args);
  const result = callee.label === 'copy' && made ? either(called, made) : called;
  const scoped = target?.type === 'navigation_expression' ? SCOPED.get(target.last?.last?.text ?? '') : undefined;
  if (block && scoped) {
    const receiver = out.expression(target?.first);
    out.expect(block, scoped.passes === 'it' ? foreign('', receiver) : foreign(CALLBACK_SELF.type, receiver));
    return scoped.gives ? receiver : result;
  }
  if (block)
    out.expect(
      block,
      callee.label === 'with' ? foreign(CALLBACK_SELF.type, out.expression(args[0])) : lastArgumentOf(callee),
    );
  const isCollection = /^(?:mutable|array)?(?:list|set|array|sequence)Of$/i.test(String(callee.label));
  const held = head.last?.child('type_arguments')?.last ?? args[0];
  return isCollection ? foreign(/list/i.test(String(callee.label)) ? 'List' : '', out.expression(held)) : result;
}

function lambda(node: Node, out: Recorder): Expression {
  const list = node.child('lambda_parameters')?.children;
  const parameters = (list ?? []).map((one) => ({
    name: one.type === 'variable_declaration' ? one.first : undefined,
    type: statedType(one) && out.expression(statedType(one)),
  }));
  const value = out.function(node, { parameters, result: UNKNOWN });
  if (!list) out.bind(node, out.parameter(node, 0), { text: 'it', in: node });
  out.implicit(node, out.parameter(node, CALLBACK_SELF.index));
  return value;
}

function functionType(node: Node, out: Recorder): Expression {
  const parameters = (node.child('function_type_parameters')?.children ?? []).map((one) =>
    out.expression(statedType(one) ?? one),
  );
  if (node.first?.type !== 'function_type_parameters')
    return foreign(CALLBACK_SELF.type, out.expression(node.first), ...parameters);
  return out.function(node, { parameters: parameters.map((type) => ({ type })), result: out.expression(node.last) });
}

function anonymous(node: Node, out: Recorder): Expression {
  const name = `object ${/^[\w.]*/.exec(node.child('delegation_specifier')?.text ?? '')?.[0]}`.trim();
  return instance(
    out.define(node, node, 'class', { name, bases: basesOf(node, out), unbound: true, traits: ['usedImplicitly'] }),
  );
}

export function basesOf(node: Node, out: Recorder): Expression[] {
  return node.all('delegation_specifier').map(({ first }) => out.expression(statedType(first) ?? first));
}

/** Inside a lambda `this` may be the lambda's receiver, which is not always known. */
function self(node: Node, out: Recorder): Expression {
  const holder = node.within('lambda_literal', 'function_declaration', 'class_body');
  if (node.first)
    return node.first.text === holder?.child('simple_identifier')?.text
      ? out.self(node)
      : instance(out.typeName(node.first));
  return holder?.type === 'lambda_literal'
    ? either(out.parameter(holder, CALLBACK_SELF.index), guess([out.self(node)]))
    : out.self(node);
}

const OPERATORS = { '+': 'plus', '-': 'minus', '*': 'times', '/': 'div', '%': 'rem' };

/** An operator on a value of unknown type nearly always belongs to a library, so no target is guessed. */
function operatorCall(
  left: Node | undefined,
  at: Node | undefined,
  name: string,
  args: readonly Node[],
  out: Recorder,
): Expression {
  return out.call(out.implied(at, memberOf(out.expression(left), name), name), args);
}

const navigation = ({ first, last }: Node, out: Recorder): Expression =>
  last?.type === 'navigation_suffix'
    ? out.member(out.expression(first), last.child('simple_identifier'))
    : out.expression(first);

export const expressions: ExpressionRules = {
  ...each('simple_identifier interpolated_identifier', (node, out) => out.name(node)),
  ...each('navigation_expression directly_assignable_expression', navigation),
  ...each('parenthesized_expression postfix_expression nullable_type parenthesized_type not_nullable_type', asFirst),
  ...each('annotated_lambda type_projection as_expression control_structure_body', asLast),
  ...literals({
    String: 'string_literal',
    int: 'integer_literal hex_literal',
    long: 'long_literal',
    char: 'character_literal',
    boolean:
      'boolean_literal check_expression equality_expression comparison_expression conjunction_expression disjunction_expression',
  }),
  null_literal: () => NOTHING,
  this_expression: self,
  super_expression: (node, out) => out.super(node),
  call_expression: call,
  lambda_literal: lambda,
  function_type: functionType,
  object_literal: anonymous,
  anonymous_function: (node, out) => out.function(node, { parameters: parametersOf(node, out) }),
  constructor_invocation: (node, out) => out.call(out.expression(node.first), argumentsOf(node)),
  constructor_delegation_call(node, out) {
    const keyword = node.token('super') ?? node.token('this');
    return out.call(
      out.use(keyword, keyword?.type === 'super' ? out.super(node) : out.selfType(node)),
      argumentsOf(node),
    );
  },
  value_argument(node, out) {
    if (node.children.length === 1) return node.token('null') ? NOTHING : out.expression(node.first);
    // A named argument cannot be matched to a parameter by position.
    if (node.first?.type === 'simple_identifier') out.skip(node.first);
    return node.token('null') ? NOTHING : UNKNOWN;
  },
  infix_expression: ({ children: [left, name, right] }, out) =>
    out.call(out.member(out.expression(left), name), right ? [right] : []),
  callable_reference({ first, last }, out) {
    if (last?.type !== 'simple_identifier') return foreign('KClass', out.expression(first));
    return first === last
      ? out.functionName(last)
      : out.member(first?.text === 'this' ? out.self(last) : out.name(first), last);
  },
  indexing_expression: ({ first, last }, out) =>
    either(element(out.expression(first)), guess([operatorCall(first, last, 'get', last?.children ?? [], out)])),
  ...each('additive_expression multiplicative_expression', ({ first, last }, out) => {
    const name = Object.entries(OPERATORS).find(([sign]) => first?.followedBy(sign))?.[1];
    const isLiteral = first?.type.endsWith('_literal');
    return name && last && !isLiteral ? operatorCall(first, last, name, [last], out) : UNKNOWN;
  }),
  elvis_expression: ({ first }, out) => out.expression(first),
  if_expression: (node, out) => guess(node.all('control_structure_body').map((branch) => out.expression(branch))),
  property_delegate({ first }, out) {
    const block = first?.first?.text === 'lazy' ? first.last?.last?.last : undefined;
    const made = block?.child('statements')?.children;
    return made?.length === 1 ? out.expression(made[0]) : UNKNOWN;
  },
  type_identifier: (node, out) => instance(out.typeName(node)),
  user_type(node, out) {
    const holds = node.last?.type === 'type_arguments' ? node.last.children.map((type) => out.expression(type)) : [];
    const type = typePathOf(node.all('type_identifier'), out);
    return primitiveNamed(node.text) ?? instance(type, ...holds);
  },
};
