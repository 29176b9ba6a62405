// The `routes` report: every route with its handler.
import type { Call } from '../../core/call.ts';
import { count, someOf } from '../../core/phrases.ts';
import { handlerReference, noRoutesMessage } from '../../engine/graph/application/route-reference.ts';
import { routeTableOf } from '../../engine/graph/application/routes.ts';
import { unreadRouteGaps } from '../../engine/graph/application/unread-routes.ts';
import { openGraph } from '../../engine/graph/open.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import type { Finding, Report, ReportRequest } from './report.ts';

export interface RouteFinding extends Finding {
  method: string;
  url: string;
  framework: string;
  /** What `read` opens. */
  handler: string;
  name?: string;
  /** Part of the URL could not be determined, and is shown as an ellipsis. */
  partial: boolean;
}

export async function routesReport(
  project: Project,
  { path }: ReportRequest,
  call: Call,
): Promise<Report<RouteFinding>> {
  const inScope = pathFilter(project.root, path);
  const graph = await openGraph(project, call);
  const table = await routeTableOf(graph);
  const findings = table.routes
    .filter(({ isAlias }) => !isAlias)
    .filter(({ handler, declaredAt }) => inScope(declaredAt.path) || (handler && inScope(handler.path)))
    .map((route): RouteFinding => {
      const { ref, method, framework, name, isPartial } = route;
      const [handler, url] = [handlerReference(graph, route), ref.slice(method.length + 1)];
      const text = route.handler ? handler : `declared at ${handler}`;
      return { ref, text, method, url, framework: framework.name, handler, name, partial: isPartial };
    })
    .sort((a, b) => Number(a.partial) - Number(b.partial) || a.url.localeCompare(b.url, 'en'));
  const partial = findings.filter((finding) => finding.partial).length;
  const none = table.routes.length > 0 ? `No route is declared or handled in ${path}.` : noRoutesMessage(table);
  const frameworks = someOf([...new Set(findings.map(({ framework }) => framework))]);
  return {
    summary: findings.length > 0 ? `${count(findings.length, 'route')} of ${frameworks}:` : none,
    findings,
    remarks: partial > 0 ? [`The paths of ${partial} are only partly known: … stands for the rest.`] : [],
    gaps: [...table.gaps, ...(await unreadRouteGaps(graph, table, inScope))],
  };
}
