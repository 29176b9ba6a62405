// The store as plain records with nothing specific to this machine, for `export` and `join`.
import { z } from 'zod';
import {
  type Discussion,
  digest,
  discussion,
  isSameOrigin,
  lastChange,
  type Origin,
  origin,
  refOf,
} from '../../core/discussion.ts';
import { LoreError } from '../../core/errors.ts';
import { problemsOf } from '../../core/problems.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import type { Project } from '../../project/project.ts';
import { cleanText, saveDiscussion, textHashOf } from './save.ts';
import { readStore, writeStore } from './store.ts';
import { claimsOf, verbatim, viewOf } from './view.ts';

const portable = z.object({
  version: z.int().refine((version) => version === 1, 'a newer codelore wrote it, so upgrade'),
  origin,
  records: z.array(z.object({ discussion, digest: digest.optional() })),
  /** The references of purged discussions, so that a teammate's sync does not bring them back either. */
  purged: z.array(z.string().regex(/^(?:pr|issue):\d{1,15}$/)),
});

export type PortableDiscussions = z.output<typeof portable>;

export interface Imported {
  added: number;
  updated: number;
  /** Discussions that are older than the local copy, or were purged locally. */
  skipped: number;
}

/** The fetch time of an imported record. It makes the next sync fetch the record again. */
const UNCONFIRMED = '1970-01-01T00:00:00.000Z';

/** Only the fact that a bot wrote a text is kept, since such a text is never quoted as a reason. */
function withoutAuthors(given: Discussion): Discussion {
  const nameless = (author?: string): string => (author?.endsWith('[bot]') ? 'someone[bot]' : 'someone');
  const comments = given.comments.map((comment) => ({ ...comment, author: nameless(comment.author) }));
  return { ...given, author: nameless(given.author), comments };
}

/** Returns undefined if there are no discussions. Names inside people's texts stay, with or without `authors`. */
export function exportDiscussions(
  project: Project,
  { authors = false } = {},
): Promise<PortableDiscussions | undefined> {
  return readStore(project, (store) => {
    const origin = store.state<Origin>('origin');
    const view = viewOf(project, store);
    const records = store.refs().flatMap((ref) => {
      const [shown, known] = [view(ref), store.digest(ref)];
      if (!shown) return [];
      const summary = known?.source === textHashOf(shown) ? known.summary : undefined;
      const digest = known && { ...known, summary, claims: claimsOf(store, shown) };
      return { discussion: authors ? shown : withoutAuthors(shown), digest };
    });
    return origin && { version: 1, origin, records, purged: store.purged() };
  });
}

/** Checks records from outside, and changes nothing. */
export function parseDiscussions(value: unknown): PortableDiscussions {
  const parsed = portable.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new LoreError(
    'bad-data',
    `These discussions cannot be read: ${problemsOf(parsed.error, portable)} Export them again.`,
  );
}

function importRecord(store: DiscussionStore, { discussion, digest }: PortableDiscussions['records'][number]): void {
  const ref = refOf(discussion);
  const [here, changedAt] = [store.freshness(ref), lastChange(discussion)];
  const isFuller = here?.changedAt === changedAt && !here.fetchedAt && discussion.comments.length > 0;
  if (!here || here.changedAt < changedAt || isFuller) saveDiscussion(store, discussion, UNCONFIRMED);
  const saved = store.get(ref);
  const isNeeded =
    saved && digest && digest.source === textHashOf(saved) && store.digest(ref)?.source !== digest.source;
  if (!isNeeded) return;
  const claims = verbatim(digest.claims, saved).map((claim) => ({ ...claim, statement: cleanText(claim.statement) }));
  store.setDigest(ref, { ...digest, summary: digest.summary && cleanText(digest.summary), claims });
}

/**
 * Imports in one transaction. Without `merge` the store must be empty; with it, the later version of each discussion
 * wins. Locally purged discussions stay out. Those purged in the archive are kept out of later syncs, unless they are
 * already stored.
 */
export function importDiscussions(
  project: Project,
  given: PortableDiscussions,
  { merge = false } = {},
): Promise<Imported> {
  return writeStore(project, (store) =>
    store.atomically(() => {
      const held = store.state<Origin>('origin');
      if (held && !isSameOrigin(held, given.origin))
        throw new LoreError(
          'conflict',
          `These are another project's discussions, not those of ${held.path}. Check where they came from.`,
        );
      if (!merge && store.counts().discussions > 0)
        throw new LoreError('conflict', 'This repository already has discussions. Add --merge to combine them.');
      store.setState('origin', held ?? given.origin);
      for (const record of given.records) importRecord(store, record);
      store.removePermanently(given.purged.filter((ref) => !store.freshness(ref)));
      const { added, updated } = store.changes();
      return { added, updated, skipped: given.records.length - added - updated };
    }),
  );
}
