// Which passages get a vector, and which of those the model itself embeds.
import { isStyleSheet } from '../../project/classifier.ts';
import { memoizeWeak } from '../../project/project.ts';
import { cardHeading } from './cards.ts';
import { CHUNK } from './facts.ts';
import type { IndexedFile, Snapshot } from './snapshot.ts';
import { hashOf } from './terms.ts';

export interface Card {
  file: IndexedFile;
  chunk: number;
  /** A hash of the text that is embedded. */
  key: number;
}

/** Tests, examples and logs rank low whatever they mean, and would double the work. */
const EMBEDDED: readonly IndexedFile['purpose'][] = ['source', 'docs', 'settings', 'template', 'migration'];
/** The local model takes about 12 ms for a card. This many cost about as much as the rest of the index. */
const BUDGET = { base: 500, shareOfPassages: 0.08, most: 4000 };

/** The numbers of the file's chunks that get a vector. */
export const embeddedChunks = memoizeWeak(({ purpose, path, facts }: IndexedFile): number[] => {
  const chunks: number[] = [];
  // A style rule's words are properties and units, and one copied framework has thousands of rules.
  if (!EMBEDDED.includes(purpose) || isStyleSheet(path)) return chunks;
  for (let chunk = 0; chunk < facts.chunkCount; chunk++) if (facts.field(chunk, CHUNK.card)) chunks.push(chunk);
  return chunks;
});

export const passageCount = (files: readonly IndexedFile[]): number =>
  files.reduce((sum, file) => sum + embeddedChunks(file).length, 0);

const headingKey = memoizeWeak(({ path }: IndexedFile): number => (hashOf(cardHeading(path)) >> 8) * 2 ** 30);

const cardAt = (file: IndexedFile, chunk: number): Card => ({
  file,
  chunk,
  key: headingKey(file) + file.facts.field(chunk, CHUNK.card),
});

/** For each embedded chunk, how much it stands for its file. Long passages of short files come first, and code before the rest. */
const importanceIn = memoizeWeak((file: IndexedFile): number[] => {
  const lengths = embeddedChunks(file).map((chunk) => file.facts.field(chunk, CHUNK.length));
  const total = lengths.reduce((sum, length) => sum + length, 1);
  const isCode = file.purpose === 'source' || file.purpose === 'template';
  const factor = (isCode ? 1 : 0.001) / Math.sqrt(total);
  return lengths.map((length) => length * factor);
});

export const allCards = memoizeWeak(({ files }: Snapshot): Card[] =>
  files.flatMap((file) => embeddedChunks(file).map((chunk) => cardAt(file, chunk))),
);

/** The most important cards, as many as the budget allows. The choice depends on the snapshot alone. */
export const cardsWithinBudget = memoizeWeak((snapshot: Snapshot): Card[] => {
  const { files } = snapshot;
  const importance = new Float64Array(passageCount(files));
  const budget = Math.min(BUDGET.most, BUDGET.base + Math.floor(BUDGET.shareOfPassages * importance.length));
  if (importance.length <= budget) return allCards(snapshot);
  let filled = 0;
  for (const file of files) {
    importance.set(importanceIn(file), filled);
    filled += importanceIn(file).length;
  }
  const firstLeftOut = importance.sort().at(-budget - 1) ?? 0;
  return files.flatMap((file) => {
    const own = importanceIn(file);
    return embeddedChunks(file)
      .filter((_, index) => (own[index] as number) > firstLeftOut)
      .map((chunk) => cardAt(file, chunk));
  });
});
