// V8's defaults suit a long life. In a worker that lives for seconds, optimising and growing the heap in small steps
// cost more than they save.
import { setFlagsFromString } from 'node:v8';

/** Each flag, then its default. */
const FLAGS = [
  ['--no-turbo-inlining', '--turbo-inlining'],
  ['--no-parallel-scavenge', '--parallel-scavenge'],
  ['--min-semi-space-size=16', '--min-semi-space-size=0'],
  ['--initial-old-space-size=48', '--initial-old-space-size=0'],
  // Later versions have a cheap middle tier in place of this flag.
  ...(process.versions.node.startsWith('20.') ? [['--interrupt-budget=300000', '--interrupt-budget=67584']] : []),
];

let users = 0;

/** The flags belong to the whole process, so they hold only while such work runs. */
export async function asShortLived(work: () => Promise<void>): Promise<void> {
  if (users++ === 0) setFlagsFromString(FLAGS.map(([flag]) => flag).join(' '));
  try {
    await work();
  } finally {
    if (--users === 0) setFlagsFromString(FLAGS.map(([, usual]) => usual).join(' '));
  }
}
