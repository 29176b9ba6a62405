/** Returns the items that pass the test, or all of them if none does. */
export function prefer<Item>(all: readonly Item[], test: (item: Item) => unknown): readonly Item[] {
  const passing = all.length > 1 ? all.filter(test) : all;
  return passing.length > 0 ? passing : all;
}
