// Ends found or read code with what an agent would ask next: its callers and tests, and the memories about it.
import type { Call } from '../core/call.ts';
import type { Span } from '../core/definitions.ts';
import { graphOf } from '../graph/open.ts';
import { symbolAt } from '../graph/places.ts';
import { usageLine } from '../graph/usage.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import type { Project } from '../project/project.ts';

interface Noted extends Partial<Span> {
  path?: string;
  symbol?: { line: number };
  notes?: string[];
}

/** `snapshot` is asked for only if one of them is a symbol. */
export async function addUsage(
  project: Project,
  found: readonly Noted[],
  snapshot: () => Promise<Snapshot>,
  _call: Call,
): Promise<void> {
  if (!found.some(({ symbol }) => symbol)) return;
  const graph = await graphOf(project, await snapshot());
  for (const one of found) {
    const file = graph.snapshot.file(one.path ?? '');
    const symbol = file && one.symbol && symbolAt(file, one.symbol.line);
    const line = symbol && usageLine(graph, symbol);
    if (line) one.notes = [line, ...(one.notes ?? [])];
  }
}
