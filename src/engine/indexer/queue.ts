// Orders the files of a large build, so that answers given during the build are already useful.

import { rarityOf, wordsOf } from '../../core/words.ts';
import { batchesOf, type TreeFile } from '../../platform/workspace/tree.ts';
import type { Classifier } from '../../project/classifier.ts';
import { purposeOf } from './purpose.ts';
import { commonWordTerm } from './terms.ts';

const BATCH_BYTES = 200_000;
/** About two seconds of parsing. */
const PRIORITY_BYTES = 4_000_000;

export class Queue<File extends TreeFile> {
  /** In reverse order, so that the next batch is popped from the end. */
  #batches: File[][];
  readonly #isSource = new Set<File>();

  constructor(files: readonly File[], classifier: Classifier) {
    for (const file of files) if (purposeOf(classifier, file.path) === 'source') this.#isSource.add(file);
    const others = files.filter((file) => !this.#isSource.has(file));
    this.#batches = batchesOf([...this.#isSource, ...others], BATCH_BYTES).reverse();
  }

  next(): File[] | undefined {
    return this.#batches.pop();
  }

  /** Moves the files whose paths have the rarest of these terms to the front, and returns them. */
  prioritise(terms: ReadonlySet<number>): File[] {
    const waiting = this.#batches.toReversed().flat();
    const fileCounts = new Map<number, number>();
    const matches = waiting.flatMap((file) => {
      const shared = [...new Set(wordsOf(file.path).map(commonWordTerm))].filter((term) => terms.has(term));
      for (const term of shared) fileCounts.set(term, (fileCounts.get(term) ?? 0) + 1);
      return shared.length > 0 ? [{ file, shared }] : [];
    });
    const rarity = (term: number): number => rarityOf(fileCounts.get(term) ?? 1, waiting.length);
    const best = matches
      .map(({ file, shared }) => ({
        file,
        priority: shared.reduce((sum, term) => sum + rarity(term), 0) * (this.#isSource.has(file) ? 1 : 0.5),
      }))
      .sort((a, b) => b.priority - a.priority)
      .map(({ file }) => file);
    const first = new Set(batchesOf(best, PRIORITY_BYTES)[0]);
    this.#batches = batchesOf([...first, ...waiting.filter((file) => !first.has(file))], BATCH_BYTES).reverse();
    return [...first];
  }
}
