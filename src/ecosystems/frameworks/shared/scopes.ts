// Finds what declares or assigns a name within its own file.
import { type Code, type CodeOf, childrenOf, enclosing, nameOf, rootOf } from '../../../languages/code.ts';

export type Binding = CodeOf<'assign' | 'function' | 'class'>;

const tables = new WeakMap<Code, Map<string, Binding[]>>();

function collect(code: Code, table: Map<string, Binding[]>): void {
  for (const child of childrenOf(code)) {
    const isScope = child.kind === 'function' || child.kind === 'class';
    if (!isScope) collect(child, table);
    // A method of an object literal does not bind its name.
    if (code.kind === 'pair') continue;
    if (!isScope && !(child.kind === 'assign' && child.target.kind === 'name')) continue;
    if (!table.get(nameOf(child))?.push(child)) table.set(nameOf(child), [child]);
  }
}

/** What a file, a class or a function binds to the name, in the order of the text. */
export function bindingsIn(scope: Code, name: string): readonly Binding[] {
  let table = tables.get(scope);
  if (!table) {
    table = new Map();
    collect(scope, table);
    tables.set(scope, table);
  }
  return table.get(name) ?? [];
}

export const scopeOf = (code: Code): Code => enclosing(code, 'function', 'class') ?? rootOf(code);

const holds = (outer: Code | undefined, inner: Code | undefined): boolean =>
  inner !== undefined && (inner === outer || holds(outer, inner.parent));

function isSkippable(binding: Binding, use: Code | undefined): boolean {
  const isAddition =
    binding.kind === 'assign' && binding.value?.kind === 'concat' && nameOf(binding.value.parts[0]) === nameOf(binding);
  for (let outer = binding.parent; outer?.kind === 'block' && !isAddition; outer = outer.parent)
    if (outer.isConditional) return !holds(outer, use);
  return false;
}

/**
 * The bindings that may hold at the use, or at the end of the scope: the last one, and earlier ones while the later
 * are conditional. A conditional addition to a list counts as made, since every route that may exist is wanted.
 */
export function bindingsAt(scope: Code, name: string, use?: Code): Binding[] {
  const visible = bindingsIn(scope, name).filter(
    (binding) => !use || binding.kind !== 'assign' || !binding.declares || holds(binding.parent, use),
  );
  // Code in a nested function runs later, so it sees the scope's last assignment.
  const runsInOrder = use && scopeOf(use) === scope;
  const earlier = visible.filter(({ kind, end }) => !runsInOrder || kind !== 'assign' || end < use.end);
  const found: Binding[] = [];
  for (const binding of earlier.toReversed()) {
    if (runsInOrder && holds(binding, use) && binding.kind === 'assign') continue;
    found.push(binding);
    if (!isSkippable(binding, use)) break;
  }
  return found;
}

export function isImport(code: Code | undefined): boolean {
  if (code?.kind === 'assign') return isImport(code.value);
  return code?.kind === 'module' || (code?.kind === 'member' && isImport(code.of));
}
