// The part of a `trace` result that accounts for every line that holds the target's name.

import type { Gap } from '../../core/gaps.ts';
import { groupBy } from '../../core/group-by.ts';
import { clip } from '../../core/text.ts';
import { languageOf } from '../../languages/registry.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import { SKIP, type Skipped } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { skipGaps } from '../indexer/coverage.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { accountByFile, type ExplainedOccurrence, explainEdge, linesOfAccount } from './account.ts';
import type { Edge } from './edges.ts';
import { mention } from './explanation.ts';
import type { Graph } from './graph.ts';
import { likelihoodOf } from './likelihood.ts';
import { addToTally, newTally, sumsOf } from './line-sums.ts';
import type { Sym } from './symbol.ts';
import { LISTED_TEXT, type LineSums, type Mention } from './trace-result.ts';

export function describeMention({ file, line, text, column, kind, reason }: ExplainedOccurrence): Mention {
  const indent = text.search(/\S/);
  return {
    path: file.path,
    line,
    text: clip(text.trim(), 160, column - indent),
    reason: reason ?? LISTED_TEXT[kind] ?? '',
  };
}

/** Most projects have a withheld key or `.env`, which no one would search for the name of a definition. */
const mayNameCode = ({ path, reason }: Skipped): boolean =>
  reason !== SKIP.withheld ||
  (/^(?:code|template|settings)$/.test(languageOf(path).role) && !fileName(path).startsWith('.'));

/** Returns gaps for the files that could not be searched for the name. */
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
  /** The files that hold the name and could be read only in part. */
  flawed: IndexedFile[];
}

interface Ranked<Item> {
  item: Item;
  score: number;
}

const likeliestFirst = <Item>(ranked: Ranked<Item>[]): Item[] =>
  ranked.sort((a, b) => b.score - a.score).map(({ item }) => item);

const isGuess = ({ certainty, through, depth }: Edge & { depth: number }): boolean =>
  certainty === 'possible' && !through && depth === 1;

/**
 * Adds the occurrences that the edges leave out, and puts the likeliest guesses first. `withText` also lists comments.
 */
export async function withAccount<Listed extends Edge & { depth: number }>(
  graph: Graph,
  symbols: readonly Sym[],
  edges: readonly Listed[],
  withText: boolean,
  inScope: (path: string) => boolean,
): Promise<Accounted<Listed>> {
  const direct = groupBy(
    edges.filter(({ depth }) => depth === 1),
    ({ file }) => file,
  );
  const { names, byFile } = accountByFile(graph, symbols, inScope);
  const tallies = names.map(newTally);
  const likelihood = likelihoodOf(graph, symbols);
  const [scores, ruledOut] = [new Map<Listed, number>(), new Set<Listed>()];
  const mentions: Ranked<ExplainedOccurrence>[] = [];
  const texts: ExplainedOccurrence[] = [];
  const otherUses: Edge[] = [];
  const flawed: IndexedFile[] = [];
  // Only what may be shown is kept, since a common name may stand on a hundred thousand lines.
  for await (const { file, occurrences } of byFile) {
    if (file.facts.summary.flaw === 'syntax-error') flawed.push(file);
    const listed = groupBy(direct.get(file) ?? [], ({ line }) => line);
    for (const occurrence of occurrences) {
      // A list of calls has no edge for this possible use, so it is listed as a mention.
      if (occurrence.kind === 'possible' && !listed.has(occurrence.line))
        Object.assign(occurrence, mention('may use it without a call'));
      // An edge by a route or an event has no site, so its line would otherwise be listed again as not linked.
      const routed = listed.get(occurrence.line)?.find(({ via }) => via);
      if (routed && (occurrence.kind === 'mention' || occurrence.kind === 'text'))
        Object.assign(occurrence, explainEdge(routed));
    }
    for (const tally of tallies) addToTally(tally, occurrences);
    for (const occurrence of linesOfAccount(occurrences)) {
      const { kind, edge, line } = occurrence;
      if (kind === 'mention') mentions.push({ item: occurrence, score: likelihood(occurrence) });
      if (kind === 'reference' && edge && !listed.has(line)) otherUses.push(edge);
      if (withText && kind in LISTED_TEXT) texts.push(occurrence);
      for (const guess of listed.get(line)?.filter(isGuess) ?? []) {
        if (kind === 'other-code') ruledOut.add(guess);
        else if (kind === 'possible' || kind === 'mention') scores.set(guess, likelihood(occurrence));
      }
    }
  }
  const kept = edges.filter((edge) => !ruledOut.has(edge));
  const guesses = likeliestFirst(kept.filter(isGuess).map((item) => ({ item, score: scores.get(item) ?? 0 }))).values();
  return {
    edges: kept.map((edge) => (isGuess(edge) ? (guesses.next().value as Listed) : edge)),
    otherUses,
    flawed,
    mentions: [...likeliestFirst(mentions), ...texts],
    // Totals from a partial index would be mistaken for the whole project's.
    sums: graph.snapshot.pending.length > 0 ? [] : tallies.map((tally) => sumsOf(tally, symbols)),
  };
}
