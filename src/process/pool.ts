// Spreads tasks over worker threads.
import { Console } from 'node:console';
import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import { assetPath } from '../config/assets.ts';
import { type ErrorCode, LoreError, messageOf } from '../core/errors.ts';
// Workers inherit its lock only if it exists before they start.
import './unoptimised.ts';

type Reply<Result> = { result: Result } | { failure: string; code?: ErrorCode };

/** Runs `use` once per worker, all at the same time, and ends the workers. They do not keep the process alive. */
export async function withWorkers<Task, Result>(
  script: string,
  size: number,
  signal: AbortSignal,
  use: (run: (task: Task) => Promise<Result>) => Promise<void>,
): Promise<void> {
  const options = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 48 } };
  const workers = Array.from({ length: size }, () => new Worker(assetPath(`js/${script}.js`), options));
  const failed = new AbortController();
  const stop = AbortSignal.any([signal, failed.signal]);
  const runOn = async (worker: Worker, task: Task): Promise<Result> => {
    worker.postMessage(task);
    const replied = once(worker, 'message', { signal: stop });
    worker.unref();
    const [reply] = (await replied) as [Reply<Result>];
    if ('failure' in reply) throw reply.code ? new LoreError(reply.code, reply.failure) : new Error(reply.failure);
    return reply.result;
  };
  for (const worker of workers) worker.on('error', (error) => failed.abort(error));
  try {
    await Promise.all(workers.map((worker) => use((task) => runOn(worker, task))));
  } finally {
    failed.abort();
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

/** The worker's side of `withWorkers`. */
export function serveTasks<Task, Result>(handle: (task: Task) => Promise<Result>): void {
  // Standard output may be carrying a protocol.
  globalThis.console = new Console(process.stderr);
  parentPort?.on('message', (task: Task) =>
    handle(task).then(
      (result) => parentPort?.postMessage({ result }),
      (error: unknown) =>
        parentPort?.postMessage({
          failure: messageOf(error),
          code: error instanceof LoreError ? error.code : undefined,
        }),
    ),
  );
}
