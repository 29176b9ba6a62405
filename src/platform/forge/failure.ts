// How a request to a forge fails, whichever client made it.
import type { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { problemsOf } from '../../core/problems.ts';

/**
 * `down` may clear up at once, `limited` and `paused` only after a wait, and `rejected` and `garbled` not without a
 * fix.
 */
type FailureKind = 'down' | 'limited' | 'paused' | 'rejected' | 'garbled';

export class ForgeError extends LoreError {
  readonly kind: FailureKind;
  /** What happened, with no advice. */
  readonly reason: string;
  readonly status: number | undefined;

  constructor(kind: FailureKind, reason: string, next: string, status?: number) {
    super('forge-failed', `${reason}. ${next}`);
    this.kind = kind;
    this.reason = reason;
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ForgeError && statuses.includes(error.status ?? 0);
}

/** Makes a `catch` handler that returns `fallback` if the forge answered with one of these statuses. */
export function onStatus<Fallback>(statuses: number[], fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (hasStatus(error, ...statuses)) return fallback;
    throw error;
  };
}

export function parseReply<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const parsed = schema.safeParse(reply);
  if (parsed.success) return parsed.data;
  const problem = problemsOf(parsed.error, schema).replace(/\.$/, '');
  throw new ForgeError('garbled', `The forge's answer is not as documented (${problem})`, 'Check its address.');
}
