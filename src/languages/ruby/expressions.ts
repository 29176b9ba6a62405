// Converts Ruby's expressions for the linker. A bare name that is not a variable is a call.
import { type Expression, element, foreign, guess, moduleNamed, NOTHING, UNKNOWN } from '../expression.ts';
import { asLast, literals } from '../forms.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Parameter, type Recorder } from '../recorder.ts';
import { queryResult, readMacro } from './libraries.ts';

export const argumentsOf = (node: Node): readonly Node[] => node.field('arguments')?.children ?? [];

/** Methods that take the name of another method. */
const TAKES_NAME = /^(?:send|__send__|public_send|method|try!?)$/;

export function parametersOf(node: Node): Parameter[] {
  return (node.field('parameters')?.children ?? []).map((one) => ({
    name: one.type === 'identifier' ? one : one.field('name'),
    optional: one.type !== 'identifier',
  }));
}

/** Whether `self` is the class there, rather than an instance. */
export function isStatic(node: Node): boolean {
  const holder = node.type.endsWith('method')
    ? node
    : node.within('method', 'singleton_method', 'class', 'module', 'block', 'do_block');
  if (holder?.type === 'method') return holder.within('singleton_class', 'class', 'module')?.type === 'singleton_class';
  // A block in a class's body is usually run on an instance.
  if (holder?.type.endsWith('block')) return !!holder.within('method', 'singleton_method') && isStatic(holder);
  return holder !== undefined;
}

const selfAt = (node: Node, out: Recorder): Expression => (isStatic(node) ? out.selfType(node) : out.self(node));

function bareCall(name: Node, out: Recorder): Expression {
  if (name.text === 'new' && isStatic(name)) return out.use(name, out.selfType(name));
  // A method that `self` lacks may be defined at the top level, or in the class that encloses a mixin.
  const plain = out.lookUp(name);
  return out.member(selfAt(name, out), name, undefined, name.within('class', 'module') ? guess([plain]) : plain);
}

function superCall(node: Node, out: Recorder): Expression {
  return out.member(out.super(node), node, node.within('method', 'singleton_method')?.field('name')?.text);
}

function call(node: Node, out: Recorder): Expression {
  const [receiver, name, block] = [node.field('receiver'), node.field('method'), node.field('block')];
  const holder = out.expression(receiver);
  if (!name) return UNKNOWN;
  if (name.text === 'class') {
    out.skip(name);
    return receiver?.type === 'self' ? out.selfType(node) : UNKNOWN;
  }
  if (receiver && name.text === 'new') {
    out.skip(name);
    return out.call(/^(?:constant|scope_resolution)$/.test(receiver.type) ? holder : out.use(name, holder));
  }
  const isAssigned = node.fieldName === 'left' && node.parent?.type === 'assignment';
  const callee = receiver
    ? out.member(holder, name, isAssigned ? `${name.text}=` : undefined)
    : name.type === 'super'
      ? superCall(name, out)
      : bareCall(name, out);
  const args = argumentsOf(node);
  const [first] = args;
  if (!receiver) readMacro(node, name.text, args, out);
  if (first?.type === 'simple_symbol' && TAKES_NAME.test(name.text))
    out.member(receiver ? holder : out.self(node), first, first.text.slice(1));
  if (block && receiver) out.expect(block, name.text === 'tap' ? foreign('', holder) : foreign('', element(holder)));
  const result = out.call(callee);
  if (/^(?:tap|dup|clone|freeze)$/.test(name.text)) return holder;
  const isOwnModel = !receiver && (isStatic(node) || node.within('lambda', 'method', 'class')?.type === 'lambda');
  const isModel = isOwnModel || /^(?:constant|scope_resolution)$/.test(receiver?.type ?? '');
  return queryResult(name.text, args, { receiver: isOwnModel ? out.selfType(node) : holder, isModel }, result, out);
}

export const expressions: ExpressionRules = {
  identifier: (node, out) => (out.isVariable(node) ? out.name(node) : out.call(bareCall(node, out))),
  constant: (node, out) => out.name(node),
  self: selfAt,
  super: (node, out) => out.call(superCall(node, out)),
  instance_variable: (node, out) => out.member(out.self(node), node),
  scope_resolution: (node, out) =>
    out.member(node.field('scope') ? out.expression(node.field('scope')) : moduleNamed(''), node.field('name')),
  call,
  block_argument: ({ first }, out) =>
    first?.type === 'simple_symbol' ? out.call(out.member(UNKNOWN, first, first.text.slice(1))) : UNKNOWN,
  element_reference: (node, out) => element(out.expression(node.field('object'))),
  ...each('block do_block lambda', (node, out) =>
    out.function(node, { parameters: parametersOf(node), result: UNKNOWN }),
  ),
  ...each('assignment operator_assignment superclass', asLast),
  parenthesized_statements: (node, out) => (node.children.length === 1 ? out.expression(node.first) : UNKNOWN),
  conditional: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
  binary: (node, out) =>
    node.field('operator')?.type === '||' ? guess(node.children.map((side) => out.expression(side))) : UNKNOWN,
  ...literals({
    String: 'string heredoc_beginning',
    Hash: 'hash',
    Integer: 'integer',
    Regexp: 'regex',
    Symbol: 'simple_symbol',
    Boolean: 'true false',
  }),
  array: ({ first }, out) => foreign('Array', out.expression(first)),
  nil: () => NOTHING,
};
