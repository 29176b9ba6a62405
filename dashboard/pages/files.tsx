// Folders, and a file whose lines can be asked about.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count } from '../../src/core/phrases.ts';
import type { FileView } from '../../src/interfaces/http/dashboard/file.ts';
import { highlight } from '../parts/highlight.tsx';
import { Icon } from '../parts/icon.tsx';
import { Empty, Loaded, More } from '../parts/states.tsx';
import { Crumbs } from '../parts/text.tsx';
import { api, owner } from '../state/api.ts';
import { useLoad } from '../state/load.ts';
import { amend, href, type Query } from '../state/route.ts';
import { Inspector, isAbout, Outline } from './inspector.tsx';

const LINES_AT_ONCE = 4000;
const ENTRIES_AT_ONCE = 300;

/** Each entry with its number of files, folders first. With a filter, the matching files at any depth. */
function entriesOf(paths: readonly string[], folder: string, filter: string): [string, number][] {
  const words = filter.toLowerCase().split(/\s+/);
  const entries = new Map<string, number>();
  for (const path of paths) {
    const rest = path.slice(folder.length);
    if (!path.startsWith(folder) || !words.every((word) => rest.toLowerCase().includes(word))) continue;
    const name = (!filter && rest.slice(0, rest.indexOf('/') + 1)) || rest;
    entries.set(name, (entries.get(name) ?? 0) + 1);
  }
  return [...entries].sort(([a], [b]) => Number(b.endsWith('/')) - Number(a.endsWith('/')));
}

function Folder({ path, filter }: { path: string; filter: string }): JSX.Element {
  const load = useLoad((signal) => owner<string[]>('paths', {}, signal), []);
  const [shown, setShown] = useState(ENTRIES_AT_ONCE);
  const entries = entriesOf(load.data ?? [], path, filter);
  return (
    <div class="page">
      <div class="bar">
        <Crumbs page="files" path={path} />
        <input
          aria-label="Find a file"
          placeholder="Find a file"
          value={filter}
          onInput={(event) => amend({ filter: event.currentTarget.value })}
        />
      </div>
      <Loaded load={load}>
        {() =>
          entries.length === 0 ? (
            <Empty title="No files here">Ignored and withheld files are not listed.</Empty>
          ) : (
            <div class="card list">
              {entries.slice(0, shown).map(([name, files]) => (
                <a key={name} href={href('files', { path: path + name })}>
                  <Icon name={name.endsWith('/') ? 'folder' : 'files'} />
                  <span class="grow">{name}</span>
                  {name.endsWith('/') && <span class="muted">{count(files, 'file')}</span>}
                </a>
              ))}
            </div>
          )
        }
      </Loaded>
      <More shown={shown} total={entries.length} onMore={() => setShown(shown + ENTRIES_AT_ONCE)} />
    </div>
  );
}

const choose = (line?: number): void => amend({ line, symbol: undefined });

function Source({ file, query }: { file: FileView; query: Query }): JSX.Element {
  const { path, lines, symbols } = file;
  const named = symbols.find(({ qualified }) => qualified === query.symbol);
  const line = Math.max(0, Math.min(lines.length, Math.floor(Number(query.line)) || named?.line || 0));
  const first = Math.floor(Math.max(0, line - 1) / LINES_AT_ONCE) * LINES_AT_ONCE;
  const end = Math.min(lines.length, first + LINES_AT_ONCE);
  const shown = lines.slice(first, end);
  const codes = useMemo(() => highlight(shown, path), [shown.join('\n')]);
  const memories = useLoad((signal) => api('memory', { path: `./${path}`, limit: 1000 }, signal), [path]);
  const noted = new Set(
    memories.data?.memories.flatMap(({ about }) => about.map((tie) => tie.path === path && tie.span?.startLine)),
  );
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = box.current?.querySelector('[aria-selected=true]');
    const [frame, place] = [box.current?.getBoundingClientRect(), row?.getBoundingClientRect()];
    if (!frame || !place || (place.top >= frame.top && place.bottom <= frame.bottom)) return;
    box.current?.scrollBy(0, place.top - frame.top - frame.height / 3);
  }, [line]);
  useLayoutEffect(() => box.current?.focus({ preventScroll: true }), []);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = { ArrowDown: line + 1, j: line + 1, ArrowUp: line - 1 || 1, k: line - 1 || 1, Escape: 0 }[event.key];
    if (next === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(lines.length, next)));
  };
  const onClick = ({ target }: MouseEvent): void => {
    const row = (target as Element).closest<HTMLElement>('.line');
    // Dragging over text is for copying it.
    if (row && getSelection()?.isCollapsed) choose(Number(row.id.slice(1)));
  };
  const here = { ...memories, data: memories.data?.memories.filter((memory) => !line || isAbout(memory, path, line)) };
  return (
    <div class="split">
      <div class="pane">
        <div
          ref={box}
          class="code source"
          role="listbox"
          aria-label="Lines"
          aria-activedescendant={line ? `L${line}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
          onClick={onClick}
        >
          {codes.map((code, index) => {
            const number = first + index + 1;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active line
              <div
                key={number}
                id={`L${number}`}
                class={noted.has(number) ? 'line noted' : 'line'}
                role="option"
                aria-selected={number === line}
              >
                <i>{number}</i>
                {code}
              </div>
            );
          })}
        </div>
        {lines.length > LINES_AT_ONCE && (
          <footer class="bar pad">
            <span class="muted grow">
              Lines {first + 1}–{end} of {lines.length}
            </span>
            <button type="button" disabled={first === 0} onClick={() => choose(first)}>
              Earlier
            </button>
            <button type="button" disabled={end === lines.length} onClick={() => choose(end + 1)}>
              Later
            </button>
          </footer>
        )}
      </div>
      <aside aria-label="About this code">
        {line ? (
          <Inspector file={file} line={line} memories={here} onClose={() => choose()} />
        ) : (
          <Outline file={file} memories={here} />
        )}
      </aside>
    </div>
  );
}

function File({ path, query }: { path: string; query: Query }): JSX.Element {
  const load = useLoad((signal) => owner<FileView>('file', { path }, signal), [path]);
  return (
    <div class="full">
      <header class="bar">
        <Crumbs page="files" path={path} />
        {load.data && <span class="muted">{count(load.data.lines.length, 'line')}</span>}
        <a href={href('map', { path })}>Map</a>
      </header>
      <Loaded load={load}>{(file) => <Source key={path} file={file} query={query} />}</Loaded>
    </div>
  );
}

export function Files({ query }: { query: Query }): JSX.Element {
  const { path = '', filter = '' } = query;
  return !path || path.endsWith('/') ? <Folder path={path} filter={filter} /> : <File path={path} query={query} />;
}
