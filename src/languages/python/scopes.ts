// Python's two exceptions to nested scopes: a class body sees its own names, which its methods do not, and `global`
// and `nonlocal` send an assignment to an outer scope.
import type { Node } from '../node.ts';

export const holderOf = (node: Node): Node | undefined =>
  node.within('function_definition', 'class_definition', 'lambda');

/** The ids of class bodies. A node as the value would keep its whole tree alive until the next full collection. */
const classBodyIds = new WeakMap<Node, number>();

/** The body of the class whose member the identifier refers to, if it does. */
export function classBodyOf(identifier: Node): Node | undefined {
  const id = classBodyIds.get(identifier);
  let body = id === undefined ? undefined : identifier.parent;
  while (body && body.id !== id) body = body.parent;
  return body;
}

export function findMemberUses(body: Node): void {
  const bound = new Set<string>();
  const visit = (node: Node): void => {
    // `@size.setter` extends the property, and does not count as a use of it.
    if (node.type === 'decorator' && /\.(?:setter|getter|deleter)$/.test(node.first?.text ?? '')) return;
    if (node.type === 'identifier' && bound.has(node.text)) classBodyIds.set(node, body.id);
    const isDefinition = node.type === 'function_definition' || node.type === 'class_definition';
    for (const child of node.children)
      if (child.fieldName !== 'body' || !(isDefinition || node.type === 'lambda')) visit(child);
    const isAssignment = node.type === 'assignment' && node.field('right');
    const name = isDefinition ? node.field('name') : isAssignment && node.first;
    if (name && name.type === 'identifier') bound.add(name.text);
  };
  visit(body);
}

const declarations = new WeakMap<Node, Map<string, 'global' | 'nonlocal'>>();

export function declareOuter(statement: Node): void {
  const holder = holderOf(statement);
  if (!holder) return;
  const names = declarations.get(holder) ?? new Map();
  for (const { text } of statement.children)
    names.set(text, statement.type === 'global_statement' ? 'global' : 'nonlocal');
  declarations.set(holder, names);
}

export function declaredAs(name: Node): 'global' | 'nonlocal' | undefined {
  const holder = holderOf(name);
  return holder && declarations.get(holder)?.get(name.text);
}
