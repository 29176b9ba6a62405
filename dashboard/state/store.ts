// A value that any component can watch.
import { useLayoutEffect, useState } from 'preact/hooks';

export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  use(): Value;
}

export function createStore<Value>(first: Value): Store<Value> {
  let current = first;
  const watchers = new Set<(value: Value) => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const watcher of watchers) watcher(value);
    },
    use() {
      const [, watcher] = useState(current);
      useLayoutEffect(() => {
        watchers.add(watcher);
        watcher(current);
        return () => void watchers.delete(watcher);
      }, []);
      return current;
    },
  };
}
