// `import-scip`: keeps what a compiler's index says about each use of a name, for the files that it still describes.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import { workingStatus } from '../../platform/git/status.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { batchesOf } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { type Graph, hasTrait } from './graph.ts';
import { openGraph } from './open.ts';
import { addressOf, type PreciseUses, preciseStoreOf, useKey } from './precise.ts';
import { readScip, type ScipDocument, type ScipIndex } from './scip-format.ts';
import { matchDocument, type Spelled } from './scip-match.ts';
import { type Sym, symbolsIn } from './symbol.ts';

export interface ScipImport {
  /** The indexer's name and version. */
  tool: string;
  files: number;
  references: number;
  /** Files that have changed since the index was made. */
  stale: string[];
  gaps: Gap[];
}

const MAX_BYTES = 1_000_000_000;
const BATCH_BYTES = 20_000_000;

function load(file: string, shownAs: string): ScipIndex & { madeAt: number } {
  const stats = statSync(file, { throwIfNoEntry: false });
  const make = 'Make one with an indexer such as `scip-typescript index`.';
  if (!stats?.isFile()) throw new LoreError('not-found', `There is no file ${shownAs}. ${make}`);
  if (stats.size > MAX_BYTES)
    throw new LoreError('invalid-input', `${shownAs} is over 1 GB. Index and import one package at a time.`);
  const bytes = readFileSync(file);
  try {
    return { ...readScip(bytes), madeAt: stats.mtimeMs };
  } catch (cause) {
    throw new LoreError('bad-data', `${shownAs} is not a SCIP index, or is cut short. ${make}`, { cause });
  }
}

/**
 * An index made on another machine names a folder that does not exist here. It is then applied where most of its files
 * are found.
 */
function locate(project: Project, graph: Graph, index: ScipIndex, file: string): Map<IndexedFile, ScipDocument> {
  const { root, repository } = project;
  const stated = /^file:\/\/\//.test(index.projectRoot ?? '') ? fileURLToPath(index.projectRoot ?? '') : root;
  const placings = [stated, dirname(file), root, repository?.top ?? root].map((folder) => {
    const found = new Map<IndexedFile, ScipDocument>();
    for (const document of index.documents) {
      const own = graph.snapshot.file(relativeInside(root, resolve(folder, document.path.replaceAll('\\', '/'))) ?? '');
      if (own?.language.linking && !found.has(own)) found.set(own, document);
    }
    return found;
  });
  return placings.reduce((best, other) => (other.size > best.size ? other : best));
}

/** An edit that moves nothing passes `matchDocument`, so a file with later uncommitted changes is not trusted. */
async function editedSince(project: Project, time: number, call: Call): Promise<Set<string>> {
  const changes = project.repository ? (await workingStatus(project.root, call.signal)).changes : [];
  const isLater = (path: string): boolean =>
    (statSync(join(project.root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > time;
  return new Set(changes.filter(({ path, untracked }) => !untracked && isLater(path)).map(({ path }) => path));
}

/** For each symbol that the index defines, our definition of it, if we have one. */
function definitionsOf(
  graph: Graph,
  index: ScipIndex,
  matched: Map<IndexedFile, Spelled[]>,
): Map<string, Sym | undefined> {
  const defined = new Map<string, Sym | undefined>();
  for (const { occurrences } of index.documents)
    for (const { symbol, isDefinition } of occurrences) if (isDefinition) defined.set(symbol, undefined);
  const ambiguous = new Set<string>();
  for (const [file, occurrences] of matched) {
    const own = new Map(symbolsIn(file).map((symbol) => [useKey(symbol.definition), symbol]));
    for (const { symbol, isDefinition, line, name } of occurrences) {
      const [known, found] = [defined.get(symbol), isDefinition && own.get(useKey({ line: line + 1, name }))];
      if (!found || (known && hasTrait(graph, found, 'prototype'))) continue;
      if (known && known !== found && !hasTrait(graph, known, 'prototype')) ambiguous.add(symbol);
      defined.set(symbol, found);
    }
  }
  for (const symbol of ambiguous) defined.set(symbol, undefined);
  return defined;
}

function usesIn(
  graph: Graph,
  file: IndexedFile,
  occurrences: readonly Spelled[],
  defined: Map<string, Sym | undefined>,
): PreciseUses {
  const lines = new Map<string, { sites: number; columns: Set<number>; symbols: Set<string> }>();
  for (const site of graph.links(file).sites())
    lines.set(useKey(site), {
      sites: (lines.get(useKey(site))?.sites ?? 0) + 1,
      columns: new Set(),
      symbols: new Set(),
    });
  for (const { line, name, start, symbol, isDefinition } of occurrences) {
    const entry = isDefinition ? undefined : lines.get(useKey({ line: line + 1, name }));
    entry?.columns.add(start);
    entry?.symbols.add(symbol);
  }
  const positions = new Map<Sym, number>();
  const uses: PreciseUses['uses'] = {};
  for (const [key, { sites, columns, symbols }] of lines) {
    // A stored use has no column, so the index must cover every use of the name on the line.
    const targets = [...symbols].filter((symbol) => defined.has(symbol)).map((symbol) => defined.get(symbol));
    if (columns.size < sites || !targets.every((target) => target !== undefined)) continue;
    for (const target of targets) if (!positions.has(target)) positions.set(target, positions.size);
    uses[key] = targets.map((target) => positions.get(target) as number);
  }
  return { addresses: [...positions.keys()].map(addressOf), uses };
}

export async function importScip(
  project: Project,
  { file, clear }: { file: string; clear: boolean },
  call: Call,
): Promise<ScipImport> {
  const store = preciseStoreOf(project);
  if (clear) {
    store.clear();
    return { tool: '', files: 0, references: 0, stale: [], gaps: [] };
  }
  const absolute = resolve(project.root, file);
  const index = load(absolute, file);
  const graph = await openGraph(project, { ...call, maxWaitMs: Number.POSITIVE_INFINITY });
  const documents = locate(project, graph, index, absolute);
  if (documents.size === 0) {
    const what = `None of the ${count(index.documents.length, 'file')} in ${file} is code of this project.`;
    throw new LoreError('not-found', `${what} Put the index in the folder that it was made for.`);
  }
  const edited = await editedSince(project, index.madeAt, call);
  const matched = new Map<IndexedFile, Spelled[]>();
  for (const batch of batchesOf([...documents.keys()], BATCH_BYTES)) {
    for (const [position, bytes] of (await graph.snapshot.bytes(batch)).entries()) {
      const own = batch[position] as IndexedFile;
      const document = documents.get(own) as ScipDocument;
      const spelled = bytes && (document.text || !edited.has(own.path)) && matchDocument(document, bytes);
      if (spelled) matched.set(own, spelled);
    }
  }
  const defined = definitionsOf(graph, index, matched);
  let references = 0;
  store.save(
    [...matched].map(([own, occurrences]) => {
      const imported = usesIn(graph, own, occurrences, defined);
      references += Object.keys(imported.uses).length;
      return { path: own.path, key: own.facts.key, json: JSON.stringify(imported) };
    }),
  );
  const stale = [...documents.keys()].filter((own) => !matched.has(own)).map(({ path }) => path);
  const absent = index.documents.length - documents.size;
  const gaps: Gap[] = [];
  if (stale.length > 0) {
    const message = `Left to inference, since they changed after the index was made: ${someOf(stale)}. Make the index again.`;
    gaps.push({ code: 'stale', message });
  }
  if (absent > 0)
    gaps.push({
      code: 'skipped',
      message: `Passed over: ${count(absent, 'file')} of the index that codelore does not link here.`,
    });
  return { tool: clip(index.tool.replace(/\s+/g, ' '), 60), files: matched.size, references, stale, gaps };
}
