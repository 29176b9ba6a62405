// The `rename` change.
import { definitionAt, isTitle } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import { groupBy } from '../../../core/group-by.ts';
import { count, someOf } from '../../../core/phrases.ts';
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
import { placeDoubts } from './leftovers.ts';
import { moveWithImports } from './move.ts';
import { differences, type Outcome, refuseChangedDefinitions } from './rename-check.ts';
import { guardLibraryUse, placeOf, refusal, refuseBadName, refuseTakenImport } from './rename-guards.ts';
import { type Renaming, type Replacement, type Sorted, sortOccurrences } from './rename-uses.ts';
import { type SourceText, sourceReader, writeEdits } from './source-text.ts';

async function candidatesFor({ project }: Draft, graph: Graph, target: string): Promise<Sym[]> {
  const { path, symbol, span } = await locateReference(project, target);
  const file = span || symbol ? graph.snapshot.file(path) : undefined;
  if ((span || symbol) && !file)
    throw new LoreError(
      'not-found',
      `${path} is not indexed: it is missing, git ignores it, or it is a link. Check the path.`,
    );
  if (file && span) {
    const all = symbolsIn(file).filter(
      ({ definition }) => definition.kind !== 'component' || definition.line === span.startLine,
    );
    const onLine = all.filter(({ definition }) => definition.line === span.startLine);
    // A line of the comment above a definition means it too. A line of its body could mean anything.
    const around = definitionAt(file.facts.definitions, span.startLine);
    const found =
      onLine.length > 0
        ? onLine.slice(0, 1)
        : all.filter(({ definition }) => definition === around && span.startLine < around.line);
    if (found.length > 0) return found;
    throw new LoreError(
      'not-found',
      `${target} defines nothing. Name a definition; for a local variable or a parameter, use replace.`,
    );
  }
  const [files, name] = file ? [[file], symbol ?? ''] : [graph.files, target];
  const found = findSymbols(files, name)
    .filter(({ definition }) => !isTitle(definition.kind) && name.replace(/\(\)$/, '').endsWith(definition.name))
    .flatMap((one) => symbolsIn(one.file).filter(({ definition }) => definition === one.definition));
  if (found.length > 0) return found;
  throw new LoreError(
    'not-found',
    `No definition is named ${name}.${suggestSymbols(files, name) || ' Name one, as in src/a.ts#Cache.flush.'}`,
  );
}

async function renamingOf(draft: Draft, graph: Graph, reference: string, to: string): Promise<Renaming> {
  const candidates = await candidatesFor(draft, graph, reference);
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
  return { graph, target, family, from: target.definition.name, to, rules, read: sourceReader(graph) };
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

async function tryOut(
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
 * A use may reach the definition under a name that only equals the definition's own, as `api.load` does with
 * `api = { load }`. Such a use breaks if it is changed, so a second trial leaves it. Whatever differs then is a clash.
 */
async function confirmed(context: RefactorContext, renaming: Renaming, sorted: Sorted): Promise<Trial> {
  const first = await tryOut(context, renaming, sorted.replacements);
  refuseChangedDefinitions(renaming, first);
  const found = differences(renaming, sorted, first);
  if (found.length === 0) return first;
  const broken = new Set(found.flatMap(({ replacement }) => (replacement?.kind === 'use' ? replacement : [])));
  const second =
    broken.size > 0
      ? await tryOut(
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
  { unchanged }: Sorted,
  { replacements, pathAfter }: Trial,
): string {
  const edits = editsBySource(replacements);
  const prose = new Set(
    unchanged.filter(({ kind }) => kind === 'comment').map(({ file, line }) => `${file.path}:${line}`),
  );
  const others = [...family].filter((member) => nameOf(member) !== nameOf(target)).map(nameOf);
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

/** Gives the path of the file that defined the target. */
export async function rename(context: RefactorContext, reference: string, to: string): Promise<string> {
  const renaming = await renamingOf(context.draft, await draftedGraph(context), reference, to);
  const { target, from } = renaming;
  if (from === to) return target.file.path;
  refuseBadName(renaming);
  const sorted = await sortOccurrences(renaming);
  refuseTakenImport(renaming, sorted);
  const warnings = await guardLibraryUse(renaming, sorted);
  const trial = await confirmed(context, renaming, sorted);
  adopt(context.draft, trial.context.draft);
  const edits = editsBySource(trial.replacements);
  context.reports.push({
    summary: summaryOf(renaming, sorted, trial),
    renamed: { from, to },
    doubts: [
      ...placeDoubts(sorted.doubts, (source) => edits.get(source) ?? [], trial.pathAfter),
      ...trial.context.reports.flatMap(({ doubts }) => doubts),
    ],
  });
  context.gaps.push(...warnings, ...unreadCodeGaps(renaming.graph));
  if (!linkingOf(target.file).refactorRules)
    context.gaps.push({
      code: 'plain-rename',
      message: `Overrides of a library's members and shorthand forms are not known for ${target.file.language.name}. Run its compiler or tests.`,
    });
  return target.file.path;
}
