// A commit, pull request, issue or comment in full.
import type { JSX } from 'preact';
import { Diff } from '../parts/diff.tsx';
import { Gaps, Loaded } from '../parts/states.tsx';
import { Prose } from '../parts/text.tsx';
import { api } from '../state/api.ts';
import { useLoad } from '../state/load.ts';
import type { Query } from '../state/route.ts';

function Body({ text, isCommit }: { text: string; isCommit: boolean }): JSX.Element {
  const changes = isCommit ? text.search(/^[\d,]+ files? changed, \+\d+ -\d+$/m) : -1;
  return (
    <article class="card">
      <p class="pad">
        <Prose text={changes < 0 ? text : text.slice(0, changes).trimEnd()} />
      </p>
      {changes >= 0 && <Diff text={text.slice(changes)} />}
    </article>
  );
}

export function RecordPage({ query: { ref = '' } }: { query: Query }): JSX.Element {
  const load = useLoad((signal) => api('read', { targets: [ref] }, signal), [ref]);
  return (
    <div class="page">
      <h1>{ref}</h1>
      <Loaded load={load}>
        {({ items, gaps }) => (
          <>
            {items.map((item) => (
              <Body key={item.ref} text={item.text} isCommit={ref.startsWith('commit:')} />
            ))}
            <Gaps gaps={gaps} />
          </>
        )}
      </Loaded>
    </div>
  );
}
