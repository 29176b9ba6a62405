// The `dead-code` report: definitions that nothing in the repository uses, and that are not public API.
import type { Call } from '../../core/call.ts';
import type { Kind, Span } from '../../core/definitions.ts';
import { count } from '../../core/phrases.ts';
import { spanText } from '../../core/references.ts';
import { hasTrait } from '../../engine/graph/graph.ts';
import { parentOf, refOf, type Sym, symbolsIn } from '../../engine/graph/symbol.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { graphGaps, nothingToReport, whileIndexing } from './coverage.ts';
import { isOwnCode, openPass } from './pass.ts';
import type { Finding, Report, ReportRequest } from './report.ts';
import { isJudgedKind } from './unused/exempt.ts';
import { judge } from './unused/judge.ts';

export interface DeadCode extends Finding, Span {
  path: string;
  name: string;
  kind: Kind;
  exported: boolean;
}

export async function deadCodeReport(project: Project, { path }: ReportRequest, call: Call): Promise<Report<DeadCode>> {
  const inScope = pathFilter(project.root, path);
  const pass = await openPass(project, call);
  const { graph } = pass;
  const partial = whileIndexing(graph);
  if (partial) return partial;
  const gaps = graphGaps(graph, inScope);
  const files = graph.files.filter((file) => isOwnCode(file) && inScope(file.path));
  if (files.length === 0) return nothingToReport(path, gaps);

  const symbols = files.flatMap((file) => symbolsIn(file).filter(isJudgedKind));
  const { unused, spared } = await judge(pass, symbols, 'definition');
  const isInUnused = (symbol: Sym | undefined): boolean =>
    !!symbol && (unused.has(symbol) || isInUnused(parentOf(symbol)));
  // Overloads and conditional definitions share a reference, and are one finding.
  const findings = [...new Map([...unused].map((symbol) => [refOf(symbol), symbol])).values()]
    .filter((symbol) => !isInUnused(parentOf(symbol)))
    .map((symbol): DeadCode => {
      const { name, kind, startLine, endLine } = symbol.definition;
      const text = `${kind}, ${startLine === endLine ? 'line' : 'lines'} ${spanText(symbol.definition)}`;
      const exported = hasTrait(graph, symbol, 'exported');
      return { ref: refOf(symbol), text, path: symbol.file.path, name, kind, startLine, endLine, exported };
    })
    .sort((a, b) => b.endLine - b.startLine - (a.endLine - a.startLine));
  const reasons = [...spared].sort((a, b) => b[1] - a[1]).map(([reason, amount]) => `${reason} (${amount})`);
  const among = `among ${count(symbols.length, 'definition')}`;
  return {
    summary:
      findings.length > 0
        ? `${findings.length} unused ${among}: no code, test, string or setting here names them. Longest first:`
        : `No dead code found ${among}.`,
    findings,
    remarks: [
      ...(reasons.length > 0 ? [`Not judged: ${reasons.join('; ')}.`] : []),
      'Fields, tests, examples and generated files are not judged. Uses by ignored files, other repositories or computed names are not seen.',
    ],
    gaps,
  };
}
