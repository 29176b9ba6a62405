// The `orphans` report: source files that nothing imports, uses, names or runs.

import type { Call } from '../../core/call.ts';
import { count } from '../../core/phrases.ts';
import { type Sym, symbolsIn } from '../../engine/graph/symbol.ts';
import { deadCodeRulesOf, isPrivate } from '../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { graphGaps, nothingToReport, whileIndexing } from './coverage.ts';
import { sharesNamespace } from './dependencies.ts';
import { isOwnCode, openPass } from './pass.ts';
import type { Finding, Report, ReportRequest } from './report.ts';
import { judge } from './unused/judge.ts';
import { loadingOf } from './unused/loading.ts';
import { mentioned } from './unused/mentions.ts';

export interface Orphan extends Finding {
  lines: number;
}

const topLevel = (file: IndexedFile): Sym[] => symbolsIn(file).filter(({ definition }) => definition.parent < 0);

export async function orphansReport(project: Project, { path }: ReportRequest, call: Call): Promise<Report<Orphan>> {
  const inScope = pathFilter(project.root, path);
  const pass = await openPass(project, call);
  const partial = whileIndexing(pass.graph);
  if (partial) return partial;
  const gaps = graphGaps(pass.graph, inScope);
  const scoped = pass.graph.files.filter((file) => isOwnCode(file) && inScope(file.path));
  if (scoped.length === 0) return nothingToReport(path, gaps);

  const files = scoped.filter((file) => deadCodeRulesOf(file).complete);
  const { imported, entered, run } = await loadingOf(pass);
  const suspects = files.filter((file) => !entered.has(file) && !run.has(file));
  const { unused } = await judge(pass, suspects.filter(sharesNamespace).flatMap(topLevel), 'file');
  // An import that was not resolved, or a template, may still name what the file offers.
  const offered = suspects.filter((file) => !sharesNamespace(file) && !imported.has(file)).flatMap(topLevel);
  const named = await mentioned(
    pass,
    offered.filter((symbol) => !isPrivate(pass.graph, symbol)),
    (symbol, file) => file === symbol.file,
  );
  const isOrphan = (file: IndexedFile): boolean =>
    sharesNamespace(file)
      ? topLevel(file).length > 0 && topLevel(file).every((symbol) => unused.has(symbol))
      : !imported.has(file) && !topLevel(file).some((symbol) => named.has(symbol));
  const findings = suspects
    .filter(isOrphan)
    .map(({ path: ref, facts: { summary } }) => ({
      ref,
      text: count(summary.lineCount, 'line'),
      lines: summary.lineCount,
    }))
    .sort((a, b) => b.lines - a.lines);
  const others = new Set(scoped.filter((file) => !deadCodeRulesOf(file).complete).map(({ language }) => language.name));
  const among = `among ${count(files.length, 'source file')}`;
  return {
    summary:
      findings.length > 0
        ? `${count(findings.length, 'orphan')} ${among}: nothing here imports, uses or names them, tests included.`
        : `No orphans found ${among}.`,
    findings,
    remarks: [
      `Not judged: ${count(files.length - suspects.length, 'file')} that a package offers, a setting or string names, or a tool loads by its name; tests, examples and generated files${others.size > 0 ? `; ${[...others].join(', ')}` : ''}.`,
    ],
    gaps,
  };
}
