// Runs one project's changes in order, and plans a change again if another process changed the files first.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../../core/call.ts';
import type { Asker } from '../../../core/caller.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { emptyState, type LogState } from '../../../platform/store/checkpoint-log.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';
import { StalePlanError } from './apply.ts';
import { type Recovery, recover } from './recovery.ts';
import { findStore } from './store.ts';

const MAX_TRIES = 40;
const TURN_MS = 3000;

/** Returns the same call, and a promise that settles when it first asks the user. */
function whenAsking(call: Call): { call: Call; begun: Promise<void> } {
  let watched = call;
  const begun = new Promise<void>((begin) => {
    const { caller } = call;
    const asker = caller?.asker;
    if (!asker) return;
    const ask: Asker['ask'] = (...question) => {
      begin();
      return asker.ask(...question);
    };
    watched = { ...call, caller: { ...caller, asker: { ...asker, ask } } };
  });
  return { call: watched, begun };
}

const queue = memoizeWeak((_: Project) => ({ last: Promise.resolve() as Promise<unknown> }));

/**
 * Runs this project's changes one after the other. `attempt` plans from the log's state, and may be run again. It must
 * use the call that it is given, which ends its turn once the user is asked. `applyUpdate` detects what changed
 * meanwhile.
 */
export function inTurn<Result extends { gaps: Gap[] }>(
  project: Project,
  call: Call,
  attempt: (state: LogState, call: Call, recovery?: Recovery) => Promise<Result>,
): Promise<Result> {
  const asking = whenAsking(call);
  const run = async (): Promise<Result> => {
    let recovery: Recovery | undefined;
    for (let tries = 1; ; tries++) {
      call.signal.throwIfAborted();
      recovery = (await recover(project, call)) ?? recovery;
      try {
        const result = await attempt((await findStore(project))?.log.state() ?? emptyState(), asking.call, recovery);
        return recovery
          ? { ...result, gaps: [{ code: 'recovered', message: recovery.message }, ...result.gaps] }
          : result;
      } catch (error) {
        if (error instanceof StalePlanError && tries < MAX_TRIES) continue;
        // The recovery changed files, so it is reported even though the call failed.
        if (!recovery || !(error instanceof LoreError)) throw error;
        throw new LoreError(error.code, `${error.message}\nnote: ${recovery.message}`);
      }
    }
  };
  const started = queue(project).last;
  const turn = started.then(run);
  // Neither the user nor a slow model or formatter may hold up the others.
  queue(project).last = started.then(() =>
    Promise.race([turn.catch(() => {}), asking.begun, sleep(TURN_MS, undefined, { ref: false })]),
  );
  return turn;
}
