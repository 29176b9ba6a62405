// Arguments that several operations take.
import { z } from 'zod';
import { CURSOR } from '../core/pages.ts';

export const budget = z.int().min(50).max(100_000).optional().describe('Most tokens in a text answer');
export const limit = z.int().min(1).max(10_000).optional().describe('Most results');
export const cursor = z
  .string()
  .regex(CURSOR, 'give it as the last answer printed it, such as "c10"')
  .optional()
  .describe('Where the last page ended');
export const revision = z
  .string()
  .min(1)
  .max(300)
  .optional()
  .describe('Answer for this branch, tag or commit; the checkout is not touched');
export const path = z.string().max(1000).optional().describe('Only this folder, file or glob; a leading ! excludes');
export const repository = z
  .string()
  .min(1)
  .max(4096)
  .optional()
  .describe('A submodule, or a root named in the settings');
export const reference = z.string().trim().min(1, 'must not be empty').max(4096);

/** Agents often pass a single value where a list is expected. */
export function listOf<Item extends z.ZodType>(list: z.ZodArray<Item>): z.ZodType<z.output<Item>[], z.input<Item>[]> {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), list) as z.ZodType<
    z.output<Item>[],
    z.input<Item>[]
  >;
}
