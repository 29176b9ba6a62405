// The scopes of one file, and what a name means at a place in it.
import { type Expression, guess, NOTHING, OP, union } from '../../../languages/expression.ts';
import type { Node } from '../../../languages/node.ts';

export interface Binding {
  value: Expression;
  /** A definition or import is visible in its whole scope. A variable has its value from the offset `from` on. */
  kind: 'definition' | 'import' | 'declared' | 'assigned';
  from: number;
  /** Before `from`, the name means whatever it does outside the scope, as on the right of `let load = load()`. */
  isVisibleOnlyAfter?: boolean;
  /** The block that it is in, if that block may be skipped, as a branch of an `if` may. */
  block?: Node;
}

export interface Scope {
  node: Node;
  bindings: Map<string, Binding[]>;
  /** A bare name may be a member of this. */
  implicit?: Expression;
  /** Set for a function: the values that it returns, or its stated result. */
  function?: { returned: Expression[]; result?: Expression };
}

export interface Found {
  scope: Scope;
  value: Expression;
  isVariable: boolean;
}

/** A variable that is assigned more often than this is judged by its last assignments alone. */
const MAX_BRANCHES = 4;

function lastBefore(bindings: readonly Binding[], position: number): number {
  let low = 0;
  let high = bindings.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((bindings[middle] as Binding).from <= position) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function isVisibleAt(bindings: readonly Binding[], position: number): boolean {
  for (const { isVisibleOnlyAfter, from } of bindings) if (!isVisibleOnlyAfter || from <= position) return true;
  return false;
}

function valueAt(bindings: readonly Binding[], position: number): Expression {
  const first = bindings[0];
  if (!first || bindings.length === 1 || first.kind === 'declared') return first?.value ?? NOTHING;
  if (first.kind !== 'assigned') {
    const lasting = bindings.slice(0, 12).filter(({ kind }) => kind !== 'assigned');
    // Two functions of one name in one scope: the nearest above is meant. A type and a value are told apart later.
    const local = bindings[lastBefore(bindings, position)];
    if (local?.block && local.block.end >= position && local.block.parent) return local.value;
    return union(lasting.map(({ value }) => value));
  }
  const reaching: Expression[] = [];
  for (let index = Math.max(0, lastBefore(bindings, position)); index >= 0 && reaching.length < MAX_BRANCHES; index--) {
    const { value, block } = bindings[index] as Binding;
    reaching.push(value);
    if (!block || (block.start <= position && position <= block.end)) break;
  }
  const only = reaching[0] ?? NOTHING;
  if (reaching.length > 1) return guess(reaching);
  // A variable that starts empty is filled elsewhere, as in a test's set-up.
  return only === NOTHING ? guess(bindings.slice(0, MAX_BRANCHES).map(({ value }) => value)) : only;
}

export class Scopes {
  readonly file: Scope;
  readonly #opened: (Scope | undefined)[];
  readonly #around: (Scope | undefined)[];

  constructor(root: Node, nodeCount: number) {
    this.#opened = new Array(nodeCount);
    this.#around = new Array(nodeCount);
    this.file = this.open(root);
  }

  open(node: Node): Scope {
    const scope = this.#opened[node.id] ?? { node, bindings: new Map() };
    this.#opened[node.id] = scope;
    return scope;
  }

  /** The innermost scope that is open on the node or above it. */
  at(node: Node | undefined): Scope {
    for (let outer = node; outer; outer = outer.parent) {
      const scope = this.#opened[outer.id];
      if (scope) return scope;
    }
    return this.file;
  }

  functionAt(node: Node | undefined): Scope {
    let scope = this.at(node);
    while (!scope.function && scope !== this.file) scope = this.at(scope.node.parent);
    return scope;
  }

  add(scope: Scope, name: string, binding: Binding): void {
    const bindings = scope.bindings.get(name);
    if (!bindings) scope.bindings.set(name, [binding]);
    else if (binding.kind === 'declared' && bindings[0]?.kind === 'assigned') bindings.unshift(binding);
    else bindings.push(binding);
  }

  holding(node: Node, name: string): Scope | undefined {
    let scope = this.at(node);
    while (!scope.bindings.has(name) && scope !== this.file) scope = this.at(scope.node.parent);
    return scope.bindings.has(name) ? scope : undefined;
  }

  /** Call this only after the walk, when every scope is known. */
  find(node: Node, name: string, skipVariables: boolean): Found | undefined {
    for (let scope = this.#settled(node); ; scope = this.#settled(scope.node.parent)) {
      const bindings = scope.bindings.get(name);
      if (bindings && isVisibleAt(bindings, node.start)) {
        const { kind, value } = bindings[0] as Binding;
        const isVariable = kind === 'declared' || kind === 'assigned';
        if (!(skipVariables && isVariable && value.op !== OP.typeVariable))
          return { scope, value: valueAt(bindings, node.start), isVariable };
      }
      if (scope === this.file) return undefined;
    }
  }

  /**
   * Returns the values whose members a bare name may refer to, from the nearest scope up to the one that declares it.
   */
  implicitAt(node: Node, declaring: Scope | undefined): Expression[] {
    const values: Expression[] = [];
    let scope = this.#settled(node);
    for (
      ;
      scope !== this.file && scope !== declaring && values.length < MAX_BRANCHES;
      scope = this.#settled(scope.node.parent)
    )
      if (scope.implicit) values.push(scope.implicit);
    return values;
  }

  #settled(node: Node | undefined): Scope {
    if (!node) return this.file;
    const scope = this.#opened[node.id] ?? this.#around[node.id] ?? this.#settled(node.parent);
    this.#around[node.id] = scope;
    return scope;
  }
}
