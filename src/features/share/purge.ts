// Carries out `purge`: says what would be deleted, asks, and erases it from the disk.
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import { findDataFolder } from '../../project/data-folder.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import { canAsk, confirm } from '../../project/policy/confirm.ts';
import type { Project } from '../../project/project.ts';
import { purgeAllDiscussions, purgeDiscussion } from '../discussions/purge.ts';
import { readStore } from '../discussions/store.ts';
import { takeInPending } from '../memory/change.ts';
import { loadMemories, withMemoryLock } from '../memory/store.ts';
import { removeTraces, TRACES } from './traces.ts';

export interface PurgeRequest {
  target?: string;
  all?: boolean;
  keepMemories?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

export interface PurgeResult {
  outcome: 'purged' | 'previewed' | 'unconfirmed' | 'declined';
  /** Such as "pr:12 with 3 comments and 1 claim". */
  what: string;
  gaps: Gap[];
}

interface Removal extends Omit<PurgeResult, 'outcome'> {
  /** Returns a gap for whatever it could not remove. */
  remove(auditEntry: string): Promise<Gap[]>;
}

async function one(project: Project, target: string): Promise<Removal> {
  const { ref, comments, claims } = await purgeDiscussion(project, target, { dryRun: true });
  const citing = (await loadMemories(project)).memories.filter(
    ({ links }) => links.includes(ref) || links.includes(target),
  );
  const message = `Kept, although about it: ${someOf(citing.map(({ id }) => `memory:${id}`))}. \`codelore remember --id ID --forget\` removes one.`;
  return {
    what: `${ref} with ${count(comments, 'comment')} and ${count(claims, 'claim')}`,
    gaps: citing.length > 0 ? [{ code: 'memories-kept', message }] : [],
    remove: () => purgeDiscussion(project, ref).then(() => []),
  };
}

/** The folder was found by this repository's identity. A link in it, or another owner, means that others may use it. */
function refuseUnlessOwn(folder: string): void {
  for (const path of [folder, ...readdirSync(folder).map((name) => join(folder, name))]) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isOthers = stats && process.getuid && stats.uid !== process.getuid();
    if (isOthers || stats?.isSymbolicLink()) {
      const why = isOthers ? 'belongs to another user' : 'is a link, so what it leads to may be shared';
      throw new LoreError('refused', `${path} ${why}. Nothing was purged. Its owner can delete it by hand.`);
    }
  }
}

async function purgeMemories(project: Project, { signal }: Call): Promise<void> {
  await takeInPending(project, signal);
  const folder = await findDataFolder(project);
  if (folder)
    await withMemoryLock(async () => rmSync(join(folder, 'memory'), { recursive: true, force: true }), signal);
}

async function everything(project: Project, { keepMemories }: PurgeRequest, call: Call): Promise<Removal> {
  const folder = await findDataFolder(project);
  if (folder) refuseUnlessOwn(folder);
  const discussions = (await readStore(project, (store) => store.counts().discussions)) ?? 0;
  const personal = (await loadMemories(project)).memories.filter(({ scope }) => scope === 'personal').length;
  const memories = keepMemories ? '' : ` and ${count(personal, 'personal memory', 'personal memories')}`;
  return {
    what: `${count(discussions, 'discussion')}${memories} of ${project.repository?.top ?? project.root}, with its ${TRACES}`,
    gaps: [],
    async remove(auditEntry) {
      await purgeAllDiscussions(project);
      if (!keepMemories) await purgeMemories(project, call);
      return removeTraces(project, auditEntry, call.signal);
    },
  };
}

export async function purgeStored(project: Project, request: PurgeRequest, call: Call): Promise<PurgeResult> {
  const { target, all, yes, dryRun } = request;
  if (!target === !all) throw new LoreError('invalid-input', 'Name one discussion, such as pr:12, or give --all.');
  if (!dryRun) refuseIfReadOnly(project, call, 'Purging');
  const { what, gaps, remove } = await (target ? one(project, target) : everything(project, request, call));
  if (dryRun) return { outcome: 'previewed', what, gaps };
  if (!yes && !canAsk(call)) return { outcome: 'unconfirmed', what, gaps };
  if (!yes && !(await confirm('Delete that for good?', call, what, false))) return { outcome: 'declined', what, gaps };
  const proposal = { title: `Purge ${target ?? 'the store'}`, detail: what, destructive: true };
  const left = await audited(project, call, proposal, remove);
  return { outcome: 'purged', what, gaps: [...gaps, ...left] };
}
