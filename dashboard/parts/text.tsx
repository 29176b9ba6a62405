// Prose, references, paths and times. Nothing in the dashboard is ever inserted as markup.
import type { JSX } from 'preact';
import type { FileSymbol } from '../../src/interfaces/http/dashboard/file.ts';
import { live } from '../state/live.ts';
import { href, hrefOf } from '../state/route.ts';
import { marked } from './highlight.tsx';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

/** A fenced block, a heading or a code span of Markdown. Its one group makes `split` keep each match. */
const MARKDOWN = /(^```[^`\n]*\n(?:(?!```).*\n)*```$\n?|^#{1,6} .+|(?<!`)`[^`\n]{1,200}`(?!`))/m;
const LINK = /(\b(?:commit|pr|issue|comment|memory):\w+|\bhttps?:\/\/[^\s"]+)/;

/** Keeps line breaks, and styles Markdown's code and headings. Matches of `pattern` are marked. */
export function Prose({ text, pattern }: { text: string; pattern?: RegExp }): JSX.Element {
  const pieces = text.replaceAll('\r\n', '\n').split(MARKDOWN);
  return (
    <span class="prose">
      {pieces.map((piece, index) => {
        if (index % 2 === 0) return marked(piece, pattern);
        if (piece.startsWith('#')) return <b key={index}>{marked(piece.replace(/^#+ /, ''), pattern)}</b>;
        const isBlock = piece.startsWith('```');
        const code = isBlock ? piece.slice(piece.indexOf('\n') + 1, piece.lastIndexOf('```')) : piece.slice(1, -1);
        return (
          <code key={index} class={isBlock ? 'block' : undefined}>
            {marked(code, pattern)}
          </code>
        );
      })}
    </span>
  );
}

/** Shows a line of an answer, and turns its references to records and its web addresses into links. */
export function Linked({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text.split(LINK).map((piece, index) => {
        if (index % 2 === 0) return <Prose key={index} text={piece} />;
        if (!piece.startsWith('http')) return <Ref key={index} to={piece} />;
        return (
          <a key={index} class="ref" href={piece} target="_blank" rel="noreferrer">
            {piece}
          </a>
        );
      })}
    </>
  );
}

/** Describes a symbol's kind, as in "method of Cache". */
export function kindOf({ kind, name, qualified }: FileSymbol): string {
  return qualified === name ? kind : `${kind} of ${qualified.slice(0, -name.length - 1)}`;
}

/** A path or a name that wraps between its parts, and not in the middle of a word. */
export function Breakable({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/(?<=\/)|(?=[#_]|\.\w{5})/)
        .flatMap((part, index) => (index > 0 ? [<wbr key={index} />, part] : part))}
    </>
  );
}

export function Ref({ to }: { to: string }): JSX.Element {
  return (
    <a class="ref" href={hrefOf(to)}>
      <Breakable text={to} />
    </a>
  );
}

export function PathLink({ path }: { path: string }): JSX.Element {
  return (
    <a class="ref" href={href('files', { path: path === './' ? '' : path })}>
      <Breakable text={path} />
    </a>
  );
}

/** Lays paths out in columns as wide as the longest one. `asText` omits the links, for files that may not exist yet. */
export function PathList({ paths, asText }: { paths: readonly string[]; asText?: boolean }): JSX.Element {
  const longest = paths.reduce((most, { length }) => Math.max(most, length), 24);
  return (
    <ul class="paths ref" aria-label="Files" style={{ columnWidth: `${longest + 1}ch` }}>
      {paths.map((path) => (
        <li key={path}>{asText ? path : <PathLink path={path} />}</li>
      ))}
    </ul>
  );
}

export function When({ time }: { time: string }): JSX.Element | null {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  if (Number.isNaN(seconds)) return null;
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  const near = unit ? relative.format(Math.round(seconds / unit[1]), unit[0]) : seconds > 5 ? 'soon' : 'just now';
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {Math.abs(seconds) > 30 * 86_400 ? time.slice(0, 10) : near}
    </time>
  );
}

export function Crumbs({ page, path }: { page: string; path: string }): JSX.Element {
  const parts = path.match(/[^/]+\/?/g) ?? [];
  return (
    <nav class="crumbs" aria-label="Path">
      <a href={href(page)}>{live.use().name}/</a>
      {parts.map((part, index) => (
        <a key={index} href={href(page, { path: parts.slice(0, index + 1).join('') })}>
          {part}
        </a>
      ))}
    </nav>
  );
}
