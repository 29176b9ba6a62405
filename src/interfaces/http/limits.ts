// The stated limits on requests, and the counting of each token's calls.
import { Refusal } from './context.ts';

export const LIMITS = {
  bodyBytes: 4 * 1024 * 1024,
  /** For routes that take no token. */
  openBodyBytes: 16 * 1024,
  depth: 32,
  /** The number of lists, objects and entries in a body. It bounds the work of validating one. */
  values: 50_000,
  perMinute: 30_000,
  atOnce: 128,
};

export const tooMany = (seconds: number, why: string): Refusal =>
  new Refusal(429, 'rate-limited', `${why} Try again in ${seconds} s.`, { 'Retry-After': String(seconds) });

/** Counts a request against the limits of its token, or throws. Returns the function to call when it has ended. */
export type Admit = (holder: string) => () => void;

export function rateLimiter(perMinute: number): Admit {
  const holders = new Map<string, { ends: number; made: number; open: number }>();
  return (holder) => {
    const now = Date.now();
    const use = holders.get(holder) ?? { ends: 0, made: 0, open: 0 };
    holders.set(holder, use);
    if (use.ends <= now) Object.assign(use, { ends: now + 60_000, made: 0 });
    if (use.made >= perMinute)
      throw tooMany(Math.ceil((use.ends - now) / 1000), `A token may make ${perMinute} requests a minute.`);
    if (use.open >= LIMITS.atOnce) throw tooMany(1, `A token may have ${LIMITS.atOnce} requests open at once.`);
    use.made++;
    use.open++;
    return () => use.open--;
  };
}
