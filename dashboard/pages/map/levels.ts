// What one level of the map holds: a folder's modules, or a file's symbols.
import { isData, isTitle, isType } from '../../../src/core/definitions.ts';
import type { Gap } from '../../../src/core/gaps.ts';
import { count } from '../../../src/core/phrases.ts';
import type { Architecture } from '../../../src/features/analysis/architecture.ts';
import { shortNamer } from '../../../src/features/analysis/short-names.ts';
import type { FileSymbol, FileView } from '../../../src/interfaces/http/dashboard/file.ts';
import type { Arrow, Box } from '../../parts/diagram/layout.ts';
import { kindOf } from '../../parts/text.tsx';
import { api, owner } from '../../state/api.ts';
import { href } from '../../state/route.ts';

export interface Level {
  noun: string;
  /** It is deeper than the requested path if all of that path's code is in one subfolder. */
  path: string;
  /** Ordered by size, the largest first. */
  boxes: Box[];
  /** Some arrows start or end outside this level. */
  arrows: Arrow[];
  /** Set for a file. Its arrows are only the calls that its own symbols make. */
  symbols?: FileSymbol[];
  gaps: Gap[];
}

/** `src/*` stands for the files directly in `src/`. */
const LOOSE_FILES = /(?<=^|\/)\*$/;

/** If any path of a level is longer than this, all are shortened. */
const MAX_WHOLE_PATH = 24;

export const folderOf = (path: string): string => path.replace(LOOSE_FILES, '').replace(/^\.\/$/, '');
export const isFolder = (path: string): boolean => !path || path.endsWith('/') || LOOSE_FILES.test(path);

async function modulesIn(path: string, signal: AbortSignal): Promise<Level> {
  const input = { report: 'architecture', path: path ? `./${folderOf(path)}` : undefined, limit: 2000 } as const;
  const { folder, findings, dependencies, gaps } = (await api('analyze', input, signal)) as unknown as Architecture;
  const isLoose = LOOSE_FILES.test(path);
  const modules = findings.filter(({ kind }) => !isLoose || kind === 'file');
  const paths = modules.map(({ id }) => id.slice(folder.length));
  const nameOf = paths.some(({ length }) => length > MAX_WHOLE_PATH) ? shortNamer(paths) : (whole: string) => whole;
  const boxes = modules.map(({ id, kind, files, lines }) => {
    const whole = id.slice(folder.length);
    return {
      id,
      label: whole === '*' ? './*' : nameOf(whole) === whole ? whole : `…/${nameOf(whole)}`,
      fullName: whole === '*' ? undefined : whole,
      detail: kind === 'file' ? count(lines, 'line') : count(files, 'file'),
      href: href('map', { path: id }),
      kind: kind === 'file' ? 'leaf' : 'group',
    };
  });
  return { noun: 'Modules', path: isLoose || boxes.length === 0 ? path : folder, boxes, arrows: dependencies, gaps };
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
        fullName: symbol.qualified,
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
  // Overloads share a reference; only the longest one is drawn.
  return {
    noun: 'Symbols',
    path,
    boxes: [...new Map(boxes).values()].reverse(),
    arrows: [...arrows.values()],
    symbols,
    gaps,
  };
}

export const loadLevel = (path: string, signal: AbortSignal): Promise<Level> =>
  (isFolder(path) ? modulesIn : symbolsIn)(path, signal);
