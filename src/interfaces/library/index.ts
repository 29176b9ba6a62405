// The library. `open` returns an object with one typed method for each operation in operations/registry.ts.
// Results are the operations' own, with no token budget. This file's exports are the package's whole public API.

import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { Progress } from '../../core/call.ts';
import type { Operation } from '../../operations/operation.ts';
import { parseInput, perform } from '../../operations/perform.ts';
import { NAMED, type OPERATIONS } from '../../operations/registry.ts';
import { forbidV8Flags } from '../../platform/process/v8-flags.ts';
import { type OpenOptions, openProject } from '../../project/project.ts';

export { type ErrorCode, LoreError } from '../../core/errors.ts';
export type { Gap } from '../../core/gaps.ts';
export type { OpenOptions, Progress };

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Milliseconds to wait for a first index before answering from a part of it. The default is to wait. */
  patience?: number;
}

type Input<Schema extends z.ZodObject> = z.input<Schema> & {
  /** For operations that only read: a submodule, or a root named in the settings. */
  repository?: string;
};

type Method<Defined> =
  Defined extends Operation<infer Schema, infer Output>
    ? Record<string, never> extends z.input<Schema>
      ? (input?: Input<Schema>, options?: CallOptions) => Promise<Output>
      : (input: Input<Schema>, options?: CallOptions) => Promise<Output>
    : never;

export type Lore = { [Name in keyof typeof OPERATIONS]: Method<(typeof OPERATIONS)[Name]> } & {
  readonly root: string;
  /** Ends background work and frees the index. */
  close(): Promise<void>;
};

export async function open(root?: string, options: OpenOptions = {}): Promise<Lore> {
  forbidV8Flags();
  const project = await openProject(root, options);
  const connection = randomUUID();
  const methods = NAMED.map(({ method, operation }) => [
    method,
    async (input: unknown, { signal, onProgress, patience }: CallOptions = {}) =>
      perform(project, operation, parseInput(operation, input), {
        via: 'library',
        connection,
        signal: signal ?? new AbortController().signal,
        maxWaitMs: patience ?? Number.POSITIVE_INFINITY,
        progress: onProgress ?? (() => {}),
      }),
  ]);
  return { ...Object.fromEntries(methods), root: project.root, close: project.close };
}
