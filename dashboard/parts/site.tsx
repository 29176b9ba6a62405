// Lists of source lines, such as the callers of a function. Each links to its line.
import type { JSX } from 'preact';
import type { TraceEdge } from '../../src/engine/graph/trace-result.ts';
import { useKeptNumber } from '../state/place.ts';
import { href } from '../state/route.ts';
import { More } from './states.tsx';
import { Breakable } from './text.tsx';

export interface Site {
  path: string;
  line: number;
  text: string;
  /** The definition that holds the line. */
  name?: string;
  tag?: string;
}

export function siteOf({ from, site, certainty }: TraceEdge): Site {
  const name = from.startsWith(`${site.path}#`) ? from.slice(site.path.length + 1) : undefined;
  return { ...site, name, tag: certainty === 'exact' ? undefined : certainty };
}

/** `name` must be unique on the page: the number of rows shown is kept under it. */
export function Sites({ name: list, sites, first = 4 }: { name: string; sites: Site[]; first?: number }): JSX.Element {
  const [shown, setShown] = useKeptNumber(list, first);
  return (
    <>
      {sites.slice(0, shown).map(({ path, line, text, name, tag }, index) => (
        <a key={index} class="site" href={href('files', { path, line })} title={name ? `${path}#${name}` : path}>
          <span class="bar">
            <b>
              <Breakable text={name ?? path} />
            </b>
            {tag && <span class="tag">{tag}</span>}
            <span class="muted">{name ? `${path.split('/').at(-1)}:${line}` : `line ${line}`}</span>
          </span>
          <code>{text}</code>
        </a>
      ))}
      <More shown={shown} total={sites.length} onMore={() => setShown(shown + 50)} />
    </>
  );
}
