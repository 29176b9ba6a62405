// `update_task`: checks the request, shows the user exactly what will be posted, and posts it.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { ForgeError } from '../../platform/forge/failure.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { PREPARE } from './actions.ts';
import { noteChange } from './cached.ts';
import { openTracker, placeOf, requireRemote } from './forge.ts';
import { originOf, postable, postableLine } from './post-text.ts';
import { withTrackerLock } from './posts.ts';
import type { UpdateRequest, UpdateResult } from './result.ts';

/** The arguments of each action. Those with a `?` may be left out. */
const ACTION_ARGUMENTS: Record<UpdateRequest['action'], string> = {
  create: 'title text? labels? milestone?',
  comment: 'number text type?',
  update: 'number labels? removeLabels? assign? unassign? milestone? text?',
  close: 'number reason text commits?',
  'link-commits': 'number commits? text?',
  milestone: 'title text? due?',
  score: 'score text?',
};

function checked({ action, ...rest }: UpdateRequest): UpdateRequest {
  const given = Object.entries(rest).flatMap(([name, value]) => (String(value ?? '').trim() ? name : []));
  const takes = ACTION_ARGUMENTS[action].split(' ');
  const missing = takes.filter((name) => !name.endsWith('?') && !given.includes(name));
  const extra = given.filter((name) => !takes.includes(name) && !takes.includes(`${name}?`));
  if (missing.length > 0) throw new LoreError('invalid-input', `${action} needs ${missing.join(' and ')}.`);
  if (extra.length > 0) {
    const known = takes.join(', ').replaceAll('?', '');
    throw new LoreError('invalid-input', `${action} does not take ${extra.join(' or ')}. It takes ${known}.`);
  }
  const { title = '', text = '', labels } = rest;
  return { action, ...rest, title: postableLine(title), text: postable(text), labels: labels?.map(postableLine) };
}

export async function updateTask(project: Project, given: UpdateRequest, call: Call): Promise<UpdateResult> {
  const request = checked(given);
  refuseIfReadOnly(project, call, 'Changing the tracker');
  const remote = await requireRemote(project);
  const tracker = await openTracker(project, remote, call);
  const { title, detail, carryOut } = await PREPARE[request.action](request, project, tracker);
  const proposal = { title: `${title} in ${placeOf(remote)}`, detail, destructive: request.action === 'close' };
  const work = async (): Promise<UpdateResult> => {
    const origin = await originOf(project, call);
    const { ticket, ...done } = await withTrackerLock(project, call.signal, () =>
      carryOut({ tracker, origin, changed: (changed) => noteChange(project, remote, changed) }),
    ).catch((error: unknown) => {
      if (error instanceof ForgeError) error.message += ' Repeating this call is safe: it does only what is missing.';
      throw error;
    });
    return { url: ticket?.url ?? '', number: ticket?.number, gaps: [], ...done };
  };
  return audited(project, call, proposal, work, ({ summary }) => summary);
}
