// Lets a run outlast a client that gives up on a call after a minute. The call answers that the run continues, and
// repeating the call waits for its result.
import type { Call } from '../../core/call.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import type { RunRequest, RunResult } from './result.ts';

type Work = (call: Call, onStart: () => void) => Promise<RunResult>;

interface Running {
  began: number;
  /** Settles once the command is approved and starts. */
  started: Promise<void>;
  result: Promise<RunResult>;
  cancel: AbortController;
  /** The call that waits for it now. */
  waiting?: Call;
}

/** After this time, a result that nobody collected is too old to return for a new call. */
const KEPT_MS = 5 * 60_000;

const runsOf = memoizeWeak((project: Project) => {
  const runs = new Map<string, Running>();
  project.onClose(async () => {
    for (const { cancel } of runs.values()) cancel.abort(new Error('The server stopped.'));
    await Promise.allSettled([...runs.values()].map(({ result }) => result));
  });
  return runs;
});

function begin(call: Call, work: Work): Running {
  const cancel = new AbortController();
  let onStart = (): void => {};
  const started = new Promise<void>((resolve) => {
    onStart = resolve;
  });
  const result = work({ ...call, signal: cancel.signal, progress: (step) => running.waiting?.progress(step) }, onStart);
  const running: Running = { began: Date.now(), started, result, cancel, waiting: call };
  return running;
}

/**
 * Returns undefined if the run is still going. The wait for approval is never cut short, since the question belongs to
 * the call.
 */
async function waitFor(running: Running, call: Call, limitMs: number): Promise<RunResult | undefined> {
  const deadline = Date.now() + limitMs;
  const cancel = (): void => running.cancel.abort(call.signal.reason);
  let timer: NodeJS.Timeout | undefined;
  running.waiting = call;
  call.signal.addEventListener('abort', cancel);
  try {
    await Promise.race([running.started, running.result]);
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), Math.max(deadline - Date.now(), limitMs / 5));
    });
    return await Promise.race([running.result, late]);
  } finally {
    clearTimeout(timer);
    call.signal.removeEventListener('abort', cancel);
    running.waiting = undefined;
  }
}

export async function inBackground(project: Project, request: RunRequest, call: Call, work: Work): Promise<RunResult> {
  if (call.answerWithinMs === undefined) return work(call, () => {});
  call.signal.throwIfAborted();
  const { command, args, cwd, tests, checks } = request;
  const key = JSON.stringify([call.caller?.id, call.connection, command, args, cwd, tests, checks]);
  const runs = runsOf(project);
  const earlier = runs.get(key);
  const running = earlier ?? begin(call, work);
  const forget = (): boolean => runs.get(key) === running && runs.delete(key);
  const result = await waitFor(running, call, call.answerWithinMs).catch((error: unknown) => {
    forget();
    throw error;
  });
  const seconds = Math.round((Date.now() - running.began) / 1000);
  if (result) {
    forget();
    const message = `This run began ${seconds} s ago, so it may not cover edits made since. The same call now starts a new run.`;
    return earlier ? { ...result, gaps: [...result.gaps, { code: 'earlier-run', message }] } : result;
  }
  if (!earlier) {
    runs.set(key, running);
    const expire = (): unknown => setTimeout(forget, KEPT_MS).unref();
    running.result.then(expire, expire);
  }
  return { ok: false, runningFor: seconds, runs: [], changed: [], gaps: [] };
}
