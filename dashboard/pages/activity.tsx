// Agents' tool calls as they happen, the audit log, and their export.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { someOf } from '../../src/core/phrases.ts';
import { Expander, Filter, Tabs } from '../parts/controls.tsx';
import { Diff } from '../parts/diff.tsx';
import { Empty, Loaded, More } from '../parts/states.tsx';
import { PathList, When } from '../parts/text.tsx';
import { api, download } from '../state/api.ts';
import { live } from '../state/live.ts';
import { useChange, usePages } from '../state/load.ts';
import { useKeptNumber } from '../state/place.ts';
import { type Query, replaceQuery } from '../state/route.ts';

const PAGE = 100;

const APPROVALS = {
  'own-call': 'your own call',
  'not-needed': 'no approval needed',
  elicitation: 'approved in the client',
  terminal: 'approved in the terminal',
  client: 'approval left to the client',
  request: 'approved',
  period: 'approved for a period',
};

const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
const contains = (filter: string, ...texts: (string | undefined)[]): boolean =>
  texts.join(' ').toLowerCase().includes(filter.toLowerCase());

function Calls({ filter }: { filter: string }): JSX.Element {
  const { actions } = live.use();
  const [shown, setShown] = useKeptNumber('calls', PAGE);
  const calls = actions
    .filter(({ tool, client, input, error }) => contains(filter, tool, client, input, error))
    .reverse();
  if (actions.length === 0)
    return (
      <Empty title="No calls yet">
        Agents' calls show here as they end, whether they come over standard input, HTTP or the REST API.
      </Empty>
    );
  const times = calls.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const figures = {
    Calls: calls.length.toLocaleString('en'),
    'Tokens in answers': calls.reduce((sum, { tokens }) => sum + tokens, 0).toLocaleString('en'),
    'Median duration': duration(times[times.length >> 1] ?? 0),
    Failed: calls.filter(({ error }) => error && error !== 'approval-needed').length,
  };
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name} class="card">
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <div class="card">
        <table class="calls">
          <thead>
            <tr>
              <th>When</th>
              <th>Agent</th>
              <th>Tool</th>
              <th>Arguments</th>
              <th class="number">Duration</th>
              <th class="number">Tokens</th>
            </tr>
          </thead>
          <tbody>
            {calls.slice(0, shown).map(({ number, time, client, via, tool, input, error, milliseconds, tokens }) => (
              <tr key={number}>
                <td>
                  <When time={time} />
                </td>
                <td class="muted" title={via}>
                  {client}
                </td>
                <td>
                  <b>{tool}</b>
                </td>
                <td class="arguments">
                  {error && <span class={error === 'approval-needed' ? 'tag warn' : 'tag bad'}>{error}</span>}{' '}
                  <span class="ref">{input}</span>
                </td>
                <td class="number">{duration(milliseconds)}</td>
                <td class="number tokens">{tokens.toLocaleString('en')}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <More shown={shown} total={calls.length} onMore={() => setShown(shown + PAGE)} />
    </>
  );
}

/** Lists an entry's paths, those under `wanted` first. The list is left out if the title already names the first. */
function PathSummary({ title, paths, wanted }: { title: string; paths: string[]; wanted: string }): JSX.Element | null {
  const sorted = paths.toSorted((a, b) => Number(b.startsWith(wanted)) - Number(a.startsWith(wanted)));
  return sorted[0] && !title.includes(sorted[0]) ? <span class="ref muted">{someOf(sorted)}</span> : null;
}

function Audit({ filter, path }: { filter: string; path: string }): JSX.Element {
  const input = { log: true, match: filter.slice(0, 200), path: path || undefined };
  const [load, { shown, onMore }] = usePages(
    JSON.stringify(input),
    PAGE,
    (limit, signal) => api('approve', { ...input, limit }, signal),
    200,
  );
  const [opened, setOpened] = useState('');
  return (
    <Loaded load={load}>
      {({ log = [] }) => (
        <>
          {log.length === 0 && (filter || path) && (
            <Empty title="No entry matches">
              The whole log was searched. It holds only what was done through codelore, not in an editor or a shell.
            </Empty>
          )}
          {log.length === 0 && !filter && !path && (
            <Empty title="The audit log is empty">Each change, command and request for approval is kept here.</Empty>
          )}
          {log.map(({ id, title, client, time, outcome, approval, note, detail, paths }) => (
            <article key={id} class="card">
              <header class="bar pad">
                <Expander isOpen={id === opened} onToggle={() => setOpened(id === opened ? '' : id)}>
                  <b>{title}</b>
                  <span class="muted">
                    <When time={time} /> · {[client, approval && APPROVALS[approval], note].filter(Boolean).join(' · ')}
                  </span>
                  <PathSummary title={title} paths={paths} wanted={path} />
                </Expander>
                <span class={outcome === 'done' ? 'tag accent' : outcome === 'failed' ? 'tag bad' : 'tag'}>
                  {outcome}
                </span>
              </header>
              {id === opened && paths.length > 0 && <PathList paths={paths} />}
              {id === opened && <Diff text={detail} />}
            </article>
          ))}
          {log.length >= shown && (
            <button type="button" class="more" onClick={onMore}>
              Show older entries
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Activity({ query: { view, q = '', path = '' } }: { query: Query }): JSX.Element {
  const [busy, run] = useChange();
  const name = view === 'audit' ? view : 'calls';
  return (
    <div class="page">
      <header class="bar">
        <h1 class="grow">Activity</h1>
        {['CSV', 'JSON'].map((format) => (
          <button
            key={format}
            type="button"
            disabled={busy}
            onClick={() => run(() => download(`${name}.${format.toLowerCase()}`))}
          >
            Export {format}
          </button>
        ))}
      </header>
      <div class="bar">
        <Tabs
          label="View"
          value={name}
          options={{ calls: 'Live calls', audit: 'Audit log' }}
          onChange={(value) => replaceQuery({ view: value })}
        />
        <Filter name="q" label="Filter" />
        {name === 'audit' && <Filter name="path" label="File or folder" />}
      </div>
      {name === 'audit' ? <Audit filter={q} path={path.trim()} /> : <Calls filter={q} />}
    </div>
  );
}
