// Draws boxes and arrows. The selected box, or the one that is pointed at, stands out with all of its neighbours.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useLoad } from '../../state/load.ts';
import { Loaded } from '../states.tsx';
import type { Arrow, Box, Layout } from './layout.ts';
import { Viewport } from './viewport.tsx';

const ARROW_KINDS = ['rest', 'in', 'out'];

interface Props {
  label: string;
  boxes: Box[];
  arrows: Arrow[];
  /** These arrows are not drawn, but they count when a box's neighbours are highlighted. */
  otherArrows?: Arrow[];
  selected?: string;
  /** The box that a large diagram first scrolls to. By default it is the selected one, or else the topmost. */
  startAt?: string;
  /** If this is set, the first click selects a box and the second opens it. Otherwise the first click opens it. */
  onSelect?(id: string): void;
}

function Drawing({
  layout,
  label,
  boxes,
  arrows,
  otherArrows = [],
  selected,
  startAt = selected,
  onSelect,
}: Props & { layout: Layout }): JSX.Element {
  const [pointed, setPointed] = useState<string>();
  const active = boxes.find(({ id }) => id === (selected ?? pointed))?.id;
  const all = [...arrows, ...otherArrows];
  const relationOf = (id: string): string => {
    if (id === active) return 'active';
    if (all.some(({ from, to }) => from === active && to === id)) return 'out';
    return all.some(({ from, to }) => from === id && to === active) ? 'in' : 'rest';
  };
  const chosen = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => void chosen.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }), [selected]);
  const onClick = (event: MouseEvent, id: string): void => {
    if (!onSelect || id === selected || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onSelect(id);
  };
  const start =
    layout.frames[boxes.findIndex(({ id }) => id === startAt)] ?? layout.frames.toSorted((a, b) => a.y - b.y)[0];
  return (
    <Viewport
      width={layout.width}
      height={layout.height}
      start={start}
      class={active ? 'diagram pointed' : 'diagram'}
      label={label}
    >
      {ARROW_KINDS.map((kind) => (
        <marker
          key={kind}
          id={kind}
          class={kind}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4 0 8z" />
        </marker>
      ))}
      {arrows.map(({ from, to, weight }, index) => {
        const kind = from === active ? 'out' : to === active ? 'in' : 'rest';
        return (
          <polyline
            key={`${from}\0${to}`}
            class={`arrow ${kind}`}
            points={layout.routes[index]?.map(({ x, y }) => `${x},${y}`).join(' ')}
            stroke-width={Math.min(2.5, 1 + Math.log10(weight))}
            marker-end={`url(#${kind})`}
          />
        );
      })}
      {boxes.map(({ id, label, detail, href, kind }, index) => {
        const { x = 0, y = 0, width = 0, height = 0 } = layout.frames[index] ?? {};
        return (
          <a
            key={id}
            ref={id === selected ? chosen : undefined}
            href={href}
            class={`box ${kind} ${relationOf(id)}`}
            aria-label={`${label}, ${detail}`}
            aria-current={id === selected}
            onClick={(event) => onClick(event, id)}
            onPointerEnter={() => setPointed(id)}
            onPointerLeave={() => setPointed(undefined)}
          >
            <title>{id}</title>
            <rect x={x} y={y} width={width} height={height} rx="7" />
            <text x={x + width / 2} y={y + 19}>
              {label}
            </text>
            <text x={x + width / 2} y={y + 35} class="detail">
              {detail}
            </text>
          </a>
        );
      })}
    </Viewport>
  );
}

export function Diagram(props: Props): JSX.Element {
  const shape = JSON.stringify([props.boxes, props.arrows]);
  // `useLoad` runs again whenever the window gets the focus, so the layout is kept until the shape changes.
  const known = useMemo((): { layout?: Layout } => ({}), [shape]);
  const load = useLoad(async () => {
    known.layout ??= await (await import('./layout.ts')).layOut(props.boxes, props.arrows);
    return known.layout;
  }, [shape]);
  return <Loaded load={load}>{(layout) => <Drawing {...props} layout={layout} />}</Loaded>;
}
