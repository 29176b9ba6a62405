// The one error type that reaches users. Its message always names the next step.

export type ErrorCode =
  | 'invalid-input'
  | 'bad-root'
  | 'bad-config'
  | 'bad-revision'
  | 'outside-root'
  | 'withheld'
  | 'not-found'
  | 'unreadable'
  | 'indexing'
  | 'model-failed'
  | 'program-failed'
  | 'write-failed'
  | 'cache-failed'
  | 'index-lost'
  | 'read-only'
  | 'refused'
  | 'approval-needed'
  | 'conflict'
  | 'bad-data'
  | 'forge-failed'
  | 'closed';

export class LoreError extends Error {
  override readonly name = 'LoreError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a failed system call. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
