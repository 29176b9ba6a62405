// Finds lines that look like routes but gave none, so that an unknown framework or form is never missed in silence.
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { HTTP_METHODS } from '../../../ecosystems/frameworks/shared/handlers.ts';
import { WORD_ROLE } from '../../indexer/word-roles.ts';
import type { Graph } from '../graph.ts';
import { contextOf } from '../line-context.ts';
import { findOccurrences, type Occurrence } from '../occurrences.ts';
import { isTestCode } from '../test-cases.ts';
import { locationOfLine, placeFor } from './locations.ts';
import type { RouteTable } from './routes.ts';
import { isServed } from './texts.ts';

const VERBS = [...HTTP_METHODS, 'ROUTE'].flatMap((verb) => [
  verb,
  verb.toLowerCase(),
  verb[0] + verb.slice(1).toLowerCase(),
]);
const DECORATOR = /^\s*(?:@|#?\[)(?:\w+\.)*$/;
/** An HTTP client has the same methods, so the receiver must be named like a router. */
const ROUTER = /(?:\b(?:[a-z]|app|mux|server)|(?:[Rr]outer|[Rr]outes?|[Gg]roup))(?:\.|->|::)$/;

function looksLikeRoute(occurrence: Occurrence): boolean {
  const { before, after } = contextOf(occurrence);
  const [path, comma] = /^\(\s*["'`]\/[^"'`]*["'`](,)?/.exec(after) ?? [];
  // A router's `route` method opens a group, whose own routes are found by their verbs.
  const isOnRouter = !!comma && ROUTER.test(before) && occurrence.name.toLowerCase() !== 'route';
  return occurrence.role === WORD_ROLE.site && !!path && (DECORATOR.test(before) || isOnRouter);
}

export async function unreadRouteGaps(
  graph: Graph,
  { routes }: RouteTable,
  inScope: (path: string) => boolean = () => true,
): Promise<Gap[]> {
  const declared = groupBy(
    routes.map(({ declaredAt }) => declaredAt),
    ({ path }) => path,
  );
  const isSearched = (path: string): boolean => {
    const file = graph.snapshot.file(path);
    return file?.language.role === 'code' && isServed(file) && inScope(path);
  };
  const unread = (await findOccurrences(graph, VERBS, isSearched)).filter(looksLikeRoute).filter(({ file, line }) => {
    const isRead = declared.get(file.path)?.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return !isRead && !isTestCode(graph, placeFor(graph, locationOfLine(file.path, line)) ?? file);
  });
  if (unread.length === 0) return [];
  const places = [...groupBy(unread, ({ file }) => file.path)].map(([path, [first]]) => `${path}:${first?.line}`);
  const message = `Not read: ${count(unread.length, 'line')} that may declare routes, from ${someOf(places)}. Use \`search\` for them.`;
  return [{ code: 'unread-routes', message }];
}
