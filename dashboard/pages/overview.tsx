// The brief: what the project is, where work stopped, and the state of the index.
import type { JSX } from 'preact';
import { count } from '../../src/core/phrases.ts';
import type { Sections } from '../../src/features/brief/sections/index.ts';
import { Panel } from '../parts/controls.tsx';
import { MemoryNote } from '../parts/memory.tsx';
import { Gaps, Loaded } from '../parts/states.tsx';
import { PathLink, Prose } from '../parts/text.tsx';
import { api } from '../state/api.ts';
import { live } from '../state/live.ts';
import { useLoad } from '../state/load.ts';
import { href, hrefOf } from '../state/route.ts';
import { IndexPanel } from './index-panel.tsx';

function Heading({ project, stack, status }: Sections): JSX.Element {
  const languages = stack?.languages
    .filter(({ percent }) => percent > 0)
    .map(({ name, percent }) => `${name} ${percent}%`);
  return (
    <header class="hero">
      <h1>
        {project?.name} <small>{project?.version}</small>
      </h1>
      <p>{project?.description}</p>
      <div class="bar">
        {status && <span class="tag accent">{status.branch ? `on ${status.branch}` : 'detached HEAD'}</span>}
        {[...(languages ?? []), ...(stack?.frameworks ?? []), ...(stack?.tools ?? [])].map((name) => (
          <span key={name} class="tag">
            {name}
          </span>
        ))}
      </div>
    </header>
  );
}

function Work({ handoff, plan, memories, status, decisions = [] }: Sections): JSX.Element {
  const notes = [handoff ?? [], plan ?? [], memories?.top.slice(0, 3) ?? []].flat();
  return (
    <div class="stack">
      <Panel title="Memories" aside={<a href={href('memories')}>All memories</a>}>
        {notes.map((memory) => (
          <MemoryNote key={memory.id} memory={memory} />
        ))}
        {notes.length === 0 && (
          <p class="muted">Nothing yet. The last handoff, the plan and what agents learn will show here.</p>
        )}
      </Panel>
      {status && status.changes.length > 0 && (
        <Panel title="Uncommitted" aside={<span class="muted">{count(status.changes.length, 'file')}</span>}>
          <ul class="rows">
            {status.changes.slice(0, 10).map(({ path, untracked, conflicted, staged, unstaged }) => (
              <li key={path}>
                <span class="grow">
                  <PathLink path={path} />
                </span>
                <span class="muted">{conflicted ? 'conflict' : untracked ? 'new' : (unstaged ?? staged)}</span>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {[
        {
          title: 'Latest commits',
          rows: status?.commits.map((commit) => ({ ...commit, title: commit.subject })) ?? [],
        },
        { title: 'Decisions', rows: decisions.slice(0, 8) },
      ].map(
        ({ title, rows }) =>
          rows.length > 0 && (
            <Panel key={title} title={title}>
              <ul class="rows">
                {rows.map((row) => (
                  <li key={row.ref}>
                    <a class="grow quiet" href={hrefOf(row.ref)}>
                      {row.title}
                    </a>
                    <time>{row.date}</time>
                  </li>
                ))}
              </ul>
            </Panel>
          ),
      )}
    </div>
  );
}

function Facts({ commands, layout }: Sections): JSX.Element {
  const known = Object.entries(commands ?? {}).flatMap(([purpose, found]) =>
    found && 'command' in found && typeof found.command === 'string' ? [{ purpose, command: found.command }] : [],
  );
  return (
    <div class="stack">
      <IndexPanel />
      {known.length > 0 && (
        <Panel title="Commands">
          <ul class="rows">
            {known.map(({ purpose, command }) => (
              <li key={purpose}>
                <span class="label">{purpose}</span>
                <code class="command">{command}</code>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      <Panel title="Layout" aside={<a href={href('map')}>Open the map</a>}>
        <ul class="rows">
          {layout?.folders.slice(0, 8).map(({ path, files }) => (
            <li key={path}>
              <span class="grow">
                <PathLink path={path} />
              </span>
              <span class="muted">{count(files, 'file')}</span>
            </li>
          ))}
          {layout?.entries.slice(0, 3).map((path) => (
            <li key={path}>
              <span class="grow">
                <PathLink path={path} />
              </span>
              <span class="muted">entry point</span>
            </li>
          ))}
        </ul>
      </Panel>
    </div>
  );
}

export function Overview(): JSX.Element {
  const load = useLoad((signal) => api('brief', { full: true }, signal), []);
  const { pending } = live.use();
  return (
    <div class="page">
      <Loaded load={load}>
        {({ sections, gaps }) => (
          <>
            <Heading {...sections} />
            {pending.length > 0 && (
              <a class="banner" href={href('changes')}>
                {count(pending.length, 'request waits', 'requests wait')} for your approval →
              </a>
            )}
            {sections.warnings?.map((warning) => (
              <p key={warning} class="banner">
                <Prose text={warning.replace(/see (analyze \w+)/, 'run `codelore $1`')} />
              </p>
            ))}
            <div class="columns">
              <Work {...sections} />
              <Facts {...sections} />
            </div>
            <Gaps gaps={gaps} />
          </>
        )}
      </Loaded>
    </div>
  );
}
