// The frame around every page: navigation, keys, the theme and notices.
import type { JSX } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { Activity } from './pages/activity.tsx';
import { Application } from './pages/application/application.tsx';
import { Changes } from './pages/changes/changes.tsx';
import { Files } from './pages/files/files.tsx';
import { ArchitectureMap } from './pages/map/map.tsx';
import { Memories } from './pages/memories/memories.tsx';
import { Overview } from './pages/overview.tsx';
import { RecordPage } from './pages/record/record.tsx';
import { Search } from './pages/search.tsx';
import { Icon } from './parts/icon.tsx';
import { Empty, Failure } from './parts/states.tsx';
import { Prose } from './parts/text.tsx';
import { session, signOut } from './state/api.ts';
import { follow, live } from './state/live.ts';
import { messageOf, notice } from './state/load.ts';
import { restorePlace, visit } from './state/place.ts';
import { href, type Query, route } from './state/route.ts';
import { chooseNextTheme, theme } from './state/theme.ts';

const PAGES = [
  { name: 'overview', title: 'Overview', View: Overview },
  { name: 'search', title: 'Search', View: Search },
  { name: 'files', title: 'Files', View: Files },
  { name: 'map', title: 'Map', View: ArchitectureMap },
  { name: 'app', title: 'App', View: Application },
  { name: 'memories', title: 'Memories', View: Memories },
  { name: 'changes', title: 'Changes', View: Changes },
  { name: 'activity', title: 'Activity', View: Activity },
] as const;

function onKey(event: KeyboardEvent): void {
  const field = event.target instanceof HTMLElement && event.target.closest<HTMLElement>('input, textarea, select');
  if (field && event.key === 'Escape') field.blur();
  if (field || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = event.key === '/' ? 'search' : PAGES[Number(event.key) - 1]?.name;
  if (!name) return;
  event.preventDefault();
  if (name === route.get().page && name === 'search') document.querySelector('input')?.select();
  else location.hash = href(name);
}

function leave(): void {
  const text = 'You are still signed in, because the server could not be told. Try again when it answers.';
  // If the session had already expired, the request has cleared it and there is nothing to report.
  signOut().catch(() => session.get() && notice.set({ text, failed: true }));
}

function Notice(): JSX.Element {
  const shown = notice.use();
  useEffect(() => {
    const timer = setTimeout(() => shown?.failed || notice.set(undefined), 6000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div role="status">
      {shown && (
        <div class={`toast ${shown.failed ? 'bad' : ''}`}>
          <Prose text={shown.text} />
          <button type="button" onClick={() => notice.set(undefined)}>
            Close
          </button>
        </div>
      )}
    </div>
  );
}

function Navigation({ page, subject }: { page: string; subject?: string }): JSX.Element {
  const { name: project, pending, lost } = live.use();
  const waiting = pending.length > 0 ? `(${pending.length}) ` : '';
  useEffect(() => {
    document.title = waiting + [subject, project, 'codelore'].filter(Boolean).join(' · ');
  }, [waiting, subject, project]);
  return (
    <header class="side">
      <a class="brand" href={href('overview')}>
        <img src="icon.svg" alt="codelore" />
        <b>{project}</b>
      </a>
      <nav aria-label="Pages">
        {PAGES.map(({ name, title }, index) => (
          <a key={name} href={href(name)} aria-current={name === page && 'page'} title={`Key: ${index + 1}`}>
            <Icon name={name} />
            {title}
            {name === 'changes' && waiting && <b class="badge">{pending.length}</b>}
          </a>
        ))}
      </nav>
      <footer>
        {lost && (
          <b class="tag bad" role="alert">
            Server not answering
          </b>
        )}
        <button type="button" onClick={chooseNextTheme}>
          <Icon name="theme" />
          <span>Theme: {theme.use()}</span>
        </button>
        <button type="button" onClick={leave}>
          <Icon name="leave" />
          <span>Sign out</span>
        </button>
      </footer>
    </header>
  );
}

function Page({ page, query }: { page: string; query: Query }): JSX.Element {
  const [error, retry] = useErrorBoundary(console.error);
  const View = page === 'record' ? RecordPage : PAGES.find(({ name }) => name === page)?.View;
  if (error) return <Failure message={messageOf(error)} retry={retry} />;
  return View ? <View query={query} /> : <Empty title="No such page">Choose one from the menu.</Empty>;
}

export function Shell(): JSX.Element {
  const { page, query } = route.use();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const stop = new AbortController();
    void follow(stop.signal);
    addEventListener('keydown', onKey, { signal: stop.signal });
    return () => stop.abort();
  }, []);
  useLayoutEffect(() => {
    if (!main.current) return;
    if (!main.current.contains(document.activeElement)) main.current.focus();
    restorePlace(main.current);
  }, [visit.use().id]);
  const title = PAGES.find(({ name }) => name === page)?.title;
  return (
    <div class="shell">
      <Navigation page={page} subject={query.q ?? query.path ?? query.ref ?? title} />
      <main ref={main} tabIndex={-1}>
        <Page key={page} page={page} query={query} />
      </main>
      <Notice />
    </div>
  );
}
