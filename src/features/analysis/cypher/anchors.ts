// Chooses where a match starts: at the node that the query's conditions narrow down most.
import { type Place, symbolsIn } from '../../../engine/graph/symbol.ts';
import type { Pass } from '../pass.ts';
import type { Expression } from './syntax.ts';

/** The nodes that pass `test`, which asks only about the node itself. */
export async function nodesWhere(
  { graph, pace }: Pass,
  test: (node: Place) => Promise<boolean>,
  conditions: readonly Expression[],
): Promise<Place[]> {
  const wantsFiles = conditions.some((one) => one.kind === 'label' && one.labels.every((label) => label === 'File'));
  const [name] = conditions.flatMap((one) => {
    const [left, right] = one.kind === 'compare' && one.operator === '=' ? one.operands : [];
    return left?.kind === 'property' && left.name === 'name' && right?.kind === 'literal' ? [right.value] : [];
  });
  const found: Place[] = [];
  for (const file of graph.files) {
    if (await test(file)) found.push(file);
    for (const symbol of wantsFiles ? [] : symbolsIn(file)) {
      if (name !== undefined && symbol.definition.name !== name) continue;
      if (await test(symbol)) found.push(symbol);
      await pace();
    }
    await pace();
  }
  return found;
}

/** Whether the expression can be evaluated without computing any relationship. */
export function isLocal(expression: Expression): boolean {
  return expression.kind !== 'exists' && (!('operands' in expression) || expression.operands.every(isLocal));
}
