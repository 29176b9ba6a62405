// Lists, counts and filters memories.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { type Page, pageOf } from '../../core/pages.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { byImportance, CATEGORIES, type Memory, notSuperseded, type Recalled, type Scope } from './memory.ts';
import { recall } from './recall.ts';
import { findMemory, loadMemories } from './store.ts';

export interface MemoryFilter {
  category?: string;
  tags?: string[];
  minImportance?: number;
  scope?: Scope;
  /** Only those whose code is now in this folder, file or glob. */
  path?: string;
  stale?: boolean;
  /** Include superseded memories. */
  all?: boolean;
}

export interface MemoryList extends Page {
  memories: Recalled[];
  /** Counts of all memories that pass the filters: by scope, by category, and stale. */
  counts: Record<string, number>;
  gaps: Gap[];
}

/** Returns the most important first. */
export async function filterMemories(
  project: Project,
  all: readonly Memory[],
  filter: MemoryFilter,
  call: Call,
): Promise<Memory[]> {
  const { category, tags = [], minImportance = 1, scope, path, stale } = filter;
  if (category && !CATEGORIES.some((known) => known === category)) {
    throw new LoreError(
      'invalid-input',
      `"${category}" is not a category of memory. Use one of ${CATEGORIES.join(', ')}.`,
    );
  }
  const chosen = (filter.all ? all : notSuperseded(all))
    .filter((memory) => memory.category === (category ?? memory.category) && memory.scope === (scope ?? memory.scope))
    .filter(
      (memory) => memory.importance >= minImportance && tags.every((tag) => memory.tags.includes(tag.toLowerCase())),
    )
    .sort(byImportance);
  if (!path && !stale) return chosen;
  const matches = pathFilter(project.root, path);
  const asked = path?.replace(/^\.\//, '');
  const isThere = ({ about }: Recalled): boolean =>
    about.some(
      (linked) =>
        matches(linked.path.replace(/\/$/, '')) || (linked.path.endsWith('/') && asked?.startsWith(linked.path)),
    );
  const passes = (await recall(project, chosen, all, call)).map(
    (memory) => (!stale || memory.stale) && (!path || isThere(memory)),
  );
  return chosen.filter((_, index) => passes[index]);
}

export async function listMemories(
  project: Project,
  request: MemoryFilter & { id?: string; limit?: number; cursor?: string },
  call: Call,
): Promise<MemoryList> {
  const stored = await loadMemories(project);
  const chosen = request.id
    ? [findMemory(stored, request.id)]
    : await filterMemories(project, stored.memories, request, call);
  const recalled = await recall(project, chosen, stored.memories, call);
  const counts: Record<string, number> = {};
  const keys = [...recalled.map(({ scope }) => scope), ...recalled.map(({ category }) => category)];
  for (const key of [...keys, ...recalled.filter(({ stale }) => stale).map(() => 'stale')])
    counts[key] = (counts[key] ?? 0) + 1;
  const { items, ...page } = pageOf(recalled, request.cursor, request.limit ?? 100);
  return { memories: items, counts, ...page, gaps: stored.gaps };
}
