// The `auto` and `semantic` modes.
import { basename } from 'node:path';
import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { pageOf } from '../../core/pages.ts';
import type { Project } from '../../project/project.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import type { Card } from '../indexer/vectors.ts';
import { confidenceOf } from './confidence.ts';
import { corpusOf, type Entry } from './corpus.ts';
import { type Exact, exactFiles, exactPhrases, exactSymbols, looseSymbols } from './exact.ts';
import { type Evidence, type Fusion, fuse } from './fusion.ts';
import { type Hit, innermost, type SearchRequest, type SearchResult, withSource } from './hit.ts';
import { scoreWords } from './lexical.ts';
import { embedQuery, type MeaningRequest, scoreMeaning } from './meaning.ts';
import { ordered, type Ranked, spread } from './order.ts';
import { priorFor } from './priors.ts';
import { parseQuery, type Query } from './query.ts';
import { alsoNote, type Candidate, explain, hitOf } from './ranked-hit.ts';
import type { Scope } from './scope.ts';

interface Question {
  query: Query;
  vector: MeaningRequest['query'];
}

export interface RankedSearch {
  terms: ReadonlySet<number>;
  run(snapshot: Snapshot, scope: Scope): Promise<SearchResult>;
}

/** Below this cosine, a chunk that shares no word with the query is not a candidate. */
const RELATED = 0.2;
const MOST_FILES = 60;
const WEAK_HITS = 5;
const WEAK: Gap = {
  code: 'weak-match',
  message: 'No good match; these are only the nearest. The repository may not have this.',
};

function candidatesOf({ lexical, meaning }: Evidence, fusion: Fusion, { hasKind }: Scope): Ranked[] {
  const candidates: Ranked[] = [];
  let files = 0;
  for (const entry of fusion.entries) {
    const { facts } = entry.file;
    const before = candidates.length;
    for (let chunk = 0; chunk < facts.chunkCount; chunk++) {
      const at = entry.first + chunk;
      const matches =
        lexical.text[at] || (meaning?.chunk[at] ?? 0) > RELATED || (chunk === 0 && lexical.path[entry.index]);
      if (!matches || (hasKind && !hasKind(facts.definitions[facts.field(chunk, CHUNK.definition)]))) continue;
      candidates.push({ entry, chunk, score: fusion.score(entry, chunk) });
    }
    if (candidates.length > before && ++files === MOST_FILES) break;
  }
  return candidates;
}

function lifted(exact: Exact, fusion: Fusion): Candidate {
  const { entry, line, bonus } = exact;
  const { facts } = entry.file;
  const chunk = facts.chunkAt(line);
  const score = facts.chunkCount > 0 ? fusion.score(entry, chunk) + fusion.prior(entry, chunk) * bonus : bonus;
  return { entry, chunk, exact, score };
}

async function searchRanked(
  project: Project,
  snapshot: Snapshot,
  scope: Scope,
  { query, vector }: Question,
  request: SearchRequest,
  call: Call,
): Promise<SearchResult> {
  const corpus = corpusOf(snapshot);
  const entries = corpus.entries.filter(({ file }) => scope.hasPath(file.path));
  const prior = priorFor(query.text);
  const lexical = scoreWords(corpus, query);
  const thorough = request.mode === 'semantic';

  const cardPromise = ({ file, chunk }: Card): number =>
    prior(file) * (lexical.text[(corpus.entryOf.get(file)?.first ?? 0) + chunk] ?? 0);
  const { meaning, gaps } = await scoreMeaning(
    project,
    snapshot,
    { query: vector, promise: cardPromise, thorough },
    call,
  );
  const evidence = { query, lexical, meaning, prior, byMeaning: thorough && meaning !== undefined };
  const fusion = await fuse(snapshot, entries, evidence);

  const filePromise = (entry: Entry): number => prior(entry.file) * (lexical.file[entry.index] ?? 0);
  const exacts = thorough
    ? []
    : [
        ...exactSymbols(corpus, entries, query),
        ...looseSymbols(entries, query),
        ...exactFiles(entries, query),
        ...(await exactPhrases(snapshot, entries, lexical, query, filePromise)),
      ];
  const inKind = exacts.filter(
    ({ entry, line, definition }) => scope.hasKind?.(definition ?? innermost(entry.file, line)) ?? true,
  );

  const confidence = inKind.length > 0 ? 'good' : confidenceOf(query, lexical, gaps.length > 0 ? undefined : meaning);
  const candidates = confidence === 'none' ? [] : candidatesOf(evidence, fusion, scope);
  const all = ordered([...spread(inKind.map((exact) => lifted(exact, fusion))), ...spread(candidates)]);
  const isFirstOfFile = ({ entry }: Ranked, index: number): boolean =>
    all.findIndex((other) => other.entry === entry) === index;
  const kept = confidence === 'weak' ? all.filter(isFirstOfFile).slice(0, WEAK_HITS) : all;

  const { items, ...page } = pageOf(kept, request.cursor, request.limit ?? 10);
  const sources = await snapshot.sources(items.map(({ entry }) => entry.file));
  const hits = items.map(
    (item): Hit => ({
      ...hitOf(item, sources.get(item.entry.file)?.lines ?? [], evidence),
      ...(request.explain && { explanation: explain(item, fusion) }),
    }),
  );
  for (const [index, hit] of withSource(confidence === 'good' ? hits : []).entries()) {
    const item = items[index] as Candidate;
    const notes = isFirstOfFile(item, page.offset + index) ? alsoNote(item, candidates, hits) : [];
    if (notes.length > 0) hit.notes = notes;
  }
  return { hits, ...page, gaps: confidence === 'weak' && kept.length > 0 ? [WEAK, ...gaps] : gaps };
}

/** Called before the index is brought up to date, so that the query is embedded meanwhile. */
export function beginRanked(project: Project, request: SearchRequest, call: Call): RankedSearch {
  const query = parseQuery(request.query, basename(project.repository?.top ?? project.root));
  const question = { query, vector: embedQuery(project, query.gist, call) };
  return {
    terms: query.title,
    run: (snapshot, scope) => searchRanked(project, snapshot, scope, question, request, call),
  };
}
