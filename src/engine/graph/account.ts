// Explains every occurrence of a definition's names in the project. The whole list is called the definition's account.
//
// `occurrences.ts` finds the occurrences. One is a use of the target if an edge starts there. Otherwise
// `explain-site.ts` says what else the linker resolved it to, or `explain-text.ts` says what kind of text it is.
// Whatever neither can rule out is a mention. `trace`, `impact`, the checks of an edit and the search for dead code all
// rely on these explanations.

import { isTitle } from '../../core/definitions.ts';
import { groupBy } from '../../core/group-by.ts';
import { OP } from '../../languages/expression.ts';
import { templateReferenceIn } from '../../languages/template-names.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { WORD_ROLE } from '../indexer/word-roles.ts';
import { type Edge, edgesInto, namesOf } from './edges.ts';
import { explainSite } from './explain-site.ts';
import { explainText, passesUnwantedArguments } from './explain-text.ts';
import { type Explanation, OCCURRENCE_KINDS } from './explanation.ts';
import { type Graph, hasTrait } from './graph.ts';
import { containerOf } from './hierarchy.ts';
import { type Occurrence, occurrencesByFile } from './occurrences.ts';
import { definitionsOf } from './prototypes.ts';
import { type Sym, symbolsIn } from './symbol.ts';
import { isDistinctive } from './visibility.ts';

export type ExplainedOccurrence = Occurrence & Explanation;

interface Account {
  /** The targets' own names first, then their aliases. */
  names: string[];
  /** In the order of the files, then by line. */
  occurrences: ExplainedOccurrence[];
}

/** A name to search for, and the definition that it refers to. For a constructor, that may be its type. */
interface Subject {
  name: string;
  symbol: Sym;
}

const RANKS = new Map(OCCURRENCE_KINDS.map((kind, rank) => [kind, rank]));
const rankOf = ({ kind }: Explanation): number => RANKS.get(kind) ?? 0;

function subjectsOf(graph: Graph, symbol: Sym): Subject[] {
  const type = hasTrait(graph, symbol, 'constructor') ? containerOf(graph, symbol) : undefined;
  const named = (one: Sym): Subject[] => [...namesOf(graph, one)].map((name) => ({ name, symbol: one }));
  const subjects = type ? [...named(type), { name: symbol.definition.name, symbol }] : named(symbol);
  // `default` is skipped, since importers choose their own names for it. An operator cannot be searched as a word.
  return subjects.filter(({ name }) => name !== 'default' && !templateReferenceIn(name) && /[\p{L}\p{N}_]/u.test(name));
}

/** A site starts where its word does, or just before it at a sign or a quote. */
function sitesAt(sites: readonly Site[], column: number): Site[] {
  const nearest = sites.reduce((best, site) => (site.column <= column ? Math.max(best, site.column) : best), -1);
  return sites.filter((site) => site.column === nearest);
}

const symbolsByLine = memoizeWeak((file: IndexedFile) => groupBy(symbolsIn(file), ({ definition }) => definition.line));

function explainDefinition(graph: Graph, { file, line, name }: Occurrence, symbol: Sym): Explanation {
  const onLine = symbolsByLine(file).get(line) ?? [];
  const defined =
    onLine.find(({ definition }) => definition.name === name) ??
    onLine[0] ??
    // The later signatures of an overloaded function or an accessor have no definition of their own.
    symbolsIn(file).findLast(({ definition }) => definition.name === name && definition.line < line);
  if (defined && isTitle(defined.definition.kind)) return { kind: 'text' };
  const isOwn =
    defined &&
    (defined === symbol ||
      definitionsOf(graph, symbol).includes(defined) ||
      definitionsOf(graph, defined).includes(symbol));
  return isOwn ? { kind: 'definition' } : { kind: 'other-definition', other: defined };
}

export function explainEdge(edge: Edge): Explanation {
  const kind = edge.certainty === 'possible' ? 'possible' : edge.kind === 'implements' ? 'reference' : edge.kind;
  return { kind, edge };
}

const strongest = (explanations: readonly Explanation[]): Explanation =>
  explanations.reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a));

/**
 * Returns a function that explains an occurrence with respect to a definition. `edges` are that definition's known
 * uses.
 */
export function createExplainer(
  graph: Graph,
  edges: readonly Edge[] = [],
): (occurrence: Occurrence, symbol: Sym) => Explanation {
  const edgesIn = groupBy(edges, ({ file }) => file);
  const edgesByLine = memoizeWeak((file: IndexedFile) => groupBy(edgesIn.get(file) ?? [], ({ line }) => line));
  // Occurrences arrive file by file, so only the current file's sites are cached.
  let kept: { file?: IndexedFile; sites: Map<string | undefined, Map<number, Site[]>> } = { sites: new Map() };
  const sitesOnLine = ({ file, line }: Occurrence, name?: string): Site[] => {
    if (kept.file !== file) kept = { file, sites: new Map() };
    if (!kept.sites.has(name))
      kept.sites.set(
        name,
        groupBy(graph.links(file).sites(name), (site) => site.line),
      );
    return kept.sites.get(name)?.get(line) ?? [];
  };
  return (occurrence, symbol) => {
    const { file, line, column, name, role } = occurrence;
    if (role === WORD_ROLE.definition) return explainDefinition(graph, occurrence, symbol);
    if (role !== WORD_ROLE.site) return explainText(graph, occurrence, symbol);
    const exact = sitesOnLine(occurrence, name).filter((site) => site.column === column);
    const sites = exact.length > 0 ? exact : sitesAt(sitesOnLine(occurrence), column);
    const [first] = sites;
    if (!first) return explainText(graph, occurrence, symbol);
    const found =
      edgesByLine(file)
        .get(line)
        ?.filter((edge) => edge.column === first.column) ?? [];
    // An assignment or a key may define the member that it names.
    const holder = symbolsIn(file)[first.from];
    const isKey = graph.links(file).op(first.expressionId) === OP.key;
    const defines =
      holder?.definition.name === first.name &&
      holder.definition.line === line &&
      (isKey || hasTrait(graph, holder, 'assigned'));
    if (defines && (found.length === 0 || holder === symbol)) return explainDefinition(graph, occurrence, symbol);
    const explanation = strongest(
      found.length > 0 ? found.map(explainEdge) : sites.map((site) => explainSite(graph, file, site, symbol)),
    );
    const isDoubt = explanation.kind === 'mention' || (explanation.kind === 'possible' && !explanation.edge?.through);
    return isDoubt && passesUnwantedArguments(graph, occurrence, symbol) ? { kind: 'other-code' } : explanation;
  };
}

/** A short alias, as in `import { flush as f }`, means nothing outside the files that declare it. */
function isAliasOutOfReach(graph: Graph, { file, name }: Occurrence, symbol: Sym): boolean {
  if (name === symbol.definition.name || isDistinctive(name)) return false;
  return !graph.links(file).stored.aliases.some(([, alias]) => alias === name);
}

/** Explains every occurrence of the definitions' names and aliases in the files that are in scope, a file at a time. */
export function accountByFile(
  graph: Graph,
  symbols: readonly Sym[],
  inScope?: (path: string) => boolean,
): { names: string[]; byFile: AsyncIterable<{ file: IndexedFile; occurrences: ExplainedOccurrence[] }> } {
  const targets = symbols.filter(({ definition }) => !isTitle(definition.kind));
  const subjects = groupBy(
    targets.flatMap((symbol) => subjectsOf(graph, symbol)),
    ({ name }) => name,
  );
  const names = [...subjects.keys()];
  const explain = createExplainer(
    graph,
    targets.flatMap((symbol) => edgesInto(graph, symbol)),
  );
  const explainFor = (occurrence: Occurrence, { symbol }: Subject): Explanation => {
    const explanation = explain(occurrence, symbol);
    if (explanation.kind !== 'mention' || !isAliasOutOfReach(graph, occurrence, symbol)) return explanation;
    return { kind: occurrence.file.facts.summary.namespaces ? 'other-code' : 'text' };
  };
  const explained = (occurrence: Occurrence): ExplainedOccurrence => {
    const { name, file, line, column, text, role } = occurrence;
    const explanations = (subjects.get(name) ?? []).map((subject) => explainFor(occurrence, subject));
    const { kind, edge, other, reason } = strongest(explanations);
    return { name, file, line, column, text, role, kind, edge, other, reason };
  };
  async function* byFile() {
    for await (const found of occurrencesByFile(graph, names, { inScope }))
      if (found[0]) yield { file: found[0].file, occurrences: found.map(explained) };
  }
  return { names, byFile: byFile() };
}

/** Like `accountByFile`, but returns the occurrences of all files at once. */
export async function accountOf(graph: Graph, symbols: readonly Sym[]): Promise<Account> {
  const { names, byFile } = accountByFile(graph, symbols);
  const found: ExplainedOccurrence[][] = [];
  for await (const { occurrences } of byFile) found.push(occurrences);
  return { names, occurrences: found.flat() };
}

/** Keeps the most significant occurrence of each line. */
export function linesOfAccount(occurrences: readonly ExplainedOccurrence[]): ExplainedOccurrence[] {
  const lines: ExplainedOccurrence[] = [];
  for (const occurrence of occurrences) {
    const last = lines.at(-1);
    if (last?.file !== occurrence.file || last.line !== occurrence.line) lines.push(occurrence);
    else if (rankOf(occurrence) < rankOf(last)) lines[lines.length - 1] = occurrence;
  }
  return lines;
}
