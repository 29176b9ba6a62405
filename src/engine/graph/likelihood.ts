// Ranks possible uses, so that an answer can show the likeliest and count the rest.
import { wordsOf } from '../../core/words.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Graph } from './graph.ts';
import { containerOf } from './hierarchy.ts';
import { importsOf } from './imports.ts';
import { contextOf } from './line-context.ts';
import { nameFilter, type Occurrence } from './occurrences.ts';
import type { Sym } from './symbol.ts';

const WEIGHT = { receiver: 4, knowsTarget: 3, call: 2, access: 1, source: 1 };
/** A score this high needs more evidence than the name alone, such as a receiver that is named after the type. */
export const LIKELY = 8;

/** Returns a function that scores how likely an occurrence is to refer to one of the targets. */
export function likelihoodOf(graph: Graph, targets: readonly Sym[]): (occurrence: Occurrence) => number {
  const types = targets.flatMap((symbol) => containerOf(graph, symbol)?.definition.name ?? []);
  const typeWords = new Set(types.flatMap(wordsOf));
  const typesIn = nameFilter(types);
  const own = new Set(targets.map(({ file }) => file));
  const knowsTarget = memoizeWeak(
    (file: IndexedFile) =>
      own.has(file) ||
      typesIn(file).length > 0 ||
      importsOf(graph, file).some(({ files }) => files.some((other) => own.has(other))),
  );
  return (occurrence) => {
    const { before, after } = contextOf(occurrence);
    const receiver = /(\w*)(?:\(\))?(?:\??\.|->|::|#)$/.exec(before.slice(-40))?.[1];
    return (
      WEIGHT.receiver * Number(wordsOf(receiver ?? '').some((word) => typeWords.has(word))) +
      WEIGHT.knowsTarget * Number(knowsTarget(occurrence.file)) +
      WEIGHT.call * Number(after.startsWith('(')) +
      WEIGHT.access * Number(receiver !== undefined) +
      WEIGHT.source * Number(occurrence.file.purpose === 'source')
    );
  };
}
