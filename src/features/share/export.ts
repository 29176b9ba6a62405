// Carries out `export` and `publish`.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Call } from '../../core/call.ts';
import { refOf } from '../../core/discussion.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import { audited } from '../../project/policy/audited.ts';
import type { Project } from '../../project/project.ts';
import { exportDiscussions } from '../discussions/portable.ts';
import { exportMemories } from '../memory/transfer.ts';
import { type Archive, readArchive, writeArchive } from './archive.ts';
import { sourceOfProject, whyOtherProject } from './source.ts';

export interface ExportRequest {
  personal?: boolean;
  authors?: boolean;
  force?: boolean;
  /** A published archive is meant for others, so it is never owner-only. */
  published?: boolean;
}

export interface Exported {
  file: string;
  bytes: number;
  memories: number;
  discussions: number;
  gaps: Gap[];
}

/** People and agents write absolute paths into memories, which must not leave the machine. */
function withoutMachinePaths(text: string, root: string): string {
  const pattern = (path: string): string =>
    `(?<![\\w.-])${path.replace(/[\\/]|[^\w]/g, (mark) => (/[\\/]/.test(mark) ? '[\\\\/]+' : `\\${mark}`))}(?![\\w-]|\\.\\w)`;
  const inRoot = text.replace(new RegExp(pattern(root), 'g'), '.');
  return homedir().length > 3 ? inRoot.replace(new RegExp(pattern(homedir()), 'g'), '~') : inRoot;
}

/** Team memories do not count as lost, since git has them. */
function lostByReplacing(old: Archive, next: Archive): string[] {
  const refsOf = ({ memories, discussions }: Archive): string[] => [
    ...memories.flatMap(({ id, scope }) => (scope === 'personal' ? `memory:${id}` : [])),
    ...(discussions?.records.map(({ discussion }) => refOf(discussion)) ?? []),
  ];
  const kept = new Set([...refsOf(next), ...(next.discussions?.purged ?? [])]);
  return refsOf(old).filter((ref) => !kept.has(ref));
}

async function refuseToReplace(project: Project, file: string, next: Archive): Promise<void> {
  const refuse = (why: string): never => {
    throw new LoreError('conflict', `${file} was left as it is: ${why} --force replaces it.`);
  };
  let old: Archive;
  try {
    old = readArchive(file);
  } catch {
    return refuse('it is not an archive that this version can read.');
  }
  const foreign = await whyOtherProject(project, old.source, old.discussions?.origin);
  if (foreign) refuse(`${foreign}.`);
  const lost = lostByReplacing(old, next);
  if (lost.length > 0)
    refuse(`it holds ${someOf(lost)}, which this one would lack. \`codelore join --merge\` imports them;`);
}

export async function exportArchive(
  project: Project,
  file: string,
  request: ExportRequest,
  call: Call,
): Promise<Exported> {
  const { personal = false, authors, force } = request;
  const { memories: all, gaps } = await exportMemories(project);
  const memories = all
    .filter(({ scope }) => personal || scope === 'team')
    .map((memory) => ({ ...memory, markdown: withoutMachinePaths(memory.markdown, project.root) }));
  const archive = {
    source: await sourceOfProject(project),
    memories,
    discussions: await exportDiscussions(project, { authors }),
  };
  if (!force && existsSync(file)) await refuseToReplace(project, file, archive);
  const discussions = archive.discussions?.records.length ?? 0;
  const detail = `${count(memories.length, 'memory', 'memories')}${personal ? ', personal ones too' : ''}, ${count(discussions, 'discussion')}`;
  const bytes = await audited(
    project,
    call,
    { title: `Export to ${file}`, detail, destructive: true, paths: [file] },
    async () => writeArchive(file, archive, { ownerOnly: personal && !request.published }),
  );
  const left = all.length - memories.length;
  const note = `Left out: ${count(left, 'personal memory', 'personal memories')}. --personal includes them.`;
  return {
    file,
    bytes,
    memories: memories.length,
    discussions,
    gaps: left > 0 ? [...gaps, { code: 'personal-left-out', message: note }] : gaps,
  };
}
