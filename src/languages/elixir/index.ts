// Elixir. The grammar parses nearly everything as a call, so definitions are recognised by the name that is called. A
// module is visible to the whole project by its full name, and the clauses of a function are one definition.
import { type Expression, either, globalName, instance, UNKNOWN } from '../expression.ts';
import { skipAll } from '../forms.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import type { ExpressionRules, Recorder, Rules } from '../recorder.ts';

const FUNCTION = /^def(?:p|macrop?|guardp?|delegate|np?)?$/;
const MODULE = /^def(?:module|protocol|impl)$/;
/** Behaviours of the standard library and of Phoenix call these. */
const CALLBACK =
  /^(?:__\w+__|handle_\w+|init|start|start_link|child_spec|terminate|code_change|call|mount|render|update|run)$/;

const calledBy = (node: Node | undefined): string =>
  node?.type === 'call' && node.first?.type === 'identifier' ? node.first.text : '';
const argumentsOf = (node: Node | undefined): readonly Node[] => node?.child('arguments')?.children ?? [];
const operatorOf = (node: Node | undefined): string => node?.field('operator')?.text ?? '';

function optionOf(call: Node, key: string): Node | undefined {
  return argumentsOf(call)
    .at(-1)
    ?.all('pair')
    .find(({ first }) => first?.text.trim() === `${key}:`)?.last;
}

function moduleAround(node: Node): Node | undefined {
  let outer = node.within('do_block')?.parent;
  while (outer && !MODULE.test(calledBy(outer))) outer = outer.within('do_block')?.parent;
  return outer;
}

/** For each module's definition and each file: its own full name under `__MODULE__`, and its aliases. */
const aliases = new WeakMap<Node, Map<string, string>>();

function addAlias(scope: Node, name: string, full: string): void {
  aliases.set(scope, (aliases.get(scope) ?? new Map<string, string>()).set(name, full));
}

const scopeOf = (node: Node): Node => moduleAround(node) ?? node.within('source') ?? node;

function fullName(node: Node, written = node.text): string {
  const [first = '', ...rest] = written.split('.');
  for (let scope: Node | undefined = scopeOf(node); scope; scope = scope.parent && scopeOf(scope)) {
    const known = aliases.get(scope)?.get(first);
    if (known) return [known, ...rest].join('.');
  }
  return written;
}

function moduleAt(node: Node, full: string, out: Recorder): Expression {
  const last = node.matches(/\w+$/g)[0] ?? node;
  return out.use(last, either(out.lookUp(node, globalName(full))), full.replace(/.*\./, ''));
}

function defineModule(node: Node, out: Recorder): void {
  const [name] = argumentsOf(node);
  if (!name) return;
  const [outer, isImplementation] = [aliases.get(scopeOf(node))?.get('__MODULE__'), calledBy(node) === 'defimpl'];
  const full = isImplementation
    ? `${name.text}.${optionOf(node, 'for')?.text ?? outer}`
    : outer
      ? `${outer}.${name.text}`
      : name.text;
  const written = isImplementation ? full : name.text;
  const defined = out.define(node, name.matches(/\w+$/g)[0], 'module', {
    name: written.replace(/.*\./, ''),
    ownerName: /^(.*)\./.exec(written)?.[1],
    unbound: true,
    traits: ['exported', isImplementation && 'usedImplicitly'],
  });
  addAlias(node, '__MODULE__', full);
  if (isImplementation) return;
  out.skip(name);
  out.export(globalName(full), defined);
  const first = name.text.replace(/\..*/, '');
  if (outer) addAlias(scopeOf(node), first, `${outer}.${first}`);
}

/** The call that names a function and its parameters, without its guard. */
function headOf(clause: Node | undefined): Node | undefined {
  const [first] = FUNCTION.test(calledBy(clause)) ? argumentsOf(clause) : [];
  return operatorOf(first) === 'when' ? first?.first : first;
}

function bindPattern(pattern: Node | undefined, out: Recorder, how: Parameters<Recorder['bind']>[2]): void {
  if (pattern?.type === 'identifier' && pattern.text !== '__MODULE__') out.bind(pattern, UNKNOWN, how);
  if (!pattern || pattern.type === 'unary_operator' || pattern.type === 'call') return;
  const hasPlainRight = /^(?:\\\\|when|::)$/.test(operatorOf(pattern));
  for (const part of hasPlainRight ? pattern.children.slice(0, 1) : pattern.children) bindPattern(part, out, how);
}

/** Maps each later clause of a function to the definition that its first clause made. */
const laterClauses = new WeakMap<Node, Expression>();

function defineFunction(node: Node, out: Recorder): void {
  const head = headOf(node);
  const nameOf = (one: Node | undefined): Node | undefined => (one?.type === 'call' ? one.first : one);
  const [name, given] = [nameOf(head), argumentsOf(head)];
  if (name?.type !== 'identifier') return;
  const value = out.function(node, { parameters: given.map((one) => ({ optional: operatorOf(one) === '\\\\' })) });
  for (const pattern of given) bindPattern(pattern, out, { in: node });
  const continued = laterClauses.get(node);
  if (continued) out.use(name, either(continued));
  out.skip(name);
  out.skip(head);
  if (continued) return;
  const siblings = node.parent?.children ?? [];
  const position = siblings.indexOf(node);
  const through: Node[] = [];
  for (let index = position + 1; index < siblings.length; index++) {
    const [next, other] = [siblings[index] as Node, headOf(siblings[index])];
    if (next.startsWith('@')) continue;
    if (nameOf(other)?.text !== name.text || argumentsOf(other).length !== given.length) break;
    through.push(next);
  }
  const isCallback = CALLBACK.test(name.text) || siblings[position - 1]?.startsWith('@impl');
  const isPrivate = calledBy(node).endsWith('p');
  const defined = out.define(node, name, calledBy(node).includes('macro') ? 'macro' : 'function', {
    value,
    through,
    unbound: true,
    traits: [!isPrivate && 'exported', !isPrivate && isCallback && 'usedImplicitly'],
  });
  for (const clause of through) laterClauses.set(clause, defined);
}

function directive(node: Node, out: Recorder): void {
  const [target] = argumentsOf(node);
  const isGroup = target?.type === 'dot' && target.last?.type === 'tuple';
  for (const name of isGroup ? (target.last?.children ?? []) : target ? [target] : []) {
    const full = fullName(node, isGroup ? `${target.first?.text}.${name.text}` : name.text);
    const as = optionOf(node, 'as');
    moduleAt(name, full, out);
    out.import(node, out.lookUp(name, globalName(full)), calledBy(node) === 'import' ? { as: '*' } : {});
    if (as || calledBy(node) === 'alias') addAlias(scopeOf(node), as?.text ?? full.replace(/.*\./, ''), full);
  }
  skipAll(node, out);
}

const rules: Rules = {
  call(node, out) {
    const [called, [first, second]] = [calledBy(node), argumentsOf(node)];
    if (MODULE.test(called)) defineModule(node, out);
    else if (FUNCTION.test(called)) defineFunction(node, out);
    else if (/^(?:alias|import|require|use)$/.test(called)) directive(node, out);
    else if (/^(?:test|describe|property)$/.test(called) && first?.type === 'string') {
      out.define(node, first, 'test', { name: first.text.slice(1, -1), traits: [called !== 'describe' && 'test'] });
      out.scope(node);
      bindPattern(second, out, { in: node });
    }
  },
  unary_operator(node, out) {
    const { first } = node;
    if (!node.startsWith('@')) return;
    out.skip(first?.type === 'call' ? first.first : first);
    out.skip(first);
    if (/^(?:doc|moduledoc|typedoc)$/.test(calledBy(first))) out.comment(node);
    else if (/^(?:spec|impl|deprecated|tag)$/.test(calledBy(first))) out.attribute(node);
    if (calledBy(first) === 'spec') out.functionName(node.matches(/(?<=^@spec\s+)[\w?!]+/g)[0]);
    // A type in a spec looks like a call, but is not one.
    if (/^(?:spec|typep?|opaque|callback|macrocallback)$/.test(calledBy(first))) skipCalls(node, out);
  },
  binary_operator(node, out) {
    if (/^(?:=|<-)$/.test(operatorOf(node)) && !headOf(node.within('call'))?.text.includes(node.text))
      bindPattern(node.first, out, { after: node });
  },
  stab_clause(node, out) {
    if (calledBy(node.parent?.parent) !== 'cond') bindPattern(node.field('left'), out, { in: node });
  },
};

function skipCalls(node: Node, out: Recorder): void {
  if (node.type === 'call' || node.type === 'identifier') out.skip(node);
  for (const child of node.children) skipCalls(child, out);
}

function call(node: Node, callee: Node | undefined, out: Recorder): Expression {
  const { parent } = node;
  const piped = operatorOf(parent) === '|>' && parent?.last === node ? parent.children.slice(0, 1) : [];
  // `map.key` and `fun.(…)` name no function.
  const isQualified = callee?.type === 'dot' && callee.last?.type === 'identifier' && callee.children.length === 2;
  if (isQualified && callee.first?.type !== 'alias' && !node.child('arguments') && !/^__MODULE__/.test(callee.text)) {
    out.skip(callee.last);
    return UNKNOWN;
  }
  const target = isQualified
    ? out.member(out.expression(callee.first), callee.last)
    : callee?.type === 'identifier'
      ? out.functionName(callee)
      : UNKNOWN;
  // `&Cart.total/1` passes the function on.
  if (operatorOf(parent) === '/' && parent?.parent?.startsWith('&') && !node.child('arguments')) return target;
  return out.call(target, [
    ...piped,
    ...argumentsOf(node),
    ...(argumentsOf(node).at(-1)?.type === 'keywords' ? [] : node.all('do_block')),
  ]);
}

const expressions: ExpressionRules = {
  alias: (node, out) => moduleAt(node, fullName(node), out),
  struct: ({ first }, out) => instance(out.expression(first)),
  call: (node, out) => call(node, node.first, out),
  identifier(node, out) {
    if (node.text === '__MODULE__') return out.lookUp(node, globalName(fullName(node)));
    return operatorOf(node.parent) === '|>' && node.parent?.last === node ? call(node, node, out) : out.name(node);
  },
};

export const elixir: Language = {
  name: 'Elixir',
  files: ['.ex', '.exs'],
  interpreters: ['elixir'],
  role: 'code',
  grammar: { name: 'elixir', rules, expressions, unoptimised: true },
  linking: { family: 'elixir', visibility: 'exports', implicitSelf: true, overloads: {} },
};
