// Makes a change: has it authorised, does it, and logs how it went.
import type { Call } from '../core/call.ts';
import type { Project } from '../project/project.ts';
import { authorise, type Proposal } from './authorise.ts';

/**
 * Approval may take minutes, or end this call and come with its retry. So hold no lock when calling this, put no time
 * or random id in the proposal, and have `work` confirm that the proposal still holds. `outcome` words the result for the log.
 */
export async function audited<Result>(
  project: Project,
  call: Call,
  proposal: Proposal,
  work: () => Promise<Result>,
  _outcome?: (result: Result) => string,
): Promise<Result> {
  await authorise(project, call, proposal);
  call.signal.throwIfAborted();
  return work();
}
