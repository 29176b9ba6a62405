// The `hotspots` report: files that change often, are long, and have much depending on them.
import type { Call } from '../../core/call.ts';
import { count } from '../../core/phrases.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { changeCounts } from '../history/companions.ts';
import { graphGaps, nothingToReport } from './coverage.ts';
import { fileDependencies } from './dependencies.ts';
import { isOwnCode, openPass } from './pass.ts';
import type { Finding, Report, ReportRequest } from './report.ts';

export interface Hotspot extends Finding {
  commits: number;
  lines: number;
  /** The number of files that depend on it, not counting tests. */
  dependents: number;
  /** Scaled so that the top file scores 100. */
  score: number;
}

export async function hotspotsReport(project: Project, { path }: ReportRequest, call: Call): Promise<Report<Hotspot>> {
  const inScope = pathFilter(project.root, path);
  const [pass, history] = await Promise.all([openPass(project, call), changeCounts(project, call)]);
  const gaps = [...history.gaps, ...graphGaps(pass.graph, inScope)];
  const files = pass.graph.snapshot.files.filter((file) => isOwnCode(file) && inScope(file.path));
  if (files.length === 0) return nothingToReport(path, gaps);
  const fanIn = new Map<IndexedFile, number>();
  for (const used of (await fileDependencies(pass)).values()) {
    for (const file of used) fanIn.set(file, (fanIn.get(file) ?? 0) + 1);
    await pass.pace();
  }
  const ranked = files
    .map((file) => {
      const [commits, dependents] = [history.counts.get(file.path) ?? 0, fanIn.get(file) ?? 0];
      const lines = file.facts.summary.lineCount;
      return {
        ref: file.path,
        commits,
        lines,
        dependents,
        heat: commits * Math.sqrt(lines) * Math.log2(2 + dependents),
      };
    })
    .filter(({ heat }) => heat > 0)
    .sort((a, b) => b.heat - a.heat);
  const findings = ranked.map(({ heat, ...found }) => ({
    ...found,
    score: Math.round((100 * heat) / (ranked[0]?.heat ?? 1)),
    text: `${count(found.commits, 'commit')}, ${count(found.lines, 'line')}, ${count(found.dependents, 'dependent')}`,
  }));
  const summary =
    findings.length > 0
      ? `Files by change, size and dependents, over ${count(history.commits, 'commit')} since ${history.since}:`
      : 'No hotspots: no recent commit changed a source file here.';
  return { summary, findings, gaps };
}
