// The uses of names and members that an edit brings into a file, and searches for what might explain one.

import { qualifiedName } from '../../../core/definitions.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import { nameFilter } from '../../../engine/graph/occurrences.ts';
import { namedBy } from '../../../engine/graph/sites.ts';
import { NAMED_OPS, SITE, type Site } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { OP, type Op } from '../../../languages/expression.ts';
import { batchesOf } from '../../../platform/workspace/tree.ts';
import type { Comparison, Edited } from './comparison.ts';
import { hasCodeChecks } from './syntax-trees.ts';

export interface Use extends Site {
  /** The expression for the name itself, also where it is called. */
  named: number;
  /** False for a name that no scope of the file declares. */
  isMember: boolean;
}

const DEFINITION_OPS: readonly Op[] = [OP.definition, OP.self, OP.selfType, OP.super];
const SPELLED_DEPTH = 6;
const BATCH_BYTES = 500_000;

export function usesIn(graph: Graph, file: IndexedFile, name?: string): Use[] {
  const links = graph.links(file);
  return links.sites(name).flatMap((site): Use | [] => {
    const named = namedBy(graph, file, site);
    const op = links.op(named);
    const isMember = op === OP.member || op === OP.key;
    const isUse = site.kind !== SITE.import && (isMember || op === OP.free) && links.name(named) === site.name;
    return isUse ? { ...site, named, isMember } : [];
  });
}

/** Serialises an expression so that it can be compared across two versions of a file. */
function spelling(graph: Graph, file: IndexedFile, expressionId: number, depth = 0): string {
  const links = graph.links(file);
  const op = links.op(expressionId);
  const { definitions } = file.facts;
  const definition = DEFINITION_OPS.includes(op) ? definitions[links.label(expressionId)] : undefined;
  const label = definition ? qualifiedName(definitions, definition) : NAMED_OPS.has(op) ? links.name(expressionId) : '';
  const [first] = links.operands(expressionId);
  return `${op} ${label} ${first && depth < SPELLED_DEPTH ? spelling(graph, file, first, depth + 1) : ''}`;
}

/** A use that the old version had too is either right, or not this edit's mistake. */
export function newUses({ before, after }: Comparison, { old, file, splices }: Edited): Use[] {
  if (!hasCodeChecks(file) || (old && splices.length === 0)) return [];
  const known = new Set(old ? usesIn(before, old).map(({ named }) => spelling(before, old, named)) : []);
  return usesIn(after, file).filter(({ named }) => !known.has(spelling(after, file, named)));
}

export const isResolved = (graph: Graph, file: IndexedFile, { named }: Use): boolean =>
  graph.evaluate(file, named).some(({ kind }) => kind !== 'foreign');

/** Whether any of the files that hold the name as a word passes the test. */
export async function someHolder(
  { snapshot }: Graph,
  name: string,
  files: readonly IndexedFile[],
  test: (file: { path: string; text: string }) => boolean,
): Promise<boolean> {
  const namesIn = nameFilter([name]);
  const holders = files.filter((file) => namesIn(file).length > 0);
  for (const batch of batchesOf(holders, BATCH_BYTES))
    for (const [{ path }, { text }] of await snapshot.sources(batch)) if (test({ path, text })) return true;
  return false;
}
