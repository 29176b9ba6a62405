// Repeats a piece of work until its evaluations have tried every combination of options.
import type { Sources } from '../../framework.ts';
import { Evaluation, type Options } from './index.ts';

const MAX_ALTERNATIVES = 300;
/**
 * Most calls that are examined are not routes under any options, so the search gives up after this many empty results.
 */
const MAX_EMPTY_ALTERNATIVES = 12;

/** Returns the work's results for every combination of options. */
export async function alternatives<Found>(
  sources: Sources,
  work: (evaluation: Evaluation) => Promise<readonly Found[]>,
  options?: Partial<Options>,
): Promise<Found[]> {
  const found: Found[] = [];
  const choices: Evaluation['choices'] = [];
  for (let round = 0; round < (found.length > 0 ? MAX_ALTERNATIVES : MAX_EMPTY_ALTERNATIVES); round++) {
    found.push(...(await work(new Evaluation(sources, choices, options))));
    const last = choices.findLastIndex(({ taken, count }) => taken + 1 < count);
    if (last < 0) break;
    choices.length = last + 1;
    (choices[last] as { taken: number }).taken++;
  }
  return found;
}

/** As `alternatives`, for each of the items in turn. */
export async function alternativesOfEach<Item, Found>(
  sources: Sources,
  items: Iterable<Item>,
  work: (item: Item, evaluation: Evaluation) => Promise<readonly Found[]>,
): Promise<Found[]> {
  const found: Found[] = [];
  for (const item of items) found.push(...(await alternatives(sources, (evaluation) => work(item, evaluation))));
  return found;
}
