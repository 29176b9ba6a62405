// The part of a `trace` result that accounts for every line that holds the target's name.

import type { Gap } from '../../core/gaps.ts';
import { clip } from '../../core/text.ts';
import { languageOf } from '../../languages/registry.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import { SKIP, type Skipped } from '../../platform/workspace/tree.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { skipGaps } from '../indexer/coverage.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { type Account, accountOf, type ExplainedOccurrence, linesOfAccount } from './account.ts';
import type { Edge } from './edges.ts';
import { mention, type OccurrenceKind } from './explanation.ts';
import { type Graph, linkingOf } from './graph.ts';
import { likelihoodOf } from './likelihood.ts';
import { refOf, type Sym } from './symbol.ts';
import type { LineSums, Mention } from './trace-result.ts';

/** Lines that only `references` lists, after the real doubts. */
const LISTED_TEXT: Partial<Record<OccurrenceKind, string>> = { text: 'plain text', comment: 'comment or prose' };

export function describeMention({ file, line, text, column, kind, reason }: ExplainedOccurrence): Mention {
  const indent = text.search(/\S/);
  return {
    path: file.path,
    line,
    text: clip(text.trim(), 160, column - indent),
    reason: reason ?? LISTED_TEXT[kind] ?? '',
  };
}

function sumsOf({ names, occurrences }: Account, targets: readonly Sym[]): LineSums[] {
  const targetNames = targets.map(nameOf);
  const families = targets.map(({ file }) => linkingOf(file).family);
  return names.map((name) => {
    const lines = linesOfAccount(names.length > 1 ? occurrences.filter((one) => one.name === name) : occurrences);
    const counts: LineSums['counts'] = {};
    const uses = new Map<Sym, number>();
    for (const { kind, other } of lines) {
      counts[kind] = (counts[kind] ?? 0) + 1;
      if (other) uses.set(other, (uses.get(other) ?? 0) + 1);
    }
    const others = new Map<string, number>();
    for (const [other, amount] of uses) {
      // A name that is the target's own tells nothing without its file.
      const label = targetNames.includes(nameOf(other)) || nameOf(other) === name ? refOf(other) : nameOf(other);
      // Those of another language are named last, since they are the least easily confused with it.
      others.set(label, (others.get(label) ?? 0) + (families.includes(linkingOf(other.file).family) ? amount : 0));
    }
    return {
      name,
      total: lines.length,
      counts,
      others: [...others].sort((a, b) => b[1] - a[1]).map(([label]) => label),
    };
  });
}

/** Most projects have a withheld key or `.env`, which no one would search for the name of a definition. */
const mayNameCode = ({ path, reason }: Skipped): boolean =>
  reason !== SKIP.withheld ||
  (/^(?:code|template|settings)$/.test(languageOf(path).role) && !fileName(path).startsWith('.'));

/** What the account could not look at. */
export function unsearchedGaps(
  { repository }: Project,
  { snapshot }: Graph,
  inScope: (path: string) => boolean,
): Gap[] {
  const message = `Only ${repository?.prefix} of the repository was searched, so uses elsewhere in it are not seen.`;
  return [
    ...(repository?.prefix ? [{ code: 'narrowed-root', message }] : []),
    ...skipGaps(snapshot.skipped.filter((file) => inScope(file.path) && mayNameCode(file))),
  ];
}

interface Accounted<Listed> {
  edges: Listed[];
  otherUses: Edge[];
  mentions: ExplainedOccurrence[];
  sums: LineSums[];
}

/** Returns a function that gives each line of each file a number of its own, as a cheap key. */
function lineNumbering(): (place: Pick<Edge, 'file' | 'line'>) => number {
  let next = 0;
  const endOf = memoizeWeak(({ facts }: IndexedFile) => {
    next += facts.summary.lineCount + 1;
    return { last: next };
  });
  return ({ file, line }) => endOf(file).last - line;
}

/** Adds what the edges leave out, and puts the likeliest of their guesses first. `withText` also lists comments. */
export async function withAccount<Listed extends Edge & { depth: number }>(
  graph: Graph,
  symbols: readonly Sym[],
  edges: readonly Listed[],
  withText: boolean,
  inScope: (path: string) => boolean,
): Promise<Accounted<Listed>> {
  const placeOf = lineNumbering();
  const listed = new Set(edges.filter(({ depth }) => depth === 1).map(placeOf));
  const account = await accountOf(graph, symbols, inScope);
  for (const occurrence of account.occurrences) {
    // A list of calls has no edge for this doubt, and must not drop it.
    if (occurrence.kind === 'possible' && !listed.has(placeOf(occurrence)))
      Object.assign(occurrence, mention('may use it without a call'));
  }
  const lines = linesOfAccount(account.occurrences);
  const likelihood = likelihoodOf(graph, symbols);
  const doubts = lines.filter(({ kind }) => kind === 'possible' || kind === 'mention');
  const scores = new Map(doubts.map((line) => [placeOf(line), likelihood(line)]));
  const likeliestFirst = <Item extends Pick<Edge, 'file' | 'line'>>(items: readonly Item[]): Item[] =>
    items
      .map((item) => ({ item, score: scores.get(placeOf(item)) ?? 0 }))
      .sort((a, b) => b.score - a.score)
      .map(({ item }) => item);
  const isGuess = ({ certainty, through, depth }: Listed): boolean =>
    certainty === 'possible' && !through && depth === 1;
  const ruledOut = new Set(lines.filter(({ kind }) => kind === 'other-code').map(placeOf));
  const kept = edges.filter((edge) => !isGuess(edge) || !ruledOut.has(placeOf(edge)));
  const guesses = likeliestFirst(kept.filter(isGuess)).values();
  return {
    edges: kept.map((edge) => (isGuess(edge) ? (guesses.next().value as Listed) : edge)),
    otherUses: lines.flatMap(({ kind, edge }) =>
      kind === 'reference' && edge && !listed.has(placeOf(edge)) ? edge : [],
    ),
    mentions: [
      ...likeliestFirst(doubts.filter(({ kind }) => kind === 'mention')),
      ...(withText ? lines.filter(({ kind }) => kind in LISTED_TEXT) : []),
    ],
    // Sums over a part of the files would pass for the whole.
    sums: graph.snapshot.pending.length > 0 ? [] : sumsOf(account, symbols),
  };
}
