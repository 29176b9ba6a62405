// Reads settings from a configuration file that is a program, such as vite.config.ts, without running it.
// Only literals, constants, one-line helper functions and the usual ways to build a path are followed.
import { posix } from 'node:path';
import { parse } from '@babel/parser';
import { at, listOf } from '../parse.ts';

/** A node of Babel's syntax tree. */
interface Node {
  type: string;
  [field: string]: unknown;
}

/** The arguments of the helper function that is being followed. */
type Arguments = ReadonlyMap<string, unknown>;

export interface Setting {
  name: string;
  /** A string, list or object. Parts that could be known only by running the file are `undefined`. */
  value: unknown;
}

/**
 * Placeholders for the file's folder and its package's folder. They are many levels deep, so that `..` does not erase
 * them.
 */
const DEPTH = '/_'.repeat(20);
export const FILE_FOLDER = `/file${DEPTH}`;
export const PACKAGE_FOLDER = `/package${DEPTH}`;

const MAX_STEPS = 20_000;
const MAX_CHARACTERS = 1000;
const MAX_ITEMS = 1000;

const isNode = (value: unknown): value is Node => typeof at(value, 'type') === 'string';
const isText = (value: unknown): value is string => typeof value === 'string';

function nodesIn(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of Object.values(node).flat()) if (isNode(child)) nodes.push(child);
  return nodes;
}

/** The last name of `a`, `a.b` or `a['b']`. */
function lastName(node: unknown): string {
  const last = at(node, 'property') ?? node;
  return String(at(last, 'name') ?? at(last, 'value') ?? '');
}

/** The expression that a function returns, if that is all it does. */
function returnedBy(node: unknown): unknown {
  const body = at(node, 'body');
  if (at(body, 'type') !== 'BlockStatement') return body;
  const [first] = listOf(at(body, 'body'));
  return at(first, 'type') === 'ReturnStatement' ? at(first, 'argument') : undefined;
}

function pathCall(name: string, values: readonly unknown[]): unknown {
  if (name === 'cwd') return PACKAGE_FOLDER;
  if (values.length === 0 || !values.every(isText)) return undefined;
  const [first = '', base = ''] = values;
  if (name === 'resolve') return posix.resolve(PACKAGE_FOLDER, ...values);
  if (name === 'join') return posix.join(...values);
  if (name === 'dirname') return posix.dirname(first);
  if (name === 'URL') return posix.join(base.replace(/[^/]*$/, ''), first);
  return /^(?:fileURLToPath|normalize|normalizePath|realpathSync)$/.test(name) ? first : undefined;
}

function evaluator(nodes: readonly Node[]): (node: unknown) => unknown {
  const constants = new Map<string, unknown>();
  for (const node of nodes.toReversed()) {
    if (node.type === 'VariableDeclarator') constants.set(lastName(node.id), node.init);
    if (node.type === 'FunctionDeclaration') constants.set(lastName(node.id), node);
  }
  let steps = 0;
  const following = new Set<unknown>();
  const follow = (node: unknown, given: Arguments): unknown => {
    if (following.has(node)) return undefined;
    following.add(node);
    const value = evaluate(node, given);
    following.delete(node);
    return value;
  };
  const joined = (parts: readonly unknown[]): string | undefined =>
    parts.every(isText) ? parts.join('').slice(0, MAX_CHARACTERS) : undefined;

  function call(node: Node, given: Arguments): unknown {
    const values = listOf(node.arguments).map((argument) => evaluate(argument, given));
    const helper = at(node.callee, 'type') === 'Identifier' ? constants.get(lastName(node.callee)) : undefined;
    if (!at(helper, 'params')) return pathCall(lastName(node.callee), values);
    const names = listOf(at(helper, 'params')).map(lastName);
    return follow(returnedBy(helper), new Map(names.map((name, index) => [name, values[index]])));
  }

  function member(node: Node, given: Arguments): unknown {
    const name = lastName(node);
    if (at(node.object, 'type') === 'MetaProperty') return name === 'dirname' ? FILE_FOLDER : `${FILE_FOLDER}/file`;
    const holder = evaluate(node.object, given);
    return isText(holder) && /^(?:pathname|href)$/.test(name) ? holder : at(holder, name);
  }

  function entriesOf(property: unknown, given: Arguments): [string, unknown][] {
    if (at(property, 'type') === 'SpreadElement') {
      const spread = evaluate(at(property, 'argument'), given);
      return typeof spread === 'object' && spread ? Object.entries(spread) : [];
    }
    const key = at(property, 'computed') ? evaluate(at(property, 'key'), given) : lastName(at(property, 'key'));
    return isText(key) ? [[key, evaluate(at(property, 'value'), given)]] : [];
  }

  function evaluate(node: unknown, given: Arguments): unknown {
    if (!isNode(node) || steps++ > MAX_STEPS) return undefined;
    switch (node.type) {
      case 'StringLiteral':
        return node.value;
      case 'RegExpLiteral':
        return { pattern: node.pattern };
      case 'TemplateLiteral':
        return joined(
          listOf(node.quasis).flatMap((part, index) => {
            const inserted = listOf(node.expressions)[index];
            return [at(part, 'value', 'cooked'), inserted ? evaluate(inserted, given) : ''];
          }),
        );
      case 'BinaryExpression':
        return node.operator === '+' ? joined([evaluate(node.left, given), evaluate(node.right, given)]) : undefined;
      case 'Identifier': {
        const name = lastName(node);
        if (name === '__dirname') return FILE_FOLDER;
        if (name === '__filename') return `${FILE_FOLDER}/file`;
        return given.has(name) ? given.get(name) : follow(constants.get(name), new Map());
      }
      case 'MemberExpression':
        return member(node, given);
      case 'CallExpression':
      case 'NewExpression':
        return call(node, given);
      case 'ArrayExpression':
        return listOf(node.elements)
          .flatMap((element) => evaluate(element, given))
          .slice(0, MAX_ITEMS);
      case 'ObjectExpression':
        return Object.fromEntries(listOf(node.properties).flatMap((property) => entriesOf(property, given)));
      case 'SpreadElement':
        return evaluate(node.argument, given);
      default:
        // The node only wraps an expression, as `as const` does.
        return evaluate(node.expression, given);
    }
  }
  return (node) => evaluate(node, new Map());
}

/** Finds the settings whose name matches, whether in an object, in an assignment, or in a call such as `set`. */
export function settingsIn(source: string, names: RegExp): Setting[] {
  const options = { sourceType: 'unambiguous', errorRecovery: true, attachComment: false } as const;
  // JSON is read as an expression.
  const program = /^\s*(?:\/\/.*\n\s*)*\{/.test(source) ? `(${source}\n)` : source;
  const nodes = nodesIn(parse(program, { ...options, plugins: ['typescript'] }).program as unknown as Node);
  const evaluate = evaluator(nodes);
  const setting = (holder: unknown, value: () => unknown): Setting[] =>
    names.test(lastName(holder)) ? [{ name: lastName(holder), value: value() }] : [];
  // In `alias.set('a', x).set('b', y)`, each call returns the table.
  const chainStart = (node: unknown): unknown =>
    lastName(at(node, 'callee')) === 'set' ? chainStart(at(node, 'callee', 'object')) : node;
  return nodes.flatMap((node) => {
    if (node.type === 'ObjectProperty') return setting(node.key, () => evaluate(node.value));
    if (node.type === 'AssignmentExpression')
      return [
        ...setting(node.left, () => evaluate(node.right)),
        ...setting(at(node.left, 'object'), () => ({ [lastName(node.left)]: evaluate(node.right) })),
      ];
    if (node.type !== 'CallExpression') return [];
    const [first, second] = listOf(node.arguments);
    const method = lastName(node.callee);
    if (method === 'set') return setting(chainStart(node), () => ({ [String(evaluate(first))]: evaluate(second) }));
    if (method === 'assign') return setting(first, () => evaluate(second));
    return setting(node.callee, () => evaluate(first));
  });
}
