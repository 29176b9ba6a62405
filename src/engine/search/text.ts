// The `text` and `regex` modes. They do not wait for the index.

import type { Call } from '../../core/call.ts';
import { pageOf } from '../../core/pages.ts';
import { spanReference } from '../../core/references.ts';
import { blobId } from '../../platform/git/objects.ts';
import { batchesOf, byPath, type TreeFile } from '../../platform/workspace/tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import { purposeOf } from '../indexer/purpose.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { sourceOf } from '../indexer/source.ts';
import { grepTexts, type Match, type Pattern } from './grep.ts';
import { type Hit, innermost, type SearchRequest, type SearchResult, symbolOf, textOf } from './hit.ts';
import { priorFor } from './priors.ts';
import type { Scope } from './scope.ts';

const BATCH_BYTES = 16_000_000;
const KEPT_BYTES = 300_000;

/** Files with a secret are searched from memory every time, so the smaller ones are masked only once. */
const maskedLines = new WeakMap<TreeFile, string[]>();

async function linesOf(snapshot: Snapshot, files: readonly TreeFile[]): Promise<Map<string, string[]>> {
  const lines = new Map(files.map((file) => [file.path, maskedLines.get(file) ?? []]));
  const unread = files.filter((file) => !maskedLines.has(file));
  for (const [index, bytes] of (await snapshot.bytes(unread)).entries()) {
    const file = unread[index];
    if (!file || !bytes) continue;
    const facts = snapshot.file(file.path)?.facts;
    const read = sourceOf(bytes, file.path, facts)?.lines ?? [];
    const isKept = facts?.summary.masked && file.size <= KEPT_BYTES && facts.key.startsWith(blobId(bytes));
    if (isKept) maskedLines.set(file, read);
    lines.set(file.path, read);
  }
  return lines;
}

/**
 * Only a file known to hold no secret is searched on disk. Any other is searched as masked text,
 * or a pattern could spell out a secret by whether it matches.
 */
async function findMatches(
  root: string,
  snapshot: Snapshot,
  scope: Scope,
  pattern: Pattern,
  signal: AbortSignal,
): Promise<Match[]> {
  const indexed = snapshot.files.filter(({ path }) => scope.hasPath(path));
  const onDisk = snapshot.commit ? [] : indexed.filter(({ facts }) => !facts.summary.masked).map(({ path }) => path);
  const masked = indexed.filter(({ facts }) => snapshot.commit || facts.summary.masked);
  const pending = snapshot.pending.filter(({ path }) => scope.hasPath(path));
  // With no file at all, one empty run still reports a faulty pattern.
  const [first = [], ...others] = batchesOf([...masked, ...pending], BATCH_BYTES);
  const matches = [await grepTexts(await linesOf(snapshot, first), pattern, signal, { root, paths: onDisk })];
  for (const batch of others) matches.push(await grepTexts(await linesOf(snapshot, batch), pattern, signal));
  return matches.flat();
}

export async function searchText(
  root: string,
  snapshot: Snapshot,
  scope: Scope,
  request: SearchRequest,
  call: Call,
): Promise<SearchResult> {
  const pattern = {
    query: request.query,
    regex: request.mode === 'regex',
    caseSensitive: request.caseSensitive ?? false,
  };
  const inKind = ({ path, line }: Match): boolean => {
    const file = snapshot.file(path);
    return !scope.hasKind || scope.hasKind(file && innermost(file, line));
  };
  const matches = (await findMatches(root, snapshot, scope, pattern, call.signal)).filter(inKind);
  // By path alone, so that pages stay the same while the index is built.
  const [prior, classifier] = [priorFor(''), classifierOf({ root })];
  const priors = new Map(
    [...new Set(matches.map(({ path }) => path))].map((path) => [
      path,
      prior({ path, purpose: purposeOf(classifier, path) }),
    ]),
  );
  matches.sort((a, b) =>
    a.path === b.path ? a.line - b.line : (priors.get(b.path) ?? 0) - (priors.get(a.path) ?? 0) || byPath(a, b),
  );

  const { items, ...page } = pageOf(matches, request.cursor, request.limit ?? 40);
  const shown = new Set(items.map(({ path }) => path));
  const lines = await linesOf(
    snapshot,
    [...snapshot.files, ...snapshot.pending].filter(({ path }) => shown.has(path)),
  );
  const hits = items.map(({ path, line, column }): Hit => {
    const span = { startLine: line, endLine: line };
    const text = textOf(lines.get(path) ?? [], span, (long) => Buffer.from(long).subarray(0, column).toString().length);
    const file = snapshot.file(path);
    const definition = file && innermost(file, line);
    return {
      path,
      ...span,
      ref: spanReference(path, span),
      text,
      ...(definition && { symbol: symbolOf(file, definition) }),
    };
  });
  return { hits, ...page, gaps: [] };
}
