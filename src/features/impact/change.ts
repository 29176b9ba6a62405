// A change as places in the graph: what was touched, what was deleted, and the lines that it leaves behind.

import type { Call } from '../../core/call.ts';
import { isTitle, qualifiedName } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import { parseRecordReference } from '../../core/references.ts';
import { type Stack, stackOf } from '../../engine/graph/application/stack.ts';
import type { Edge } from '../../engine/graph/edges.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import { openGraph } from '../../engine/graph/open.ts';
import { placesOf } from '../../engine/graph/places.ts';
import { isSymbol, type Place, symbolsIn } from '../../engine/graph/symbol.ts';
import type { Facts } from '../../engine/indexer/facts.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import { sourceOf } from '../../engine/indexer/source.ts';
import type { Linking } from '../../languages/language.ts';
import { languageOf } from '../../languages/registry.ts';
import type { FileDiff } from '../../platform/git/diff.ts';
import { readNestedBlobs } from '../../platform/git/objects.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import type { Project } from '../../project/project.ts';
import { type Comparison, commitComparison, comparisonOf } from './comparison.ts';
import { danglingUses } from './dangling-uses.ts';
import { type Mentioned, mentionsLeft } from './mentions.ts';
import type { Scope } from './result.ts';
import { type Side, type Touched, touchedIn } from './symbols.ts';

export interface Change {
  subject: string;
  /** The graph after the change. */
  graph: Graph;
  stack: Stack;
  touched: Touched[];
  /** The references of the deleted definitions. */
  deleted: string[];
  broken: Edge[];
  /** Lines that are not linked to a deleted definition, but still hold its name. */
  stillMentioned: Mentioned[];
  /** Every changed file that may be named, with or without symbols. */
  paths: string[];
  /** Absent if the change was given as targets. */
  comparison?: Comparison;
  gaps: Gap[];
}

const MAX_FILES = 300;
const MAX_DELETED = 200;
const NOTHING: Side = { definitions: [], lines: [] };

async function targetChange(graph: Graph, subject: string, places: readonly Place[], gaps: Gap[]): Promise<Change> {
  const touched = [...new Set(places)].map((place): Touched => ({ place, change: 'target', text: '' }));
  const paths = [...new Set(places.map((place) => ('definition' in place ? place.file : place).path))];
  return {
    subject,
    graph,
    stack: await stackOf(graph),
    touched,
    deleted: [],
    broken: [],
    stillMentioned: [],
    paths,
    gaps,
  };
}

function sideOf(path: string, { definitions }: Facts, lines: readonly string[] = []): Side {
  return { definitions, lines, docstrings: languageOf(path).docstringLines?.(lines) };
}

async function oldSide(project: Project, path: string, bytes: Buffer | undefined): Promise<Side> {
  const lines = bytes && sourceOf(bytes, path)?.lines;
  return bytes && lines ? sideOf(path, await indexOf(project).factsOf(path, bytes), lines) : NOTHING;
}

async function diffChange(project: Project, comparison: Comparison, call: Call): Promise<Change> {
  const [diff, graph] = await Promise.all([comparison.diff(0), openGraph(project, call, comparison.to)]);
  const hidden = hiddenPaths(project);
  const listed = diff.files.filter(({ path }) => hidden(path) !== 'ignored');
  // A script without an extension is known to be code only by its text.
  const linkingAt = (path: string): Linking | undefined =>
    (graph.snapshot.file(path)?.language ?? languageOf(path)).linking;
  const isCode = ({ path }: FileDiff): number => Number(!!linkingAt(path));
  const readable = listed
    .filter(({ path, binary, submodule }) => !hidden(path) && !binary && !submodule)
    .sort((a, b) => isCode(b) - isCode(a));
  const files = readable.slice(0, MAX_FILES);
  const oldBlobs = files.flatMap(({ oldBlob: oid, oldPath = '', repository }) =>
    oid && !hidden(oldPath) ? { oid, repository } : [],
  );
  const [blobs, sources] = await Promise.all([
    readNestedBlobs(project.root, oldBlobs),
    graph.snapshot.sources(files.flatMap(({ path }) => graph.snapshot.file(path) ?? [])),
  ]);
  const change: Change = {
    ...(await targetChange(graph, comparison.subject, [], [...comparison.gaps])),
    paths: listed.map(({ path }) => path),
    comparison,
  };
  /** Paths before the change, each with positions of definitions; -1 is the file itself. */
  const gone: [string, number][] = [];
  for (const { path, oldPath = path, oldBlob = '', status, hunks } of files) {
    const file = graph.snapshot.file(path);
    if (!file && status !== 'deleted') continue;
    const before = await oldSide(project, oldPath, blobs[oldBlobs.findIndex(({ oid }) => oid === oldBlob)]);
    const after = file ? sideOf(path, file.facts, sources.get(file)?.lines) : NOTHING;
    const { touched, deleted } = touchedIn(file, before, after, hunks);
    const isLinked = !!linkingAt(path);
    const whole =
      file && hunks.length > 0 && ({ place: file, change: status === 'added' ? status : 'modified' } as const);
    change.touched.push(...(isLinked ? touched : whole ? [{ ...whole, text: '' }] : []));
    if ((status === 'deleted' || status === 'renamed') && !hidden(oldPath)) {
      change.deleted.push(oldPath);
      if (file && touched.length === 0) change.touched.push({ place: file, change: 'added', text: '' });
      if (languageOf(oldPath).linking) gone.push([oldPath, -1]);
    }
    const names = new Set(after.definitions.map((definition) => qualifiedName(after.definitions, definition)));
    for (const index of isLinked ? deleted : []) {
      const definition = before.definitions[index];
      if (!definition || isTitle(definition.kind)) continue;
      gone.push([oldPath, index]);
      const name = qualifiedName(before.definitions, definition);
      if (file && !deleted.includes(definition.parent) && !names.has(name)) change.deleted.push(`${path}#${name}`);
    }
  }
  if (gone.length > 0) {
    const old = await openGraph(project, call, comparison.from);
    const places = gone.slice(0, MAX_DELETED).flatMap(([path, index]): Place | Place[] => {
      const file = old.snapshot.file(path);
      return (file && (symbolsIn(file)[index] ?? file)) ?? [];
    });
    change.broken = danglingUses(old, graph, places, diff.files);
    change.stillMentioned = await mentionsLeft(old, graph, places.filter(isSymbol), diff.files);
    if (graph.snapshot.gaps.length === 0) change.gaps.push(...old.snapshot.gaps);
  }
  if (diff.cut || readable.length > MAX_FILES || gone.length > MAX_DELETED) {
    const message = `The change is too large to follow whole (${count(listed.length, 'file')}, ${count(gone.length, 'deletion')}). Name \`targets\` for a part of it.`;
    change.gaps.push({ code: 'diff-cut', message });
  }
  return change;
}

export async function changeOf(project: Project, scope: Scope, call: Call): Promise<Change> {
  const { targets = [], base, pr } = scope;
  if ([targets.length > 0, base !== undefined, pr !== undefined].filter(Boolean).length > 1)
    throw new LoreError('invalid-input', 'Give only one of `targets`, `base` and `pr`.');
  const commit = targets.map(parseRecordReference).find((reference) => reference?.kind === 'commit')?.id;
  if (commit !== undefined) {
    if (targets.length > 1)
      throw new LoreError('invalid-input', 'Name one commit alone, or several as a range, with `base`: "A..B".');
    return diffChange(project, await commitComparison(project, commit, call), call);
  }
  const pull = targets.length === 1 && /^pr:(\d{1,9})$/.exec(targets[0] ?? '')?.[1];
  if (targets.length > 0 && !pull) {
    const graph = await openGraph(project, call);
    const places: Place[] = [];
    const gaps: Gap[] = [];
    for (const target of targets) {
      const found = await placesOf(project, graph, target, call);
      places.push(...found.places);
      gaps.push(...found.gaps);
    }
    if (places.length === 0 && graph.snapshot.gaps.length === 0)
      throw new LoreError('not-found', `There is no code in ${someOf(targets)}. Name a file or a symbol.`);
    return targetChange(graph, 'the targets', places, gaps);
  }
  const comparison = await comparisonOf(project, pull ? { pr: Number(pull) } : scope, call);
  if ('diff' in comparison) return diffChange(project, comparison, call);
  const graph = await openGraph(project, call);
  const files = comparison.paths.flatMap((path) => graph.snapshot.file(path) ?? []);
  return targetChange(graph, comparison.subject, files, comparison.gaps);
}
