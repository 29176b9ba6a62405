// A file's lines, with the outline or the inspector beside them.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { FileView } from '../../../src/interfaces/http/dashboard/file.ts';
import { highlight } from '../../parts/highlight.tsx';
import { api } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { visit } from '../../state/place.ts';
import { type Query, replaceQuery } from '../../state/route.ts';
import { Inspector, isAbout, Outline } from './inspector.tsx';

const LINES_AT_ONCE = 4000;

const choose = (line?: number): void => replaceQuery({ line, symbol: undefined });

export function Source({ file, query }: { file: FileView; query: Query }): JSX.Element {
  const { path, lines, symbols } = file;
  const named = symbols.find(({ qualified }) => qualified === query.symbol);
  const line = Math.max(0, Math.min(lines.length, Math.floor(Number(query.line)) || named?.line || 0));
  // The last selected line is remembered after the inspector closes, so that the arrow keys continue from it and a long
  // file keeps showing the same part.
  const cursor = useRef(0);
  cursor.current = line || cursor.current;
  const first = Math.floor(Math.max(0, cursor.current - 1) / LINES_AT_ONCE) * LINES_AT_ONCE;
  const end = Math.min(lines.length, first + LINES_AT_ONCE);
  const shown = lines.slice(first, end);
  const codes = useMemo(() => highlight(shown, path), [shown.join('\n')]);
  const memories = useLoad((signal) => api('memory', { path: `./${path}`, limit: 1000 }, signal), [path]);
  const noted = new Set(
    memories.data?.memories.flatMap(({ about }) => about.map((link) => link.path === path && link.span?.startLine)),
  );
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = box.current?.querySelector('[aria-selected=true]');
    const [frame, place] = [box.current?.getBoundingClientRect(), row?.getBoundingClientRect()];
    if (!frame || !place || (place.top >= frame.top && place.bottom <= frame.bottom)) return;
    box.current?.scrollBy(0, place.top - frame.top - frame.height / 3);
  }, [line]);
  useLayoutEffect(() => box.current?.focus({ preventScroll: true }), [line, visit.use().id]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const [down, up] = [cursor.current + 1, Math.max(1, cursor.current - 1)];
    const next = { ArrowDown: down, j: down, ArrowUp: up, k: up, Escape: 0 }[event.key];
    if (next === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(lines.length, next)));
  };
  const onClick = ({ target }: MouseEvent): void => {
    const row = (target as Element).closest<HTMLElement>('.line');
    // Dragging over text selects it for copying, so it does not select a line.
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
