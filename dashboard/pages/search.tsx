// Search in code, commits, discussions and memories, as you type.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { count } from '../../src/core/phrases.ts';
import type { RecordHit } from '../../src/core/records.ts';
import { isStopWord } from '../../src/core/words.ts';
import { type Hit, MODES } from '../../src/engine/search/hit.ts';
import { Filter, Select, Tabs } from '../parts/controls.tsx';
import { highlight } from '../parts/highlight.tsx';
import { Empty, Gaps, Loaded } from '../parts/states.tsx';
import { Breakable, Linked, Prose, Ref } from '../parts/text.tsx';
import { api, type Input, owner } from '../state/api.ts';
import { useLoad } from '../state/load.ts';
import { href, type Query, replaceQuery } from '../state/route.ts';

const PLACES = { files: 'Code', history: 'Commits', discussions: 'Discussions', memory: 'Memories', all: 'All' };
const PAGE = 20;
const LINES = 8;

function wordsPattern(query: string): RegExp | undefined {
  const words = query.match(/[\p{L}\p{N}_]{2,}/gu)?.filter((word) => !isStopWord(word.toLowerCase()));
  return words?.length ? new RegExp(`(${words.slice(0, 20).join('|')})`, 'iu') : undefined;
}

function CodeHit({ hit, pattern, bare }: { hit: Hit; pattern?: RegExp; bare: boolean }): JSX.Element {
  const { path, startLine, symbol, matches = [], notes } = hit;
  const lines = useMemo(() => highlight(hit.text.split('\n'), path, pattern), [hit]);
  const best = matches[0] ?? symbol?.line ?? startLine;
  const first = Math.max(0, Math.min(best - startLine - 2, lines.length - LINES));
  return (
    <li class="card hit">
      <header>
        <a class="ref" href={href('files', { path, line: bare ? undefined : best })}>
          <Breakable text={path} />
        </a>
        {symbol && (
          <span class="muted">
            {symbol.kind} <b>{symbol.name}</b>
          </span>
        )}
      </header>
      {!bare && (
        <div class="code">
          {lines.slice(first, first + LINES).map((code, index) => {
            const line = startLine + first + index;
            return (
              <a key={line} class="line" tabIndex={-1} href={href('files', { path, line })}>
                <i>{line}</i>
                {code}
              </a>
            );
          })}
        </div>
      )}
      {notes?.map((note) => (
        <footer key={note}>
          <Linked text={note} />
        </footer>
      ))}
    </li>
  );
}

function OtherHit({ hit, pattern }: { hit: RecordHit; pattern?: RegExp }): JSX.Element {
  return (
    <li class="card hit">
      <header>
        <Ref to={hit.ref} />
        {hit.stale && <span class="tag warn">stale</span>}
        <span class="muted">{hit.about}</span>
      </header>
      <p class="pad">
        <Prose text={hit.text} pattern={pattern} />
      </p>
    </li>
  );
}

function NoMatch({ where }: { where?: string }): JSX.Element {
  const synced = useLoad(async (signal) => where !== 'discussions' || owner<boolean>('synced', {}, signal), [where]);
  return (
    <Loaded load={synced}>
      {(isSynced) =>
        isSynced ? (
          <Empty title="No match">Try other words, another mode, or look in All.</Empty>
        ) : (
          <Empty title="Discussions were never synced">
            Run <code>codelore sync</code> to fetch the issues and pull requests.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Results({ query }: { query: Query }): JSX.Element {
  const { q = '', mode, path } = query;
  const from = Number(query.from) || 0;
  const input = { query: q, mode, path, in: query.in, limit: PAGE, cursor: `c${from}` } as Input<'search'>;
  const load = useLoad((signal) => api('search', input, signal), [input], 200);
  const pattern = wordsPattern(q);
  return (
    <Loaded load={load}>
      {({ hits, total, next, gaps }) => (
        <>
          {hits.length === 0 && <NoMatch where={query.in} />}
          <ul class="stack hits" aria-label="Results">
            {hits.map((hit, index) =>
              'path' in hit ? (
                <CodeHit key={index} hit={hit} pattern={pattern} bare={mode === 'file'} />
              ) : (
                <OtherHit key={index} hit={hit} pattern={pattern} />
              ),
            )}
          </ul>
          <div class="bar">
            {hits.length > 0 && (
              <span class="muted grow">
                {from + 1}–{from + hits.length} of {count(total, 'match', 'matches')}
              </span>
            )}
            {from > 0 && <a href={href('search', { ...query, from: Math.max(0, from - PAGE) })}>← Previous</a>}
            {next && <a href={href('search', { ...query, from: from + PAGE })}>Next →</a>}
          </div>
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops: Element[] = [...document.querySelectorAll('.query, .hit header a')];
  const at = stops.indexOf(event.target as Element);
  if (!step || at < 0) return;
  event.preventDefault();
  (stops[at + step] as HTMLElement | undefined)?.focus();
}

export function Search({ query }: { query: Query }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const set = (name: string) => (value: string) => replaceQuery({ [name]: value, from: undefined });
  return (
    <search class="page" onKeyDown={moveFocus}>
      <input
        ref={field}
        class="query"
        aria-label="Search"
        placeholder="A question, a name or an error message"
        spellcheck={false}
        value={query.q ?? ''}
        onInput={(event) => set('q')(event.currentTarget.value)}
      />
      <div class="bar">
        <Tabs label="Where to look" value={query.in ?? 'files'} options={PLACES} onChange={set('in')} />
        <Select
          label="Mode"
          value={query.mode ?? 'auto'}
          options={Object.fromEntries(MODES.map((mode) => [mode, `Mode: ${mode}`]))}
          onChange={set('mode')}
        />
        <Filter name="path" label="Folder or glob" />
      </div>
      {query.q?.trim() ? (
        <Results query={query} />
      ) : (
        <Empty title="Search as your agent does">
          Press <kbd>/</kbd> on any page to come here, and <kbd>↓</kbd> to move through the results.
        </Empty>
      )}
    </search>
  );
}
