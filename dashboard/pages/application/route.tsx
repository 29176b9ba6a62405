// One route: a diagram of its flow from the pages through the handler to the tables, and its tests.
import type { JSX } from 'preact';
import type { TraceEdge } from '../../../src/engine/graph/trace-result.ts';
import type { FlowNode, RouteFlow } from '../../../src/interfaces/http/dashboard/route-flow.ts';
import { Panel } from '../../parts/controls.tsx';
import { Diagram } from '../../parts/diagram/diagram.tsx';
import type { Box } from '../../parts/diagram/layout.ts';
import { Sites, siteOf } from '../../parts/site.tsx';
import { Gaps, Loaded } from '../../parts/states.tsx';
import { Breakable } from '../../parts/text.tsx';
import { owner } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { href } from '../../state/route.ts';

const KINDS = { page: 'leaf', request: 'leaf', handler: 'main', function: 'leaf', table: 'group' };

const MAX_NAME = 28;

/** One long name would widen the whole picture. The box's tooltip has all of it. */
const shortened = (name: string): string => (name.length > MAX_NAME ? `…${name.slice(1 - MAX_NAME)}` : name);
const withoutLongOwner = (name: string): string => (name.length > MAX_NAME ? name.replace(/^[\w.]+\./, '') : name);

function boxOf({ id, role, path, line }: FlowNode, { tables }: RouteFlow): Box {
  const box = { id, href: href('files', { path, line }), kind: KINDS[role] };
  const file = shortened(path.split('/').at(-1) ?? path);
  if (role === 'page') return { ...box, label: id.replace(/^\w+ /, ''), detail: 'page' };
  if (role === 'table') {
    const roles = tables.find(({ ref }) => ref === id)?.roles ?? [];
    return { ...box, label: id.slice('table:'.length), detail: `table: ${roles.join(', ')}` };
  }
  const name = id.startsWith(`${path}#`) && withoutLongOwner(id.slice(path.length + 1));
  const where = name ? file : `line ${line}`;
  return { ...box, label: shortened(name || file), detail: role === 'function' ? where : `${role}, ${where}` };
}

function Lines({ title, edges }: { title: string; edges: TraceEdge[] }): JSX.Element {
  return (
    <Panel title={title} aside={<span class="muted">{edges.length}</span>}>
      {edges.length === 0 && <p class="muted">None was found.</p>}
      <Sites name={title} sites={edges.map(siteOf)} first={6} />
    </Panel>
  );
}

export function RoutePage({ route, handler = '' }: { route: string; handler?: string }): JSX.Element {
  const load = useLoad((signal) => owner<RouteFlow>('route', { ref: route, handler }, signal), [route, handler]);
  return (
    <div class="full">
      <header class="bar">
        <h1 class="crumbs">{route}</h1>
        <a href={href('app')}>All routes</a>
      </header>
      <Loaded load={load}>
        {(flow) => (
          <div class="split map">
            <div class="pane">
              <Diagram
                label="The flow of a request"
                startAt={flow.nodes.find(({ role }) => role === 'handler')?.id}
                boxes={flow.nodes.map((node) => boxOf(node, flow))}
                arrows={flow.links.map((link) => ({ ...link, weight: 2 }))}
              />
            </div>
            <aside aria-label="About this route">
              <p class="muted">
                A click on a box opens its source. The calls between a page and its request are left out.
              </p>
              <Lines title="Requested or linked by" edges={flow.requests} />
              <Panel title="Tables" aside={<span class="muted">{flow.tables.length}</span>}>
                {flow.tables.length === 0 && <p class="muted">None was found.</p>}
                {/^(POST|PUT|PATCH|DELETE) /.test(route) &&
                  flow.tables.length > 0 &&
                  !flow.tables.some(({ roles }) => roles.includes('writes')) && (
                    <p class="muted">No write was found. See the notes below for the kinds that are missed.</p>
                  )}
                <div class="list tight">
                  {flow.tables.map(({ ref, roles }) => (
                    <a key={ref} href={href('app', { ref })}>
                      <span class="ref">
                        <Breakable text={ref.slice('table:'.length)} />
                      </span>
                      <span class="muted">{roles.join(', ')}</span>
                    </a>
                  ))}
                </div>
              </Panel>
              <Lines title="Tests" edges={flow.tests} />
              <Gaps gaps={flow.gaps} />
            </aside>
          </div>
        )}
      </Loaded>
    </div>
  );
}
