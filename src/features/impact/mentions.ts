// Finds lines that hold the name of a changed or deleted definition but have no edge to it. A change may silently break
// them.

import { isTitle } from '../../core/definitions.ts';
import { groupBy } from '../../core/group-by.ts';
import { accountOf, type ExplainedOccurrence, linesOfAccount } from '../../engine/graph/account.ts';
import type { Stack } from '../../engine/graph/application/stack.ts';
import { type Edge, edgesInto } from '../../engine/graph/edges.ts';
import { LIBRARY_REASON } from '../../engine/graph/explanation.ts';
import { type Graph, linkingOf, symbolsNamed } from '../../engine/graph/graph.ts';
import { containerOf, overrides } from '../../engine/graph/hierarchy.ts';
import { LIKELY, likelihoodOf } from '../../engine/graph/likelihood.ts';
import { findOccurrences } from '../../engine/graph/occurrences.ts';
import { partialNameMentions } from '../../engine/graph/partial-names.ts';
import { refOf, type Sym } from '../../engine/graph/symbol.ts';
import { deadCodeRulesOf, isDistinctive } from '../../engine/graph/visibility.ts';
import { WORD_ROLE } from '../../engine/indexer/word-roles.ts';
import type { FileDiff } from '../../platform/git/diff.ts';
import { linesNow } from './dangling-uses.ts';

export interface Mentioned {
  symbol: Sym;
  occurrence: ExplainedOccurrence;
  /** False if the line may just as well mean something else of that name. */
  isLikely: boolean;
}

/** These files describe the past or are rewritten by a tool, so nobody fixes a name in them. */
const NOT_MAINTAINED = new Set(['migration', 'generated', 'vendored', 'translation']);

function isLikely({ file, name, role, reason }: ExplainedOccurrence, score: number, hasNamesake: boolean): boolean {
  // A test's strings are mostly test data, and running the test shows whether one mattered.
  if (file.purpose === 'test' && role === WORD_ROLE.string) return false;
  if (score >= LIKELY) return true;
  // Where types are checked, a library's value seldom hides an object of the project.
  if (hasNamesake || (reason === LIBRARY_REASON && !deadCodeRulesOf(file).duckTyped)) return false;
  return isDistinctive(name) || file.purpose === 'template';
}

interface Doubting {
  withGuesses?: boolean;
  hasNamesake: boolean;
  /** The edges by routes and events. They have no site, so their lines would otherwise count as not linked. */
  routed?: readonly Edge[];
}

async function doubtsOf(
  graph: Graph,
  symbol: Sym,
  { withGuesses, hasNamesake, routed = [] }: Doubting,
): Promise<Mentioned[]> {
  if (isTitle(symbol.definition.kind) || symbol.definition.kind === 'impl') return [];
  const likelihood = likelihoodOf(graph, [symbol]);
  const lines = linesOfAccount((await accountOf(graph, [symbol])).occurrences);
  const edges = [...edgesInto(graph, symbol), ...routed];
  const isRouted = ({ file, line }: ExplainedOccurrence): boolean =>
    routed.some((edge) => edge.file === file && edge.line === line);
  return [
    ...lines.filter((line) => !isRouted(line)),
    ...(await partialNameMentions(graph, [symbol], { edges, mentions: lines })),
  ]
    .filter(({ kind, edge }) => kind === 'mention' || (withGuesses && kind === 'possible' && !edge?.through))
    .filter(({ file }) => !NOT_MAINTAINED.has(file.purpose))
    .map((occurrence) => ({ occurrence, score: likelihood(occurrence) }))
    .sort((a, b) => b.score - a.score)
    .map(({ occurrence, score }) => ({
      symbol,
      occurrence: { ...occurrence, reason: occurrence.reason ?? 'the type of the value is not known' },
      isLikely: isLikely(occurrence, score, hasNamesake),
    }));
}

function namesakesOf(graph: Graph, { file, definition }: Sym): Sym[] {
  return symbolsNamed(graph, definition.name).filter(
    (other) => linkingOf(other.file).family === linkingOf(file).family,
  );
}

function isInherited(before: Graph, after: Graph, symbol: Sym): boolean {
  const remaining = new Set(namesakesOf(after, symbol).map(refOf));
  return namesakesOf(before, symbol).some((base) => remaining.has(refOf(base)) && overrides(before, symbol, base));
}

/** The mentions of definitions that are still there. Their possible callers are edges, and are left out. */
export async function mentionsOf(graph: Graph, stack: Stack, symbols: readonly Sym[]): Promise<Mentioned[]> {
  const found: Mentioned[] = [];
  for (const symbol of symbols) {
    const hasNamesake = namesakesOf(graph, symbol).length > 1;
    found.push(...(await doubtsOf(graph, symbol, { hasNamesake, routed: stack.into(symbol) })));
  }
  return found.sort((a, b) => Number(b.isLikely) - Number(a.isLikely));
}

/** `gone` are definitions of the graph `before`. The lines are those of the graph `after` that still hold their names. */
export async function mentionsLeft(
  before: Graph,
  after: Graph,
  gone: readonly Sym[],
  diff: readonly FileDiff[],
): Promise<Mentioned[]> {
  const diffs = new Map(diff.map((file) => [file.oldPath ?? file.path, file]));
  const pathNow = (path: string): string => diffs.get(path)?.path ?? path;
  const left: Mentioned[] = [];
  for (const symbol of gone) {
    const remaining = namesakesOf(after, symbol).length;
    // A definition that only moved is still found by a template or a string.
    if (remaining >= namesakesOf(before, symbol).length) continue;
    // One that is only no longer exported is still there too.
    if (namesakesOf(after, symbol).some((now) => refOf(now) === refOf(symbol))) continue;
    // Code that used a removed override now reaches the base's member.
    if (isInherited(before, after, symbol)) continue;
    const doubts = await doubtsOf(before, symbol, { withGuesses: true, hasNamesake: remaining > 0 });
    if (doubts.length === 0) continue;
    const paths = new Set(doubts.map(({ occurrence }) => pathNow(occurrence.file.path)));
    const names = [...new Set(doubts.map(({ occurrence }) => occurrence.name))];
    const present = groupBy(await findOccurrences(after, names, (path) => paths.has(path)), ({ file }) => file.path);
    // Once its type is gone, whatever still has a member of this name is probably of another type.
    const type = containerOf(before, symbol);
    const isTypeGone = !!type && !namesakesOf(after, type).some(({ file }) => file.path === pathNow(type.file.path));
    for (const doubt of doubts) {
      const { file, line, text } = doubt.occurrence;
      const [first, last] = linesNow(line, diffs.get(file.path));
      // A line that the change rewrote was looked at by its author.
      const now = present
        .get(pathNow(file.path))
        ?.find((one) => first <= one.line && one.line <= last && one.text.trim() === text.trim());
      if (now)
        left.push({ ...doubt, isLikely: doubt.isLikely && !isTypeGone, occurrence: { ...doubt.occurrence, ...now } });
    }
  }
  const seen = new Set<string>();
  return left
    .sort((a, b) => Number(b.isLikely) - Number(a.isLikely))
    .filter(({ occurrence: { file, line } }) => seen.size < seen.add(`${file.path}:${line}`).size);
}
