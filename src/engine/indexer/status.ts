// Reports what the index holds and lacks, and builds all of it ahead of time.
import { type Call, waitFor } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { folderBytes } from '../../platform/store/cache-folders.ts';
import { byPath, type Skipped } from '../../platform/workspace/tree.ts';
import { unlistedEntries } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';
import { type OtherRepository, otherRepositories } from '../../project/repositories.ts';
import { flawGaps } from './coverage.ts';
import { indexOf } from './index.ts';
import { modelOf } from './model.ts';
import { passageCount } from './passages.ts';
import type { Snapshot } from './snapshot.ts';
import { staticVectorsOf } from './static-vectors.ts';
import { vectorsOf } from './vectors.ts';

export interface Status {
  root: string;
  git: boolean;
  files: number;
  /** Files that are not indexed yet. */
  pending: number;
  lines: number;
  symbols: number;
  /** Files per language, the most common first. */
  languages: Record<string, number>;
  model: { name: string; ready: boolean };
  vectors: { done: number; total: number };
  skipped: Skipped[];
  /** The repositories that the `repository` argument can name. */
  repositories: OtherRepository[];
  cache: { folder: string; bytes: number };
  gaps: Gap[];
}

function describe(project: Project, snapshot: Snapshot): Status {
  const { files, pending } = snapshot;
  const { folder } = indexOf(project);
  const model = modelOf(project);
  const unavailable = model.unavailableReason();
  const languages = new Map<string, number>();
  for (const { language } of files) languages.set(language.name, (languages.get(language.name) ?? 0) + 1);
  const total = vectorsOf(project).cardsOf(snapshot).length + (model.folder ? passageCount(files) : 0);
  const backlog =
    vectorsOf(project).backlog(snapshot).length + passageCount(staticVectorsOf(project).backlog(snapshot));
  const next = 'The next query or `codelore index` takes them in.';
  const gaps: Gap[] = flawGaps(files);
  if (unavailable) gaps.unshift({ code: 'no-model', message: `Search ranks by words alone: ${unavailable}.` });
  else if (backlog > 0)
    gaps.unshift({
      code: 'embedding',
      message: `${count(backlog, 'vector')} missing; \`codelore index\` makes them.`,
    });
  if (pending.length > 0)
    gaps.unshift({ code: 'indexing', message: `${count(pending.length, 'file')} not indexed yet. ${next}` });
  return {
    root: project.root,
    git: project.repository !== undefined,
    files: files.length,
    pending: pending.length,
    lines: files.reduce((sum, { facts }) => sum + facts.summary.lineCount, 0),
    symbols: files.reduce((sum, { facts }) => sum + facts.summary.definitionCount, 0),
    languages: Object.fromEntries([...languages].sort((a, b) => b[1] - a[1])),
    model: { name: model.name, ready: !unavailable },
    vectors: { done: total - backlog, total },
    skipped: [...snapshot.skipped, ...(snapshot.commit ? [] : unlistedEntries(project, snapshot))].sort(byPath),
    repositories: otherRepositories(project, snapshot),
    cache: { folder, bytes: folderBytes(folder) + folderBytes(vectorsOf(project).folder) },
    gaps,
  };
}

export async function statusOf(project: Project): Promise<Status> {
  return describe(project, await indexOf(project).cached());
}

export async function buildIndex(
  project: Project,
  request: { vectors: boolean; rebuild?: boolean; revision?: string },
  caller: Call,
): Promise<{ status: Status; snapshot: Snapshot }> {
  const call = { ...caller, maxWaitMs: Number.POSITIVE_INFINITY };
  const model = modelOf(project);
  if (request.rebuild) await indexOf(project).discard();
  const [snapshot, failure] = await Promise.all([
    indexOf(project).snapshot(call, request.revision),
    request.vectors ? model.fetch({ ...call, progress: () => {} }) : undefined,
  ]);
  const vectors = vectorsOf(project);
  if (request.vectors && !model.unavailableReason())
    await staticVectorsOf(project).complete(snapshot, call, call.maxWaitMs);
  // The first round may only join a job that a search started for an earlier snapshot.
  while (request.vectors && !model.unavailableReason() && vectors.backlog(snapshot).length > 0) {
    await waitFor(vectors.fill(snapshot, vectors.backlog(snapshot), 1), call);
  }
  const status = describe(project, snapshot);
  const gaps = status.gaps.map((gap) => (failure && gap.code === 'no-model' ? { ...gap, message: failure } : gap));
  return { status: { ...status, gaps }, snapshot };
}
