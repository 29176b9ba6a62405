// The account of a definition's names: every occurrence in the project, each with what it is.
// `occurrences.ts` finds them. An occurrence is a use of the target if an edge starts there. Otherwise `explain-site.ts`
// says what else the linker made of it, or `explain-text.ts` what kind of text it is. What neither can rule out is a
// mention. `trace`, `impact`, the checks of an edit and the search for dead code all stand on these explanations.
import { isTitle } from '../../core/definitions.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { WORD_ROLE } from '../indexer/word-roles.ts';
import { type Edge, edgesInto, namesOf } from './edges.ts';
import { explainSite } from './explain-site.ts';
import { explainText } from './explain-text.ts';
import { type Explanation, OCCURRENCE_KINDS } from './explanation.ts';
import { type Graph, hasTrait } from './graph.ts';
import { containerOf } from './hierarchy.ts';
import { definitionsOf } from './namespaces.ts';
import { findOccurrences, type Occurrence } from './occurrences.ts';
import { type Sym, symbolsIn } from './symbol.ts';
import { isDistinctive } from './visibility.ts';

export type ExplainedOccurrence = Occurrence & Explanation;

export interface Account {
  /** The targets' own names first, then their aliases. */
  names: string[];
  /** In the order of the files, then by line. */
  occurrences: ExplainedOccurrence[];
}

/** A name to account for, and the definition that code means by it. For a constructor, that may be its type. */
interface Subject {
  name: string;
  symbol: Sym;
}

const rankOf = ({ kind }: Explanation): number => OCCURRENCE_KINDS.indexOf(kind);

function subjectsOf(graph: Graph, symbol: Sym): Subject[] {
  const type = hasTrait(graph, symbol, 'constructor') ? containerOf(graph, symbol) : undefined;
  const named = (one: Sym): Subject[] => [...namesOf(graph, one)].map((name) => ({ name, symbol: one }));
  const subjects = type ? [...named(type), { name: symbol.definition.name, symbol }] : named(symbol);
  // `default` only joins an export to the names that its importers choose. An operator is no word.
  return subjects.filter(({ name }) => name !== 'default' && /[\p{L}\p{N}_]/u.test(name));
}

function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** A site starts where its word does, or just before it at a sign or a quote. */
function sitesAt(sites: readonly Site[] = [], column: number): Site[] {
  const nearest = sites.reduce((best, site) => (site.column <= column ? Math.max(best, site.column) : best), -1);
  return sites.filter((site) => site.column === nearest);
}

function explainEdge(edge: Edge): Explanation {
  const kind = edge.certainty === 'possible' ? 'possible' : edge.kind === 'implements' ? 'reference' : edge.kind;
  return { kind, edge };
}

/** Explains occurrences as uses of any of the targets, or as something else. */
function createExplainer(
  graph: Graph,
  targets: readonly Sym[],
  subjects: readonly Subject[],
): (occurrence: Occurrence) => Explanation {
  const own = new Set(targets.flatMap((symbol) => [symbol, ...definitionsOf(graph, symbol)]));
  const edges = groupBy(
    targets.flatMap((symbol) => edgesInto(graph, symbol)),
    ({ file, line, column }) => `${line} ${column} ${file.path}`,
  );
  const sitesByLine = memoizeWeak((file: IndexedFile) => groupBy(graph.links(file).sites(), ({ line }) => line));
  const symbolsByLine = memoizeWeak((file: IndexedFile) =>
    groupBy(symbolsIn(file), ({ definition }) => definition.line),
  );
  const subjectsNamed = groupBy(subjects, ({ name }) => name);
  const aliasesIn = memoizeWeak((file: IndexedFile) => new Set(graph.links(file).stored.aliases.map(([, to]) => to)));

  const explanationsOf = (occurrence: Occurrence): Explanation[] => {
    const { file, line, column, name, role } = occurrence;
    const meant = subjectsNamed.get(name) ?? [];
    if (role === WORD_ROLE.definition) {
      const onLine = symbolsByLine(file).get(line) ?? [];
      const defined = onLine.find(({ definition }) => definition.name === name) ?? onLine[0];
      if (defined && isTitle(defined.definition.kind)) return [{ kind: 'text' }];
      // The later signatures of an overloaded function or an accessor have no definition of their own.
      const holder =
        defined ?? symbolsIn(file).findLast(({ definition }) => definition.name === name && definition.line < line);
      return [holder && own.has(holder) ? { kind: 'definition' } : { kind: 'other-definition', other: holder }];
    }
    const sites = role === WORD_ROLE.site ? sitesAt(sitesByLine(file).get(line), column) : [];
    const [first] = sites;
    if (!first) return meant.map(({ symbol }) => explainText(graph, occurrence, symbol));
    const found = edges.get(`${line} ${first.column} ${file.path}`);
    if (found) return found.map(explainEdge);
    return sites.flatMap((site) => meant.map(({ symbol }) => explainSite(graph, file, site, symbol)));
  };

  return (occurrence) => {
    const { file, name } = occurrence;
    const explanation = explanationsOf(occurrence).reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a));
    const isAlias = subjectsNamed.get(name)?.every(({ symbol }) => symbol.definition.name !== name);
    // A short alias, as in `import { flush as f }`, means nothing outside the files that import it.
    const isOutOfReach =
      explanation.kind === 'mention' && isAlias && !isDistinctive(name) && !aliasesIn(file).has(name);
    return isOutOfReach ? { kind: file.facts.summary.namespaces ? 'other-code' : 'text' } : explanation;
  };
}

/** Explains every occurrence of the definitions' names and aliases in the files that are in scope. */
export async function accountOf(
  graph: Graph,
  symbols: readonly Sym[],
  inScope?: (path: string) => boolean,
): Promise<Account> {
  const targets = symbols.filter(({ definition }) => !isTitle(definition.kind));
  const subjects = targets.flatMap((symbol) => subjectsOf(graph, symbol));
  const names = [...new Set(subjects.map(({ name }) => name))];
  const explain = createExplainer(graph, targets, subjects);
  const found = await findOccurrences(graph, names, inScope);
  return { names, occurrences: found.map((occurrence) => Object.assign(occurrence, explain(occurrence))) };
}

/** One occurrence for each line: the one that matters most. */
export function linesOfAccount(occurrences: readonly ExplainedOccurrence[]): ExplainedOccurrence[] {
  const lines: ExplainedOccurrence[] = [];
  for (const occurrence of occurrences) {
    const last = lines.at(-1);
    if (last?.file !== occurrence.file || last.line !== occurrence.line) lines.push(occurrence);
    else if (rankOf(occurrence) < rankOf(last)) lines[lines.length - 1] = occurrence;
  }
  return lines;
}
