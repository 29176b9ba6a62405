// The `text` and `regex` modes. They do not wait for the index.
import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { pageOf } from '../../core/pages.ts';
import { someOf } from '../../core/phrases.ts';
import { spanReference } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { languageOf } from '../../languages/registry.ts';
import { blobId } from '../../platform/git/objects.ts';
import { batchesOf, byPath, SKIP, type TreeFile } from '../../platform/workspace/tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import { viewGaps } from '../indexer/coverage.ts';
import { purposeOf } from '../indexer/purpose.ts';
import type { IndexedFile, Snapshot } from '../indexer/snapshot.ts';
import { sourceOf } from '../indexer/source.ts';
import { grepTexts, type Match, type Pattern } from './grep.ts';
import { type Hit, innermost, type SearchRequest, type SearchResult, symbolOf, textOf } from './hit.ts';
import { priorFor } from './priors.ts';
import type { Scope } from './scope.ts';

const BATCH_BYTES = 16_000_000;
const CONTEXT_WIDTH = 200;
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

/** Whether it is searched as the text that `read` shows, and not as the bytes on disk. */
const differsFromDisk = ({ facts: { summary }, language }: IndexedFile): boolean =>
  summary.masked || !!summary.undecodable || !!language.view;

/** Names the files in which a match could have been missed because they are not UTF-8. */
function encodingGaps(undecodable: readonly string[], binary: readonly string[], { query, regex }: Pattern): Gap[] {
  const dependsOnEncoding = /[^\0-\x7f]/.test(query) || (regex && /\\[wpPxu]/.test(query));
  const unmarked = binary.filter((path) => /^(?:code|template|settings|prose)$/.test(languageOf(path).role));
  return [
    ...(dependsOnEncoding && undecodable.length > 0
      ? [`Only ASCII could be matched in ${someOf(undecodable, 3)} (not UTF-8).`]
      : []),
    ...(unmarked.length > 0
      ? [`Not searched (binary, or UTF-16 without a byte-order mark): ${someOf(unmarked, 3)}.`]
      : []),
  ].map((message) => ({ code: 'encoding', message }));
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
): Promise<{ matches: Match[]; gaps: Gap[] }> {
  const indexed = snapshot.files.filter(({ path }) => scope.hasPath(path));
  const onDisk = snapshot.commit ? [] : indexed.filter((file) => !differsFromDisk(file)).map(({ path }) => path);
  const inMemory = indexed.filter((file) => snapshot.commit || differsFromDisk(file));
  const pending = snapshot.pending.filter(({ path }) => scope.hasPath(path));
  // With no file at all, one empty run still reports a faulty pattern.
  const [first = [], ...others] = batchesOf([...inMemory, ...pending], BATCH_BYTES);
  const matches: Match[][] = [];
  const undecodable: string[] = [];
  const binary = snapshot.skipped.flatMap(({ path, reason }) =>
    reason === SKIP.binary && scope.hasPath(path) ? path : [],
  );
  for (const batch of [first, ...others]) {
    const texts = await linesOf(snapshot, batch);
    for (const { path, size } of batch) {
      const lines = texts.get(path) ?? [];
      // A byte-order mark alone gives no line either.
      if (lines.length === 0 && size > 3) binary.push(path);
      else if (lines.some((line) => line.includes('\uFFFD'))) undecodable.push(path);
    }
    matches.push(await grepTexts(texts, pattern, signal, { root, paths: batch === first ? onDisk : [] }));
  }
  return { matches: matches.flat(), gaps: encodingGaps(undecodable, binary, pattern) };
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
  const found = await findMatches(root, snapshot, scope, pattern, call.signal);
  const matches = found.matches.filter(inKind);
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

  const { output = 'lines', context = 0 } = request;
  const counts = new Map<string, number>();
  for (const { path } of output === 'lines' ? [] : matches) counts.set(path, (counts.get(path) ?? 0) + 1);
  const listed = output === 'lines' ? matches : matches.filter(({ path }, index) => matches[index - 1]?.path !== path);
  const { items, ...page } = pageOf(listed, request.cursor, request.limit ?? (output === 'lines' ? 40 : 100));
  const shown = new Set(items.map(({ path }) => path));
  const lines = await linesOf(
    snapshot,
    [...snapshot.files, ...snapshot.pending].filter(({ path }) => shown.has(path)),
  );
  const hits = items.map(({ path, line, column }): Hit => {
    const span = { startLine: line, endLine: line };
    const text = textOf(lines.get(path) ?? [], span, (long) => Buffer.from(long).subarray(0, column).toString().length);
    const around = (from: number, to: number): string[] =>
      lines
        .get(path)
        ?.slice(Math.max(0, from), to)
        .map((other) => clip(other, CONTEXT_WIDTH)) ?? [];
    const file = snapshot.file(path);
    const definition = file && innermost(file, line);
    return {
      path,
      ...span,
      ref: spanReference(path, span),
      text,
      ...(counts.has(path) && { count: counts.get(path) }),
      ...(context > 0 && {
        context: { before: around(line - 1 - context, line - 1), after: around(line, line + context) },
      }),
      ...(definition && { symbol: symbolOf(file, definition) }),
    };
  });
  const omitted = hits.length > 0 ? [] : viewGaps(snapshot.files.filter(({ path }) => scope.hasPath(path)));
  return { hits, ...page, gaps: [...found.gaps, ...omitted] };
}
