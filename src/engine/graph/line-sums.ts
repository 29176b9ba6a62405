// Counts the lines that hold a definition's names, by what each line turned out to be.

import { nameOf } from '../indexer/symbols.ts';
import { type ExplainedOccurrence, linesOfAccount } from './account.ts';
import { linkingOf } from './graph.ts';
import { refOf, type Sym } from './symbol.ts';
import type { LineSums } from './trace-result.ts';

interface Tally {
  name: string;
  total: number;
  counts: LineSums['counts'];
  /** For each other definition of the name, the number of its lines. */
  others: Map<Sym, number>;
}

export const newTally = (name: string): Tally => ({ name, total: 0, counts: {}, others: new Map() });

/** Each file's occurrences must be added once, and together. */
export function addToTally(tally: Tally, occurrences: readonly ExplainedOccurrence[]): void {
  const { name, counts, others } = tally;
  for (const { kind, other } of linesOfAccount(occurrences.filter((occurrence) => occurrence.name === name))) {
    tally.total++;
    counts[kind] = (counts[kind] ?? 0) + 1;
    if (other) others.set(other, (others.get(other) ?? 0) + 1);
  }
}

export function sumsOf({ name, total, counts, others }: Tally, targets: readonly Sym[]): LineSums {
  const targetNames = targets.map(nameOf);
  const families = targets.map(({ file }) => linkingOf(file).family);
  const weights = new Map<string, number>();
  for (const [other, lines] of others) {
    // A definition with the same name as the target needs its file in the label.
    const label = targetNames.includes(nameOf(other)) || nameOf(other) === name ? refOf(other) : nameOf(other);
    // Those of another language are named last, since they are the least easily confused with it.
    weights.set(label, (weights.get(label) ?? 0) + (families.includes(linkingOf(other.file).family) ? lines : 0));
  }
  return { name, total, counts, others: [...weights].sort((a, b) => b[1] - a[1]).map(([label]) => label) };
}
