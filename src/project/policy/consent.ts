// Finds out whether the user agrees to a change: from what they granted before, by asking, or by leaving a request.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import type { Asker, Caller, Question, Verdict } from '../../core/caller.ts';
import { memoizeWeak, type Project } from '../project.ts';
import type { AuditEntry } from './audit-log.ts';
import { periodEnd } from './auto-approve-window.ts';
import { dropRequests, fileRequest, REQUEST_MINUTES, takeAnswer } from './requests.ts';

export type Consent =
  | { outcome: 'authorised'; approval: AuditEntry['approval'] }
  /** With an id, the request is still open. */
  | { outcome: 'denied' | 'pending'; id?: string };

const POLL_MS = 300;

/** Callers for which the user answered "always". */
const trusted = memoizeWeak((_: Project) => new Set<string>());

async function granted(project: Project, caller: Caller, digest: string): Promise<Consent | undefined> {
  const answer = await takeAnswer(project, digest);
  if (answer) return answer === 'denied' ? { outcome: 'denied' } : { outcome: 'authorised', approval: 'request' };
  if (trusted(project).has(caller.id)) return { outcome: 'authorised', approval: 'client' };
  return (await periodEnd(project)) ? { outcome: 'authorised', approval: 'period' } : undefined;
}

/** While the question is open, the user may also answer it with `codelore approve` or in the dashboard. */
async function askAndWatch(
  asker: Asker,
  question: Question,
  call: Call,
  look: () => Promise<Consent | undefined>,
): Promise<{ verdict: Verdict; elsewhere?: Consent }> {
  const over = new AbortController();
  const withdrawn = AbortSignal.any([over.signal, call.signal]);
  const deadline = Date.now() + REQUEST_MINUTES * 60_000;
  const watch = async (): Promise<Consent | undefined> => {
    if (asker.suspends) return undefined;
    while (Date.now() < deadline && (await sleep(POLL_MS, true, { signal: withdrawn }).catch(() => false))) {
      const consent = await look();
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

/** `digest` stands for exactly this change. */
export async function seekConsent(
  project: Project,
  call: Call,
  caller: Caller,
  digest: string,
  question: Omit<Question, 'id'>,
): Promise<Consent> {
  const look = (): Promise<Consent | undefined> => granted(project, caller, digest);
  const close = async (consent: Consent): Promise<Consent> => {
    await dropRequests(project, (request) => request.digest === digest);
    call.signal.throwIfAborted();
    return consent;
  };
  const before = await look();
  if (before) return close(before);
  const id = await fileRequest(project, digest, question);
  if (!caller.asker) return { outcome: 'pending', id };

  const { verdict, elsewhere } = await askAndWatch(caller.asker, { id, ...question }, call, look);
  if (call.signal.aborted || verdict === 'no') return close({ outcome: 'denied' });
  const meanwhile = elsewhere ?? (await look());
  if (meanwhile) return close(meanwhile);
  if (verdict === 'always') trusted(project).add(caller.id);
  if (verdict === 'yes' || verdict === 'always') return close({ outcome: 'authorised', approval: caller.asker.way });
  // The request may have expired while the question was open.
  return { outcome: verdict === 'declined' ? 'denied' : 'pending', id: await fileRequest(project, digest, question) };
}
