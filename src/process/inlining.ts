// V8 spends more time inlining the extractor's many small functions than that saves in a worker's short life.
import { setFlagsFromString } from 'node:v8';

let users = 0;

/** The flag belongs to the whole process, so it is off only while such work runs. */
export async function withoutInlining(work: () => Promise<void>): Promise<void> {
  if (users++ === 0) setFlagsFromString('--no-turbo-inlining');
  try {
    await work();
  } finally {
    if (--users === 0) setFlagsFromString('--turbo-inlining');
  }
}
