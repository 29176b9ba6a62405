// Replaces secret values in a text. Lines keep their numbers.
import { findAssignedSecrets } from './assignments.ts';
import { findCredentials } from './credentials.ts';
import type { Dialect } from './dialect.ts';

const MASK = '[masked]';

export function maskSecrets(text: string, dialect: Dialect = 'text'): string {
  const ranges = [...findCredentials(text), ...findAssignedSecrets(text, dialect)].sort((a, b) => a[0] - b[0]);
  let masked = '';
  let done = 0;
  for (const [start, end] of ranges) {
    if (end <= done) continue;
    if (start >= done) masked += text.slice(done, start);
    masked += text.slice(Math.max(start, done), end).replace(/\S[^\n]*/g, start >= done ? MASK : '');
    done = end;
  }
  return masked + text.slice(done);
}
