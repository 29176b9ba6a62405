// Binary search in a sorted list.

/** Counts the leading items that pass the test. The list must be ordered so that no later item passes it. */
export function partitionPoint<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
