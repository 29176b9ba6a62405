// What an issue's labels and text say about its place in the queue, in the spellings that projects commonly use.
import type { Ticket } from '../../platform/forge/tracker.ts';

export const SCORE_LABEL = 'usability-score';

const LEVELS = [
  /^(?:p? ?0|critical|urgent|highest)$/,
  /^(?:p? ?1|high|important)$/,
  /^(?:p? ?2|medium|normal)$/,
  /^(?:p? ?3|low)$/,
  /^(?:p? ?[4-9]|lowest)$/,
];
/** An issue without a priority ranks between medium and low. */
const UNRANKED = 2.5;

/** `Priority::High`, `priority/high` and `🔥 priority: high` all give "priority high". */
const wordsOf = ({ labels }: Ticket): string[] =>
  labels.map(
    (label) =>
      label
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join(' ') ?? '',
  );

const has = (ticket: Ticket, pattern: RegExp): boolean =>
  wordsOf(ticket).some((words) => pattern.test(words.replace(/^(?:type|kind|status|state|workflow|[cst]) /, '')));

export function priorityOf(ticket: Ticket): number {
  const levels = wordsOf(ticket)
    .filter((words) => /^(?:p\d|p |prio|critical$|urgent$)| priority$/.test(words))
    .map((words) => LEVELS.findIndex((level) => level.test(words.replace(/^(?:priority|prio|p) | priority$/, ''))))
    .filter((level) => level >= 0);
  return levels.length > 0 ? Math.min(...levels) : UNRANKED;
}

export const isBug = (ticket: Ticket): boolean => has(ticket, /^(?:bug|defect|regression|crash)$/);
export const isFeature = (ticket: Ticket): boolean => has(ticket, /^(?:feature(?: request)?|enhancement)$/);
export const isClaimed = (ticket: Ticket): boolean =>
  ticket.assignees.length > 0 || has(ticket, /^(?:in progress|doing|wip|claimed)$/);
export const isNotATask = (ticket: Ticket): boolean =>
  ticket.labels.includes(SCORE_LABEL) || has(ticket, /^(?:won ?t ?fix|duplicate|invalid|question)$/);
export const blocksRelease = (ticket: Ticket): boolean =>
  has(ticket, /^(?:(?:release|priority|severity) )?block(?:er|ing)$/) || (isBug(ticket) && priorityOf(ticket) <= 1);

/** Returns why the issue cannot be started, if it is blocked. `open` holds the numbers of the open issues. */
export function blockOf(ticket: Ticket, open: ReadonlySet<number>): string | undefined {
  const lists = ticket.body.match(/\b(?:blocked by|depends on):?(?:[ ,]{1,4}(?:and )?#\d{1,9}){1,20}/gi) ?? [];
  const waits = [...new Set(lists.join().match(/\d+/g))].filter((n) => open.has(+n) && +n !== ticket.number);
  if (waits.length > 0) return `waits for ${waits.map((n) => `#${n}`).join(', ')}`;
  return has(ticket, /^(?:blocked|on hold|needs info)$/) ? 'labelled as blocked' : undefined;
}

export const byUrgency = (a: Ticket, b: Ticket): number =>
  priorityOf(a) - priorityOf(b) || Number(isBug(b)) - Number(isBug(a)) || a.number - b.number;
