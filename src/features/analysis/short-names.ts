// Short names for the modules of a diagram.
import { groupBy } from '../../core/group-by.ts';

function endingsOf(id: string): string[] {
  const parts = id.split(/\/(?!\*?$)/);
  return parts.map((_, index) => parts.slice(-1 - index).join('/'));
}

/** Names each path by its shortest unique suffix. */
export function shortNamer(ids: Iterable<string>): (id: string) => string {
  const holders = groupBy([...new Set(ids)].flatMap(endingsOf), (ending) => ending);
  return (id) => endingsOf(id).find((ending) => holders.get(ending)?.length === 1) ?? id;
}
