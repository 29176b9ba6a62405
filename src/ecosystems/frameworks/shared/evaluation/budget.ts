// Limits the work of evaluating. Steps are counted and not timed, so that an answer never depends on the machine.
import { memoizeWeak } from '../../../../project/project.ts';
import type { Sources } from '../../framework.ts';

/** After this many steps, other requests to the process get a turn. */
const STEPS_PER_TURN = 2000;

const workOn = memoizeWeak((_: Sources) => ({ steps: 0 }));

/** Whether more work was needed than is allowed, so that some values stayed unknown. */
export const ranOutOfSteps = (sources: Sources): boolean => workOn(sources).steps > sources.maxSteps;

/** False if no step is left. */
export async function takeStep(sources: Sources): Promise<boolean> {
  if (++workOn(sources).steps % STEPS_PER_TURN === 0) await new Promise(setImmediate);
  return !ranOutOfSteps(sources);
}
