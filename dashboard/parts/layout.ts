// Places the boxes of a map. All arrows at once would be a tangle, so each box's strongest ones give the shape.
import { Graph, layout } from '@dagrejs/dagre';

export interface Box {
  id: string;
  label: string;
  detail: string;
  href: string;
  kind: string;
}

export interface Arrow {
  from: string;
  to: string;
  weight: number;
}

export interface Place {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Layout {
  width: number;
  height: number;
  places: Map<string, Place>;
  /** The course of each arrow that is always drawn. */
  courses: Map<Arrow, { x: number; y: number }[]>;
}

export const LABEL_LENGTH = 28;
const [HEIGHT, GAP, MARGIN] = [44, 14, 20];
const FEW_ARROWS = 16;

const widthOf = ({ label, detail }: Box): number =>
  26 + Math.max(Math.min(label.length, LABEL_LENGTH) * 7.6, detail.length * 6);

function strongest(arrows: readonly Arrow[]): Arrow[] {
  const sorted = arrows.toSorted((a, b) => b.weight - a.weight);
  const [left, entered] = [new Set<string>(), new Set<string>()];
  return sorted.filter(({ from, to }) => {
    const isKept = sorted.length <= FEW_ARROWS || !left.has(from) || !entered.has(to);
    left.add(from);
    entered.add(to);
    return isKept;
  });
}

function layered(boxes: readonly Box[], arrows: readonly Arrow[], rankdir: 'TB' | 'LR'): Layout {
  const graph = new Graph().setGraph({
    rankdir,
    nodesep: boxes.length > 8 ? GAP : 4 * GAP,
    edgesep: 16,
    ranksep: boxes.length > 8 ? 48 : 80,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  // The library keys plain objects by these, where a name such as `constructor` would clash.
  const key = (id: string): string => `/${id}`;
  for (const box of boxes) graph.setNode(key(box.id), { width: widthOf(box), height: HEIGHT });
  for (const { from, to } of arrows) graph.setEdge(key(from), key(to), {});
  if (boxes.length > 0) layout(graph);
  const { width = 0, height = MARGIN } = graph.graph();
  return {
    width,
    height,
    places: new Map(boxes.map(({ id }) => [id, graph.node(key(id))])),
    courses: new Map(arrows.map((arrow) => [arrow, graph.edge(key(arrow.from), key(arrow.to)).points])),
  };
}

/** Takes the direction that suits a screen better. Boxes without arrows follow in rows. */
export function layOut(boxes: readonly Box[], arrows: readonly Arrow[]): Layout {
  const kept = strongest(arrows);
  const linked = new Set(kept.flatMap(({ from, to }) => [from, to]));
  const inGraph = boxes.filter(({ id }) => linked.has(id));
  const [down, across] = [layered(inGraph, kept, 'TB'), layered(inGraph, kept, 'LR')];
  const excess = ({ width, height }: Layout): number => Math.max(width / 900, height / 1500);
  const map = excess(down) <= excess(across) ? down : across;
  const rowWidth = Math.max(map.width, 640);
  let [x, y] = [MARGIN, map.height];
  for (const box of boxes.filter(({ id }) => !linked.has(id))) {
    const width = widthOf(box);
    if (x + width + MARGIN > rowWidth) [x, y] = [MARGIN, y + HEIGHT + GAP];
    map.places.set(box.id, { x: x + width / 2, y: y + HEIGHT / 2, width, height: HEIGHT });
    map.width = Math.max(map.width, x + width + MARGIN);
    map.height = y + HEIGHT + MARGIN;
    x += width + GAP;
  }
  return map;
}
