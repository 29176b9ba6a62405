// `trace`: walks the graph from a target, or finds the way from one symbol to another.
// `places.ts` resolves the target, `trace-walk.ts` finds the edges, `trace-account.ts` explains the other lines that
// hold the name, and `trace-notes.ts` says what was left out. `render.ts` turns the result into text.

import type { Call } from '../../core/call.ts';
import { pageOf } from '../../core/pages.ts';
import { parseDataReference, spanText } from '../../core/references.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { openGraph } from './open.ts';
import { partialNameMentions } from './partial-names.ts';
import { placesOf } from './places.ts';
import { isSymbol, refOf, symbolsIn } from './symbol.ts';
import { describeMention, unsearchedGaps, withAccount } from './trace-account.ts';
import { traceData } from './trace-data.ts';
import { describeEdges } from './trace-edges.ts';
import { gapsOf, remarksOn } from './trace-notes.ts';
import type { TraceRequest, TraceResult } from './trace-result.ts';
import { follow, pathTo, stackFor } from './trace-walk.ts';

const MAX_TARGETS = 5;
const MAX_OTHER_USES = 3;

export async function trace(project: Project, request: TraceRequest, call: Call): Promise<TraceResult> {
  const { to } = request;
  const inScope = pathFilter(project.root, request.path);
  const graph = await openGraph(project, call, request.revision);
  const asked =
    to === undefined && /^(?:callers|references)$/.test(request.direction) && parseDataReference(request.target);
  if (asked) return traceData(graph, asked, request, inScope);
  const { places, gaps: targetGaps } = await placesOf(project, graph, request.target, call);
  const symbols = places.filter((place) => 'definition' in place);
  if (symbols.length > MAX_TARGETS && new Set(symbols.map(({ file }) => file)).size > 1) {
    const candidates = symbols.map(
      (symbol) => `${refOf(symbol)}  ${symbol.definition.kind}, lines ${spanText(symbol.definition)}`,
    );
    const { items, ...page } = pageOf(candidates, request.cursor, request.limit ?? 100);
    return {
      targets: [],
      candidates: items,
      edges: [],
      possible: 0,
      otherUses: [],
      mentions: [],
      sums: [],
      remarks: [],
      ...page,
      gaps: [...graph.snapshot.gaps],
    };
  }
  const stack = await stackFor(graph, places, request);
  const { reached, cut } =
    to === undefined
      ? await follow(graph, stack, places, request)
      : await pathTo(project, graph, stack, places, to, call);
  const found = to === undefined ? reached.filter(({ file }) => inScope(file.path)) : reached;
  const limit = request.limit ?? 100;
  // The file of a template or a component stands for it, so that other lines with its name are found.
  const inFile = places.length === 1 ? places.flatMap((place) => (isSymbol(place) ? [] : symbolsIn(place))) : [];
  const accounted = [
    ...symbols,
    ...inFile.filter(({ definition }) => /^(?:template|component)$/.test(definition.kind)),
  ];
  const isAccounted = to === undefined && /^(?:callers|references)$/.test(request.direction) && accounted.length > 0;
  const {
    edges: all,
    otherUses,
    mentions,
    sums,
    flawed,
  } = isAccounted
    ? await withAccount(graph, accounted, found, request.direction === 'references', inScope)
    : { edges: found, otherUses: [], mentions: [], sums: [], flawed: [] };
  const partial = isAccounted
    ? await partialNameMentions(graph, accounted, { edges: [...all, ...otherUses], mentions }, inScope)
    : [];
  const { items, ...page } = pageOf(all, request.cursor, limit);
  return {
    targets: places.length > MAX_TARGETS ? [request.target] : [...new Set(places.map(refOf))],
    edges: await describeEdges(graph, items),
    possible: all.filter(({ certainty }) => certainty === 'possible').length,
    otherUses: await describeEdges(
      graph,
      otherUses.slice(0, MAX_OTHER_USES).map((edge) => ({ ...edge, depth: 1 })),
    ),
    mentions: [...partial, ...mentions].slice(0, limit).map(describeMention),
    // Most code names a template without its file extensions, so lines with the whole name are not worth counting.
    sums: symbols.length > 0 ? sums : [],
    remarks: to === undefined ? remarksOn(graph, stack, places, request, all) : [],
    ...page,
    gaps: [
      ...targetGaps,
      ...stack.gaps,
      ...gapsOf(graph, places, cut, flawed),
      ...(isAccounted ? unsearchedGaps(project, graph, inScope) : []),
    ],
  };
}
