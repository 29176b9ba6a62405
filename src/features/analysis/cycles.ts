// The `cycles` report: files that import each other while they load.

import type { Call } from '../../core/call.ts';
import { count } from '../../core/phrases.ts';
import { importsOf } from '../../engine/graph/imports.ts';
import { deadCodeRulesOf } from '../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { graphGaps, nothingToReport, whileIndexing } from './coverage.ts';
import { isLoadedAtRunTime, runsOnLoad } from './load-time.ts';
import { addTo, linesOfFiles, openPass, type Pass } from './pass.ts';
import type { Finding, Report, ReportRequest } from './report.ts';

export interface Cycle extends Finding {
  /** Each file imports the next on the given line, and the last imports the first. */
  steps: { path: string; line: number }[];
  /** The size of the cycle's strongly connected component: the files that can all reach each other. */
  tangle: number;
}

/** For each file, those that it imports, each with the line. */
type Imports = Map<IndexedFile, Map<IndexedFile, number>>;

const LEFT_OUT = 'Left out: imports inside functions, dynamic imports, imports of types only, tests and examples.';

/** Finds the strongly connected components with more than one file, by Kosaraju's algorithm. */
async function stronglyConnectedComponents({ pace }: Pass, imports: Imports): Promise<Set<IndexedFile>[]> {
  const importers = new Map<IndexedFile, IndexedFile[]>();
  const finished: IndexedFile[] = [];
  const unplaced = new Set<IndexedFile>();
  const stack = [...imports.keys()].map((file) => ({ file, isLeaving: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.isLeaving) finished.push(top.file);
    if (unplaced.has(top.file)) continue;
    unplaced.add(top.file);
    stack.push({ file: top.file, isLeaving: true });
    for (const file of imports.get(top.file)?.keys() ?? []) {
      addTo(importers, file, top.file);
      stack.push({ file, isLeaving: false });
    }
    await pace();
  }
  const tangles: Set<IndexedFile>[] = [];
  for (const first of finished.reverse().values()) {
    const tangle = new Set(unplaced.delete(first) ? [first] : []);
    for (const file of tangle) {
      for (const importer of importers.get(file) ?? []) if (unplaced.delete(importer)) tangle.add(importer);
      await pace();
    }
    if (tangle.size > 1) tangles.push(tangle);
  }
  return tangles;
}

async function shortestCycle(
  pass: Pass,
  imports: Imports,
  tangle: Set<IndexedFile>,
  start: IndexedFile,
): Promise<IndexedFile[]> {
  const cameFrom = new Map<IndexedFile, IndexedFile | undefined>([[start, undefined]]);
  for (const file of cameFrom.keys()) {
    if (imports.get(file)?.has(start)) {
      const cycle = [];
      for (let step: IndexedFile | undefined = file; step; step = cameFrom.get(step)) cycle.push(step);
      return cycle.reverse();
    }
    for (const next of imports.get(file)?.keys() ?? [])
      if (tangle.has(next) && !cameFrom.has(next)) cameFrom.set(next, file);
    await pass.pace();
  }
  return [];
}

async function loadTimeImports(pass: Pass, files: readonly IndexedFile[]): Promise<Imports> {
  const { graph, pace } = pass;
  const written: Imports = new Map();
  for (const file of files) {
    const eager = importsOf(graph, file).filter(({ lazy }) => !lazy);
    written.set(file, new Map(eager.flatMap(({ files: found, line }) => found.map((other) => [other, line]))));
    await pace();
  }
  // Only the source text shows whether an import is type-only, so it is read just for the files that may be in a cycle.
  const suspects = (await stronglyConnectedComponents(pass, written)).flatMap((tangle) => [...tangle]);
  const running: Imports = new Map();
  for await (const [file, lines] of linesOfFiles(pass, suspects)) {
    const found = new Map<IndexedFile, number>();
    for (const imported of importsOf(graph, file)) {
      const fresh = imported.lazy ? [] : imported.files.filter((other) => !found.has(other));
      if (fresh.length > 0 && runsOnLoad(graph, file, lines, imported))
        for (const other of fresh) found.set(other, imported.line);
      await pace();
    }
    running.set(file, found);
  }
  return running;
}

export async function cyclesReport(project: Project, { path }: ReportRequest, call: Call): Promise<Report<Cycle>> {
  const inScope = pathFilter(project.root, path);
  const pass = await openPass(project, call);
  const { graph } = pass;
  const partial = whileIndexing(graph);
  if (partial) return partial;
  const gaps = graphGaps(graph, inScope);
  const own = graph.files.filter(({ purpose }) => purpose === 'source');
  const scoped = own.filter((file) => inScope(file.path));
  if (scoped.length === 0) return nothingToReport(path, gaps);
  const imports = await loadTimeImports(pass, own.filter(isLoadedAtRunTime));
  const findings: Cycle[] = [];
  let caught = 0;
  for (const tangle of await stronglyConnectedComponents(pass, imports)) {
    // A component may have exponentially many cycles. One cycle for each file not yet shown is enough to cover it.
    const shown = new Set<IndexedFile>();
    for (const start of scoped.filter((file) => tangle.has(file))) {
      caught++;
      if (shown.has(start)) continue;
      const cycle = await shortestCycle(pass, imports, tangle, start);
      const steps = cycle.map((file, index) => {
        shown.add(file);
        return { path: file.path, line: imports.get(file)?.get(cycle[index + 1] ?? start) ?? 1 };
      });
      const [ref = '', ...rest] = steps.map((step) => `${step.path}:${step.line}`);
      const among = tangle.size > cycle.length ? ` (one of several among ${tangle.size} files)` : '';
      findings.push({ ref, text: `→ ${rest.join(' → ')} → back${among}`, steps, tangle: tangle.size });
    }
  }
  const skipped = scoped.filter((file) => !deadCodeRulesOf(file).runsOnLoad);
  const others = [...new Set(skipped.map(({ language }) => language.name))].join(', ');
  const clean = skipped.length === scoped.length ? 'Nothing to check.' : 'No import cycles at load time.';
  return {
    summary: caught > 0 ? `${count(caught, 'file')} in import cycles at load time; each line imports the next:` : clean,
    findings: findings.sort((a, b) => a.steps.length - b.steps.length || a.tangle - b.tangle),
    remarks: [
      ...(skipped.length < scoped.length ? [LEFT_OUT] : []),
      ...(others ? [`Not checked: ${others}, where an import does not run a file. See the architecture report.`] : []),
    ],
    gaps,
  };
}
