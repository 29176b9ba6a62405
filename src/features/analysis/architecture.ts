// The `architecture` report: the modules of a folder, how they depend on each other, and where the program starts.
import type { Call } from '../../core/call.ts';
import { count, someOf } from '../../core/phrases.ts';
import { describeParts, partsOf } from '../../engine/graph/application/summary.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { graphGaps, nothingToReport } from './coverage.ts';
import { fileDependencies } from './dependencies.ts';
import { type EntryPoint, entryPoints } from './entry-points.ts';
import { flowchart } from './mermaid.ts';
import { childOf, commonFolder, modulesOf } from './modules.ts';
import { addTo, isOwnCode, openPass, type Pass } from './pass.ts';
import type { Finding, Report, ReportRequest } from './report.ts';
import { shortNamer } from './short-names.ts';

/** Pass its `ref` as `path` to drill down. */
export interface Module extends Finding {
  /** Its name in `dependencies`: `src/http/`, `src/cache.ts`, or `src/*` for the files directly in a folder. */
  id: string;
  kind: 'folder' | 'file' | 'files';
  files: number;
  lines: number;
}

export interface Dependency {
  from: string;
  to: string;
  /** The number of file pairs in which one depends on the other. */
  weight: number;
  /** The end that lies outside `path`, and so is not among the findings. */
  outside?: 'from' | 'to';
}

export interface Architecture extends Report<Module> {
  /** The folder that holds every module, with its final slash; empty for the root. */
  folder: string;
  /** Ordered by weight, heaviest first. */
  dependencies: Dependency[];
  entryPoints: EntryPoint[];
  mermaid: string;
}

/** With fewer dependencies than this inside the folder, the diagram has room for its neighbours. */
const FEW_ARROWS = 12;

async function dependenciesOf(pass: Pass, modules: Map<string, IndexedFile[]>, folder: string): Promise<Dependency[]> {
  const inside = new Map([...modules].flatMap(([id, files]) => files.map((file) => [file, id] as const)));
  // A file outside the folder is named by the level at which its path diverges from the folder's.
  const idOf = (file: IndexedFile): string => {
    const own = inside.get(file);
    if (own || file.path.startsWith(folder)) return own ?? file.path;
    return childOf(commonFolder([file, { path: folder }]), file.path);
  };
  const found = new Map<string, Dependency>();
  for (const [file, used] of await fileDependencies(pass)) {
    for (const other of used) {
      const outside = !inside.has(file) ? 'from' : inside.has(other) ? undefined : 'to';
      if (outside && !(outside === 'to' ? isOwnCode(other) : isOwnCode(file) && inside.has(other))) continue;
      const [from, to] = [idOf(file), idOf(other)];
      const dependency = found.get(`${from}\0${to}`) ?? { from, to, weight: 0, ...(outside && { outside }) };
      dependency.weight++;
      if (from !== to) found.set(`${from}\0${to}`, dependency);
    }
    await pass.pace();
  }
  const sizes = new Map([...modules].map(([id, files]) => [id, files.reduce((sum, { size }) => sum + size, 0)]));
  const bulk = ({ from, to }: Dependency): number => (sizes.get(from) ?? 1) * (sizes.get(to) ?? 1);
  return [...found.values()].sort((a, b) => b.weight - a.weight || bulk(b) - bulk(a));
}

export async function architectureReport(project: Project, { path }: ReportRequest, call: Call): Promise<Architecture> {
  const inScope = pathFilter(project.root, path);
  const pass = await openPass(project, call);
  const gaps = graphGaps(pass.graph, inScope);
  const scoped = pass.graph.files.filter((file) => inScope(file.path) && file.purpose !== 'test');
  // If the path holds only examples or tests, the user means those.
  const files = scoped.some(isOwnCode) ? scoped.filter(isOwnCode) : scoped;
  if (files.length === 0)
    return { ...nothingToReport(path, gaps), folder: '', dependencies: [], entryPoints: [], mermaid: 'flowchart LR' };

  const [folder, modules] = [commonFolder(files), modulesOf(files, !path || path.startsWith('!'))];
  const dependencies = await dependenciesOf(pass, modules, folder);
  const labelOf = shortNamer([...modules.keys(), ...dependencies.flatMap(({ from, to }) => [from, to])]);
  const [uses, users] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { from, to, weight } of dependencies) {
    addTo(uses, from, `${labelOf(to)} ${weight}`);
    addTo(users, to, from);
    await pass.pace();
  }
  const parts = await partsOf(pass.graph);
  const partsIn = (id: string): string =>
    describeParts(parts, (own) => !!modules.get(id)?.some((file) => file.path === own));
  const findings = [...modules].map(([id, held]): Module => {
    const kind = id === held[0]?.path ? 'file' : id.endsWith('/') ? 'folder' : 'files';
    const lines = held.reduce((sum, { facts }) => sum + facts.summary.lineCount, 0);
    const text = [
      `${kind === 'file' ? '' : `${count(held.length, kind === 'files' ? 'loose file' : 'file')}, `}${count(lines, 'line')}`,
      ...(partsIn(id) ? [partsIn(id)] : []),
      ...(users.has(id) ? [`used by ${users.get(id)?.length}`] : []),
      ...(uses.has(id) ? [`uses ${someOf(uses.get(id) ?? [])}`] : []),
    ].join('; ');
    return { ref: kind === 'files' ? id.slice(0, -1) || './' : id, text, id, kind, files: held.length, lines };
  });
  const shown = new Set(files.map((file) => file.path));
  const entries = (await entryPoints(pass)).filter((entry) => shown.has(entry.path));
  const listed = (kind: EntryPoint['kind'], label: string): string[] => {
    const paths = entries.filter((entry) => entry.kind === kind).map((entry) => entry.path);
    return paths.length > 0 ? [`${label}: ${someOf(paths, 4)}`] : [];
  };
  const application = describeParts(parts, (own) => !path || inScope(own));
  const inner = dependencies.filter(({ outside }) => !outside);
  return {
    summary: `${count(files.length, 'source file')} in ${folder || 'the project'}, tests aside. A weight counts pairs of files; \`path\` opens a module.`,
    findings: findings.sort((a, b) => b.lines - a.lines),
    remarks: [
      ...(application ? [`${application}: see the reports routes, tables and env.`] : []),
      ...listed('program', 'Programs'),
      ...listed('package', 'Package entry points'),
    ],
    gaps,
    folder,
    dependencies,
    entryPoints: entries,
    mermaid: flowchart(inner.length < FEW_ARROWS ? [...new Set([...inner, ...dependencies])] : inner, (id) =>
      partsIn(id) ? `${labelOf(id)}: ${partsIn(id)}` : labelOf(id),
    ),
  };
}
