// A unified diff with line numbers. What is not a diff, such as a command or a message, shows as it is.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { More } from './states.tsx';

interface Row {
  kind: 'plain' | 'file' | 'hunk' | 'same' | 'added' | 'removed';
  text: string;
  old?: number;
  fresh?: number;
}

const PAGE = 2000;

function heading(before: string, after: string): string {
  const [from, to] = [before.replace(/^--- (?:a\/)?/, ''), after.replace(/^\+\+\+ (?:b\/)?/, '')];
  if (from === '/dev/null') return `${to} (new)`;
  return to === '/dev/null' ? `${from} (deleted)` : from === to ? to : `${from} → ${to}`;
}

/** A hunk's counts say where it ends, so a removed line that starts with dashes is not taken for a heading. */
function rowsOf(text: string): Row[] {
  const lines = text.trimEnd().split('\n');
  const rows: Row[] = [];
  let [old, oldEnd, fresh, freshEnd] = [0, 0, 0, 0];
  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = ''] = [lines[index], lines[index + 1]];
    const hunk = /^@@ -(\d+),(\d+) \+(\d+),(\d+) @@$/.exec(line);
    if (hunk) {
      [old, fresh] = [Number(hunk[1]), Number(hunk[3])];
      [oldEnd, freshEnd] = [old + Number(hunk[2]), fresh + Number(hunk[4])];
      rows.push({ kind: 'hunk', text: line });
    } else if (line[0] === '-' && old < oldEnd) rows.push({ kind: 'removed', text: line, old: old++ });
    else if (line[0] === '+' && fresh < freshEnd) rows.push({ kind: 'added', text: line, fresh: fresh++ });
    else if (line[0] === ' ' && old < oldEnd) rows.push({ kind: 'same', text: line, old: old++, fresh: fresh++ });
    else if (line.startsWith('--- ') && next.startsWith('+++ ')) {
      rows.push({ kind: 'file', text: heading(line, next) });
      index++;
    } else if (!/^index [\da-f]{40}\.\.[\da-f]{40}$/.test(line))
      rows.push({ kind: next.startsWith('@@ -') && line[0] !== '\\' ? 'file' : 'plain', text: line });
  }
  return rows;
}

export function Diff({ text }: { text: string }): JSX.Element {
  const rows = useMemo(() => rowsOf(text), [text]);
  const [shown, setShown] = useState(PAGE);
  return (
    <div class="diff">
      {rows.slice(0, shown).map(({ kind, text, old, fresh }, index) => (
        <div key={index} class={kind}>
          <i>{old}</i>
          <i>{fresh}</i>
          <code>{text}</code>
        </div>
      ))}
      <More shown={shown} total={rows.length} onMore={() => setShown(shown + PAGE)} />
    </div>
  );
}
