// Edges as results show them: with references for their ends, and the text of their lines.

import { clip } from '../../core/text.ts';
import type { Graph } from './graph.ts';
import { refOf } from './symbol.ts';
import type { TraceEdge } from './trace-result.ts';
import type { Reached } from './trace-walk.ts';

export async function describeEdges(graph: Graph, edges: readonly Reached[]): Promise<TraceEdge[]> {
  const sources = await graph.snapshot.sources(edges.map(({ file }) => file));
  return edges.map(({ from, to, file, line, certainty, kind, depth, through, via }) => ({
    from: refOf(from),
    to: refOf(to),
    site: { path: file.path, line, text: clip(sources.get(file)?.lines[line - 1]?.trim() ?? '', 160) },
    certainty,
    kind,
    depth,
    ...(through && { through: refOf(through) }),
    ...(via && { via }),
  }));
}
