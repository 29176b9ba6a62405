// Places the boxes of a diagram and routes its arrows around them, with the Eclipse Layout Kernel in a worker.
import ElkModule, { type ELK, type ELKConstructorArguments, type ElkNode } from 'elkjs/lib/elk-api.js';

export interface Box {
  id: string;
  label: string;
  /** Shown in the list beside the diagram, where the label alone may be ambiguous. */
  fullName?: string;
  detail: string;
  href: string;
  kind: string;
}

export interface Arrow {
  from: string;
  to: string;
  weight: number;
}

export interface Layout {
  width: number;
  height: number;
  /** In the order of the given boxes and arrows. */
  frames: { x: number; y: number; width: number; height: number }[];
  routes: { x: number; y: number }[][];
}

const BOX_HEIGHT = 44;
/** The room for a diagram in a window of 1280 by 800. It is higher than the pane, since scrolling down is easy. */
const ROOM = { width: 790, height: 1000 };

const OPTIONS = {
  'elk.algorithm': 'layered',
  'elk.edgeRouting': 'ORTHOGONAL',
  'elk.aspectRatio': '1.1',
  'elk.padding': '[top=16,left=10,bottom=16,right=10]',
  'elk.spacing.nodeNode': '16',
  'elk.spacing.edgeNode': '12',
  'elk.spacing.edgeEdge': '9',
  'elk.spacing.componentComponent': '16',
  'elk.layered.spacing.nodeNodeBetweenLayers': '34',
  'elk.layered.spacing.edgeNodeBetweenLayers': '16',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '8',
  'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
};

const inRowsOf = (boxes: number, placement: string): Record<string, string> => ({
  'elk.direction': 'DOWN',
  'elk.layered.layering.strategy': 'COFFMAN_GRAHAM',
  'elk.layered.layering.coffmanGraham.layerBound': String(boxes),
  'elk.layered.nodePlacement.strategy': placement,
});

/**
 * The layouts to try: top to bottom, left to right, then narrower and narrower ones. `LINEAR_SEGMENTS` packs boxes more
 * tightly, but bends more arrows.
 */
const VARIANTS: Record<string, string>[] = [
  { 'elk.direction': 'DOWN' },
  { 'elk.direction': 'RIGHT' },
  inRowsOf(4, 'NETWORK_SIMPLEX'),
  inRowsOf(4, 'LINEAR_SEGMENTS'),
  inRowsOf(2, 'LINEAR_SEGMENTS'),
];

// The package is CommonJS, and its types describe the default export as if it were not.
const Elk = ElkModule as unknown as new (options: ELKConstructorArguments) => ELK;
let engine: ELK | undefined;

function startEngine(onError: (error: Error) => void): ELK {
  const worker = new Worker('elk-worker.js');
  worker.onerror = () => {
    engine = undefined;
    onError(new Error('The layout library could not be loaded. Check that the server is running.'));
  };
  return new Elk({ workerFactory: () => worker, algorithms: ['layered'] });
}

const widthOf = ({ label, detail }: Box): number => Math.ceil(22 + Math.max(label.length * 7.9, detail.length * 6.4));

function graphOf(boxes: readonly Box[], arrows: readonly Arrow[], variant: Record<string, string>): ElkNode {
  const nodeOf = (id: string): string => `box${boxes.findIndex((box) => box.id === id)}`;
  return {
    id: 'diagram',
    layoutOptions: { ...OPTIONS, ...variant },
    children: boxes.map((box, index) => ({
      id: `box${index}`,
      width: widthOf(box),
      height: BOX_HEIGHT,
      // Boxes without arrows go last, so that they do not fill the first screen.
      layoutOptions: { 'elk.priority': arrows.some(({ from, to }) => from === box.id || to === box.id) ? '1' : '0' },
    })),
    edges: arrows.map(({ from, to }, index) => ({
      id: `arrow${index}`,
      sources: [nodeOf(from)],
      targets: [nodeOf(to)],
    })),
  };
}

function layoutOf({ width = 0, height = 0, children = [], edges = [] }: ElkNode): Layout {
  return {
    width,
    height,
    frames: children.map(({ x = 0, y = 0, width = 0, height = 0 }) => ({ x, y, width, height })),
    routes: edges.map(({ sections = [] }) =>
      sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]),
    ),
  };
}

/** Takes the first variant that fits the room. If none does, a tall one is preferred to a wide one. */
async function bestLayout(elk: ELK, boxes: readonly Box[], arrows: readonly Arrow[]): Promise<Layout> {
  const tried: Layout[] = [];
  for (const variant of VARIANTS) {
    const layout = layoutOf(await elk.layout(graphOf(boxes, arrows, variant)));
    if (layout.width <= ROOM.width && layout.height <= ROOM.height) return layout;
    tried.push(layout);
  }
  const excess = ({ width, height }: Layout): number => Math.max(width / ROOM.width, height / ROOM.height / 1.5);
  return tried.reduce((best, next) => (excess(next) < excess(best) ? next : best));
}

export function layOut(boxes: readonly Box[], arrows: readonly Arrow[]): Promise<Layout> {
  return new Promise((resolve, reject) => {
    engine ??= startEngine(reject);
    bestLayout(engine, boxes, arrows).then(resolve, reject);
  });
}
