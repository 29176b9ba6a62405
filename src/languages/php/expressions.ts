// Converts PHP's expressions and types for the linker. A property keeps its `$`, which distinguishes it from a method.

import { type Expression, element, foreign, guess, instance, NOTHING, UNKNOWN, union } from '../expression.ts';
import { asFirst, asLast, literals, pathOf, skipAll } from '../forms.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder } from '../recorder.ts';
import { declaresRoute, defineHandler } from '../route-handlers.ts';
import { docTypes, statedType } from './doc-types.ts';
import { parameterType, queryResult } from './libraries.ts';

export const namesIn = (node: Node | undefined): Node[] =>
  node?.type === 'name' ? [node] : (node?.children.flatMap(namesIn) ?? []);

export function parametersOf(node: Node, out: Recorder): Parameter[] {
  const documented = docTypes(node, 'param', out);
  return (node.field('parameters')?.children ?? []).map((one) => ({
    name: one.field('name'),
    type: parameterType(
      one,
      statedType(
        one.field('type'),
        documented.find(({ name }) => name === one.field('name')?.text),
        out,
      ),
      out,
    ),
    optional: !!one.field('default_value'),
    rest: one.type === 'variadic_parameter',
  }));
}

export function basesOf(node: Node, out: Recorder): Expression[] {
  const used = node.field('body')?.all('use_declaration') ?? [];
  const lists = [...node.all('base_clause'), ...used, ...node.all('class_interface_clause')];
  return lists.flatMap((list) => list.all('name', 'qualified_name')).map((base) => instance(classNamed(base, out)));
}

function classNamed(node: Node | undefined, out: Recorder): Expression {
  if (node?.type !== 'name' && node?.type !== 'relative_scope') return out.expression(node);
  if (!/^(?:self|static|parent)$/.test(node.text)) return out.typeName(node);
  out.skip(node);
  return node.text === 'parent' ? out.super(node) : out.selfType(node);
}

function memberNamed(holder: Expression, name: Node | undefined, out: Recorder, prefix = ''): Expression {
  return name?.type === 'name' ? out.member(holder, name, prefix + name.text) : UNKNOWN;
}

function methodCall(node: Node, receiver: Expression, out: Recorder): Expression {
  const name = node.field('name');
  const args = declaresRoute(name?.text ?? '') ? (node.field('arguments')?.children ?? []) : [];
  const [path, handler] = [args[0]?.last, args[1]?.last];
  if (path && handler?.type.endsWith('_function') && /^(?:Route::|\$(?:router|app)->)/.test(node.text.slice(0, 10)))
    defineHandler(name?.text ?? '', path, handler, out);
  return queryResult(node, receiver, out.call(memberNamed(receiver, name, out)), out);
}

function creation(node: Node, out: Recorder): Expression {
  const { first } = node;
  if (first?.type === 'anonymous_class') {
    const name = `new ${namesIn(first.child('base_clause', 'class_interface_clause')?.first).at(-1)?.text ?? 'class'}`;
    return instance(
      out.define(first, first, 'class', {
        name,
        bases: basesOf(first, out),
        unbound: true,
        traits: ['usedImplicitly'],
      }),
    );
  }
  if (first?.type === 'variable_name') return UNKNOWN;
  return out.call(
    /^(?:self|static)$/.test(first?.text ?? '') ? out.use(first, out.selfType(node)) : classNamed(first, out),
  );
}

export const expressions: ExpressionRules = {
  name: (node, out) => out.name(node),
  qualified_name(node, out) {
    const [first, ...rest] = namesIn(node);
    if (!first) return UNKNOWN;
    return node.text.startsWith('\\') ? pathOf([first, ...rest], out) : pathOf(rest, out, out.name(first));
  },
  variable_name(node, out) {
    out.skip(node.first);
    return node.text === '$this' ? out.self(node) : out.name(node);
  },
  named_type: ({ first }, out) => (first?.text === 'static' ? out.self(first) : instance(classNamed(first, out))),
  ...each('union_type intersection_type type_list', ({ children }, out) =>
    union(children.map((type) => out.expression(type))),
  ),
  primitive_type: ({ text }) =>
    /^(?:mixed|object|callable|iterable)$/.test(text) ? UNKNOWN : text === 'null' ? NOTHING : foreign(text),
  ...each('member_call_expression nullsafe_member_call_expression', (node, out) =>
    methodCall(node, out.expression(node.field('object')), out),
  ),
  ...each('member_access_expression nullsafe_member_access_expression', (node, out) =>
    memberNamed(out.expression(node.field('object')), node.field('name'), out, '$'),
  ),
  scoped_call_expression(node, out) {
    const scope = node.field('scope');
    // `static::` refers to the class that the method was called on.
    return methodCall(node, scope?.text === 'static' ? out.self(node) : classNamed(scope, out), out);
  },
  scoped_property_access_expression(node, out) {
    out.skip(node.field('name')?.first);
    return out.member(classNamed(node.field('scope'), out), node.field('name'));
  },
  class_constant_access_expression({ first, last }, out) {
    const holder = classNamed(first, out);
    if (last?.text !== 'class') return memberNamed(holder, last, out);
    out.skip(last);
    return holder;
  },
  function_call_expression: (node, out) => out.call(out.expression(node.field('function'))),
  object_creation_expression: creation,
  ...each('anonymous_function arrow_function', (node, out) =>
    out.function(node, {
      parameters: parametersOf(node, out),
      result: node.field('return_type') && out.expression(node.field('return_type')),
    }),
  ),
  // `[$this, 'flush']` names a method.
  array_creation_expression({ children }, out) {
    const [holder, name] = children.slice(0, 2).map(({ first }) => first);
    const isCallable =
      children.length === 2 &&
      name?.type === 'string' &&
      (holder?.text === '$this' || holder?.type === 'class_constant_access_expression');
    return isCallable
      ? out.member(out.expression(holder), name.first)
      : foreign('array', out.expression(children[0]?.last));
  },
  argument(node, out) {
    skipAll(node.field('name'), out);
    return UNKNOWN;
  },
  subscript_expression: ({ first }, out) => element(out.expression(first)),
  binary_expression: (node, out) =>
    node.field('operator')?.type === '??' ? guess(node.children.map((side) => out.expression(side))) : UNKNOWN,
  conditional_expression: ({ children }, out) => guess(children.slice(-2).map((side) => out.expression(side))),
  ...each('optional_type parenthesized_expression clone_expression', asFirst),
  assignment_expression: asLast,
  ...literals({ string: 'string encapsed_string heredoc', int: 'integer', bool: 'boolean' }),
  null: () => NOTHING,
};
