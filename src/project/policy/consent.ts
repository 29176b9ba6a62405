// Finds out whether the user agrees to a change: from an earlier approval, by asking, or by filing a request.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import type { Asker, Caller, Question, Verdict } from '../../core/caller.ts';
import { memoizeWeak, type Project } from '../project.ts';
import type { AuditEntry } from './audit-log.ts';
import { autoApproveEnd } from './auto-approve-window.ts';
import { fileRequest, REQUEST_MINUTES, type RequestedChange, type RequestIds, takeRequest } from './requests.ts';

/** `entry` is the audit log's entry, if the change has one already. With `id`, its request is still open. */
export type Consent = { entry?: string; id?: string } & (
  | { outcome: 'authorised'; approval: AuditEntry['approval'] }
  | { outcome: 'denied' | 'pending' }
  | { outcome: 'cancelled'; note?: string }
);

const POLL_MS = 300;

/** Callers for which the user answered "always". */
const trusted = memoizeWeak((_: Project) => new Set<string>());

/** Returns a decision that was made without asking in this call, if there is one. */
async function decided(project: Project, caller: Caller, digest: string): Promise<Consent | undefined> {
  if (caller.isRevoked?.()) return { outcome: 'cancelled', note: "the client's access was revoked" };
  const answer = await takeRequest(project, digest, ['approved', 'denied']);
  if (answer?.state === 'denied') return { outcome: 'denied', entry: answer.entry };
  if (answer) return { outcome: 'authorised', approval: 'request', entry: answer.entry };
  if (trusted(project).has(caller.id)) return { outcome: 'authorised', approval: 'client' };
  return (await autoApproveEnd(project)) ? { outcome: 'authorised', approval: 'period' } : undefined;
}

/** While the question is open, the user may also answer it with `codelore approve` or in the dashboard. */
async function askAndWatch(
  asker: Asker,
  question: Question,
  call: Call,
  checkDecision: () => Promise<Consent | undefined>,
): Promise<{ verdict: Verdict; elsewhere?: Consent }> {
  const over = new AbortController();
  const withdrawn = AbortSignal.any([over.signal, call.signal]);
  const deadline = Date.now() + REQUEST_MINUTES * 60_000;
  const watch = async (): Promise<Consent | undefined> => {
    if (asker.suspends) return undefined;
    while (Date.now() < deadline && (await sleep(POLL_MS, true, { signal: withdrawn }).catch(() => false))) {
      const consent = await checkDecision();
      if (consent) return consent;
      call.progress({ label: 'Waiting for approval', done: 0, total: 0 });
    }
    return undefined;
  };
  const asking = asker.ask(question, withdrawn).catch((): Verdict => 'unanswered');
  const end = (): void => over.abort();
  const [verdict, elsewhere] = await Promise.all([asking.finally(end), watch().finally(end)]);
  return { verdict, elsewhere };
}

export async function seekConsent(
  project: Project,
  call: Call,
  caller: Caller,
  change: RequestedChange,
): Promise<Consent> {
  const { digest, facts, destructive } = change;
  const checkDecision = (): Promise<Consent | undefined> => decided(project, caller, digest);
  const close = async (consent: Consent, ids?: RequestIds): Promise<Consent> => {
    const open = await takeRequest(project, digest, ['pending', 'approved', 'denied']);
    const entry = consent.entry ?? open?.entry ?? ids?.entry;
    return call.signal.aborted ? { outcome: 'cancelled', entry } : { ...consent, entry };
  };
  const before = await checkDecision();
  if (before) return close(before);
  const ids = await fileRequest(project, change);
  if (!caller.asker) return { outcome: 'pending', ...ids };

  const question = { id: ids.id, root: project.root, ...facts, destructive };
  const { verdict, elsewhere } = await askAndWatch(caller.asker, question, call, checkDecision);
  if (call.signal.aborted || verdict === 'no') return close({ outcome: 'denied' }, ids);
  const meanwhile = elsewhere ?? (await checkDecision());
  if (meanwhile) return close(meanwhile, ids);
  if (verdict === 'always') trusted(project).add(caller.id);
  if (verdict === 'yes' || verdict === 'always')
    return close({ outcome: 'authorised', approval: caller.asker.way }, ids);
  // The request may have expired while the question was open.
  return { outcome: verdict === 'declined' ? 'denied' : 'pending', ...(await fileRequest(project, change)) };
}
