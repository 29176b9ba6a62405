// Adds lines to a log that several processes share.
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { writeFailure } from './write.ts';

function endsWithinLine(descriptor: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last.toString() !== '\n';
}

/** Adds all of the text and a line break, or throws. A new file is owner-only. */
export function appendLines(file: string, text: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'a+', 0o600);
    const { size } = fstatSync(descriptor);
    // A line that a crash cut short must not spoil the next one.
    const bytes = Buffer.from(`${endsWithinLine(descriptor, size) ? '\n' : ''}${text}\n`);
    let written = 0;
    try {
      // Unless the disk fills, this is one write, so the lines of several processes do not mix.
      while (written < bytes.length) written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (written > 0 && fstatSync(descriptor).size === size + written) ftruncateSync(descriptor, size);
      throw error;
    }
  } catch (error) {
    throw writeFailure(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
