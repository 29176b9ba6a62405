// The architecture, from folders down to files and the calls among a file's symbols.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isData, isTitle, isType } from '../../src/core/definitions.ts';
import type { Gap } from '../../src/core/gaps.ts';
import { count } from '../../src/core/phrases.ts';
import type { Architecture } from '../../src/features/analysis/architecture.ts';
import type { FileView } from '../../src/interfaces/http/dashboard/file.ts';
import { Panel } from '../parts/controls.tsx';
import { Diagram } from '../parts/diagram.tsx';
import type { Arrow, Box } from '../parts/layout.ts';
import { Empty, Gaps, Loaded } from '../parts/states.tsx';
import { Crumbs, kindOf } from '../parts/text.tsx';
import { api, owner } from '../state/api.ts';
import { useLoad } from '../state/load.ts';
import { href, type Query } from '../state/route.ts';

interface Level {
  noun: string;
  /** The largest first. */
  boxes: Box[];
  /** Some have an end outside this level. */
  arrows: Arrow[];
  gaps: Gap[];
}

const MOST_DRAWN = 40;

async function modulesIn(path: string, signal: AbortSignal): Promise<Level> {
  const report = await api(
    'analyze',
    { report: 'architecture', path: path ? `./${path}` : undefined, limit: 2000 },
    signal,
  );
  const { folder, findings, dependencies, gaps } = report as unknown as Architecture;
  const boxes = findings.map(({ id, ref, kind, files, lines }) => ({
    id,
    label: id.slice(folder.length).replace(/^\*$/, './*'),
    detail: kind === 'file' ? count(lines, 'line') : `${count(files, 'file')}, ${count(lines, 'line')}`,
    href: href('map', { path: ref }),
    kind: kind === 'file' ? 'leaf' : 'group',
  }));
  return { noun: 'Modules', boxes, arrows: dependencies, gaps };
}

async function symbolsIn(path: string, signal: AbortSignal): Promise<Level> {
  const [{ symbols }, { edges, gaps }] = await Promise.all([
    owner<FileView>('file', { path }, signal),
    api('trace', { target: path, direction: 'callees', limit: 10_000 }, signal),
  ]);
  const boxes = symbols
    .filter(({ kind, depth }) => !isTitle(kind) && (depth === 0 || !isData(kind)))
    .sort((a, b) => a.endLine - a.startLine - (b.endLine - b.startLine))
    .map((symbol): [string, Box] => [
      symbol.ref,
      {
        id: symbol.ref,
        label: symbol.name,
        detail: kindOf(symbol),
        href: href('files', { path, line: symbol.line }),
        kind: isType(symbol.kind) ? 'group' : 'leaf',
      },
    ]);
  const arrows = new Map<string, Arrow>();
  for (const { from, to, certainty } of edges) {
    const key = `${from}\0${to}`;
    if (from !== to && certainty !== 'possible')
      arrows.set(key, { from, to, weight: (arrows.get(key)?.weight ?? 0) + 1 });
  }
  // Overloads share a reference; the longest one stands for them.
  return { noun: 'Symbols', boxes: [...new Map(boxes).values()].reverse(), arrows: [...arrows.values()], gaps };
}

function Neighbours({ level: { boxes, arrows }, id }: { level: Level; id: string }): JSX.Element {
  const labelOf = (other: string): string => boxes.find((box) => box.id === other)?.label ?? other;
  return (
    <>
      <h1>{labelOf(id)}</h1>
      {(
        [
          ['Uses', 'from', 'to'],
          ['Used by', 'to', 'from'],
        ] as const
      ).map(([title, here, there]) => {
        const found = arrows.filter((arrow) => arrow[here] === id);
        return (
          <Panel key={title} title={title} aside={<span class="muted">{found.length}</span>}>
            <ul class={`rows ${here}`}>
              {found.slice(0, 15).map((arrow) => (
                <li key={arrow[there]}>
                  <span class="ref grow">{labelOf(arrow[there])}</span>
                  <span class="muted">{arrow.weight}</span>
                </li>
              ))}
            </ul>
          </Panel>
        );
      })}
    </>
  );
}

function Explorer({ level }: { level: Level }): JSX.Element {
  const [inDiagram, setInDiagram] = useState<string>();
  const [inList, setInList] = useState<string>();
  const drawn = useMemo(() => {
    const boxes = level.boxes.slice(0, MOST_DRAWN);
    const ids = new Set(boxes.map(({ id }) => id));
    return { boxes, arrows: level.arrows.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
  }, [level]);
  if (level.boxes.length === 0)
    return (
      <div class="page">
        <Empty title="Nothing to draw">There is no code here that the index can link.</Empty>
        <Gaps gaps={level.gaps} />
      </div>
    );
  return (
    <div class="split map">
      <div class="canvas">
        <Diagram {...drawn} active={inDiagram ?? inList} onActive={setInDiagram} />
      </div>
      <aside aria-label={level.noun}>
        {inDiagram ? (
          <Neighbours level={level} id={inDiagram} />
        ) : (
          <p class="muted">
            Arrows lead to what is used, and only the strongest are drawn. Point at a box to see all of its own; click
            to open it.
            {level.boxes.length > MOST_DRAWN && ` The ${MOST_DRAWN} largest boxes are drawn.`}
          </p>
        )}
        <Panel title={level.noun} aside={<span class="muted">{level.boxes.length}</span>}>
          <div class="list tight">
            {level.boxes.map(({ id, label, detail, href: to }) => (
              <a
                key={id}
                href={to}
                title={`${label}, ${detail}`}
                onPointerEnter={() => setInList(id)}
                onPointerLeave={() => setInList(undefined)}
              >
                <span class="ref grow">{label}</span>
                <span class="muted">{detail.split(' of ')[0]}</span>
              </a>
            ))}
          </div>
        </Panel>
        <Gaps gaps={level.gaps} />
      </aside>
    </div>
  );
}

export function ArchitectureMap({ query: { path = '' } }: { query: Query }): JSX.Element {
  const isFolder = !path || path.endsWith('/');
  const load = useLoad((signal) => (isFolder ? modulesIn : symbolsIn)(path, signal), [path]);
  const inner = path === './' ? '' : path;
  return (
    <div class="full">
      <header class="bar">
        <Crumbs page="map" path={inner} />
        <a href={href('files', { path: inner })}>{isFolder ? 'Files' : 'Source'}</a>
      </header>
      <Loaded load={load}>{(level) => <Explorer key={path} level={level} />}</Loaded>
    </div>
  );
}
