// `read` for a route, a table or an environment variable. A route gives its handler, with a note on what runs before it.
import type { Call } from '../../../core/call.ts';
import { someOf } from '../../../core/phrases.ts';
import { type DataReference, nameIn, type RouteReference } from '../../../core/references.ts';
import type { Project } from '../../../project/project.ts';
import type { Item, ReadResult } from '../../reading/item.ts';
import type { Graph } from '../graph.ts';
import { openGraph } from '../open.ts';
import { isSymbol, refOf } from '../symbol.ts';
import { findData, itemOf } from './data-reference.ts';
import { placeFor } from './locations.ts';
import { findRoutes, handlerReference, tryAsFile } from './route-reference.ts';
import type { Route } from './routes.ts';

const MAX_COMMENT_LINES = 15;

/** A long comment above a handler is an API description for a generator, and would push the code out of the answer. */
function withoutLongComment(item: Item, { handler, declaredAt }: Route): Item {
  const isDecorated = declaredAt.path === item.path && declaredAt.startLine >= (item.startLine ?? 0);
  const startLine = Math.min(handler?.startLine ?? 0, isDecorated ? declaredAt.startLine : Number.POSITIVE_INFINITY);
  const skipped = startLine - (item.startLine ?? startLine);
  if (item.kind !== 'source' || skipped <= MAX_COMMENT_LINES) return item;
  return { ...item, startLine, text: item.text.split('\n').slice(skipped).join('\n') };
}

function describe(graph: Graph, { ref, framework, declaredAt, handler, middleware = [] }: Route): string {
  const before = middleware.flatMap((location) => placeFor(graph, location) ?? []).filter(isSymbol);
  const names = [...new Set(before.map((symbol) => nameIn(refOf(symbol))))];
  return [
    `${handler ? 'Handles' : 'Declares'} ${ref} (${framework.name}, ${declaredAt.path}:${declaredAt.startLine})`,
    names.length > 0 ? `, after ${someOf(names, 6)}` : '',
    handler ? '.' : '. Its handler is a library function, or was not found.',
  ].join('');
}

export async function readRoute(
  project: Project,
  reference: RouteReference,
  revision: string | undefined,
  call: Call,
  readCode: (reference: string) => Promise<ReadResult>,
): Promise<ReadResult> {
  const file = await tryAsFile(reference, () => openGraph(project, call, revision), readCode);
  if (file) return file;
  const graph = await openGraph(project, call, revision);
  const { chosen, others, gaps } = await findRoutes(graph, reference);
  const result: ReadResult = { items: [], gaps };
  for (const route of chosen) {
    const ref = handlerReference(graph, route);
    const { items, gaps: own } = await readCode(ref);
    const line = (route.handler ?? route.declaredAt).endLine;
    // Overloads share a reference.
    const item = items.find(({ endLine }) => endLine === line) ?? items[0];
    const rivals = others.filter((other) => other.ref === route.ref).map((other) => handlerReference(graph, other));
    const notes = [describe(graph, route), ...(rivals.length > 0 ? [`Also declared for ${someOf(rivals, 3)}.`] : [])];
    if (item) result.items.push({ ...withoutLongComment(item, route), notes });
    result.gaps.push(...own);
  }
  return result;
}

export async function readData(
  project: Project,
  reference: DataReference,
  revision: string | undefined,
  call: Call,
): Promise<ReadResult> {
  const graph = await openGraph(project, call, revision);
  const data = await findData(graph, reference);
  return { items: [itemOf(graph, data)], gaps: data.gaps };
}
