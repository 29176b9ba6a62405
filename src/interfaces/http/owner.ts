// The owner's password and browser sessions. A session is a token that the page keeps and sends as a header: a cookie
// would also go to every other server on this host, whatever its port, and would be sent with cross-site requests.
import { randomInt } from 'node:crypto';
import { digestOf, isSameSecret, newToken } from '../../platform/secrets/tokens.ts';
import { Refusal } from './context.ts';
import { tooMany } from './limits.ts';

export interface Owner {
  /** Throws unless the password is right. */
  checkPassword(given: string): void;
  startSession(): { session: string; expires: string };
  hasSession(token: string): boolean;
  endSession(token: string): void;
}

const SESSION_MS = 7 * 86_400_000;
const MAX_SESSIONS = 100;
const FREE_GUESSES = 5;
const LONGEST_WAIT_SECONDS = 60;
/** Without the characters that are easily confused, such as 1 and l. */
const LETTERS = 'abcdefghjkmnpqrstuvwxyz23456789';

/** 20 random characters, which is 99 bits. */
export function newPassword(): string {
  const group = (): string => Array.from({ length: 5 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  return Array.from({ length: 4 }, group).join('-');
}

export function createOwner(password: string): Owner {
  const sessions = new Map<string, number>();
  // Counted for all clients together, since behind a proxy their addresses cannot be told apart or trusted.
  let [wrong, nextTry] = [0, 0];
  return {
    checkPassword(given) {
      const wait = Math.ceil((nextTry - Date.now()) / 1000);
      if (wait > 0) throw tooMany(wait, 'Too many wrong passwords.');
      if (isSameSecret(given.trim(), password)) {
        wrong = 0;
        return;
      }
      if (++wrong >= FREE_GUESSES)
        nextTry = Date.now() + Math.min(2 ** (wrong - FREE_GUESSES + 1), LONGEST_WAIT_SECONDS) * 1000;
      throw new Refusal(401, 'wrong-password', 'Wrong password. Use the one that the server printed when it started.');
    },
    startSession() {
      const [session, expires] = [newToken(), Date.now() + SESSION_MS];
      for (const oldest of [...sessions.keys()].slice(0, 1 - MAX_SESSIONS)) sessions.delete(oldest);
      sessions.set(digestOf(session), expires);
      return { session, expires: new Date(expires).toISOString() };
    },
    hasSession: (token) => (sessions.get(digestOf(token)) ?? 0) > Date.now(),
    endSession: (token) => void sessions.delete(digestOf(token)),
  };
}
