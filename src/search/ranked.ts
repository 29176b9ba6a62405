// The `auto` and `semantic` modes.
import type { Call } from '../core/call.ts';
import { type Definition, isData } from '../core/definitions.ts';
import type { Gap } from '../core/gaps.ts';
import { pageOf } from '../core/pages.ts';
import { IDENTIFIER } from '../core/words.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { termsOf } from '../indexer/terms.ts';
import type { Card } from '../indexer/vectors.ts';
import type { Project } from '../project/project.ts';
import { corpusOf, type Entry } from './corpus.ts';
import { type Exact, exactFiles, exactPhrases, exactSymbols } from './exact.ts';
import { type Fusion, fuse, type Ranked, spread } from './fusion.ts';
import { type Hit, innermost, placeOf, type SearchRequest, type SearchResult, textOf } from './hit.ts';
import { type Lexical, scoreWords } from './lexical.ts';
import { type Meaning, scoreMeaning } from './meaning.ts';
import { priorFor } from './priors.ts';
import { parseQuery, type Query } from './query.ts';
import type { Scope } from './scope.ts';

type Candidate = Ranked & { exact?: Exact };

/** Below this cosine, a chunk that shares no word with the query is not a candidate. */
const RELATED = 0.25;
const MAX_HITS = 200;
export const ANSWERS = { coverage: 0.9, cosine: 0.5, both: 0.62, wordsAlone: 0.3 };

function candidatesOf(
  entries: readonly Entry[],
  lexical: Lexical,
  meaning: Meaning | undefined,
  fusion: Fusion,
  scope: Scope,
): Ranked[] {
  const candidates: Ranked[] = [];
  for (const entry of entries) {
    const { facts } = entry.file;
    for (let chunk = 0; chunk < facts.chunkCount; chunk++) {
      const at = entry.first + chunk;
      const matches =
        lexical.text[at] || (meaning?.chunk[at] ?? 0) > RELATED || (chunk === 0 && lexical.path[entry.index]);
      if (!matches || (scope.hasKind && !scope.hasKind(facts.definitions[facts.field(chunk, CHUNK.definition)])))
        continue;
      candidates.push({ entry, chunk, score: fusion.score(entry, chunk) });
    }
  }
  return candidates;
}

/** Whether any of the best chunks has enough of the query, in words or meaning, to be worth reading. */
function answers(best: readonly Ranked[], lexical: Lexical, meaning: Meaning | undefined, query: Query): boolean {
  return best.slice(0, 20).some(({ entry, chunk }) => {
    const coverage = lexical.coverage[entry.first + chunk] ?? 0;
    const cosine = meaning?.chunk[entry.first + chunk] ?? Number.NaN;
    // No chunk holds most of a long report.
    if (query.terms.length > 60) return coverage > 0.05;
    if (Number.isNaN(cosine)) return coverage >= (meaning ? ANSWERS.both : ANSWERS.wordsAlone);
    return coverage >= ANSWERS.coverage || cosine >= ANSWERS.cosine || coverage + cosine >= ANSWERS.both;
  });
}

/** The lines of a hit with the rarest of the query's terms. */
function bestLines(lines: readonly string[], startLine: number, rarity: ReadonlyMap<number, number>): number[] {
  const weightOf = (line: string): number =>
    [...new Set((line.match(IDENTIFIER) ?? []).flatMap(termsOf))].reduce(
      (sum, term) => sum + (rarity.get(term) ?? 0),
      0,
    );
  return lines
    .map((line, index) => ({ line: startLine + index, weight: weightOf(line) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 4)
    .map(({ line }) => line);
}

function explain({ entry, chunk, exact }: Candidate, fusion: Fusion): Hit['explanation'] {
  const signals = Object.entries(fusion.signals(entry, chunk)).filter(([, value]) => value >= 0.005);
  return {
    ...Object.fromEntries(signals.map(([signal, value]) => [signal, Number(value.toFixed(2))])),
    ...(exact && { [exact.rule]: Number(exact.bonus.toFixed(2)) }),
    [entry.file.purpose]: `x${fusion.prior(entry, chunk).toFixed(2)}`,
  };
}

function hitOf(
  { entry: { file }, chunk, score, exact }: Candidate,
  lines: readonly string[],
  query: Query,
  lexical: Lexical,
): Hit {
  const piece = file.facts.chunk(chunk);
  const named = exact?.definition;
  // A named class is shown by its opening chunk; its reference opens the whole.
  const span =
    named && (isData(named.kind) || named.endLine - named.startLine < 150 || named.line > piece.endLine)
      ? named
      : piece;
  const definition: Definition | undefined = named ?? file.facts.definitions[piece.definition];
  const needles = [query.text, ...query.terms.map(({ text }) => text)].map((needle) => needle.toLowerCase());
  const columnIn = (line: string): number =>
    needles.map((needle) => line.toLowerCase().indexOf(needle)).find((column) => column >= 0) ?? 0;
  const text = textOf(lines, span, columnIn);
  const matches = exact ? [exact.line] : bestLines(text.split('\n'), span.startLine, lexical.rarity);
  return { ...placeOf(file, span, definition), text, matches, score: Number(score.toFixed(3)) };
}

export async function searchRanked(
  project: Project,
  snapshot: Snapshot,
  scope: Scope,
  request: SearchRequest,
  call: Call,
): Promise<SearchResult> {
  const query = parseQuery(request.query);
  const corpus = corpusOf(snapshot);
  const entries = corpus.entries.filter(({ file }) => scope.hasPath(file.path));
  const prior = priorFor(query.text);
  const lexical = scoreWords(corpus, query);
  const semantic = request.mode === 'semantic';

  const promise = (entry: Entry): number => prior(entry.file) * (lexical.file[entry.index] ?? 0);
  const exacts = (
    semantic
      ? []
      : [
          ...exactSymbols(corpus, entries, query),
          ...exactFiles(entries, query),
          ...(await exactPhrases(snapshot, entries, lexical, query, promise)),
        ]
  ).filter(({ entry, line, definition }) => scope.hasKind?.(definition ?? innermost(entry.file, line)) ?? true);
  const cardPromise = ({ file, chunk }: Card): number =>
    prior(file) * (lexical.text[(corpus.entryOf.get(file)?.first ?? 0) + chunk] ?? 0);
  const { meaning, gaps }: { meaning?: Meaning; gaps: Gap[] } = await scoreMeaning(
    project,
    snapshot,
    { query: query.text, promise: cardPromise, thorough: semantic },
    call,
  );

  const fusion = fuse(corpus, lexical, meaning, prior, semantic && meaning ? 0.15 : 1);
  const ranked = spread(candidatesOf(entries, lexical, meaning, fusion, scope));
  const isAnswered = exacts.length > 0 || answers(ranked, lexical, gaps.length > 0 ? undefined : meaning, query);
  const lifted = exacts.map((exact): Candidate => {
    const { entry, line, bonus } = exact;
    const chunk = entry.file.facts.chunkAt(line);
    const score =
      entry.file.facts.chunkCount > 0 ? fusion.score(entry, chunk) + fusion.prior(entry, chunk) * bonus : bonus;
    return { entry, chunk, exact, score };
  });
  const seen = new Set<string>();
  const all = [...spread(lifted), ...(isAnswered ? ranked : [])]
    .sort((a, b) => b.score - a.score)
    .filter(({ entry, chunk }) => seen.size < seen.add(`${entry.index} ${chunk}`).size)
    .slice(0, MAX_HITS);

  const { items, ...page } = pageOf<Candidate>(distinctFilesFirst(all), request.cursor, request.limit ?? 10);
  const sources = await snapshot.sources(items.map(({ entry }) => entry.file));
  const hits = items.map((item) => ({
    ...hitOf(item, sources.get(item.entry.file)?.lines ?? [], query, lexical),
    ...(request.explain && { explanation: explain(item, fusion) }),
  }));
  return { hits, ...page, gaps };
}

/** Until five files are named, none gets a third hit. */
function distinctFilesFirst<Item extends Ranked>(all: readonly Item[]): Item[] {
  const hitsIn = new Map<Entry, number>();
  const [early, late]: [Item[], Item[]] = [[], []];
  for (const item of all) {
    const earlier = hitsIn.get(item.entry) ?? 0;
    (hitsIn.size < 5 && earlier < 2 ? early : late).push(item);
    hitsIn.set(item.entry, earlier + 1);
  }
  return [...early, ...late];
}
