// A Mermaid flowchart of the heaviest dependencies. Names appear only in labels, with special characters escaped.

interface Arrow {
  from: string;
  to: string;
  weight: number;
}

/** A diagram with more arrows than this is unreadable. */
const MAX_ARROWS = 24;

const escaped = (name: string): string => name.replace(/[^\p{L}\p{N}./-]/gu, (sign) => `#${sign.codePointAt(0)};`);

/** `arrows` come heaviest first. Each module's heaviest is drawn before any second one, so that most modules show. */
export function flowchart(arrows: readonly Arrow[], labelOf: (path: string) => string): string {
  const sources = new Set<string>();
  const firsts = arrows.filter(({ from }) => !sources.has(from) && sources.add(from)).slice(0, MAX_ARROWS * 0.75);
  const drawn = [...new Set([...firsts, ...arrows])].slice(0, MAX_ARROWS);
  const ids = new Map<string, string>();
  const node = (path: string): string => {
    const known = ids.get(path);
    if (known) return known;
    ids.set(path, `m${ids.size}`);
    return `${ids.get(path)}["${escaped(labelOf(path))}"]`;
  };
  return [
    'flowchart LR',
    ...drawn.map(({ from, to, weight }) => `${node(from)} -->|${weight}| ${node(to)}`),
    ...(drawn.length < arrows.length ? [`%% ${drawn.length} of ${arrows.length} dependencies`] : []),
  ].join('\n');
}
