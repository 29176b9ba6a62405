// Says why a request failed.
import { messageOf, systemCode } from '../../core/errors.ts';

/** `fetch` reports every network failure as "fetch failed" or "terminated", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const outer = error instanceof TypeError && error.cause ? error.cause : error;
  // A proxy's refusal lies one level deeper, under "Request was cancelled".
  const cause = outer instanceof DOMException && outer.cause ? outer.cause : outer;
  return messageOf(cause) || (systemCode(cause) ?? messageOf(error));
}
