// Resolves a reference to symbols or files of the graph.

import type { Call } from '../../core/call.ts';
import { definitionAt } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import { parseDataReference, parseRouteReference } from '../../core/references.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Project } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { resolveTarget } from '../reading/target.ts';
import { placeFor } from './application/locations.ts';
import { type Graph, hasTrait, symbolsNamed } from './graph.ts';
import { containerOf } from './hierarchy.ts';
import { findOccurrences } from './occurrences.ts';
import { definitionsOf } from './prototypes.ts';
import { type Place, refOf, type Sym, symbolsIn } from './symbol.ts';
import { helpersNamed } from './templates.ts';

/** The definition whose name is on the line, else the innermost that holds it. */
function symbolAt(file: IndexedFile, line: number): Sym | undefined {
  const symbols = symbolsIn(file);
  const innermost = definitionAt(file.facts.definitions, line);
  return (
    symbols.find(({ definition }) => definition.line === line) ??
    symbols.find(({ definition }) => definition === innermost)
  );
}

/** A prototype beside its definition, or a constructor beside its type, would list each caller twice. */
function withoutRepeats(graph: Graph, symbols: readonly Sym[]): Sym[] {
  const all = new Set(symbols);
  const standsFor = (symbol: Sym): readonly Sym[] => {
    const type = hasTrait(graph, symbol, 'constructor') ? containerOf(graph, symbol) : undefined;
    return type ? [type] : definitionsOf(graph, symbol);
  };
  return [...all].filter((symbol) => !standsFor(symbol).some((other) => all.has(other)));
}

/** A name is found whatever its case and separators, unless the project spells something else in exactly that way. */
async function spellingGaps(graph: Graph, reference: string, symbols: readonly Sym[]): Promise<Gap[]> {
  if (symbols.length === 0 || symbols.some(({ definition }) => reference.includes(definition.name))) return [];
  const written = reference.match(/[\p{L}\p{N}_]+/gu)?.at(-1) ?? reference;
  const [first] = await findOccurrences(graph, [written]);
  const nearest = someOf([...new Set(symbols.map(refOf))]);
  if (!first) return [{ code: 'other-spelling', message: `Nothing is spelled ${written}, so this is for ${nearest}.` }];
  throw new LoreError(
    'not-found',
    `No definition is named ${written}, though ${first.file.path}:${first.line} holds that word. \`search\` with mode "text" lists such lines. Spelled otherwise: ${nearest}.`,
  );
}

function wholeFileGap({ path, facts }: IndexedFile, line: number): Gap {
  const cause = facts.summary.flaw ? 'The parser lost part of' : 'No definition holds that line of';
  return {
    code: 'whole-file',
    message: `${cause} ${path}, so this answers for the whole file and not for line ${line}.`,
  };
}

/** The `gaps` say where the places differ from what was asked for. */
export async function placesOf(
  project: Project,
  graph: Graph,
  reference: string,
  call: Call,
): Promise<{ places: Place[]; gaps: Gap[] }> {
  const named = parseDataReference(reference);
  if (named) {
    // A change to a table or a variable concerns all code that uses it.
    const { findData, edgesTo } = await import('./application/data-reference.ts');
    const data = await findData(graph, named);
    return { places: [...new Set(edgesTo(graph, data).map(({ from }) => from))], gaps: [] };
  }
  const route = parseRouteReference(reference);
  if (!route) return placesInCode(project, graph, reference, call);
  const { findRoutes, tryAsFile } = await import('./application/route-reference.ts');
  const file = await tryAsFile(
    route,
    async () => graph,
    (path) => placesInCode(project, graph, path, call),
  );
  if (file) return file;
  const { chosen, gaps } = await findRoutes(graph, route);
  return {
    places: [...new Set(chosen.flatMap(({ handler, declaredAt }) => placeFor(graph, handler ?? declaredAt) ?? []))],
    gaps,
  };
}

async function placesInCode(
  project: Project,
  graph: Graph,
  reference: string,
  call: Call,
): Promise<{ places: Place[]; gaps: Gap[] }> {
  const { snapshot } = graph;
  const mayBeHelper =
    /^\w+$/.test(reference) && !snapshot.file(reference) && symbolsNamed(graph, reference).length === 0;
  const helpers = mayBeHelper ? withoutRepeats(graph, helpersNamed(graph, reference)) : [];
  if (helpers.length > 0) {
    const message = `${reference} is the name under which templates call ${someOf(helpers.map(refOf))}.`;
    return { places: helpers, gaps: [{ code: 'other-spelling', message }] };
  }
  const target = await resolveTarget(
    project,
    reference,
    call,
    snapshot.commit ? await treeAt(project, snapshot.commit) : undefined,
  );
  const indexed = (path: string): IndexedFile => {
    const file = snapshot.file(path);
    if (file) return file;
    const [indexing] = snapshot.gaps;
    throw indexing
      ? new LoreError('indexing', indexing.message)
      : new LoreError(
          'not-found',
          `${path} is not indexed: git ignores it, or it is a link. Use \`search\` for its names.`,
        );
  };
  const same = (file: IndexedFile, { name, line }: Sym['definition']): Sym[] =>
    symbolsIn(file).filter(({ definition }) => definition.name === name && definition.line === line);
  const named = async (found: readonly Sym[]): Promise<{ places: Place[]; gaps: Gap[] }> => ({
    places: withoutRepeats(graph, found),
    gaps: await spellingGaps(graph, reference, found),
  });
  switch (target.kind) {
    case 'folder':
      return { places: graph.files.filter(({ path }) => path.startsWith(target.path && `${target.path}/`)), gaps: [] };
    case 'name':
      return named(target.symbols.flatMap(({ file, definition }) => same(indexed(file.path), definition)));
    case 'file':
      return { places: [indexed(target.file.path)], gaps: [] };
    case 'definitions':
      return named(target.definitions.flatMap((definition) => same(indexed(target.file.path), definition)));
    case 'lines': {
      const file = indexed(target.file.path);
      const { startLine, endLine } = target.span;
      const inside = symbolsIn(file).filter(({ definition: { line } }) => startLine < line && line <= endLine);
      const symbols = [symbolAt(file, startLine) ?? [], inside].flat();
      return symbols.length > 0
        ? { places: symbols, gaps: [] }
        : { places: [file], gaps: [wholeFileGap(file, startLine)] };
    }
  }
}
