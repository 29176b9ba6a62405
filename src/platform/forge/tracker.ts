// What the work loop needs from a forge. Texts are as the forge gave them, and nothing here is masked.
import type { Connection } from './connection.ts';

export interface Ticket {
  kind: 'issue' | 'pr';
  number: number;
  title: string;
  body: string;
  author: string;
  state: 'open' | 'closed' | 'merged';
  labels: string[];
  assignees: string[];
  milestone?: string;
  url: string;
  createdAt?: string;
  closedAt?: string;
  /** Whether the forge itself says that it was closed without being done. */
  dropped?: boolean;
}

export interface Pull extends Ticket {
  /** Also false while the forge has not yet checked for conflicts. */
  conflicting: boolean;
  /** The names of the failed checks. */
  failing: string[];
  /** Set if the token may not read some of the checks, so that more may have failed. */
  checksRefused?: true;
}

export interface Note {
  id: number;
  author: string;
  body: string;
  createdAt: string;
}

export interface Milestone {
  /** The id that the forge needs to set it on an issue. */
  id: number;
  title: string;
  open: boolean;
  due?: string;
  url: string;
}

export interface TicketChange {
  addLabels: string[];
  removeLabels: string[];
  /** The full new list, if it changes. */
  assignees?: string[];
  milestone?: number;
}

export interface TrackerReads {
  /** The token's account. An app's token has none. */
  me(): Promise<string | undefined>;
  canWrite(login: string): Promise<boolean>;
  openIssues(): Promise<Ticket[]>;
  /** On GitHub the number may be a pull request's. */
  issue(number: number): Promise<Ticket>;
  openPulls(): Promise<Ticket[]>;
  pull(number: number): Promise<Pull>;
  /** Returns the comments, oldest first. */
  comments(kind: Ticket['kind'], number: number): Promise<Note[]>;
  /** Who added which label. */
  labellings(number: number): Promise<{ label: string; by: string }[]>;
  milestones(): Promise<Milestone[]>;
}

export interface Tracker extends TrackerReads {
  connection: Connection;
  /** The issues with this label, open or closed. */
  labelled(label: string): Promise<Ticket[]>;
  /** May include issues that were closed before `since`. */
  closedIssues(since?: string): Promise<Ticket[]>;
  create(issue: { title: string; body: string; labels: string[]; milestone?: number }): Promise<Ticket>;
  change(ticket: Ticket, change: TicketChange): Promise<Ticket>;
  close(number: number, isDone: boolean): Promise<Ticket>;
  comment(number: number, body: string): Promise<Note>;
  createMilestone(milestone: { title: string; description: string; due?: string }): Promise<Milestone>;
  /** The pull requests from a branch of this project, in any state. */
  pullsFrom(branch: string): Promise<Ticket[]>;
  openPull(pull: { head: string; base: string; title: string; body: string }): Promise<Ticket>;
  /** The URL of the tag's release, if it has one. */
  release(tag: string): Promise<string | undefined>;
  publish(release: { tag: string; commit: string; notes: string; prerelease: boolean }): Promise<string>;
}

export async function trackerOn(connection: Connection): Promise<Tracker> {
  return connection.remote.kind === 'github'
    ? (await import('./github/tracker.ts')).githubTracker(connection)
    : (await import('./gitlab/tracker.ts')).gitlabTracker(connection);
}
