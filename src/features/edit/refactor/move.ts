// The `move` change with its imports. Each language's `MoveRules` rewrite the imports, and this file supplies what they
// need.
import { isTitle } from '../../../core/definitions.ts';
import { groupBy } from '../../../core/group-by.ts';
import { lazy } from '../../../core/lazy.ts';
import { count } from '../../../core/phrases.ts';
import { type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { containerOf, isSubtype } from '../../../engine/graph/hierarchy.ts';
import { importsOf } from '../../../engine/graph/imports.ts';
import { resolveSite } from '../../../engine/graph/sites.ts';
import { parentOf, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { SITE } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { roleOfWord, WORD_ROLE, wordStarts } from '../../../engine/indexer/word-roles.ts';
import type { FileOutline, Importer, Move, MoveRules, TextEdit, Use } from '../../../languages/refactor-rules.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';
import { batchesOf } from '../../../platform/workspace/tree.ts';
import { memoizeWeak } from '../../../project/project.ts';
import { movePath } from '../ops/move.ts';
import { draftedGraph, graphWith, type RefactorContext, rulesOf, unreadCodeGaps } from './context.ts';
import { type Doubt, placeDoubts } from './leftovers.ts';
import { brokenByMove, brokenPaths, namesOfOldPlace } from './move-check.ts';
import { SourceText, writeEdits } from './source-text.ts';

const BATCH_BYTES = 500_000;

const outlineOf = memoizeWeak(
  ({ path, facts }: IndexedFile): FileOutline => ({
    path,
    namespace: facts.summary.namespaces?.[0] ?? '',
    names: facts.definitions
      .filter(({ parent, owner, kind }) => parent < 0 && !owner && !isTitle(kind))
      .map(({ name }) => name),
  }),
);

function describeMove({ snapshot }: Graph, from: string, to: string, paths: readonly string[]): Move {
  const pathAfter = (path: string): string => (`${path}/`.startsWith(`${from}/`) ? to + path.slice(from.length) : path);
  const old = lazy(() => new Set([...[...snapshot.files, ...snapshot.skipped].map(({ path }) => path), ...paths]));
  const fresh = lazy(() => new Set([...old()].map(pathAfter)));
  const byFolder = lazy(() => groupBy(snapshot.files, ({ path }) => folderOf(path)));
  return {
    from,
    moved: paths.map((path) => {
      const file = snapshot.file(path);
      return file ? outlineOf(file) : { path, namespace: '', names: [] };
    }),
    pathAfter,
    existed: (path) => old().has(path),
    exists: (path) => fresh().has(path),
    filesIn: (folder) => byFolder().get(folder)?.map(outlineOf) ?? [],
    async textOf(path) {
      const file = snapshot.file(`${path}/`.startsWith(`${to}/`) ? from + path.slice(to.length) : path);
      return file && (await snapshot.sources([file])).get(file)?.text;
    },
  };
}

function isVisibleFromOtherPackage(graph: Graph, symbol: Sym, user: Sym | undefined): boolean {
  const type = hasTrait(graph, symbol, 'protected') && containerOf(graph, symbol);
  if (!type) return hasTrait(graph, symbol, 'exported');
  return !!user && (isSubtype(graph, user, type) || isVisibleFromOtherPackage(graph, symbol, parentOf(user)));
}

/** `movedNames` are the names that the moved files define. */
function usesAcross(graph: Graph, move: Move, source: SourceText, movedNames: ReadonlySet<string>): Use[] {
  const { file } = source;
  const moves = ({ path }: IndexedFile): boolean => move.pathAfter(path) !== path;
  const sites = graph
    .links(file)
    .sites()
    .filter(({ name }) => moves(file) || movedNames.has(name));
  return sites.flatMap((site) => {
    const start = source.offsetOf(site);
    if (!source.text.startsWith(site.name, start)) return [];
    return resolveSite(graph, file, site)
      .targets.filter(
        ({ symbol }) =>
          symbol.file !== file && symbol.definition.name === site.name && (moves(file) || moves(symbol.file)),
      )
      .map(({ symbol }) => ({
        start,
        name: site.name,
        definedIn: outlineOf(symbol.file),
        isTopLevel: symbol.definition.parent < 0 && !symbol.definition.owner,
        isExported: isVisibleFromOtherPackage(graph, symbol, symbolsIn(file)[site.from]),
        isImport: site.kind === SITE.import,
      }));
  });
}

function isInString(graph: Graph, source: SourceText, offset: number): boolean {
  const { line, column } = source.positionOf(offset);
  const letters = graph.links(source.file).stored.wordRoles.split('\n', line)[line - 1];
  return roleOfWord(letters, wordStarts(source.lines()[line - 1] ?? '').indexOf(column)) === WORD_ROLE.string;
}

/**
 * Asks each file's language what must change in it. `moved` is the graph after the files are moved, before any
 * rewriting.
 */
async function planImports(
  before: Graph,
  moved: Graph,
  move: Move,
  signal: AbortSignal,
): Promise<{ edits: Map<SourceText, TextEdit[]>; doubts: Doubt[] }> {
  const [edits, doubts] = [new Map<SourceText, TextEdit[]>(), [] as Doubt[]];
  const rewriterOf = memoizeWeak((rules: MoveRules) => rules.rewriter(move));
  const movedNames = new Set(
    move.moved.flatMap(({ path }) => before.snapshot.file(path)?.facts.definitions.map(({ name }) => name) ?? []),
  );
  for (const batch of batchesOf(before.files, BATCH_BYTES)) {
    signal.throwIfAborted();
    for (const [file, { text }] of await before.snapshot.sources(batch)) {
      const [rules, source, newPath] = [
        (await rulesOf(file)).move,
        new SourceText(file, text),
        move.pathAfter(file.path),
      ];
      if (!rules) continue;
      const importer: Importer = {
        ...outlineOf(file),
        newPath,
        text,
        root: source.root,
        isInString: (offset) => isInString(before, source, offset),
        resolveBefore: (specifier) => before.resolve(specifier, file),
        resolveAfter: (specifier) => moved.resolve(specifier, moved.snapshot.file(newPath) ?? file),
        importedOn: (line) =>
          importsOf(before, file).flatMap((one) => (one.line === line ? one.files.map(({ path }) => path) : [])),
        uses: lazy(() => usesAcross(before, move, source, movedNames)),
        edit: (edit) => edits.get(source)?.push(edit) ?? edits.set(source, [edit]),
        leave: (offset, reason) => doubts.push({ source, offset, reason }),
      };
      await rewriterOf(rules)(importer);
      const ownFolder = folderOf(newPath) === folderOf(file.path) ? undefined : rules.usesOwnFolder?.exec(text);
      if (ownFolder) importer.leave(ownFolder.index, "it depends on the file's folder");
    }
  }
  return { edits, doubts };
}

export async function moveWithImports(context: RefactorContext, from: string, to: string): Promise<void> {
  const { draft, call } = context;
  const before = await draftedGraph(context, ', or set imports to false');
  const move = describeMove(before, from, to, movePath(draft, from, to));
  const { edits, doubts } = await planImports(
    before,
    await graphWith(draft, await context.snapshot()),
    move,
    call.signal,
  );
  for (const [source, own] of edits) writeEdits(draft, move.pathAfter(source.file.path), source, own);
  const after = await graphWith(draft, await context.snapshot());
  const left = [
    ...(await brokenByMove(before, after, move)),
    ...(await brokenPaths(after, move)),
    ...(await namesOfOldPlace(before, after, move)),
  ];
  const placed = [
    ...placeDoubts(doubts, (source) => edits.get(source) ?? [], move.pathAfter),
    ...placeDoubts(
      left,
      () => [],
      (path) => path,
    ),
  ];
  context.gaps.push(...unreadCodeGaps(before));
  if (edits.size + placed.length === 0) return;
  const rewritten = edits.size > 0 ? `, and rewrote imports in ${count(edits.size, 'file')}` : '';
  context.reports.push({ summary: `Moved ${from} to ${to}${rewritten}.`, doubts: placed });
}
