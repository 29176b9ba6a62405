// Every change is described here first, and goes ahead only if the policy allows it.
import { createHash } from 'node:crypto';
import type { Call } from '../../core/call.ts';
import type { Caller } from '../../core/caller.ts';
import { LoreError } from '../../core/errors.ts';
import { STARTED_BY_CODELORE } from '../../platform/process/environment.ts';
import type { Project } from '../project.ts';
import { logEntry, updateEntry } from './audit-log.ts';
import { type Consent, seekConsent } from './consent.ts';
import { notifyOfRequest } from './notify.ts';
import { policyOf } from './policy.ts';
import { REQUEST_MINUTES } from './requests.ts';
import { oneVisibleLine, visible } from './visible.ts';

export interface Proposal {
  /** One line, such as "Edit 2 files" or "Forget memory:k3f9". */
  title: string;
  /** Everything that the user approves: the diff, the command or the text. An approval covers exactly this. */
  detail: string;
  /** True for deleting, discarding, running commands, and writing files that something runs automatically. */
  destructive: boolean;
  /** Every file that it changes, relative to the root or absolute. The log can be filtered by them. */
  paths?: readonly string[];
}

/** Undefined for the user's own command or library call. A script that `run` started counts as an agent. */
export function agentOf({ via, caller }: Call): Caller | undefined {
  if (via === 'mcp' || via === 'rest') return caller ?? { id: via, name: via };
  return process.env[STARTED_BY_CODELORE] ? { id: 'child', name: 'a program that codelore started' } : caller;
}

export function refuseIfReadOnly(project: Project, call: Call, what: string): void {
  const agent = agentOf(call);
  if (project.readOnly || (agent && !policyOf(project, agent).writes))
    throw new LoreError('read-only', `${what} needs write access, and this access is read-only. Ask the user.`);
}

function refusal({ outcome, id }: Consent, title: string, root: string, notice?: string): LoreError {
  const how = `\`codelore approve ${id}\` in a terminal in ${root}`;
  if (outcome === 'cancelled')
    return new LoreError('refused', `This client's access was revoked. Nothing was done. Ask the user.`);
  if (outcome === 'denied') {
    const unseen = id ? ` If the client never showed them the question, they can run ${how}.` : '';
    return new LoreError(
      'refused',
      `The user declined: ${title}. Nothing was done. Ask what they want instead.${unseen}`,
    );
  }
  const lines = [
    `${title} waits for the user's approval as request ${id}. Nothing was done.`,
    `Ask the user to run ${how} within ${REQUEST_MINUTES} minutes (adding \`--for 1h\` approves everything for an hour). Do not run it yourself. Then repeat this call unchanged.`,
    ...(notice ? [`note: ${notice}`] : []),
  ];
  return new LoreError('approval-needed', lines.join('\n'));
}

/** Logs the decision first, so a change that cannot be logged is not made. Returns the id of the log's entry. */
export async function authorise(project: Project, call: Call, proposal: Proposal): Promise<string> {
  const title = oneVisibleLine(proposal.title, 200);
  refuseIfReadOnly(project, call, title);
  const agent = agentOf(call);
  const shown = { client: oneVisibleLine(agent?.name ?? 'user', 80), title, detail: visible(proposal.detail) };
  const facts = { via: call.via, ...shown, paths: [...(proposal.paths ?? [])] };
  if (!agent) return logEntry(project, { ...facts, outcome: 'authorised', approval: 'own-call' });

  const { root } = project;
  const { destructive } = proposal;
  const { approval, notice } = policyOf(project, agent);
  if (approval === 'never' || (approval === 'destructive' && !destructive))
    return logEntry(project, { ...facts, outcome: 'authorised', approval: 'not-needed' });

  const digest = createHash('sha256')
    .update(JSON.stringify([root, agent.id, agent.name, proposal.title, proposal.detail, facts.paths]))
    .digest('hex');
  const consent = await seekConsent(project, call, agent, { digest, caller: agent.id, facts, destructive });
  const { entry, id: _request, ...state } = consent;
  if (entry && state.outcome !== 'pending') await updateEntry(project, entry, state);
  const logged = entry ?? (await logEntry(project, { ...facts, ...state }));
  if (state.outcome === 'authorised') return logged;
  call.signal.throwIfAborted();
  if (consent.outcome === 'pending' && consent.id) notifyOfRequest(project, consent.id);
  throw refusal(consent, title, root, notice);
}
