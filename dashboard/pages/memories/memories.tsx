// Browse and edit memories, and review those whose code has changed.
import type { JSX } from 'preact';
import { CATEGORIES, type Recalled } from '../../../src/features/memory/memory.ts';
import { ChangeButton, Filter, Select, Tabs } from '../../parts/controls.tsx';
import { MemoryLabels } from '../../parts/memory.tsx';
import { Empty, Gaps, Loaded, More } from '../../parts/states.tsx';
import { Prose, Ref } from '../../parts/text.tsx';
import { api } from '../../state/api.ts';
import { newDraftId, useDrafts } from '../../state/drafts.ts';
import { useLoad } from '../../state/load.ts';
import { useKeptNumber } from '../../state/place.ts';
import { href, type Query, replaceQuery } from '../../state/route.ts';
import { MemoryForm } from './memory-form.tsx';

const PAGE = 50;
const STATES = { unchanged: '', unchecked: '', changed: 'changed since', gone: 'gone', missing: 'moved or gone' };

const VIEWS: Record<string, (memory: Recalled) => boolean> = {
  Current: ({ supersededBy }) => !supersededBy,
  Stale: ({ stale, supersededBy }) => stale && !supersededBy,
  Superseded: ({ supersededBy }) => !!supersededBy,
};

function Card({ memory }: { memory: Recalled }): JSX.Element {
  const { id, about, links, tags, importance } = memory;
  const confirm = async (): Promise<string> => {
    await api('remember', { id });
    return 'Confirmed for the code as it is now.';
  };
  const forget = async (): Promise<string> => {
    await api('remember', { id, forget: true });
    replaceQuery({ id: undefined });
    return 'Memory forgotten.';
  };
  return (
    <article class="card pad stack memory">
      <MemoryLabels memory={memory} />
      <Prose text={memory.text} />
      {about.map(({ ref, state, was }) => (
        <span key={ref} class="bar">
          <Ref to={ref} />
          {STATES[state] && <span class="tag warn">{STATES[state]}</span>}
          {was && <span class="muted">was {was}</span>}
        </span>
      ))}
      {links.map((link) => (
        <Ref key={link} to={link} />
      ))}
      <footer class="bar">
        <span class="muted grow">{[memory.ref, `importance ${importance}`, ...tags].join(' · ')}</span>
        {about.some(({ state }) => state === 'changed') && (
          <ChangeButton primary change={confirm}>
            Still true
          </ChangeButton>
        )}
        <button type="button" onClick={() => replaceQuery({ edit: id })}>
          Edit
        </button>
        <ChangeButton confirm="Forget for good?" change={forget}>
          Forget
        </ChangeButton>
      </footer>
    </article>
  );
}

export function Memories({ query }: { query: Query }): JSX.Element {
  const { id, edit, view = 'Current', category = '', q = '' } = query;
  const load = useLoad((signal) => api('memory', { all: true, limit: 10_000 }, signal), []);
  const [shown, setShown] = useKeptNumber('memories', PAGE);
  const all = load.data?.memories ?? [];
  const words = q.toLowerCase().split(/\s+/);
  const matches = (memory: Recalled): boolean => {
    const text = [memory.text, ...memory.tags, ...memory.about.map(({ ref }) => ref)].join(' ').toLowerCase();
    return (
      !!VIEWS[view]?.(memory) &&
      (!category || memory.category === category) &&
      words.every((word) => text.includes(word))
    );
  };
  const chosen = all.filter((memory) => (id ? memory.id === id : matches(memory)));
  const asked = edit === 'new' ? newDraftId(query.about) : edit;
  const open = new Set([...(asked ? [asked] : []), ...Object.keys(useDrafts())]);
  const listed = chosen.slice(0, shown);
  // A draft stays visible when its memory is filtered out or forgotten.
  const unlisted = [...open].filter((draft) => !listed.some((memory) => memory.id === draft));
  const form = (draft: string): JSX.Element => (
    <MemoryForm key={draft} id={draft} memory={all.find((memory) => memory.id === draft)} isAsked={draft === asked} />
  );
  const views = Object.fromEntries(
    Object.entries(VIEWS).map(([name, test]) => [name, `${name} ${all.filter(test).length}`]),
  );
  const categories = { '': 'Any category', ...Object.fromEntries(CATEGORIES.map((name) => [name, name])) };
  const empty =
    all.length === 0 ? (
      <Empty title="Nothing is remembered yet">
        Agents save what they learn with <code>remember</code>, and you can write a memory here.
      </Empty>
    ) : view === 'Stale' && !q && !category ? (
      <Empty title="Nothing to review">A memory turns stale when the code that it is about changes or goes.</Empty>
    ) : (
      <Empty title="No memory matches" />
    );
  return (
    <div class="page">
      <header class="bar">
        <h1 class="grow">Memories</h1>
        <button
          type="button"
          class="primary"
          onClick={() => replaceQuery({ edit: 'new', id: undefined, about: undefined })}
        >
          New memory
        </button>
      </header>
      {id ? (
        <a href={href('memories')}>← All memories</a>
      ) : (
        <div class="bar">
          <Tabs label="View" value={view} options={views} onChange={(value) => replaceQuery({ view: value })} />
          <Select
            label="Only this category"
            value={category}
            options={categories}
            onChange={(value) => replaceQuery({ category: value })}
          />
          <Filter name="q" label="Filter" hint="Word, tag or path" />
        </div>
      )}
      <Loaded load={load}>
        {({ gaps }) => (
          <>
            {unlisted.map(form)}
            {chosen.length === 0 && open.size === 0 && empty}
            {listed.map((memory) => (open.has(memory.id) ? form(memory.id) : <Card key={memory.id} memory={memory} />))}
            <More shown={shown} total={chosen.length} onMore={() => setShown(shown + PAGE)} />
            <Gaps gaps={gaps} />
          </>
        )}
      </Loaded>
    </div>
  );
}
