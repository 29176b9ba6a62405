// Static vectors: a passage's vector from its words alone, whatever their order.
import { wordsOf } from '../../core/words.ts';
import type { Passage } from './embedder.ts';
import { BATCH_TOKENS, type Encoder, type TokenWeights } from './encoder.ts';
import { toUnitLength } from './unit-length.ts';

/** How much the whole text counts beside the summary. */
const TEXT_WEIGHT = 0.8;
/** A word of more tokens is a hash or encoded data. */
const TOKENS_PER_WORD = 8;
const KNOWN_WORDS = 100_000;

export function staticEmbedder(
  encoder: Encoder,
  tokenize: (word: string) => number[],
): (passages: readonly Passage[]) => Float32Array[] {
  const known = new Map<string, number[]>();
  const tokensOf = (word: string): number[] => {
    let tokens = known.get(word);
    if (tokens) return tokens;
    if (known.size > KNOWN_WORDS) known.clear();
    tokens = tokenize(word).slice(0, TOKENS_PER_WORD);
    known.set(word, tokens);
    return tokens;
  };
  /** A word counts by the square root of how often it occurs. */
  const weigh = (text: string): TokenWeights => {
    const counts = new Map<string, number>();
    for (const word of wordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
    const weights = new Map<number, number>();
    for (const [word, count] of counts)
      for (const token of tokensOf(word)) weights.set(token, (weights.get(token) ?? 0) + Math.sqrt(count));
    return weights;
  };
  return (passages) => {
    const vectors: Float32Array[] = [];
    for (let start = 0; start < passages.length; start += BATCH_TOKENS) {
      const batch = passages.slice(start, start + BATCH_TOKENS);
      const ofTexts = encoder.encodeStatic(batch.map(({ text }) => weigh(text)));
      for (const [row, sum] of encoder.encodeStatic(batch.map(({ summary }) => weigh(summary))).entries()) {
        const ofText = ofTexts[row] as Float32Array;
        for (let index = 0; index < sum.length; index++)
          (sum[index] as number) += TEXT_WEIGHT * (ofText[index] as number);
        vectors.push(toUnitLength(sum));
      }
    }
    return vectors;
  };
}
