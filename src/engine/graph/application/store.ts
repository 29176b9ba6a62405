// Where results are kept between commands: one row for each kind of result, replaced whole when it changes.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lazy } from '../../../core/lazy.ts';
import { assetPath } from '../../../platform/config/assets.ts';
import { AnswerCache } from '../../../platform/store/answer-cache.ts';
import { claimCacheFolder } from '../../../platform/store/cache-folders.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';
import type { Graph } from '../graph.ts';

const cacheOf = memoizeWeak((project: Project) => {
  const folder = claimCacheFolder(project.repository?.commonFolder ?? project.root);
  const cache = new AnswerCache(join(folder, 'application.db'));
  project.onClose(() => cache.close());
  return cache;
});

const buildVersion = lazy(() => readFileSync(assetPath('build-version'), 'utf8'));

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64').slice(0, 16);

/**
 * Graphs in which a file had already changed again when it was read. Their results match no version, and are not
 * stored.
 */
export const outdated = new WeakSet<Graph>();

/**
 * Returns an entry for each key. `renew` receives the stored entry, and returns either that or a new one. Entries of
 * other keys are dropped. The working tree has one row, and the most recently queried revision has another.
 */
export async function renewEntries<Entry>(
  graph: Graph,
  kind: string,
  keys: readonly string[],
  renew: (index: number, stored: Entry | undefined) => Promise<Entry>,
): Promise<Entry[]> {
  if (keys.length === 0) return [];
  const { project, snapshot } = graph;
  const row = digestOf(JSON.stringify([project.root, snapshot.commit ? 'revision' : 'tree', kind]));
  const stored = new Map(cacheOf(project).get(row + buildVersion()) as [string, Entry][] | undefined);
  const entries: [string, Entry][] = [];
  for (const [index, key] of keys.entries()) entries.push([key, await renew(index, stored.get(key))]);
  const hasChanged = entries.some(([key, entry]) => entry !== stored.get(key));
  if (hasChanged && !outdated.has(graph)) cacheOf(project).set(row + buildVersion(), entries, row);
  return entries.map(([, entry]) => entry);
}
