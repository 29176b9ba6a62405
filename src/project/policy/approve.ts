// The user's side of approval: list and answer pending requests, start or end an auto-approve period, and read the log.
import type { Call } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import type { Project } from '../project.ts';
import { type AuditEntry, type AuditFilter, readAuditLog } from './audit-log.ts';
import { audited } from './audited.ts';
import { agentOf, refuseIfReadOnly } from './authorise.ts';
import { autoApproveEnd, checkoutOf, setAutoApprovePeriod } from './auto-approve-window.ts';
import { policyOf } from './policy.ts';
import {
  type Answer,
  answerRequest,
  cancelRequests,
  type PendingRequest,
  pendingRequests,
  requestNamed,
} from './requests.ts';
import { terminalAsker } from './terminal.ts';

export interface ApproveRequest extends AuditFilter {
  id?: string;
  for?: string;
  deny?: boolean;
  show?: boolean;
  revoke?: boolean;
  log?: boolean;
  limit?: number;
}

export interface ApproveResult {
  answered: (PendingRequest & { answer: Answer })[];
  /** With `show`, only that request. */
  pending: PendingRequest[];
  /** The auto-approve period. While it lasts, agents need no approval in that folder. */
  period?: { folder: string; until: string };
  log?: AuditEntry[];
  gaps: Gap[];
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function periodOf(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  const milliseconds = Number(amount) * (UNIT_MS[unit] ?? 0);
  if (milliseconds > 0 && milliseconds <= 86_400_000) return milliseconds;
  throw new LoreError('invalid-input', '--for takes a time of at most 24 hours, such as 30m or 1h.');
}

function refuseMixed({ id, for: period, deny, show, revoke, log, path, match }: ApproveRequest): void {
  if ((path || match) && !log) throw new LoreError('invalid-input', '--path and --match filter the log, so add --log.');
  if ([period, deny, show, revoke, log].filter(Boolean).length > 1)
    throw new LoreError('invalid-input', 'Give only one of --for, --deny, --show, --revoke and --log.');
  if (id ? revoke || log : deny || show)
    throw new LoreError('invalid-input', '--deny and --show need the id of a request; --revoke and --log take none.');
}

/**
 * In a terminal each request is shown first, since the user otherwise has only the agent's word for what an id means.
 */
async function answerSome(project: Project, request: ApproveRequest, call: Call): Promise<ApproveResult['answered']> {
  let hasQuit = false;
  const onQuit = (): void => {
    hasQuit = true;
  };
  const asker = call.via === 'cli' && !request.deny ? terminalAsker({ always: false, onQuit }) : undefined;
  const all = asker && !request.for ? await pendingRequests(project) : [];
  const answered: ApproveResult['answered'] = [];
  for (const one of request.id ? [await requestNamed(project, request.id.toLowerCase())] : all) {
    const verdict = (await asker?.ask(one, call.signal)) ?? (request.deny ? 'no' : 'yes');
    if (hasQuit || verdict === 'unanswered') break;
    const answer = verdict === 'yes' ? 'approved' : 'denied';
    await answerRequest(project, one.id, answer);
    answered.push({ ...one, answer });
  }
  call.signal.throwIfAborted();
  return answered;
}

export async function approve(project: Project, request: ApproveRequest, call: Call): Promise<ApproveResult> {
  if (agentOf(call))
    throw new LoreError(
      'refused',
      'Only the user approves, and not through a program that codelore started. Ask the user.',
    );
  refuseMixed(request);
  const { id, show, revoke, log, limit = 20 } = request;
  const milliseconds = request.for === undefined ? undefined : periodOf(request.for);
  if (!show && (id || revoke || milliseconds)) refuseIfReadOnly(project, call, 'Approving');
  const answered = show || revoke || log || project.readOnly ? [] : await answerSome(project, request, call);

  const folder = checkoutOf(project);
  const audit = (title: string, work: () => Promise<void>): Promise<void> =>
    audited(project, call, { title, detail: folder, destructive: false }, work);
  if (revoke) {
    // Revoking must work even if the log cannot be written, so it comes first.
    await setAutoApprovePeriod(project, 0);
    await cancelRequests(project, ({ state }) => state === 'approved', 'the approval was revoked');
    await audit('Revoke all approvals', async () => {}).catch((error) => project.announce(messageOf(error)));
  } else if (milliseconds && (!id || answered[0]?.answer === 'approved'))
    await audit(`Approve everything for ${request.for}`, () => setAutoApprovePeriod(project, milliseconds));
  const [until, { notice }] = [await autoApproveEnd(project), policyOf(project)];
  return {
    answered,
    pending: show && id ? [await requestNamed(project, id.toLowerCase())] : await pendingRequests(project),
    ...(until && { period: { folder, until } }),
    ...(log && { log: await readAuditLog(project, limit, request) }),
    gaps: notice ? [{ code: 'ignored-setting', message: notice }] : [],
  };
}
