// Finds where a file puts a function in a variable, field or property, so that calls under that name can be traced.
import { isData } from '../../../core/definitions.ts';
import { type Expression, OP, UNKNOWN } from '../../../languages/expression.ts';
import type { StoredFunction } from '../links.ts';
import type { Draft } from './drafts.ts';
import type { ExpressionTable } from './expression-table.ts';
import type { Placed, Recording } from './recording.ts';

export function writeStoredFunctions(
  { scopes, stored: assignments, uses }: Recording,
  kept: readonly Draft[],
  table: ExpressionTable,
): StoredFunction[] {
  const variableAt = ({ node, label }: Placed): Expression | undefined => {
    const found = scopes.find(node, String(label), false);
    return found?.isVariable ? found.value : undefined;
  };
  /** Nearly all that is read from a variable is data, so only members of `self`, of a result and of what has a name count. */
  const isNamed = (value: Expression): boolean => {
    if (value.op === OP.member) return isNamed(value.operands[0] ?? UNKNOWN);
    if (value.op !== OP.name) return value.op === OP.self || value.op === OP.module || value.op === OP.call;
    const held = variableAt(value as Placed);
    return !held || held.op === OP.self;
  };
  const nameOf = (value: Expression): string | undefined => {
    if (value.op === OP.definition) return (value as Placed).draft?.name;
    if (value.op === OP.guess) return nameOf(value.operands[0] ?? UNKNOWN);
    return (value.op === OP.name || value.op === OP.member) && isNamed(value) ? String(value.label) : undefined;
  };

  const stored = new Map<string, StoredFunction>();
  const add = (from: string | undefined, to: string, value: Expression, key?: Placed): void => {
    if (!from) return;
    const entry: StoredFunction = {
      from,
      to,
      value: table.idOf(value),
      key: (key && table.idOf(key)) || undefined,
      escapes: (key && scopes.functionAt(key.node) !== scopes.file) || undefined,
    };
    if (from !== to || entry.key || entry.escapes) stored.set(`${to} ${entry.value} ${entry.key}`, entry);
  };
  for (const { kind, name, value } of kept) if (isData(kind)) add(nameOf(value), name, value);
  for (const { key, value } of assignments) add(nameOf(value), String(key.label), value, key);
  uses.forEach((use) => {
    const value = use.op === OP.name && use.call ? variableAt(use) : undefined;
    // A callable object is stored under the name of its type.
    const named = value?.op === OP.instance || value?.op === OP.call ? value.operands[0] : value;
    if (value && typeof named?.label === 'string') add(named.label, String(use.label), value);
  });
  return [...stored.values()];
}
