// The reports of `analyze`. Each is loaded when it is first asked for.
// A report is one file that returns a `Report` (report.ts), which render.ts prints. Those that walk the whole graph use a
// `Pass` (pass.ts). unused/ decides what `dead-code` and `orphans` report, and cypher/ parses and runs queries.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { type Page, pageOf } from '../../core/pages.ts';
import type { Project } from '../../project/project.ts';
import type { Report, ReportRequest } from './report.ts';

type Reporter = (project: Project, request: ReportRequest, call: Call) => Promise<Report>;

const REPORTS = {
  architecture: async () => (await import('./architecture.ts')).architectureReport,
  'dead-code': async () => (await import('./dead-code.ts')).deadCodeReport,
  cycles: async () => (await import('./cycles.ts')).cyclesReport,
  orphans: async () => (await import('./orphans.ts')).orphansReport,
  hotspots: async () => (await import('./hotspots.ts')).hotspotsReport,
  routes: async () => (await import('./routes.ts')).routesReport,
  tables: async () => (await import('./data.ts')).tablesReport,
  env: async () => (await import('./data.ts')).envReport,
  secrets: async () => (await import('./secrets.ts')).secretsReport,
  licenses: async () => (await import('./licenses.ts')).licensesReport,
  checks: async () => (await import('./checks.ts')).checksReport,
  cypher: async () => (await import('./cypher/index.ts')).cypherReport,
} satisfies Record<string, () => Promise<Reporter>>;

type ReportName = keyof typeof REPORTS;
type ReportOf<Name extends ReportName> = Awaited<ReturnType<Awaited<ReturnType<(typeof REPORTS)[Name]>>>>;

/** `report` tells which fields there are. */
export type AnalyzeResult = { [Name in ReportName]: { report: Name } & Page & ReportOf<Name> }[ReportName];

export const REPORT_NAMES = Object.keys(REPORTS) as [ReportName, ...ReportName[]];

const DEFAULT_LIMIT = 200;

export async function runReport(
  project: Project,
  request: ReportRequest & { report?: ReportName; limit?: number; cursor?: string },
  call: Call,
): Promise<AnalyzeResult> {
  const report = request.report ?? (request.query === undefined ? 'architecture' : 'cypher');
  if (request.query !== undefined && report !== 'cypher')
    throw new LoreError('invalid-input', `Only the cypher report takes a query. Narrow ${report} with \`path\`.`);
  const found: Report = await (await REPORTS[report]())(project, request, call);
  const { items, ...page } = pageOf(found.findings, request.cursor, request.limit ?? DEFAULT_LIMIT);
  return { report, ...found, findings: items, ...page } as AnalyzeResult;
}
