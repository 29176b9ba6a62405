// Long lists come in pages. A cursor is the number of items already given.
import type { Budget } from './budget.ts';
import { count } from './phrases.ts';

export interface Page {
  total: number;
  offset: number;
  /** Pass as `cursor` to get the items after these. */
  next?: string;
}

export const CURSOR = /^c\d{1,9}$/;

export function offsetOf(cursor: string | undefined): number {
  return cursor ? Number(cursor.slice(1)) : 0;
}

export function pageAt(offset: number, limit: number, total: number): Page {
  return { total, offset, ...(offset + limit < total && { next: `c${offset + limit}` }) };
}

export function pageOf<T>(all: readonly T[], cursor: string | undefined, limit: number): Page & { items: T[] } {
  const offset = offsetOf(cursor);
  return { items: all.slice(offset, offset + limit), ...pageAt(offset, limit, all.length) };
}

/**
 * Renders the blocks that fit, then a line that says what is left. The first block is always shown, so that paging
 * makes progress.
 */
export function renderPage(blocks: readonly string[], page: Page, budget: Budget, one: string, many?: string): string {
  const total = count(page.total, one, many);
  if (blocks.length === 0) return `No more: that cursor is past the last of ${total}.`;
  budget.charge(`${blocks.length} of ${total}; next: cursor "c${page.total}"`);
  const shown = budget.take(blocks);
  if (shown.length === 0) shown.push(...blocks.slice(0, 1));
  const end = page.offset + shown.length;
  const range = page.offset > 0 ? `${page.offset + 1}-${end}` : String(end);
  const footer =
    end < page.total
      ? `${range} of ${total}; next: cursor "c${end}"`
      : page.offset > 0
        ? `${range} of ${total}`
        : total;
  return `${shown.join('\n').trim()}\n\n${footer}`;
}
