// Routing. The fragment of the URL determines what a page shows, so each view can be bookmarked.
import { parseCodeReference, parseRecordReference } from '../../src/core/references.ts';
import { beginVisit } from './place.ts';
import { createStore } from './store.ts';

export type Query = Record<string, string | undefined>;
type Values = Record<string, string | number | undefined>;

function current(): { page: string; query: Query } {
  const [, page = '', query] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { page: page || 'overview', query: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = createStore(current());
addEventListener('hashchange', () => {
  beginVisit();
  route.set(current());
});

export function href(page: string, values: Values = {}): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const query = String(new URLSearchParams(given)).replaceAll('%2F', '/');
  return `#/${page}${query && `?${query}`}`;
}

/** Changes the address in place, so that typing or moving through lines does not fill the history. */
export function replaceQuery(values: Values): void {
  const { page, query } = route.get();
  history.replaceState(history.state, '', href(page, { ...query, ...values }));
  route.set(current());
}

/** The address of anything that an answer cites. */
export function hrefOf(ref: string): string {
  const record = parseRecordReference(ref);
  if (record) return record.kind === 'memory' ? href('memories', { id: record.id }) : href('record', { ref });
  try {
    const { path, span, symbol } = parseCodeReference(ref);
    return href('files', { path: path === './' ? '' : path, line: span?.startLine, symbol });
  } catch {
    // A file's name may end in what looks like an invalid line range, such as `:9-2`.
    return href('files', { path: ref });
  }
}
