// A memory's labels, and its short form for other pages.
import type { JSX } from 'preact';
import { someOf } from '../../src/core/phrases.ts';
import type { Recalled } from '../../src/features/memory/memory.ts';
import type { Load } from '../state/load.ts';
import { href } from '../state/route.ts';
import { Panel } from './controls.tsx';
import { Loaded } from './states.tsx';
import { Breakable, Prose, When } from './text.tsx';

export function MemoryLabels({ memory }: { memory: Recalled }): JSX.Element {
  return (
    <span class="bar">
      <span class="tag accent">{memory.category}</span>
      {memory.scope === 'team' && <span class="tag">team</span>}
      {memory.stale && <span class="tag warn">stale</span>}
      {memory.supersededBy && <span class="tag">superseded</span>}
      <When time={memory.updated} />
    </span>
  );
}

export function MemoryNote({ memory }: { memory: Recalled }): JSX.Element {
  const subjects = someOf(
    memory.about.map(({ ref }) => ref),
    2,
  );
  return (
    <a class="note" href={href('memories', { id: memory.id })}>
      <MemoryLabels memory={memory} />
      <Prose text={memory.text.replace(/\n\s*\n/g, '\n')} />
      {subjects && (
        <span class="ref muted">
          <Breakable text={subjects} />
        </span>
      )}
    </a>
  );
}

export function MemoryPanel({ about, memories }: { about: string; memories: Load<Recalled[]> }): JSX.Element {
  return (
    <Panel title="Memories" aside={<a href={href('memories', { edit: 'new', about })}>Add</a>}>
      <Loaded load={memories}>
        {(all) =>
          all.length > 0 ? (
            all.map((memory) => <MemoryNote key={memory.id} memory={memory} />)
          ) : (
            <p class="muted">Nothing is remembered about this.</p>
          )
        }
      </Loaded>
    </Panel>
  );
}
