// Compiles a grammar so that V8 never optimises it. On Node 24 the optimiser needs gigabytes for some lexers.
// Code gets its call to the optimiser when it is first compiled, so it is enough to compile the whole module at once
// with the flags off. They are on again afterwards, for every other module of the process.
import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const FLAGS = ['wasm-tier-up', 'wasm-dynamic-tiering', 'wasm-lazy-compilation'];
const LOCK = 'codelore: V8 flags';
/** A thread that holds the lock for longer has been ended. */
const MAX_WAIT_MS = 10_000;

// Threads share the flags. They inherit the lock if this module is loaded before they start.
const lock = (getEnvironmentData(LOCK) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData(LOCK, lock);

export function compileUnoptimised(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  while (Atomics.exchange(lock, 0, 1) === 1 && Atomics.wait(lock, 0, 1, MAX_WAIT_MS) !== 'timed-out');
  try {
    for (const flag of FLAGS) setFlagsFromString(`--no-${flag}`);
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of FLAGS.toReversed()) setFlagsFromString(`--${flag}`);
    Atomics.store(lock, 0, 0);
    Atomics.notify(lock, 0);
  }
}
