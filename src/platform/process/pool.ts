// Runs tasks in worker threads, or in a child process.
import { fork } from 'node:child_process';
import { Console } from 'node:console';
import { parentPort, Worker } from 'node:worker_threads';
import { type ErrorCode, LoreError, messageOf } from '../../core/errors.ts';
import { assetPath } from '../config/assets.ts';
// This must be imported before any worker starts, so that workers inherit its lock.
import './v8-flags.ts';

type Reply<Result> = { id: number } & ({ result: Result } | { failure: string; code?: ErrorCode });

export interface TaskWorker<Task, Result> {
  run(task: Task): Promise<Result>;
  /** Tasks in progress, and later ones, fail with the reason. */
  end(reason: unknown): Promise<void>;
}

/** The interface that both a thread and a child process are adapted to. */
type Controls = Pick<Worker, 'postMessage' | 'ref' | 'unref'> & { terminate(): unknown };

const IDLE_MS = 5000;

function connect<Task, Result>(
  events: NodeJS.EventEmitter,
  worker: Controls,
  isAwaited: boolean,
): TaskWorker<Task, Result> {
  const waiting = new Map<number, { resolve(result: Result): void; reject(reason: unknown): void }>();
  let ended: { reason: unknown } | undefined;
  let lastId = 0;
  const end = async (reason: unknown): Promise<void> => {
    ended ??= { reason };
    for (const { reject } of waiting.values()) reject(reason);
    waiting.clear();
    await worker.terminate();
  };
  events.on('error', end).on('message', (reply: Reply<Result>) => {
    const task = waiting.get(reply.id);
    waiting.delete(reply.id);
    if (waiting.size === 0 && !ended) worker.unref();
    if ('result' in reply) task?.resolve(reply.result);
    else task?.reject(reply.code ? new LoreError(reply.code, reply.failure) : new Error(reply.failure));
  });
  worker.unref();
  const run = (task: Task): Promise<Result> =>
    new Promise((resolve, reject) => {
      if (ended) return reject(ended.reason);
      worker.postMessage({ id: ++lastId, task });
      waiting.set(lastId, { resolve, reject });
      if (isAwaited) worker.ref();
    });
  return { run, end };
}

/** The worker keeps the process alive only if it `isAwaited`, and then only while it has a task. */
export function startWorker<Task, Result>(script: string, isAwaited: boolean): TaskWorker<Task, Result> {
  // With a smaller young generation, the syntax tree of a large file is copied by several collections before it dies.
  const options = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } };
  const worker = new Worker(assetPath(`js/${script}.cjs`), options);
  return connect(worker, worker, isAwaited);
}

/** Returns a function that runs tasks in a child process. The process starts on demand and ends when it is idle. */
export function inChildProcess<Task, Result>(script: string): (task: Task) => Promise<Result> {
  let current: TaskWorker<Task, Result> | undefined;
  let running = 0;
  let idle: NodeJS.Timeout | undefined;
  const start = (): TaskWorker<Task, Result> => {
    const child = fork(assetPath(`js/${script}.cjs`), { execArgv: [], serialization: 'advanced', stdio: 'ignore' });
    const both = (method: 'ref' | 'unref') => (): void => {
      for (const handle of [child, child.channel]) handle?.[method]();
    };
    const started = connect<Task, Result>(
      child,
      {
        postMessage: (message) => child.send(message),
        ref: both('ref'),
        unref: both('unref'),
        terminate() {
          if (current === started) current = undefined;
          child.kill();
        },
      },
      true,
    );
    child.on('exit', () => started.end(new Error(`The process ${script} ended early.`)));
    return started;
  };
  return (task) => {
    clearTimeout(idle);
    running++;
    current ??= start();
    return current.run(task).finally(() => {
      if (--running === 0) idle = setTimeout(() => current?.end(undefined), IDLE_MS).unref();
    });
  };
}

/** Runs `use` once per worker, all at the same time, and ends the workers. They do not keep the process alive. */
export async function withWorkers<Task, Result>(
  script: string,
  size: number,
  signal: AbortSignal,
  use: (run: (task: Task) => Promise<Result>) => Promise<void>,
): Promise<void> {
  signal.throwIfAborted();
  const workers = Array.from({ length: size }, () => startWorker<Task, Result>(script, false));
  const endAll = (): Promise<unknown> => Promise.all(workers.map(({ end }) => end(signal.reason)));
  signal.addEventListener('abort', endAll);
  try {
    await Promise.all(workers.map(({ run }) => use(run)));
  } finally {
    signal.removeEventListener('abort', endAll);
    await endAll();
  }
}

/** Runs inside a worker, and answers the tasks that it is sent. */
export function serveTasks<Task, Result>(handle: (task: Task) => Promise<Result>): void {
  // Standard output may be carrying a protocol.
  globalThis.console = new Console(process.stderr);
  const reply = (message: Reply<Result>): unknown =>
    parentPort ? parentPort.postMessage(message) : process.send?.(message);
  const serve = ({ id, task }: { id: number; task: Task }): unknown =>
    handle(task).then(
      (result) => reply({ id, result }),
      (error: unknown) =>
        reply({ id, failure: messageOf(error), code: error instanceof LoreError ? error.code : undefined }),
    );
  if (parentPort) parentPort.on('message', serve);
  else process.on('message', serve);
}
