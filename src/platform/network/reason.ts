// Says why a request failed.
import { messageOf, systemCode } from '../../core/errors.ts';

/** `fetch` reports every network failure as "fetch failed" or "terminated", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const cause = error instanceof TypeError && error.cause ? error.cause : error;
  return messageOf(cause) || (systemCode(cause) ?? messageOf(error));
}
