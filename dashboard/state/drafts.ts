// Memories that are being written. They are kept in the browser, so they outlast the page, the session and the server.
import { live } from './live.ts';
import { createStore } from './store.ts';

export type Fields = Record<'text' | 'category' | 'importance' | 'scope' | 'tags' | 'about', string>;

export interface Draft {
  /** The memory as it was when the typing began. */
  base: Fields;
  values: Fields;
}

type Drafts = Record<string, Draft | undefined>;

const revision = createStore(0);
const changed = (): void => revision.set(revision.get() + 1);
addEventListener('storage', changed);

/** Another project may be served at this address later. */
const storageKey = (): string => `codelore-drafts ${live.get().root}`;
const storedDrafts = (): Drafts => JSON.parse(localStorage.getItem(storageKey()) ?? '{}');

/** The key of a draft is its memory's id, or `newDraftId` for a new memory. */
export function useDrafts(): Drafts {
  revision.use();
  live.use();
  return storedDrafts();
}

export const newDraftId = (about = ''): string => `new:${about}`;
export const subjectOfNewDraft = (id: string): string | undefined => /^new:(.*)/s.exec(id)?.[1];

/** Stores a draft, or deletes it if `draft` is left out. */
export function keepDraft(id: string, draft?: Draft): void {
  localStorage.setItem(storageKey(), JSON.stringify({ ...storedDrafts(), [id]: draft }));
  changed();
}
