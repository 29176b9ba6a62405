// Text by others, references and times. Nothing in the dashboard is ever inserted as markup.
import type { JSX } from 'preact';
import type { FileSymbol } from '../../src/interfaces/http/dashboard/file.ts';
import { live } from '../state/live.ts';
import { href, hrefOf } from '../state/route.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

/** Keeps line breaks, and sets what stands in backticks as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return (
    <span class="prose">
      {text
        .split(/(?<!`)`([^`\n]{1,200})`(?!`)/)
        .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}
    </span>
  );
}

/** Such as "method of Cache". */
export function kindOf({ kind, name, qualified }: FileSymbol): string {
  return qualified === name ? kind : `${kind} of ${qualified.slice(0, -name.length - 1)}`;
}

export function Ref({ to }: { to: string }): JSX.Element {
  return (
    <a class="ref" href={hrefOf(to)}>
      {to}
    </a>
  );
}

export function PathLink({ path }: { path: string }): JSX.Element {
  return (
    <a class="ref" href={href('files', { path: path === './' ? '' : path })}>
      {path}
    </a>
  );
}

export function PathList({ paths }: { paths: readonly string[] }): JSX.Element {
  return (
    <ul class="paths pad" aria-label="Files">
      {paths.map((path) => (
        <li key={path}>
          <PathLink path={path} />
        </li>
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
