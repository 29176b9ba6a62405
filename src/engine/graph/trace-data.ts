// The trace of a table or an environment variable: the code that uses it.

import { pageOf } from '../../core/pages.ts';
import type { DataReference } from '../../core/references.ts';
import type { Graph } from './graph.ts';
import { describeEdges } from './trace-edges.ts';
import type { TraceRequest, TraceResult } from './trace-result.ts';

export async function traceData(
  graph: Graph,
  reference: DataReference,
  request: TraceRequest,
  inScope: (path: string) => boolean,
): Promise<TraceResult> {
  const { findData, edgesTo } = await import('./application/data-reference.ts');
  const data = await findData(graph, reference);
  const all = edgesTo(graph, data).filter(({ file }) => inScope(file.path));
  const { items, ...page } = pageOf(all, request.cursor, request.limit ?? 100);
  const edges = await describeEdges(
    graph,
    items.map((edge) => ({ ...edge, via: undefined, depth: 1 })),
  );
  const remarks = [`\`read\` ${data.ref} sorts these, and adds where it is declared. ${data.limit}`];
  const none = { possible: 0, otherUses: [], mentions: [], sums: [] };
  return {
    targets: [data.ref],
    edges: edges.map((edge) => ({ ...edge, to: data.ref })),
    ...none,
    remarks,
    ...page,
    gaps: data.gaps,
  };
}
