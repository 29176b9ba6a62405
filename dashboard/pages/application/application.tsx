// The application's routes, tables and environment variables, as lists to search.
import type { JSX } from 'preact';
import { count } from '../../../src/core/phrases.ts';
import { parseDataReference } from '../../../src/core/references.ts';
import type { Finding, Report } from '../../../src/features/analysis/report.ts';
import { Filter, Tabs } from '../../parts/controls.tsx';
import { Empty, Gaps, Loaded, More } from '../../parts/states.tsx';
import { Breakable } from '../../parts/text.tsx';
import { api } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { useKeptNumber } from '../../state/place.ts';
import { href, type Query, replaceQuery } from '../../state/route.ts';
import { DataPage } from './data.tsx';
import { RoutePage } from './route.tsx';

const PAGE = 200;
const VIEWS = { routes: 'Routes', tables: 'Tables', env: 'Environment' };
const NOUNS = { routes: 'route', tables: 'table', env: 'variable' };

type Row = Finding & { method?: string; url?: string; handler?: string };

function Rows({ report, filter }: { report: keyof typeof VIEWS; filter: string }): JSX.Element {
  const load = useLoad<Report<Row>>((signal) => api('analyze', { report, limit: 10_000 }, signal), [report]);
  const [shown, setShown] = useKeptNumber(report, PAGE);
  const words = filter.toLowerCase().split(/\s+/);
  const matches = ({ ref, text }: Row): boolean => words.every((word) => `${ref} ${text}`.toLowerCase().includes(word));
  return (
    <Loaded load={load}>
      {({ findings, summary, remarks, gaps }) => {
        const rows = findings.filter(matches);
        return (
          <>
            {findings.length === 0 ? (
              <Empty title={`No ${NOUNS[report]} was found`}>{summary}</Empty>
            ) : (
              <p class="muted">
                {filter && `${rows.length} of `}
                {count(findings.length, NOUNS[report])}
              </p>
            )}
            {rows.length > 0 && (
              <div class="card list parts">
                {rows.slice(0, shown).map(({ ref, text, method, url, handler }, index) => (
                  <a key={index} href={href('app', { ref, handler })}>
                    {method && <span class="tag">{method}</span>}
                    <b class="ref">
                      <Breakable text={url ?? parseDataReference(ref)?.name ?? ref} />
                    </b>
                    <span class="muted">
                      <Breakable text={text} />
                    </span>
                  </a>
                ))}
              </div>
            )}
            <More shown={shown} total={rows.length} onMore={() => setShown(shown + PAGE)} />
            <Gaps gaps={gaps} remarks={remarks} />
          </>
        );
      }}
    </Loaded>
  );
}

export function Application({ query: { ref, handler, view, q = '' } }: { query: Query }): JSX.Element {
  if (ref) return parseDataReference(ref) ? <DataPage reference={ref} /> : <RoutePage route={ref} handler={handler} />;
  const report = view === 'tables' || view === 'env' ? view : 'routes';
  return (
    <div class="page">
      <h1>Application</h1>
      <div class="bar">
        <Tabs label="View" value={report} options={VIEWS} onChange={(value) => replaceQuery({ view: value })} />
        <Filter name="q" label="Filter" hint="Filter by name or file" />
      </div>
      <Rows report={report} filter={q} />
    </div>
  );
}
