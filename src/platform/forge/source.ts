// What a sync needs from a forge.
import type { Discussion, Key, Origin } from '../../core/discussion.ts';

export interface Change extends Key {
  changedAt: string;
  /** As much as the list tells. */
  discussion?: Discussion;
  /** Whether that is all of it, comments included. */
  whole?: boolean;
}

export interface ChangePage {
  changes: Change[];
  next?: string;
}

/** A list of changes, the newest first. */
export interface Feed {
  /** Its progress is stored under this name. */
  name: string;
  /** It only tells of edits to what other feeds bring, so its past need not be read. */
  editsOnly?: boolean;
  /** It may go on past `since`. */
  page(since: string | undefined, cursor: string | undefined): Promise<ChangePage>;
}

export interface Source {
  origin: Origin;
  /** Ways to list everything, the best first. The next is tried if one fails. */
  routes: Feed[][];
  /** How many issues the project has, open or closed, if the forge tells that in one request. */
  countIssues(): Promise<number | undefined>;
  /** Of all its issues. */
  issueNumbers(): Promise<number[]>;
  /** Gives nothing if it was deleted or moved to another project. */
  fetch(key: Key): Promise<Discussion | undefined>;
}
