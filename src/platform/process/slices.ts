// Long loops that share the process with other requests.
import { setImmediate } from 'node:timers/promises';

const SLICE = 250;

/** Like `flatMap`, but lets other requests run in between. */
export async function inSlices<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result | [],
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += SLICE) {
    results.push(...(items.slice(start, start + SLICE).flatMap(work) as Result[]));
    await setImmediate();
  }
  return results;
}
