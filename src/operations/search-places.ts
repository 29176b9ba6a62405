// Runs a search in the files, in one kind of record, or in all of them.
import type { Call } from '../core/call.ts';
import { KINDS } from '../core/definitions.ts';
import { LoreError } from '../core/errors.ts';
import { offsetOf, pageAt } from '../core/pages.ts';
import type { RecordHit, RecordHits, RecordQuery } from '../core/records.ts';
import type { Hit, SearchRequest, SearchResult } from '../engine/search/hit.ts';
import { searchCode } from '../engine/search/search.ts';
import { rootGaps } from '../platform/workspace/root-gaps.ts';
import type { Project } from '../project/project.ts';
import { addMemories } from './memory-notes.ts';

type Searcher = (project: Project, query: RecordQuery, call: Call) => Promise<RecordHits>;

const RECORDS = {
  memory: async (...args) => (await import('../features/memory/search.ts')).searchMemories(...args),
  history: async (...args) => (await import('../features/history/search.ts')).searchHistory(...args),
  discussions: async (...args) => (await import('../features/discussions/search.ts')).searchDiscussions(...args),
} satisfies Record<string, Searcher>;

type Request = SearchRequest & Omit<RecordQuery, 'limit'> & { in: keyof typeof RECORDS | 'files' | 'all' };

async function searchOnce(project: Project, request: Request, call: Call): Promise<SearchResult<Hit | RecordHit>> {
  const isLiteral = request.in === 'files' && (request.mode === 'text' || request.mode === 'regex');
  if (!isLiteral && (request.output ?? 'lines') !== 'lines')
    throw new LoreError('invalid-input', '`output` is for the modes "text" and "regex", in files. Give one as `mode`.');
  if (request.in === 'files') {
    const result = await searchCode(project, request, call);
    if (request.revision === undefined && request.mode !== 'file')
      await addMemories(project, result.hits.slice(0, 5), call);
    if (result.total === 0) result.gaps.push(...(await rootGaps(project)));
    return result;
  }
  const offset = offsetOf(request.cursor);
  const limit = request.limit ?? 10;
  const query = { ...request, cursor: undefined, limit: offset + limit };
  const ofFiles = KINDS.some((kind) => kind === request.kind);
  const everywhere =
    request.kind === undefined ? [searchCode, ...Object.values(RECORDS)] : [ofFiles ? searchCode : RECORDS.memory];
  const searchers = request.in === 'all' ? everywhere : [RECORDS[request.in]];
  const results = await Promise.all(searchers.map((searcher) => searcher(project, query, call)));
  // Scores from files, history, discussions and memory cannot be compared, so their hits are interleaved.
  const hits = results
    .flatMap((result) => result.hits.map((hit, rank) => ({ hit, rank })))
    .sort((a, b) => a.rank - b.rank)
    .slice(offset, offset + limit)
    .map(({ hit }) => hit);
  const total = results.reduce((sum, result) => sum + result.total, 0);
  return { hits, ...pageAt(offset, limit, total), gaps: results.flatMap(({ gaps }) => gaps) };
}

export async function searchPlaces(
  project: Project,
  { moreQueries = [], ...request }: Request & { moreQueries?: string[] },
  call: Call,
): Promise<SearchResult<Hit | RecordHit>> {
  if (moreQueries.length > 0 && request.cursor)
    throw new LoreError('invalid-input', 'A cursor continues one query. Give that as `query`, without `moreQueries`.');
  const [first, results] = await Promise.all([
    searchOnce(project, request, call),
    Promise.all(
      moreQueries.map(async (query) => ({ query, ...(await searchOnce(project, { ...request, query }, call)) })),
    ),
  ]);
  if (results.length === 0) return first;
  results.unshift({ query: request.query, ...first });
  const gaps = results.flatMap((result, index) =>
    result.gaps.map((gap) =>
      gap.code === 'weak-match' ? { ...gap, message: `Query ${index + 1}: ${gap.message}` } : gap,
    ),
  );
  return { ...first, results, gaps: [...new Map(gaps.map((gap) => [gap.message, gap])).values()] };
}
