// Changes an issue's labels, assignees and milestone.
import { LoreError } from '../../core/errors.ts';
import { someOf } from '../../core/phrases.ts';
import type { Milestone, Ticket, Tracker } from '../../platform/forge/tracker.ts';
import { whoAmI } from './forge.ts';
import { postableLine } from './post-text.ts';
import type { UpdateRequest } from './result.ts';

type Wanted = Pick<UpdateRequest, 'labels' | 'removeLabels' | 'assign' | 'unassign' | 'milestone'>;

export const sameName =
  (name: string) =>
  (other: string): boolean =>
    name.toLowerCase() === other.toLowerCase();

const among = (names: readonly string[]) => (name: string) => names.some(sameName(name));
const outside = (names: readonly string[]) => (name: string) => !names.some(sameName(name));

export function describeChange({ labels, removeLabels, assign, unassign, milestone }: Wanted): string {
  const parts = { 'Labels added': labels, 'Labels removed': removeLabels, Assigned: assign, Unassigned: unassign };
  const lists = Object.entries(parts).flatMap(([what, names]) =>
    names?.length ? `${what}: ${names.join(', ')}.` : [],
  );
  return postableLine([...lists, milestone ? `Milestone: ${milestone}.` : ''].join(' '));
}

export async function milestoneNamed(tracker: Tracker, title: string | undefined): Promise<Milestone | undefined> {
  if (!title) return undefined;
  const found = (await tracker.milestones()).find((one) => sameName(title)(one.title));
  if (found) return found;
  throw new LoreError('not-found', 'No milestone has that title. Create it with the action milestone.');
}

async function loginsOf(tracker: Tracker, names: readonly string[] = []): Promise<string[]> {
  const logins = names.map((name) => name.replace(/^@/, ''));
  const me = logins.includes('me') ? await whoAmI(tracker) : '';
  if (me === undefined)
    throw new LoreError('invalid-input', 'This token is no user\'s, so "me" is nobody. Give a user name.');
  return logins.map((login) => (login === 'me' ? me : login));
}

export async function changeTicket(
  tracker: Tracker,
  before: Ticket,
  wanted: Wanted,
): Promise<{ ticket: Ticket; words: string }> {
  const { labels = [], removeLabels = [] } = wanted;
  const [assign, unassign] = [await loginsOf(tracker, wanted.assign), await loginsOf(tracker, wanted.unassign)];
  if (labels.some(among(removeLabels)) || assign.some(among(unassign)))
    throw new LoreError('invalid-input', 'The same name is both added and removed. Give it once.');
  const milestone = await milestoneNamed(tracker, wanted.milestone);
  const missing = (ticket: Ticket) => ({
    addLabels: labels.filter(outside(ticket.labels)),
    removeLabels: ticket.labels.filter(among(removeLabels)),
    people: [...assign.filter(outside(ticket.assignees)), ...ticket.assignees.filter(among(unassign))],
    milestone: milestone && milestone.title !== ticket.milestone ? [milestone.title] : [],
  });
  const leftOn = (ticket: Ticket): string[] => Object.values(missing(ticket)).flat();
  const { people, ...todo } = missing(before);
  const assignees = [...before.assignees.filter(outside(unassign)), ...assign.filter(outside(before.assignees))];
  const change = { ...todo, assignees: people.length > 0 ? assignees : undefined, milestone: milestone?.id };
  const ticket = leftOn(before).length > 0 ? await tracker.change(before, change) : before;
  // Both forges answer with success when they ignore a change, and a status comment must not claim it.
  if (leftOn(ticket).length > 0) {
    const what = postableLine(someOf(leftOn(ticket)));
    throw new LoreError(
      'forge-failed',
      `The forge ignored the change of ${what}. Check the name, and the token's access.`,
    );
  }
  return { ticket, words: describeChange({ ...wanted, assign, unassign }) };
}
