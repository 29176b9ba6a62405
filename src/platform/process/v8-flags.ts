// V8's flags apply to the whole process, so they are changed only in a process that codelore owns.
import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const FORBIDDEN = 'codelore: leave V8 flags alone';
const LOCK = 'codelore: V8 flags';
const OPTIMISER_FLAGS = ['wasm-tier-up', 'wasm-dynamic-tiering', 'wasm-lazy-compilation'];
/** A thread that holds the lock for longer than this must have been terminated. */
const MAX_WAIT_MS = 10_000;

// Threads share the flags. They inherit the lock if this module is loaded before they start.
const lock = (getEnvironmentData(LOCK) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData(LOCK, lock);

/** Called by the library, which runs in its user's process. Threads that start later inherit the ban. */
export function forbidV8Flags(): void {
  setEnvironmentData(FORBIDDEN, true);
}

export function mayChangeV8Flags(): boolean {
  return !getEnvironmentData(FORBIDDEN);
}

/**
 * Compiles a grammar so that V8 never optimises it: on Node 24 the optimiser needs over a gigabyte for some lexers.
 * Code gets its call to the optimiser when it is first compiled, so it is enough to compile the whole module at once
 * with the flags off.
 */
export function compileUnoptimised(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  if (!mayChangeV8Flags()) return new WebAssembly.Module(bytes);
  while (Atomics.exchange(lock, 0, 1) === 1 && Atomics.wait(lock, 0, 1, MAX_WAIT_MS) !== 'timed-out');
  try {
    for (const flag of OPTIMISER_FLAGS) setFlagsFromString(`--no-${flag}`);
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of OPTIMISER_FLAGS.toReversed()) setFlagsFromString(`--${flag}`);
    Atomics.store(lock, 0, 0);
    Atomics.notify(lock, 0);
  }
}

/** Each flag, then its default. */
const SHORT_JOB_FLAGS = [
  ['--no-turbo-inlining', '--turbo-inlining'],
  ['--no-parallel-scavenge', '--parallel-scavenge'],
  // Node 20 sends code to the optimiser too early. Later versions have a cheap middle tier in place of this flag.
  ...(process.versions.node.startsWith('20.') ? [['--interrupt-budget=300000', '--interrupt-budget=67584']] : []),
];
let shortJobs = 0;

/**
 * V8's defaults suit long-running processes. In workers that live for seconds, inlining and parallel garbage collection
 * cost more than they save: without these flags, a first index takes about a quarter more CPU time. Start the workers
 * before this, since under changed flags Node compiles its own modules from source instead of using its built-in cache.
 */
export async function withShortJobFlags(work: () => Promise<void>): Promise<void> {
  if (!mayChangeV8Flags()) return work();
  if (shortJobs++ === 0) setFlagsFromString(SHORT_JOB_FLAGS.map(([flag]) => flag).join(' '));
  try {
    await work();
  } finally {
    if (--shortJobs === 0) setFlagsFromString(SHORT_JOB_FLAGS.map(([, usual]) => usual).join(' '));
  }
}
