// Calls of overloaded operators.
import { declaredBy } from '../c/declarators.ts';
import { either, memberOf, UNKNOWN } from '../expression.ts';
import type { Node } from '../node.ts';
import type { ExpressionRules, Recorder } from '../recorder.ts';

/**
 * The names that a function declares as objects or references, rather than as pointers or iterators. The linker
 * otherwise treats a pointer as its target, but `p == q` calls no operator.
 */
const objectsIn = new WeakMap<Node, Set<string>>();

const scopeOf = (node: Node): Node | undefined => node.within('function_definition', 'translation_unit');

function objectNames(scope: Node): Set<string> {
  const names = new Set<string>();
  const visit = (node: Node): void => {
    const type = /declaration$|^for_range_loop$/.test(node.type) ? node.field('type') : undefined;
    if (type && /identifier$|^template_type$/.test(type.type) && !/iterator$|_ptr</.test(type.text)) {
      for (const declarator of node.fields('declarator')) {
        const { name, isArray } = declaredBy(declarator);
        if (name && !isArray && name.parent?.type !== 'pointer_declarator') names.add(name.text);
      }
    }
    for (const child of node.children) if (child.type !== 'function_definition') visit(child);
  };
  visit(scope);
  return names;
}

function isObject(node: Node | undefined): boolean {
  if (node?.type === 'parenthesized_expression') return isObject(node.first);
  if (node?.type === 'binary_expression')
    return /^[-+*/<>]{1,2}$/.test(node.field('operator')?.type ?? '') && isObject(node.first);
  if (node?.type === 'pointer_expression') return node.startsWith('*') && node.last?.type === 'this';
  const scope = node?.type === 'identifier' ? scopeOf(node) : undefined;
  if (!node || !scope) return false;
  const names = objectsIn.get(scope) ?? objectNames(scope);
  objectsIn.set(scope, names);
  return names.has(node.text);
}

/** Wraps a rule so that it also records the call of the operator. */
function calling(rule: ExpressionRules[string] | undefined): ExpressionRules[string] {
  return (node: Node, out: Recorder) => {
    const plain = rule?.(node, out) ?? UNKNOWN;
    const isIndex = node.type === 'subscript_expression';
    const operator = isIndex ? node.last : node.field('operator');
    const [left, ...args] = node.children;
    if (!operator || /^(?:&&|\|\|)$/.test(operator.type) || !(isObject(left) || (!isIndex && isObject(args[0]))))
      return plain;
    const name = `operator${isIndex ? '[]' : operator.text}`;
    const member = memberOf(out.expression(left), name);
    const asMember = out.call(out.implied(operator, member, name), isIndex ? operator.children : args);
    if (isIndex) return either(asMember, plain);
    const asFunction = out.call(out.implied(operator, out.lookUp(operator, name), name), node.children);
    return either(asMember, asFunction, plain);
  };
}

export function withOperators(rules: ExpressionRules): ExpressionRules {
  const types = ['binary_expression', 'unary_expression', 'assignment_expression', 'subscript_expression'];
  return { ...rules, ...Object.fromEntries(types.map((type) => [type, calling(rules[type])])) };
}
