// The `file` mode: paths by glob, by part, or by loose name. It needs no index.
import { isAbsolute } from 'node:path';
import { pageOf } from '../../core/pages.ts';
import { byteSize } from '../../core/phrases.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import { fileName, relativeInside } from '../../platform/workspace/paths.ts';
import { SKIP, type Tree } from '../../platform/workspace/tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import { purposeOf } from '../indexer/purpose.ts';
import { fuzzyMatcher } from './fuzzy.ts';
import type { SearchRequest, SearchResult } from './hit.ts';
import { priorFor } from './priors.ts';
import type { Scope } from './scope.ts';

function pathMatcher(root: string, query: string, caseSensitive: boolean): (path: string) => number {
  const fold = (text: string): string => (caseSensitive ? text : text.toLowerCase()).normalize();
  const wanted = fold(query.replace(/^\.\//, ''));
  if (/[*?{]/.test(query)) {
    const matches = pathFilter(root, wanted);
    return (path) => Number(matches(path) || matches(fold(path)));
  }
  const parts = wanted.split(/[\s/]+/).filter(Boolean);
  const fitOf = fuzzyMatcher(fileName(query));
  return (path) => {
    const folded = fold(path);
    const name = fileName(path);
    if (`/${folded}`.endsWith(`/${wanted}`)) return 2;
    const fit = Math.max(fitOf(name), fitOf(name.replace(/(?<=.)\..*/, '')));
    if (folded.includes(wanted)) return 0.8 + fit;
    if (parts.every((part) => folded.includes(part))) return 0.6 + fit / 2;
    const folders = wanted.split('/').slice(0, -1);
    return !caseSensitive && folders.every((folder) => folded.includes(folder)) ? fit * 0.9 : 0;
  };
}

export function searchFiles(root: string, tree: Tree, scope: Scope, request: SearchRequest): SearchResult {
  const query = request.query.trim();
  // Stack traces and editors give absolute paths.
  const fromRoot = (isAbsolute(query) && relativeInside(root, query)) || query;
  const fitOf = pathMatcher(root, fromRoot, request.caseSensitive ?? false);
  const [prior, classifier] = [priorFor(''), classifierOf({ root })];
  const listed = [
    ...tree.files.map(({ path, size }) => ({ path, text: byteSize(size) })),
    ...tree.skipped
      .filter(({ reason }) => reason !== SKIP.withheld)
      .map(({ path, reason }) => ({ path, text: reason })),
  ];
  const found = listed
    .flatMap(({ path, text }) => {
      const fit = scope.hasPath(path) ? fitOf(path) : 0;
      return fit > 0 ? [{ path, text, score: fit + 0.2 * prior({ path, purpose: purposeOf(classifier, path) }) }] : [];
    })
    .sort((a, b) => b.score - a.score || a.path.split('/').length - b.path.split('/').length);
  const { items, ...page } = pageOf(found, request.cursor, request.limit ?? 30);
  const hits = items.map(({ path, text, score }) => ({
    path,
    ref: path,
    startLine: 1,
    endLine: 1,
    text,
    score: Number(score.toFixed(3)),
  }));
  return { hits, ...page, gaps: [] };
}
