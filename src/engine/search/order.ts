// Orders scored chunks so that one file does not crowd out the others.
import type { Kind, Span } from '../../core/definitions.ts';
import type { Chunk } from '../indexer/chunks.ts';
import type { Entry } from './corpus.ts';
import type { Exact } from './exact.ts';
import type { Query } from './query.ts';

export interface Ranked {
  entry: Entry;
  chunk: number;
  score: number;
  /** The lines of the hit, which may be more than its chunk. */
  span?: Span;
  exact?: Exact;
}

/**
 * How much a file's second chunk counts. A question or a topic wants many places. A request wants the lines in the right
 * file, which is more often the first where the query is in the project's own words.
 */
const REPEAT = { overview: 0.7, unfamiliar: 0.8, familiar: 0.93 };
/** Chunks below this share of the best score are left out. */
const FLOOR = 0.3;
const MAX_HITS = 200;
const SHOWN_WHOLE: readonly Kind[] = ['function', 'method', 'component', 'template'];
/** Only this many of the best chunks are joined, into hits of at most this many lines. */
const JOIN = { chunks: 20, lines: 100 };

const bestFirst = (a: Ranked, b: Ranked): number => b.score - a.score;

export const repeatFor = ({ wantsOverview }: Query, familiarity: number): number =>
  wantsOverview ? REPEAT.overview : REPEAT.unfamiliar + familiarity * (REPEAT.familiar - REPEAT.unfamiliar);

/** Best first, each further chunk of a file counting less, and without those far below the best. */
export function discountRepeats(candidates: readonly Ranked[], repeat = REPEAT.unfamiliar): Ranked[] {
  const seen = new Map<Entry, number>();
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const strong = ({ score }: Ranked): boolean => score >= best * FLOOR;
  return candidates
    .filter(strong)
    .sort(bestFirst)
    .flatMap((ranked) => {
      const earlier = seen.get(ranked.entry) ?? 0;
      seen.set(ranked.entry, earlier + 1);
      // From the fourth on the discount grows slowly, so that a file's many good chunks stay above the floor.
      const score = ranked.score * repeat ** Math.min(earlier, Math.sqrt(2 * earlier));
      return score >= best * FLOOR ? { ...ranked, score } : [];
    })
    .sort(bestFirst);
}

/** Takes the best first. Each chunk comes once, and until five files are named, none gets a fourth hit. */
export function diversify(candidates: readonly Ranked[]): Ranked[] {
  const chunksIn = new Map<Entry, Set<number>>();
  const [early, late]: [Ranked[], Ranked[]] = [[], []];
  for (const candidate of candidates) {
    const chunks = chunksIn.get(candidate.entry) ?? new Set();
    if (!chunks.has(candidate.chunk)) (chunksIn.size < 5 && chunks.size < 3 ? early : late).push(candidate);
    chunksIn.set(candidate.entry, chunks.add(candidate.chunk));
  }
  return [...early, ...late];
}

/** The chunk's lines, or those of its whole function or view if they fit in one hit. */
function widened({ entry: { file }, chunk }: Ranked): Chunk {
  const own = file.facts.chunk(chunk);
  const whole = file.facts.definitions[own.definition];
  const fits = whole && SHOWN_WHOLE.includes(whole.kind) && whole.endLine - whole.startLine < JOIN.lines;
  return fits
    ? { ...own, startLine: Math.min(own.startLine, whole.startLine), endLine: Math.max(own.endLine, whole.endLine) }
    : own;
}

/**
 * A long definition, such as a component's markup, is ranked in windows of arbitrary bounds. Good windows that lie close
 * together become one hit, at the rank of the best. An exact match stays a hit of its own.
 */
export function joinWindows(candidates: readonly Ranked[]): Ranked[] {
  const hits: (Ranked & { span: Chunk })[] = [];
  const byFile = new Map<Entry, typeof hits>();
  for (const [rank, candidate] of candidates.toSorted(bestFirst).slice(0, MAX_HITS).entries()) {
    const own = widened(candidate);
    const canTakeIt = ({ exact, span: { definition, startLine, endLine } }: (typeof hits)[number]): boolean => {
      if (definition !== own.definition) return false;
      const length = Math.max(endLine, own.endLine) - Math.min(startLine, own.startLine);
      return length === endLine - startLine || (!exact && rank < JOIN.chunks && length < JOIN.lines);
    };
    const inFile = byFile.get(candidate.entry) ?? [];
    const earlier = candidate.exact ? undefined : inFile.find(canTakeIt)?.span;
    if (earlier) {
      earlier.startLine = Math.min(earlier.startLine, own.startLine);
      earlier.endLine = Math.max(earlier.endLine, own.endLine);
      continue;
    }
    const { entry, chunk, score, exact } = candidate;
    const hit = { entry, chunk, score, exact, span: own };
    hits.push(hit);
    byFile.set(entry, [...inFile, hit]);
  }
  return hits;
}
