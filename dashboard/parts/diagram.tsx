// Draws a map. Pointing at a box, or giving it the focus, shows all of its arrows.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Arrow, type Box, LABEL_LENGTH, layOut, type Place } from './layout.ts';

type Point = Pick<Place, 'x' | 'y'>;

/** Where the line from the box's centre to the other point leaves the box. */
function rim({ x, y, width, height }: Place, other: Point): Point {
  const share = 0.5 / Math.max(Math.abs(other.x - x) / width, Math.abs(other.y - y) / height);
  return { x: x + (other.x - x) * share, y: y + (other.y - y) * share };
}

function curve(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    return index === 0 ? `M${x} ${y}` : next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return steps.join('');
}

interface Props {
  boxes: Box[];
  arrows: Arrow[];
  active?: string;
  onActive(id?: string): void;
}

export function Diagram({ boxes, arrows, active, onActive }: Props): JSX.Element {
  const { width, height, places, courses } = useMemo(() => layOut(boxes, arrows), [boxes, arrows]);
  const own = arrows.filter(({ from, to }) => from === active || to === active);
  const near = new Set([active, ...own.flatMap(({ from, to }) => [from, to])]);
  const line = (arrow: Arrow): JSX.Element | undefined => {
    const [from, to] = [places.get(arrow.from), places.get(arrow.to)];
    const kind = arrow.from === active ? 'out' : arrow.to === active ? 'in' : 'rest';
    return (
      from &&
      to && (
        <path
          key={`${arrow.from}\0${arrow.to}`}
          class={`arrow ${kind}`}
          d={curve(courses.get(arrow) ?? [rim(from, to), rim(to, from)])}
          stroke-width={Math.min(3, 1 + Math.log10(arrow.weight))}
          marker-end={`url(#${kind})`}
        />
      )
    );
  };
  return (
    <svg
      class={active && places.has(active) ? 'diagram pointed' : 'diagram'}
      viewBox={`0 0 ${width} ${height}`}
      style={{ maxWidth: `${width * 1.1}px`, minWidth: `${width * 0.7}px` }}
      aria-label="Dependencies"
    >
      {['rest', 'in', 'out'].map((kind) => (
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
      <g>{[...new Set([...courses.keys(), ...own])].map(line)}</g>
      {boxes.map(({ id, label, detail, href, kind }) => {
        const place = places.get(id);
        return (
          place && (
            <a
              key={id}
              href={href}
              class={`box ${kind} ${near.has(id) ? 'near' : ''}`}
              aria-label={`${label}, ${detail}`}
              onPointerEnter={() => onActive(id)}
              onPointerLeave={() => onActive()}
              onFocus={() => onActive(id)}
              onBlur={() => onActive()}
            >
              <rect
                x={place.x - place.width / 2}
                y={place.y - place.height / 2}
                width={place.width}
                height={place.height}
                rx="7"
              />
              <text x={place.x} y={place.y - 3}>
                {label.length > LABEL_LENGTH ? `…${label.slice(1 - LABEL_LENGTH)}` : label}
              </text>
              <text x={place.x} y={place.y + 13} class="detail">
                {detail}
              </text>
            </a>
          )
        );
      })}
    </svg>
  );
}
