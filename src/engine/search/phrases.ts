// Words that follow each other in the query and in the code. The index holds no positions, so a few passages are read.
import { IDENTIFIER, isStopWord, wordsOf } from '../../core/words.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { commonWordTerm, memoized } from '../indexer/terms.ts';
import type { Entry } from './corpus.ts';
import type { Lexical } from './lexical.ts';
import type { Query } from './query.ts';

const CHUNKS_READ = 3;
const QUERY_CHARACTERS = 1500;
const CHUNK_CHARACTERS = 4000;
const MAX_BYTES = 1_000_000;

const sequenceIn = memoized((identifier): number[] =>
  wordsOf(identifier)
    .filter((word) => !isStopWord(word))
    .map(commonWordTerm),
);

function sequenceOf(text: string): number[] {
  const terms: number[] = [];
  for (const identifier of text.match(IDENTIFIER) ?? []) for (const term of sequenceIn(identifier)) terms.push(term);
  return terms;
}

function bestChunks({ file, first }: Entry, { text }: Lexical): number[] {
  const scores = text.subarray(first, first + file.facts.chunkCount);
  return [...scores.keys()]
    .filter((chunk) => scores[chunk])
    .sort((a, b) => (scores[b] as number) - (scores[a] as number))
    .slice(0, CHUNKS_READ);
}

/** For each file, the summed rarity of the query's pairs that its best passages have. */
export async function phraseScores(
  snapshot: Snapshot,
  entries: readonly Entry[],
  query: Query,
  lexical: Lexical,
): Promise<Map<Entry, number>> {
  const asked = sequenceOf(query.text.slice(0, QUERY_CHARACTERS));
  const followers = new Map<number, Set<number>>();
  for (const [index, term] of asked.slice(0, -1).entries())
    followers.set(term, (followers.get(term) ?? new Set()).add(asked[index + 1] as number));
  const readable = entries.filter(
    ({ file, index }) => asked.length > 1 && lexical.file[index] && file.size < MAX_BYTES,
  );
  const sources = await snapshot.sources(readable.map(({ file }) => file));
  const rarityOf = (term: number): number => lexical.rarity.get(term) ?? 0;
  const scoreOf = (entry: Entry): number => {
    const lines = sources.get(entry.file)?.lines ?? [];
    const pairs = new Map<string, number>();
    for (const chunk of bestChunks(entry, lexical)) {
      const { startLine, endLine } = entry.file.facts.chunk(chunk);
      const terms = sequenceOf(
        lines
          .slice(startLine - 1, endLine)
          .join(' ')
          .slice(0, CHUNK_CHARACTERS),
      );
      for (let index = 1; index < terms.length; index++) {
        const first = terms[index - 1] as number;
        const second = terms[index] as number;
        if (followers.get(first)?.has(second))
          pairs.set(`${first} ${second}`, Math.min(rarityOf(first), rarityOf(second)));
      }
    }
    return [...pairs.values()].reduce((sum, rarity) => sum + rarity, 0);
  };
  return new Map(readable.map((entry) => [entry, scoreOf(entry)]));
}
