// Zoom, pan and fit. Panning is the pane's own scrolling, so keys, touch and the wheel work as they do elsewhere.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKeptNumber } from '../../state/place.ts';
import type { Layout } from './layout.ts';

const [MIN_ZOOM, MAX_ZOOM, MAX_FITTED_ZOOM, STEP] = [0.1, 3, 1.25, 1.25];

interface Props {
  width: number;
  height: number;
  /** The part of the picture that is centred at first, as far as the pane can scroll. */
  start?: Layout['frames'][number];
  class: string;
  label: string;
  children: ComponentChildren;
}

export function Viewport({ width, height, start, class: className, label, children }: Props): JSX.Element {
  const pane = useRef<HTMLDivElement>(null);
  // At zoom 1 the text has its smallest readable size, so a large diagram starts there and scrolls.
  const [zoom, setZoom] = useKeptNumber('zoom', 1);
  useLayoutEffect(() => {
    if (!pane.current || !start) return;
    const [x, y] = [start.x + start.width / 2, start.y + start.height / 2];
    pane.current.scrollTo(x * zoom - pane.current.clientWidth / 2, y * zoom - pane.current.clientHeight / 2);
  }, []);
  const afterZoom = useRef<() => void>();
  useLayoutEffect(() => {
    afterZoom.current?.();
    afterZoom.current = undefined;
  }, [zoom]);

  /** The point under the pointer, or else the middle of the pane, stays where it is. */
  const zoomTo = (wanted: number, pointer?: MouseEvent): void => {
    const [box, picture] = [pane.current, pane.current?.firstElementChild];
    if (!box || !picture) return;
    const [frame, before] = [box.getBoundingClientRect(), picture.getBoundingClientRect()];
    const [x, y] = pointer
      ? [pointer.clientX, pointer.clientY]
      : [frame.x + frame.width / 2, frame.y + frame.height / 2];
    afterZoom.current = () => {
      const after = picture.getBoundingClientRect();
      const scale = after.width / before.width;
      box.scrollBy(after.x + (x - before.x) * scale - x, after.y + (y - before.y) * scale - y);
    };
    setZoom(Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, wanted)));
  };
  const fit = (): void => {
    const { offsetWidth = width, offsetHeight = height } = pane.current ?? {};
    zoomTo(Math.min(MAX_FITTED_ZOOM, (offsetWidth - 2) / width, (offsetHeight - 2) / height));
  };
  const onWheel = (event: WheelEvent): void => {
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(zoom * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 40)), event);
  };
  const onPointerDown = ({ target, pointerId, pointerType }: PointerEvent): void => {
    if (pointerType === 'mouse' && !(target as Element).closest('a')) pane.current?.setPointerCapture(pointerId);
  };
  const onPointerMove = ({ pointerId, pointerType, movementX, movementY }: PointerEvent): void => {
    if (pointerType === 'mouse' && pane.current?.hasPointerCapture(pointerId))
      pane.current.scrollBy(-movementX, -movementY);
  };
  return (
    <div class="viewport">
      <div ref={pane} class="canvas" onWheel={onWheel} onPointerDown={onPointerDown} onPointerMove={onPointerMove}>
        <svg
          class={className}
          viewBox={`0 0 ${width} ${height}`}
          width={width * zoom}
          height={height * zoom}
          aria-label={label}
        >
          {children}
        </svg>
      </div>
      <div class="zoom bar">
        <button type="button" aria-label="Zoom out" onClick={() => zoomTo(zoom / STEP)}>
          −
        </button>
        <button type="button" aria-label="Actual size" onClick={() => zoomTo(1)}>
          {Math.round(zoom * 100)}%
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomTo(zoom * STEP)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
    </div>
  );
}
