// The `rename` change.
import { definitionAt, isTitle } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import { groupBy } from '../../../core/group-by.ts';
import { count, someOf } from '../../../core/phrases.ts';
import type { CodeReference } from '../../../core/references.ts';
import { type Graph, hasTrait, linkingOf } from '../../../engine/graph/graph.ts';
import { containerOf } from '../../../engine/graph/hierarchy.ts';
import { type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { findSymbols, nameOf, suggestSymbols } from '../../../engine/indexer/symbols.ts';
import { locateReference } from '../../../engine/reading/target.ts';
import type { TextEdit } from '../../../languages/refactor-rules.ts';
import { fileName } from '../../../platform/workspace/paths.ts';
import { Draft } from '../draft.ts';
import { movePath } from '../ops/move.ts';
import { adopt, draftedGraph, graphWith, type RefactorContext, rulesOf, unreadCodeGaps } from './context.ts';
import { familyOf } from './family.ts';
import { placeDoubts, wordColumns } from './leftovers.ts';
import { moveWithImports } from './move.ts';
import { differences, type Outcome, refuseChangedDefinitions } from './rename-check.ts';
import { guardLibraryUse, placeOf, refusal, refuseBadName, refuseTakenImport, unseenUsers } from './rename-guards.ts';
import { type ClassifiedUses, classifyOccurrences, type Renaming, type Replacement } from './rename-uses.ts';
import { renameVariable } from './rename-variable.ts';
import { type SourceText, sourceReader, writeEdits } from './source-text.ts';
import { findVariable } from './variables.ts';

/** The definitions that a reference may mean. `column` counts from 0. */
async function findDefinitions(
  graph: Graph,
  read: Renaming['read'],
  reference: string,
  { path, symbol, span, column }: CodeReference & { column?: number },
): Promise<Sym[]> {
  const file = span || symbol ? graph.snapshot.file(path) : undefined;
  if ((span || symbol) && !file)
    throw new LoreError(
      'not-found',
      `${path} is not indexed: it is missing, git ignores it, or it is a link. Check the path.`,
    );
  if (!file || !span) {
    const name = symbol ?? reference;
    return findSymbols(file ? [file] : graph.files, name)
      .filter(({ definition }) => !isTitle(definition.kind) && name.replace(/\(\)$/, '').endsWith(definition.name))
      .flatMap((one) => symbolsIn(one.file).filter(({ definition }) => definition === one.definition));
  }
  const onLine = symbolsIn(file).filter(
    ({ definition }) => definition.line === span.startLine && !isTitle(definition.kind),
  );
  if (column !== undefined) {
    const text = (await read(file)).lines()[span.startLine - 1] ?? '';
    const isAtColumn = (name: string): boolean => {
      const [start = -1] = wordColumns(text, name);
      return start >= 0 && start <= column && column < start + name.length;
    };
    return onLine.filter(({ definition }) => isAtColumn(definition.name));
  }
  // A line of the comment above a definition selects it too. A line of its body is ambiguous.
  const around = definitionAt(file.facts.definitions, span.startLine);
  const below = symbolsIn(file).filter(({ definition }) => definition === around && span.startLine < around.line);
  return [...onLine, ...below].slice(0, 1);
}

function notFound(graph: Graph, reference: string, { path, symbol, span }: CodeReference): LoreError {
  if (span)
    return new LoreError(
      'not-found',
      `${reference} defines nothing. Give the line of a name, or path:line:column of a variable.`,
    );
  const [file, name] = [symbol && graph.snapshot.file(path), symbol ?? reference];
  const hint = suggestSymbols(file ? [file] : graph.files, name);
  return new LoreError(
    'not-found',
    `No definition is named ${name}.${hint || ' Name one, as in src/a.ts#Cache.flush.'}`,
  );
}

async function renamingOf(
  given: Pick<Renaming, 'graph' | 'read' | 'to'>,
  reference: string,
  candidates: readonly Sym[],
): Promise<Renaming> {
  const { graph } = given;
  const first = candidates[0] as Sym;
  const type = hasTrait(graph, first, 'constructor') ? containerOf(graph, first) : undefined;
  const target = type?.definition.name === first.definition.name ? type : first;
  if (!target.file.language.linking)
    throw new LoreError('refused', `Uses are not followed in ${target.file.language.name}. Use replace with a glob.`);
  const { rename: rules } = await rulesOf(target.file);
  const family = familyOf(graph, target, rules);
  if (candidates.some((other) => !family.has(other))) {
    const choices = candidates.map((one) => `${placeOf(one)} (${one.definition.kind} ${nameOf(one)})`);
    throw new LoreError(
      'refused',
      `${reference} is ambiguous. Give one of these as the target: ${someOf(choices, 8)}.`,
    );
  }
  return { ...given, target, family, from: target.definition.name, rules };
}

/** The new path of a file that is named after the definition. */
function newPathOf(renaming: Renaming): string | undefined {
  const { target, from, to, rules } = renaming;
  const { file, definition } = target;
  const isComponent = definition.kind === 'component';
  if (!isComponent && !(rules.namesFilesAfterTypes && definition.parent < 0)) return undefined;
  const name = fileName(file.path);
  const [stem = ''] = name.split('.');
  const fresh =
    stem === from ? to : isComponent && stem === rules.markupSpelling?.(from) ? rules.markupSpelling(to) : undefined;
  if (fresh) return file.path.slice(0, -name.length) + fresh + name.slice(stem.length);
  if (!isComponent) return undefined;
  throw refusal(renaming, `the component takes its name from its path, ${file.path}`, 'Use move.');
}

const editsBySource = (replacements: readonly Replacement[]): Map<SourceText, TextEdit[]> =>
  new Map(
    [...groupBy(replacements, ({ source }) => source)].map(([source, own]) => [
      source,
      own.flatMap(({ edits }) => edits),
    ]),
  );

interface Trial extends Outcome {
  context: RefactorContext;
}

async function runTrial(
  outer: RefactorContext,
  renaming: Renaming,
  replacements: readonly Replacement[],
): Promise<Trial> {
  const { snapshot } = renaming.graph;
  const draft = new Draft(outer.draft.project, outer.draft);
  const context = { ...outer, draft, snapshot: async () => snapshot, reports: [], gaps: [] };
  for (const [source, edits] of editsBySource(replacements)) writeEdits(draft, source.file.path, source, edits);
  const [oldPath, newPath] = [renaming.target.file.path, newPathOf(renaming)];
  if (newPath && renaming.target.definition.kind === 'component') await moveWithImports(context, oldPath, newPath);
  else if (newPath) movePath(draft, oldPath, newPath);
  const pathAfter = (path: string): string => (path === oldPath ? (newPath ?? path) : path);
  return { context, replacements, pathAfter, after: await graphWith(draft, snapshot) };
}

/**
 * Tries the rename and verifies it. A use may reach the definition through another name that is merely spelled the
 * same, as `api.load` does with `api = { load }`. Changing such a use breaks it, so a second trial leaves it alone. Any
 * difference that remains is a clash.
 */
async function verifiedTrial(context: RefactorContext, renaming: Renaming, sorted: ClassifiedUses): Promise<Trial> {
  const first = await runTrial(context, renaming, sorted.replacements);
  refuseChangedDefinitions(renaming, first);
  const found = differences(renaming, sorted, first);
  if (found.length === 0) return first;
  const broken = new Set(found.flatMap(({ replacement }) => (replacement?.kind === 'use' ? replacement : [])));
  const second =
    broken.size > 0
      ? await runTrial(
          context,
          renaming,
          sorted.replacements.filter((one) => !broken.has(one)),
        )
      : first;
  const places = new Set(differences(renaming, sorted, second).map(({ place }) => place));
  if (places.size > 0) throw refusal(renaming, `a name at ${someOf([...places])} would then mean something else`);
  refuseChangedDefinitions(renaming, second);
  return second;
}

function summaryOf(
  { target, family, to }: Renaming,
  { unchanged }: ClassifiedUses,
  { replacements, pathAfter }: Trial,
): string {
  const edits = editsBySource(replacements);
  const prose = new Set(
    unchanged.filter(({ kind }) => kind === 'comment').map(({ file, line }) => `${file.path}:${line}`),
  );
  const others = [...family]
    .map(nameOf)
    .filter((name) => name !== nameOf(target) && !name.startsWith(`${nameOf(target)}.`));
  const { path } = target.file;
  return [
    `Renamed ${nameOf(target)} to ${to}: ${count(replacements.length, 'place')} in ${count(edits.size, 'file')}.`,
    others.length > 0 && `With it: ${someOf([...new Set(others)])}.`,
    pathAfter(path) !== path && `Its file is now ${fileName(pathAfter(path))}.`,
    prose.size > 0 && `The old word stays in ${count(prose.size, 'line')} of comments and docs.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Returns the path of the file that defined the target. */
export async function rename(context: RefactorContext, reference: string, to: string, force = false): Promise<string> {
  const { project } = context.draft;
  const graph = await draftedGraph(context);
  const read = sourceReader(graph);
  const written = /:\d+:(\d+)$/.exec(reference)?.[1];
  const place = { ...(await locateReference(project, reference)), column: written ? Number(written) - 1 : undefined };
  const candidates = await findDefinitions(graph, read, reference, place);
  if (candidates.length === 0) {
    const variable = await findVariable(graph, read, reference, place);
    if (!variable) throw notFound(graph, reference, place);
    if (variable.name !== to) await renameVariable(context, { graph, read, variable, from: variable.name, to, force });
    return variable.source.file.path;
  }
  const renaming = await renamingOf({ graph, read, to }, reference, candidates);
  const { target, from } = renaming;
  if (from === to) return target.file.path;
  refuseBadName(renaming);
  const sorted = await classifyOccurrences(renaming);
  refuseTakenImport(renaming, sorted);
  const libraryDoubts = await guardLibraryUse(project, renaming, sorted, force);
  const trial = await verifiedTrial(context, renaming, sorted);
  adopt(context.draft, trial.context.draft);
  const edits = editsBySource(trial.replacements);
  context.reports.push({
    summary: summaryOf(renaming, sorted, trial),
    renamed: { from, to },
    doubts: [
      ...placeDoubts([...sorted.doubts, ...libraryDoubts], (source) => edits.get(source) ?? [], trial.pathAfter),
      ...trial.context.reports.flatMap(({ doubts }) => doubts),
    ],
  });
  context.gaps.push(...unseenUsers(renaming, sorted), ...unreadCodeGaps(graph));
  if (!linkingOf(target.file).refactorRules)
    context.gaps.push({
      code: 'plain-rename',
      message: `Shorthand forms and named arguments are not known for ${target.file.language.name}. Run its compiler or tests.`,
    });
  return target.file.path;
}
