// The architecture, from folders down to files and the calls among a file's symbols.
import type { JSX } from 'preact';
import { Callers } from '../../parts/callers.tsx';
import { Panel } from '../../parts/controls.tsx';
import { Diagram } from '../../parts/diagram/diagram.tsx';
import type { Arrow, Box } from '../../parts/diagram/layout.ts';
import { Empty, Gaps, Loaded } from '../../parts/states.tsx';
import { Breakable, Crumbs } from '../../parts/text.tsx';
import { useLoad } from '../../state/load.ts';
import { href, hrefOf, type Query, replaceQuery } from '../../state/route.ts';
import { folderOf, isFolder, type Level, loadLevel } from './levels.ts';

const MAX_BOXES = 40;
const FEW_ARROWS = 30;

const select = (box?: string): void => replaceQuery({ box });

/**
 * Keeps each arrow that is the first in the list to touch one of its ends. `keysOf` says which ends count as the same.
 */
function firstPerEndpoint(arrows: readonly Arrow[], keysOf: (arrow: Arrow) => [string, string]): Arrow[] {
  const seen = new Set<string>();
  return arrows.filter((arrow) => {
    const [from, to] = keysOf(arrow);
    return seen.size < seen.add(from).add(to).size;
  });
}

/**
 * Too many arrows are unreadable, so each box keeps only its heaviest incoming and outgoing arrow. If that is still too
 * many, it keeps one.
 */
function strongest(arrows: readonly Arrow[]): Arrow[] {
  const sorted = arrows.toSorted((a, b) => b.weight - a.weight);
  const inAndOut = firstPerEndpoint(sorted, ({ from, to }) => [`out ${from}`, `in ${to}`]);
  return (
    [sorted, inAndOut].find(({ length }) => length <= FEW_ARROWS) ??
    firstPerEndpoint(sorted, ({ from, to }) => [from, to])
  );
}

function Entry({ box, aside }: { box: Box; aside?: string | number }): JSX.Element {
  return (
    <button type="button" title={box.id} onClick={() => select(box.id)}>
      <span class="ref">
        <Breakable text={box.fullName ?? box.label} />
      </span>
      <span class="muted">{aside}</span>
    </button>
  );
}

interface NeighboursProps {
  title: string;
  level: Level;
  box: Box;
  /** Which end of the arrows touches the selected box. */
  end: 'from' | 'to';
}

function Neighbours({ title, level: { boxes, arrows }, box, end }: NeighboursProps): JSX.Element {
  const found = arrows.filter((arrow) => arrow[end] === box.id);
  return (
    <Panel title={title} aside={<span class="muted">{found.length}</span>}>
      <div class={`list tight ${end}`}>
        {found.map(({ from, to, weight }) => {
          const id = end === 'from' ? to : from;
          const other = boxes.find((one) => one.id === id);
          return other ? (
            <Entry key={id} box={other} aside={weight} />
          ) : (
            <a key={id} href={id.includes('#') ? hrefOf(id) : href('map', { path: id })} title={id}>
              <span class="ref">
                <Breakable text={id.includes('#') ? id.slice(id.lastIndexOf('/', id.indexOf('#')) + 1) : id} />
              </span>
              <span class="muted">{weight}</span>
            </a>
          );
        })}
      </div>
    </Panel>
  );
}

function Selection({ level, box }: { level: Level; box: Box }): JSX.Element {
  const symbol = level.symbols?.find(({ ref }) => ref === box.id);
  return (
    <>
      <h1>
        {box.id.slice(box.id.lastIndexOf('#') + 1)} <small>{box.detail}</small>
      </h1>
      <div class="bar">
        <a class="grow" href={box.href}>
          Open
        </a>
        <button type="button" onClick={() => select()}>
          Close
        </button>
      </div>
      <Neighbours title={symbol ? 'Calls' : 'Uses'} level={level} box={box} end="from" />
      {symbol ? (
        <Callers path={level.path} symbol={symbol} />
      ) : (
        <Neighbours title="Used by" level={level} box={box} end="to" />
      )}
      <p class="muted">
        A number beside a name counts {symbol ? 'calls' : 'pairs of files in which one uses the other'}.
      </p>
    </>
  );
}

function Explorer({ level, selected }: { level: Level; selected?: string }): JSX.Element {
  const boxes = level.boxes.slice(0, MAX_BOXES);
  const ids = new Set(boxes.map(({ id }) => id));
  const inside = level.arrows.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const drawn = strongest(inside);
  const chosen = level.boxes.find(({ id }) => id === selected);
  if (boxes.length === 0)
    return (
      <div class="page">
        <Empty title="Nothing to draw">
          Tests are left out of the map, and so are files in languages that the index does not link.
        </Empty>
        <Gaps gaps={level.gaps} />
      </div>
    );
  return (
    <div class="split map">
      <div class="pane">
        <Diagram
          label="Dependencies"
          boxes={boxes}
          arrows={drawn}
          otherArrows={inside}
          selected={chosen?.id}
          onSelect={select}
        />
      </div>
      <aside aria-label={level.noun}>
        {chosen ? (
          <Selection level={level} box={chosen} />
        ) : (
          <p class="muted">
            Arrows lead to what is used. Click a box to see all that it uses and all that uses it, and again to open it.
            {drawn.length < inside.length && ` The strongest ${drawn.length} of ${inside.length} arrows are drawn.`}
            {level.boxes.length > MAX_BOXES && ` The ${MAX_BOXES} largest boxes are drawn.`}
          </p>
        )}
        <Panel title={level.noun} aside={<span class="muted">{level.boxes.length}</span>}>
          <div class="list tight">
            {level.boxes.map((box) => (
              <Entry key={box.id} box={box} aside={box.detail.split(' of ')[0]} />
            ))}
          </div>
        </Panel>
        <Gaps gaps={level.gaps} />
      </aside>
    </div>
  );
}

export function ArchitectureMap({ query: { path = '', box } }: { query: Query }): JSX.Element {
  const load = useLoad((signal) => loadLevel(path, signal), [path]);
  const shown = (load.data?.path ?? path).replace(/^\.\/$/, '');
  return (
    <div class="full">
      <header class="bar">
        <Crumbs page="map" path={shown} />
        <a href={href('files', { path: folderOf(shown) })}>{isFolder(path) ? 'Files' : 'Source'}</a>
      </header>
      <Loaded load={load}>{(level) => <Explorer key={path} level={level} selected={box} />}</Loaded>
    </div>
  );
}
