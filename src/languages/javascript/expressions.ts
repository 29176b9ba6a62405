// Converts JavaScript's expressions for the linker.

import {
  argumentOf,
  type Expression,
  element,
  foreign,
  guess,
  instance,
  keyIn,
  moduleNamed,
  NOTHING,
  object,
  UNKNOWN,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';
import { libraryResult } from './libraries.ts';
import { functionOf } from './patterns.ts';
import { modelOf, queryResult } from './prisma-client.ts';
import { defineRouteHandler } from './route-handlers.ts';

const FUNCTIONS = 'arrow_function function_expression generator_function';
const OWN_THIS = [
  'function_expression',
  'function_declaration',
  'generator_function',
  'method_definition',
  'class_body',
];
const FUNCTION_TYPES = new Set(FUNCTIONS.split(' '));

const TYPED_BY_CONTEXT = new Set([...FUNCTION_TYPES, 'object', 'array', 'method_definition', 'ternary_expression']);

export const isFunction = (node: Node | undefined): boolean => node !== undefined && FUNCTION_TYPES.has(node.type);

/** Whether the node's meaning depends on the type that its context expects. */
const takesExpectedType = (node: Node | undefined): boolean => node !== undefined && TYPED_BY_CONTEXT.has(node.type);

/** The text of a string without substitutions. */
export function stringOf(node: Node | undefined): string | undefined {
  const isPlain = node?.type === 'string' || (node?.type === 'template_string' && !node.child('template_substitution'));
  return isPlain ? node.text.slice(1, -1) : undefined;
}

export function keyOf(node: Node | undefined): string {
  return stringOf(node) ?? node?.text ?? '';
}

function call(node: Node, out: Recorder): Expression {
  const callee = node.field('function');
  const list = node.field('arguments');
  const args = list?.type === 'arguments' ? list.children : [];
  const specifier =
    callee?.type === 'import' || (callee?.type === 'identifier' && callee.text === 'require')
      ? stringOf(args[0])
      : undefined;
  if (specifier !== undefined) {
    out.import(node, moduleNamed(specifier));
    // Routers and lazy components take `() => import('./Page')`, and use its default export.
    if (callee?.type === 'import' && node.parent?.type === 'arrow_function')
      out.member(moduleNamed(specifier), node.parent, 'default');
    return moduleNamed(specifier);
  }
  if (callee?.type === 'super') return out.call(out.use(callee, out.super(callee)), args);
  // `f.call(self, x)` is a call of `f`.
  const indirect =
    callee?.type === 'member_expression' && /^(?:call|apply)$/.test(callee.field('property')?.text ?? '');
  if (indirect) out.call(out.expression(callee.field('object')));
  defineRouteHandler(node, out);
  const result = out.call(out.expression(callee), args);
  if (callee?.field('property')?.text === 'bind') return guess([out.expression(callee.field('object')), result]);
  return queryResult(node, result, out) ?? libraryResult(node, result, out) ?? result;
}

function objectOf(node: Node, out: Recorder): Expression {
  const method = (holder: Node, name: Node | undefined, value: Expression): Expression =>
    out.define(holder, name, 'method', {
      name: keyOf(name),
      value,
      unbound: true,
      traits: ['usedImplicitly', holder.token('get') && 'getter'],
    });
  const type = out.expected(node);
  return object(
    node.children.map((part): [string, Expression] => {
      if (part.type === 'spread_element') return ['', out.expression(part.first)];
      const key = part.field('key') ?? part.field('name') ?? part;
      const given = part.field('value') ?? part;
      const name = keyOf(key) || ' ';
      let value: Expression;
      if (part.type === 'method_definition') value = method(part, key, functionOf(part, out));
      else if (isFunction(given) && key.type === 'property_identifier')
        value = method(part, key, out.expression(given));
      else value = out.expression(given);
      if (key.type.endsWith('property_identifier')) out.key(type, key, value);
      if (takesExpectedType(given)) out.expect(given, keyIn(type, name));
      return [name, value];
    }),
  );
}

function arrayOf(node: Node, out: Recorder): Expression {
  const { first } = node;
  if (first?.type === 'object') {
    const type = element(out.expected(node));
    for (const part of node.children) out.expect(part, type);
  }
  return foreign(
    'Array',
    first?.type === 'spread_element' ? element(out.expression(first.first)) : guess([out.expression(first)]),
  );
}

function conditional(node: Node, out: Recorder): Expression {
  const branches = [node.field('consequence'), node.field('alternative')];
  for (const branch of branches) if (takesExpectedType(branch)) out.expect(branch, out.expected(node));
  return guess(branches.map((branch) => out.expression(branch)));
}

function self(node: Node, out: Recorder): Expression {
  const holder = node.within(...OWN_THIS);
  const literal = holder?.parent?.type === 'pair' ? holder.parent.parent : holder?.parent;
  // Parameters and computed keys are read as a part of the object, which therefore has no value yet.
  const isInBody = node.start >= (holder?.field('body')?.start ?? 0);
  if (literal?.type === 'object') return isInBody ? guess([out.expression(literal)]) : UNKNOWN;
  if (holder?.type === 'method_definition') return holder.token('static') ? out.selfType(node) : out.self(node);
  return holder?.type === 'class_body' || holder?.parent?.type === 'assignment_expression' ? out.self(node) : UNKNOWN;
}

function component(node: Node, out: Recorder): Expression {
  const name = node.field('name');
  if (name?.type === 'identifier' && /^[a-z]/.test(name.text)) {
    out.skip(name);
    return foreign();
  }
  const callee = out.expression(name);
  out.call(callee);
  const props = argumentOf(callee, 0);
  for (const { first: key, last } of node.all('jsx_attribute')) {
    const given = last?.type === 'jsx_expression' ? last.first : undefined;
    if (key?.type !== 'property_identifier') continue;
    out.key(props, key, given && out.expression(given));
    const isProvided = key.text === 'value' && name?.field('property')?.text === 'Provider';
    if (takesExpectedType(given))
      out.expect(given, isProvided ? element(out.expression(name?.first)) : keyIn(props, key.text));
  }
  return foreign();
}

const passOn = (node: Node, out: Recorder): Expression => out.expression(node.first);

export const expressions: ExpressionRules = {
  ...each('identifier shorthand_property_identifier', (node, out) => out.name(node)),
  ...each(FUNCTIONS, functionOf),
  ...each('parenthesized_expression await_expression non_null_expression instantiation_expression', passOn),
  ...each('string template_string number regex true false', () => foreign()),
  ...each('null undefined', () => NOTHING),
  ...each('jsx_opening_element jsx_self_closing_element', component),
  this: self,
  super: (node, out) => out.super(node),
  object: objectOf,
  call_expression: call,
  array: arrayOf,
  member_expression: (node, out) =>
    out.member(out.expression(node.field('object')), node.field('property'), undefined, modelOf(node)),
  subscript_expression: (node, out) => element(out.expression(node.field('object'))),
  assignment_expression: (node, out) => out.expression(node.field('right')),
  ternary_expression: conditional,
  satisfies_expression({ first, last }, out) {
    out.expect(first, out.expression(last));
    return out.expression(first);
  },
  new_expression(node, out) {
    const type = out.expression(node.field('constructor'));
    const made = out.call(type, node.field('arguments')?.children ?? []);
    const holds = node.field('type_arguments')?.children.map((argument) => out.expression(argument));
    return holds ? instance(type, ...holds) : made;
  },
  ...each('binary_expression augmented_assignment_expression', (node, out) => {
    if (!/^(?:\|\||\?\?|&&)/.test(node.field('operator')?.type ?? '')) return foreign();
    return guess([out.expression(node.field('left')), out.expression(node.field('right'))]);
  }),
};
