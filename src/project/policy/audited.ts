// Makes a change: gets it authorised, runs it, and logs the outcome.
//
// authorise.ts applies the rules of policy.ts. If the user must agree, consent.ts asks them, or files a request
// (requests.ts) that they answer later with approve.ts. audit-log.ts records every decision and outcome.
import type { Call } from '../../core/call.ts';
import { messageOf } from '../../core/errors.ts';
import type { Project } from '../project.ts';
import { tryUpdateEntry } from './audit-log.ts';
import { authorise, type Proposal } from './authorise.ts';

/**
 * Approval may take minutes, or end this call and arrive with its retry. So hold no lock when calling this, put no time
 * or random id in the proposal, and have `work` confirm that the proposal is still valid. `outcome` describes the
 * result for the log. `hasFailed` says whether work that completed is still a failure, like a command that exits 1.
 */
export async function audited<Result>(
  project: Project,
  call: Call,
  proposal: Proposal,
  work: (auditEntry: string) => Promise<Result>,
  outcome?: (result: Result) => string,
  hasFailed?: (result: Result) => boolean,
): Promise<Result> {
  const id = await authorise(project, call, proposal);
  const log = (end: 'done' | 'failed', note?: string): Promise<void> =>
    tryUpdateEntry(project, id, { outcome: end, note });
  let result: Result;
  try {
    call.signal.throwIfAborted();
    result = await work(id);
  } catch (error) {
    await log('failed', messageOf(error));
    throw error;
  }
  await log(hasFailed?.(result) ? 'failed' : 'done', outcome?.(result));
  return result;
}
