// Search in files. `searchCode` sends a request to its mode: files.ts, symbols.ts, text.ts (through grep.ts), or ranked.ts.
// A ranked search parses the query (query.ts), scores words (lexical.ts) and vectors (semantic.ts), adds up the signals
// of files (file-scores.ts) and of passages (scoring.ts) by weights.json, puts exact matches first (exact.ts) and asks
// whether anything fits (confidence.ts). Two signals come from commits: past-commits.ts and word-vectors.ts.
// labels.ts follows a translated text to its use, locales.ts keeps one locale of each, and call-path.ts chains the hits.
// render.ts prints a result. records.ts and prose.ts serve the search in history, discussions and memory.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { parseRouteReference } from '../../core/references.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Project } from '../../project/project.ts';
import { addUsage } from '../graph/notes.ts';
import { flawGaps, skipGaps } from '../indexer/coverage.ts';
import { indexOf } from '../indexer/index.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { callPathOf } from './call-path.ts';
import { searchFiles } from './files.ts';
import { type SearchRequest, type SearchResult, withNotes, withSource } from './hit.ts';
import { beginRanked, type RankedSearch } from './ranked.ts';
import { type Scope, scopeOf } from './scope.ts';
import { searchSymbols } from './symbols.ts';
import { searchText } from './text.ts';

/** Only the ranked modes take a whole bug report. */
const MAX_PATTERN = 2000;
/** A longer query that occurs in a file has enough whole words for the index to find it. */
const MAX_PARTIAL_WORDS = 4;
/** Calls are looked for among this many of the first hits. */
const PATH_HITS = 7;

async function searchIn(
  project: Project,
  snapshot: Snapshot,
  scope: Scope,
  request: SearchRequest,
  begun: RankedSearch | undefined,
  call: Call,
): Promise<SearchResult> {
  const { mode, query } = request;
  if (mode === 'symbol') return searchSymbols(snapshot, scope, request);
  if (!begun) return searchText(project.root, snapshot, scope, request, call);
  if (mode === 'semantic' || query.length > MAX_PATTERN) return begun.run(snapshot, scope);
  // Words are all that the index holds, so punctuation and parts of words are left to a literal search.
  const literal = (): Promise<SearchResult> =>
    searchText(project.root, snapshot, scope, { ...request, query: query.trim() }, call);
  const mostlyMarks = !/\s/.test(query.trim()) && !/[\p{L}\p{N}]{2}/u.test(query);
  const first = mostlyMarks ? await literal() : undefined;
  if (first?.total) return first;
  const ranked = await begun.run(snapshot, scope);
  const isFound = ranked.total > 0 && !ranked.gaps.some(({ code }) => code === 'weak-match');
  if (isFound || first || query.trim().split(/\s+/).length > MAX_PARTIAL_WORDS) return ranked;
  // A name that is neither there in part nor in whole may be abbreviated or mistyped.
  const partial = await literal();
  const other = partial.total > 0 || /\s/.test(query.trim()) ? partial : await searchSymbols(snapshot, scope, request);
  return other.total > 0 ? { ...other, gaps: ranked.gaps.filter(({ code }) => code !== 'weak-match') } : ranked;
}

export async function searchCode(project: Project, request: SearchRequest, call: Call): Promise<SearchResult> {
  const { mode, query, revision } = request;
  if (query.length > MAX_PATTERN && mode !== 'auto' && mode !== 'semantic') {
    throw new LoreError('invalid-input', `In mode "${mode}" a query has at most 2,000 characters. Use a part of it.`);
  }
  const scope = scopeOf(project.root, request);
  if (mode === 'file') return searchFiles(project.root, await treeAt(project, revision), scope, request);

  const ranked = mode === 'auto' || mode === 'semantic' ? beginRanked(project, request, call) : undefined;
  const index = indexOf(project);
  const needsIndex = (mode !== 'text' && mode !== 'regex') || scope.hasKind !== undefined;
  const snapshot = await (needsIndex ? index.snapshot(call, revision, ranked?.terms) : index.cached(revision));
  const found = await searchIn(project, snapshot, scope, request, ranked, call);
  const route = mode === 'auto' && !request.cursor && !request.kind ? parseRouteReference(query) : undefined;
  const result = route
    ? await (await import('./routes.ts')).withHandlerFirst(project, snapshot, scope, route, found)
    : found;

  if (needsIndex) await addUsage(project, snapshot, withNotes(result.hits, request));

  const isFirstPage = ranked && !request.cursor && !result.gaps.some(({ code }) => code === 'weak-match');
  const callPath = isFirstPage ? await callPathOf(project, snapshot, withSource(result.hits, PATH_HITS)) : [];

  const inScope = snapshot.files.filter(({ path }) => scope.hasPath(path));
  const none = result.total === 0;
  const shown = result.hits.slice(0, 3).flatMap(({ path }) => snapshot.file(path) ?? []);
  const gaps = [
    ...(needsIndex ? [...snapshot.gaps, ...flawGaps(none && mode === 'symbol' ? inScope : shown)] : []),
    ...result.gaps,
    ...(none || !needsIndex ? skipGaps(snapshot.skipped.filter(({ path }) => scope.hasPath(path))) : []),
  ];
  if (none && request.path && inScope.length === 0 && !snapshot.pending.some(({ path }) => scope.hasPath(path))) {
    gaps.push({ code: 'skipped', message: `No searchable file matches the path "${request.path}".` });
  }
  return { ...result, ...(callPath.length > 0 && { callPath }), gaps };
}
