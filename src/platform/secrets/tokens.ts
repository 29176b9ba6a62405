// Random tokens, and their digests, which are all that is stored.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

/** The prefix lets a scanner for secrets recognise one. */
export const newToken = (): string => `codelore_${randomBytes(24).toString('hex')}`;

export const digestOf = (secret: string): string => createHash('sha256').update(secret).digest('base64url');

/** Takes the same time wherever the two differ. */
export function isSameSecret(given: string, known: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(known)));
}
