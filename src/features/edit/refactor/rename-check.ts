// Compares the graph before and after a rename: every use must still resolve to the same definitions.
import { groupBy } from '../../../core/group-by.ts';
import { edgesInto } from '../../../engine/graph/edges.ts';
import { filesUsing, type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { namespacesOf } from '../../../engine/graph/namespaces.ts';
import { namedBy, resolveSite } from '../../../engine/graph/sites.ts';
import { type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { Site } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { OP } from '../../../languages/expression.ts';
import { familyOf } from './family.ts';
import { placeOf, refusal } from './rename-guards.ts';
import type { ClassifiedUses, Renaming, Replacement } from './rename-uses.ts';
import { inOrder, type Position } from './source-text.ts';

export interface Outcome {
  after: Graph;
  pathAfter(path: string): string;
  replacements: readonly Replacement[];
}

/** A place whose meaning changed, with the replacement that was made there, if any. */
export interface Difference {
  place: string;
  replacement?: Replacement;
}

interface LineEdit extends Position {
  oldLength: number;
  newLength: number;
}

/** Maps a column to the old line. Any column inside a replaced range maps to the range's start. */
function oldColumn(edits: readonly LineEdit[], column: number, isAfter: boolean): number {
  let shift = 0;
  for (const { column: start, oldLength, newLength } of edits) {
    if (column < start + shift) break;
    if (column < start + shift + (isAfter ? newLength : oldLength)) return start;
    if (isAfter) shift += newLength - oldLength;
  }
  return column - shift;
}

/** Identifies a site's targets by their position in their file, which a rename does not change. */
function meaningOf(graph: Graph, file: IndexedFile, site: Site, pathAfter: (path: string) => string): string[] {
  const targets = resolveSite(graph, file, site).targets.map(({ symbol }) => symbol);
  const types = (): Sym[] =>
    graph
      .evaluate(file, namedBy(graph, file, site))
      .flatMap((value) => (value.kind === 'instance' ? value.symbol : []));
  return (targets.length > 0 ? targets : types()).map((symbol) => `${pathAfter(symbol.file.path)}#${symbol.index}`);
}

const keysIn = (graph: Graph, file: IndexedFile, sites: readonly Site[]): Site[] =>
  sites.filter(({ expressionId }) => graph.links(file).op(expressionId) === OP.key);

export function differences(
  { graph, family }: Renaming,
  { names, doubts }: ClassifiedUses,
  { after, pathAfter, replacements }: Outcome,
): Difference[] {
  const changed = groupBy(replacements, ({ source }) => source.file);
  const edges = groupBy(
    [...family].flatMap((member) => edgesInto(graph, member)),
    ({ file }) => file,
  );
  const doubtful = new Set(doubts.map(({ source, offset }) => `${source.file.path}:${source.positionOf(offset).line}`));
  const files = new Set([...changed.keys(), ...edges.keys(), ...names.flatMap((name) => filesUsing(graph, name))]);
  return [...files].flatMap((file) => {
    const [own = [], next = file] = [changed.get(file), after.snapshot.file(pathAfter(file.path))];
    const lineEdits = inOrder(own.flatMap(({ edits }) => edits)).map(
      ({ start, end, text }): LineEdit => ({
        ...(own[0] as Replacement).source.positionOf(start),
        oldLength: end - start,
        newLength: text.length,
      }),
    );
    const editsOn = groupBy(lineEdits, ({ line }) => line);
    const [oldSites, newSites] = [graph.links(file).sites(), after.links(next).sites()];
    const named = [...oldSites, ...newSites].filter(({ name }) => names.includes(name));
    const lines = new Set([...lineEdits, ...named, ...(edges.get(file) ?? [])].map(({ line }) => line));
    const keyOf = ({ line, column }: Site, isAfter: boolean): string =>
      `${line}:${oldColumn(editsOn.get(line) ?? [], column, isAfter)}`;
    const meanings = (sites: readonly Site[], isAfter: boolean): Map<string, string> => {
      const byPlace = groupBy(
        sites.filter(({ line }) => lines.has(line)),
        (site) => keyOf(site, isAfter),
      );
      const of = (site: Site): string[] =>
        isAfter ? meaningOf(after, next, site, (path) => path) : meaningOf(graph, file, site, pathAfter);
      return new Map([...byPlace].map(([key, here]) => [key, [...new Set(here.flatMap(of))].sort().join()]));
    };
    const [old, fresh] = [meanings(oldSites, false), meanings(newSites, true)];
    const madeAt = new Map(
      own.flatMap((replacement) => replacement.sites.map((site) => [keyOf(site, false), replacement] as const)),
    );
    // Keyword arguments are recorded only if the callee is spelled like a class, so a new spelling may add or drop them.
    const keywords = new Set([
      ...keysIn(graph, file, oldSites).map((site) => keyOf(site, false)),
      ...keysIn(after, next, newSites).map((site) => keyOf(site, true)),
    ]);
    const isOnOneSide = (key: string): boolean =>
      keywords.has(key) && !madeAt.has(key) && old.has(key) !== fresh.has(key);
    return [...new Set([...old.keys(), ...fresh.keys()])]
      .filter((key) => (old.get(key) ?? '') !== (fresh.get(key) ?? '') && !isOnOneSide(key))
      .map((key) => ({ place: `${file.path}:${key.split(':')[0]}`, replacement: madeAt.get(key) }))
      .filter(({ place, replacement }) => replacement || !doubtful.has(place));
  });
}

/** Refuses if the definitions are no longer what they were, apart from their name. */
export function refuseChangedDefinitions(renaming: Renaming, { after, pathAfter, replacements }: Outcome): void {
  const { graph, family, target, from, to, rules } = renaming;
  const counterpart = ({ file, index }: Sym): Sym | undefined =>
    symbolsIn(after.snapshot.file(pathAfter(file.path)) ?? file)[index];
  const files = new Set([target.file, ...replacements.map(({ source }) => source.file)]);
  for (const symbol of [...family, ...[...files].flatMap(symbolsIn)]) {
    const { name, kind, line } = symbol.definition;
    const now = counterpart(symbol);
    if (!now || now.definition.line !== line)
      throw refusal(renaming, `${symbol.file.path} would no longer have the same definitions`);
    if (name !== from || kind === 'impl') continue;
    if ((now.definition.name === to) !== family.has(symbol))
      throw refusal(renaming, `it is not certain what ${placeOf(symbol)} defines`, 'Use replace.');
    if (
      (['test', 'usedImplicitly', 'constructor'] as const).some(
        (trait) => hasTrait(graph, symbol, trait) !== hasTrait(after, now, trait),
      )
    )
      throw refusal(renaming, 'a runtime or test runner treats one of the two names specially');
  }
  const renamed = counterpart(target) as Sym;
  const known = new Set([...family].map(counterpart));
  const joined = [...familyOf(after, renamed, rules)].find((member) => !known.has(member));
  if (joined) throw refusal(renaming, `it would override, or be overridden by, ${placeOf(joined)}`);
  const isHidden =
    deadCodeRulesOf(target.file).privacy === 'namespace' &&
    hasTrait(graph, target, 'exported') &&
    !hasTrait(after, renamed, 'exported');
  const outsider =
    isHidden &&
    replacements.find(
      ({ source, kind }) => kind !== 'comment' && namespacesOf(source.file)[0] !== namespacesOf(target.file)[0],
    );
  if (outsider) throw refusal(renaming, `it would no longer be exported, and ${outsider.source.file.path} uses it`);
}
