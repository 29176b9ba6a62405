// Carries out `join`. The whole archive is checked before any of it is imported.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { recordsOf, tryGit } from '../../platform/git/git.ts';
import { checkReadable } from '../../platform/workspace/access.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import { audited } from '../../project/policy/audited.ts';
import type { Project } from '../../project/project.ts';
import { type Imported, importDiscussions } from '../discussions/portable.ts';
import { type Memory, TEAM_FOLDER } from '../memory/memory.ts';
import { loadMemories, withMemoryLock } from '../memory/store.ts';
import { importMemory, parsePortable } from '../memory/transfer.ts';
import { PUBLISHED_NAME, readArchive } from './archive.ts';
import { whyOtherProject } from './source.ts';

export interface Joined {
  file: string;
  memories: Record<'saved' | 'merged' | 'known', number>;
  discussions: Imported;
  gaps: Gap[];
}

/**
 * Skips team memories that exist here or in git's history, since they may have been corrected or forgotten since the
 * export.
 */
async function importableMemories(project: Project, memories: readonly Memory[]): Promise<Memory[]> {
  if (!memories.some(({ scope }) => scope === 'team')) return [...memories];
  const args = ['log', '-z', '--format=', '--name-only', '--no-renames', '--diff-filter=A', 'HEAD', '--', TEAM_FOLDER];
  const seen = new Set(project.repository ? recordsOf((await tryGit(project.root, args)).stdout).map(fileName) : []);
  const { taken } = await loadMemories(project);
  return memories.filter(({ id, scope }) => scope !== 'team' || !(seen.has(`${id}.md`) || taken.has(id.toLowerCase())));
}

export async function joinArchive(
  project: Project,
  { from, merge = false, anyOrigin }: { from: string; merge?: boolean; anyOrigin?: boolean },
  call: Call,
): Promise<Joined> {
  const file = statSync(from, { throwIfNoEntry: false })?.isDirectory()
    ? join(resolve(from), PUBLISHED_NAME)
    : resolve(from);
  const archive = readArchive(file);
  const foreign = !anyOrigin && (await whyOtherProject(project, archive.source, archive.discussions?.origin));
  if (foreign) {
    const next = 'Nothing was changed. If it is this project after all, add --any-origin.';
    throw new LoreError('conflict', `${file} is refused: ${foreign}. ${next}`);
  }
  const memories = await importableMemories(project, archive.memories.map(parsePortable));
  for (const { id, scope } of memories) {
    const place = scope === 'team' && checkReadable(project, `${TEAM_FOLDER}/${id}.md`);
    if (place && place.realPath !== place.path)
      throw new LoreError('refused', `${TEAM_FOLDER} leads through a link. Replace the link with a folder.`);
  }
  const isPersonal = ({ scope }: Memory): boolean => scope === 'personal';
  if (!merge && memories.some(isPersonal) && (await loadMemories(project)).memories.some(isPersonal))
    throw new LoreError('conflict', 'This repository already has personal memories. Add --merge to combine them.');

  const detail = `${count(memories.length, 'memory', 'memories')}, ${count(archive.discussions?.records.length ?? 0, 'discussion')}`;
  const paths = memories.filter((memory) => !isPersonal(memory)).map(({ id }) => `${TEAM_FOLDER}/${id}.md`);
  return audited(project, call, { title: `Join ${file}`, detail, destructive: true, paths }, async () => {
    // Discussions are imported first, because their import can still be refused, and then nothing has changed.
    const discussions = archive.discussions
      ? await importDiscussions(project, archive.discussions, { merge })
      : { added: 0, updated: 0, skipped: 0 };
    const counts = { saved: 0, merged: 0, known: archive.memories.length - memories.length };
    await withMemoryLock(async () => {
      const stored = await loadMemories(project);
      for (const memory of memories) counts[(await importMemory(project, memory, call, stored)).outcome]++;
    }, call.signal);
    return { file, memories: counts, discussions, gaps: [] };
  });
}
