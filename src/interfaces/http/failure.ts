// Turns any error into a status and `{ error: { code, message } }`.
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, LoreError, messageOf } from '../../core/errors.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { Refusal } from './context.ts';

/** Any other code is a fault of the server or its settings: 500. */
export const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  'invalid-input': 400,
  'bad-revision': 400,
  'outside-root': 403,
  withheld: 403,
  'read-only': 403,
  refused: 403,
  'not-found': 404,
  conflict: 409,
  unreadable: 422,
  'approval-needed': 428,
  'model-failed': 502,
  'forge-failed': 502,
  indexing: 503,
  'index-lost': 503,
  closed: 503,
};

export function failure(error: unknown, c: Context): Response {
  if (error instanceof Refusal)
    return c.json({ error: { code: error.code, message: error.message } }, error.status, error.headers);
  const code = error instanceof LoreError ? error.code : undefined;
  const message = maskSecrets(messageOf(error).slice(0, 8000));
  return c.json({ error: { code: code ?? 'failed', message } }, (code && STATUSES[code]) ?? 500);
}
