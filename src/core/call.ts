// What every running operation knows about its caller.
import type { Caller } from './caller.ts';

export interface Progress {
  /** What is being done, as in "Indexing". */
  label: string;
  done: number;
  total: number;
}

export interface Call {
  via: 'library' | 'cli' | 'mcp' | 'rest' | 'dashboard';
  /** Undefined when the user runs a command or calls the library directly. */
  caller?: Caller;
  /**
   * Distinguishes callers with the same `caller.id`: one stdio server, one HTTP MCP session or one library handle. Each
   * connection has its own active edit session and its own last edit.
   */
  connection?: string;
  signal: AbortSignal;
  /** Milliseconds to wait for background work before giving a partial answer. */
  maxWaitMs: number;
  /** Set if the client gives up on a call soon after this many milliseconds. */
  answerWithinMs?: number;
  progress: (progress: Progress) => void;
}

/** Work that goes on in the background, whether or not anyone waits for it. */
export interface Job {
  finished: Promise<void>;
  progress: Progress;
}

/** Returns whether the job finished in time. Throws if the job fails or the call is cancelled. */
export function waitFor(job: Job, call: Call, milliseconds = call.maxWaitMs): Promise<boolean> {
  call.signal.throwIfAborted();
  const deadline = performance.now() + milliseconds;
  let timer: NodeJS.Timeout;
  return new Promise<boolean>((resolve, reject) => {
    // Background work does not keep the process alive; this timer does, while someone waits.
    timer = setInterval(() => {
      if (call.signal.aborted) reject(call.signal.reason);
      else if (performance.now() >= deadline) resolve(false);
      else call.progress(job.progress);
    }, 100);
    job.finished.then(() => resolve(true), reject);
  }).finally(() => clearInterval(timer));
}
