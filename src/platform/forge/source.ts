// What a sync needs from a forge.
import type { Discussion, Key, Origin } from '../../core/discussion.ts';

export interface Change extends Key {
  changedAt: string;
  /** The part of the discussion that the list includes. */
  discussion?: Discussion;
  /** Whether `discussion` is complete, with its comments. */
  whole?: boolean;
}

export interface ChangePage {
  changes: Change[];
  next?: string;
}

/** A list of changes, newest first. */
export interface Feed {
  /** Its progress is stored under this name. */
  name: string;
  /** It only reports edits to discussions that other feeds fetch, so its history need not be read. */
  editsOnly?: boolean;
  /** A page may include changes older than `since`. */
  page(since: string | undefined, cursor: string | undefined): Promise<ChangePage>;
}

export interface Source {
  origin: Origin;
  /** Alternative sets of feeds, best first. If one set fails, the next is tried. */
  routes: Feed[][];
  /** How many issues the project has, open or closed, if the forge tells that in one request. */
  countIssues(): Promise<number | undefined>;
  /** The numbers of all the project's issues. */
  issueNumbers(): Promise<number[]>;
  /** Returns undefined if the discussion was deleted or moved to another project. */
  fetch(key: Key): Promise<Discussion | undefined>;
}
