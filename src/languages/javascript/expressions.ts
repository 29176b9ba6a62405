// What JavaScript's expressions stand for.
import {
  type Expression,
  element,
  foreign,
  guess,
  instance,
  moduleNamed,
  NOTHING,
  object,
  UNKNOWN,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';
import { functionOf } from './patterns.ts';

const FUNCTIONS = 'arrow_function function_expression generator_function';
const OWN_THIS = [
  'function_expression',
  'function_declaration',
  'generator_function',
  'method_definition',
  'class_body',
];
const FUNCTION_TYPES = new Set(FUNCTIONS.split(' '));

export const isFunction = (node: Node | undefined): boolean => node !== undefined && FUNCTION_TYPES.has(node.type);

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
    return moduleNamed(specifier);
  }
  if (callee?.type === 'super') return out.call(out.use(callee, out.super(callee)), args);
  // `f.call(self, x)` is a call of `f`.
  const indirect =
    callee?.type === 'member_expression' && /^(?:call|apply)$/.test(callee.field('property')?.text ?? '');
  if (indirect) out.call(out.expression(callee.field('object')));
  const result = out.call(out.expression(callee), args);
  return callee?.field('property')?.text === 'bind' ? guess([out.expression(callee.field('object')), result]) : result;
}

function objectOf(node: Node, out: Recorder): Expression {
  const method = (holder: Node, name: Node | undefined, value: Expression): Expression =>
    out.define(holder, name, 'method', {
      name: keyOf(name),
      value,
      unbound: true,
      traits: ['hooked', holder.token('get') && 'getter'],
    });
  return object(
    node.children.map((part): [string, Expression] => {
      if (part.type === 'spread_element') return ['', out.expression(part.first)];
      if (part.type === 'method_definition')
        return [keyOf(part.field('name')), method(part, part.field('name'), functionOf(part, out))];
      if (part.type !== 'pair') return [part.text, out.expression(part)];
      const [key, value] = [part.field('key'), part.field('value')];
      const isMethod = isFunction(value) && key?.type === 'property_identifier';
      return [keyOf(key) || ' ', isMethod ? method(part, key, out.expression(value)) : out.expression(value)];
    }),
  );
}

function self(node: Node, out: Recorder): Expression {
  const holder = node.within(...OWN_THIS);
  const literal = holder?.parent?.type === 'pair' ? holder.parent.parent : holder?.parent;
  if (literal?.type === 'object') return guess([out.expression(literal)]);
  if (holder?.type === 'method_definition') return holder.token('static') ? out.selfType(node) : out.self(node);
  return holder?.type === 'class_body' || holder?.parent?.type === 'assignment_expression' ? out.self(node) : UNKNOWN;
}

function component(node: Node, out: Recorder): Expression {
  const name = node.field('name');
  if (name?.type === 'identifier' && /^[a-z]/.test(name.text)) out.skip(name);
  else out.call(out.expression(name));
  return foreign();
}

const passOn = (node: Node, out: Recorder): Expression => out.expression(node.first);

export const expressions: ExpressionRules = {
  ...each('identifier shorthand_property_identifier', (node, out) => out.name(node)),
  ...each(FUNCTIONS, functionOf),
  ...each(
    'parenthesized_expression await_expression non_null_expression satisfies_expression instantiation_expression',
    passOn,
  ),
  ...each('string template_string number regex true false', () => foreign()),
  ...each('null undefined', () => NOTHING),
  ...each('jsx_opening_element jsx_self_closing_element', component),
  this: self,
  super: (node, out) => out.super(node),
  object: objectOf,
  call_expression: call,
  array: ({ first }, out) =>
    foreign(
      'Array',
      first?.type === 'spread_element' ? element(out.expression(first.first)) : guess([out.expression(first)]),
    ),
  member_expression: (node, out) => out.member(out.expression(node.field('object')), node.field('property')),
  subscript_expression: (node, out) => element(out.expression(node.field('object'))),
  assignment_expression: (node, out) => out.expression(node.field('right')),
  ternary_expression: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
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
