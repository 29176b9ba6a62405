import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { pageOf } from '../../core/pages.ts';
import type { Project } from '../../project/project.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { Card } from '../indexer/passages.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { confidenceOf } from './confidence.ts';
import { corpusOf, type Entry } from './corpus.ts';
import { type Exact, exactFiles, exactPhrases, exactSymbols, looseSymbols } from './exact.ts';
import { scoreFiles } from './file-scores.ts';
import { type Hit, innermost, type SearchRequest, type SearchResult, withNotes } from './hit.ts';
import { labelUses } from './labels.ts';
import { scoreWords } from './lexical.ts';
import { otherLocalesNote, withoutRepeatedLocales } from './locales.ts';
import { discountRepeats, diversify, joinWindows, type Ranked, repeatFor } from './order.ts';
import { pastCommitsOf } from './past-commits.ts';
import { priorFor, priorsIn } from './priors.ts';
import { parseQuery, type Query } from './query.ts';
import { explain, hitOf, otherMatchesNote } from './ranked-hit.ts';
import type { Scope } from './scope.ts';
import { createScorer, type Scorer } from './scoring.ts';
import { embedQuery, type SemanticRequest, scoreSimilarity } from './semantic.ts';
import { type Signals, withScales } from './signals.ts';

interface Question {
  query: Query;
  vector: SemanticRequest['query'];
}

interface Scored {
  signals: Signals;
  scorer: Scorer;
  exacts: Exact[];
  wantsLocales: boolean;
  gaps: Gap[];
}

export interface RankedSearch {
  terms: ReadonlySet<number>;
  /** The first half of `run`, which bench/fit-weights.mjs reads. */
  score(snapshot: Snapshot, scope: Scope): Promise<Scored>;
  run(snapshot: Snapshot, scope: Scope): Promise<SearchResult>;
}

const MAX_FILES = 60;
const WEAK_HITS = 5;
const WEAK: Gap = {
  code: 'weak-match',
  message: 'No good match; these are only the nearest. The repository may not have this.',
};

function candidatesOf(scorer: Scorer, { hasKind }: Scope): Ranked[] {
  const candidates: Ranked[] = [];
  let files = 0;
  for (const entry of scorer.entries) {
    const { facts } = entry.file;
    const before = candidates.length;
    for (const chunk of scorer.matches(entry)) {
      if (hasKind && !hasKind(facts.definitions[facts.field(chunk, CHUNK.definition)])) continue;
      candidates.push({ entry, chunk, score: scorer.score(entry, chunk) });
    }
    if (candidates.length > before && ++files === MAX_FILES) break;
  }
  return candidates;
}

function exactCandidate(exact: Exact, scorer: Scorer): Ranked {
  const { entry, line, bonus } = exact;
  const { facts } = entry.file;
  const chunk = facts.chunkAt(line);
  const score = facts.chunkCount > 0 ? scorer.score(entry, chunk) + scorer.prior(entry, chunk) * bonus : bonus;
  return { entry, chunk, exact, score };
}

/** Everything that is known about the files before the hits are chosen. */
async function scoreAll(
  project: Project,
  snapshot: Snapshot,
  scope: Scope,
  { query, vector }: Question,
  request: SearchRequest,
  call: Call,
): Promise<Scored> {
  const corpus = corpusOf(snapshot);
  const inScope = corpus.entries.filter(({ file }) => scope.hasPath(file.path));
  const prior = priorFor(query.text);
  const lexical = scoreWords(corpus, query);
  const isSemantic = request.mode === 'semantic';
  // Whoever asks for translations wants every locale.
  const wantsLocales = prior({ path: '', purpose: 'translation' }) > prior({ path: '', purpose: 'source' });
  const entries = wantsLocales ? inScope : withoutRepeatedLocales(snapshot, inScope, lexical.words);

  const cardPriority = ({ file, chunk }: Card): number =>
    prior(file) * (lexical.text[(corpus.entryOf.get(file)?.first ?? 0) + chunk] ?? 0);
  const [pastCommits, { semantic, gaps }] = await Promise.all([
    pastCommitsOf(project, snapshot),
    scoreSimilarity(project, snapshot, { query: vector, priority: cardPriority, waitForAll: isSemantic }, call),
  ]);
  const preferSemantic = isSemantic && semantic !== undefined;
  const signals = withScales({
    query,
    lexical,
    semantic,
    pastCommits,
    priors: priorsIn(corpus, prior),
    preferSemantic,
  });
  const scorer = createScorer(await scoreFiles(snapshot, entries, signals), signals);

  const filePriority = (entry: Entry): number => prior(entry.file) * (lexical.file[entry.index] ?? 0);
  const exacts = isSemantic
    ? []
    : [
        ...exactSymbols(corpus, entries, query),
        ...looseSymbols(entries, query),
        ...exactFiles(inScope, query),
        ...(await exactPhrases(snapshot, entries, lexical, query, filePriority)),
        ...(await labelUses(
          snapshot,
          withoutRepeatedLocales(snapshot, corpus.entries, lexical.words),
          entries,
          lexical,
          query,
        )),
      ];
  const inKind = exacts.filter(
    ({ entry, line, definition }) => scope.hasKind?.(definition ?? innermost(entry.file, line)) ?? true,
  );
  return { signals, scorer, exacts: inKind, wantsLocales, gaps };
}

async function resultOf(
  snapshot: Snapshot,
  scope: Scope,
  { signals, scorer, exacts, wantsLocales, gaps }: Scored,
  request: SearchRequest,
): Promise<SearchResult> {
  const { query, lexical, semantic } = signals;
  // A query that names a definition has an answer, however foreign its other words are.
  const confidence = exacts.length > 0 || scorer.namesDefinition ? 'good' : confidenceOf(query, lexical, semantic);
  const candidates = confidence === 'none' ? [] : candidatesOf(scorer, scope);
  const all = diversify(
    joinWindows([
      ...discountRepeats(exacts.map((exact) => exactCandidate(exact, scorer))),
      ...discountRepeats(candidates, repeatFor(query, lexical.familiarity)),
    ]),
  );
  const isFirstOfFile = ({ entry }: Ranked, index: number): boolean =>
    all.findIndex((other) => other.entry === entry) === index;
  const kept = confidence === 'weak' ? all.filter(isFirstOfFile).slice(0, WEAK_HITS) : all;

  const { items, ...page } = pageOf(kept, request.cursor, request.limit ?? 10);
  const sources = await snapshot.sources(items.map(({ entry }) => entry.file));
  const hits = items.map(
    (item): Hit => ({
      ...hitOf(item, sources.get(item.entry.file)?.lines ?? [], signals),
      ...(request.explain && { explanation: explain(item, scorer) }),
    }),
  );
  const detailed = withNotes(confidence === 'good' ? hits : [], request).length;
  for (const [index, hit] of hits.entries()) {
    const item = items[index] as Ranked;
    const isFirst = isFirstOfFile(item, page.offset + index);
    const notes = [
      ...(item.exact?.note ? [item.exact.note] : []),
      ...(isFirst && !wantsLocales ? otherLocalesNote(snapshot, item.entry.file) : []),
      ...(isFirst && index < detailed ? otherMatchesNote(item, candidates, hits) : []),
    ];
    if (notes.length > 0) hit.notes = notes;
  }
  // A long report always has words of its own, and an exact match needs no excuse.
  const namesAbsent = query.verbosity < 1 && exacts.length === 0 && snapshot.pending.length === 0;
  return {
    hits,
    ...page,
    ...(namesAbsent && lexical.absent.length > 0 && { absentWords: lexical.absent }),
    gaps: confidence === 'weak' && kept.length > 0 ? [WEAK, ...gaps] : gaps,
  };
}

const searched = new WeakSet<Project>();
export const hasSearched = (project: Project): boolean => searched.has(project);

/** Called before the index is brought up to date, so that the query is embedded meanwhile. */
export function beginRanked(project: Project, request: SearchRequest, call: Call): RankedSearch {
  searched.add(project);
  const query = parseQuery(request.query);
  const question = { query, vector: embedQuery(project, query.embeddedText, call) };
  const score: RankedSearch['score'] = (snapshot, scope) => scoreAll(project, snapshot, scope, question, request, call);
  return {
    terms: query.title,
    score,
    run: async (snapshot, scope) => resultOf(snapshot, scope, await score(snapshot, scope), request),
  };
}
