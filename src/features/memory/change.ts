// Every change to the memories is planned, authorised if necessary, checked against the plan again, and written.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { quoted } from '../../core/listing.ts';
import { someOf } from '../../core/phrases.ts';
import { audited } from '../../project/policy/audited.ts';
import { type Proposal, refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { codeLinkReference } from './format.ts';
import { isOnePerBranch, type Memory } from './memory.ts';
import { isSameText } from './merge.ts';
import { isDataReadOnly, movePending, type PendingFolder, pendingFiles } from './pending.ts';
import {
  deleteMemory,
  loadMemories,
  type Stored,
  teamPathOf,
  withMemoryLock,
  writeMemory,
  writePendingMemory,
} from './store.ts';

/** Without `before` a memory is new, and without `after` it is forgotten. */
export interface Change {
  before?: Memory;
  after?: Memory;
  /** Other memories that the change supersedes. */
  hidden?: Memory[];
  /** Where it was saved instead, if the data folder is read-only. */
  pendingIn?: PendingFolder;
}

/** The description holds no time, so that the same request asks for the same approval. */
function describe(memory: Memory): string {
  const { id, scope, category, importance, tags, codeLinks, links, supersedes, text } = memory;
  const lists = Object.entries({ tags, about: [...codeLinks.map(codeLinkReference), ...links], supersedes });
  return [
    `${scope === 'team' ? teamPathOf(memory) : `personal memory:${id}`} (${category}, importance ${importance})`,
    ...lists.filter(([, values]) => values.length > 0).map(([name, values]) => `${name}: ${values.join(', ')}`),
    quoted(text),
  ].join('\n');
}

/** Overwriting or hiding a memory loses it as forgetting does, so it needs the same approval and the log keeps its text. */
function proposalFor({ before, after, hidden = [] }: Change): Proposal | undefined {
  if (before === after) return undefined;
  const paths = [before, after].flatMap((memory) => (memory?.scope === 'team' ? teamPathOf(memory) : []));
  if (!after)
    return before && { title: `Forget memory:${before.id}`, detail: describe(before), destructive: true, paths };
  const isOverwritten = !!before && !isSameText(before.text, after.text);
  const isUnshared = before?.scope === 'team' && after.scope !== 'team';
  // The next plan or handoff would supersede it without approval.
  const becomesOnePerBranch = !!before && before.category !== after.category && isOnePerBranch(after.category);
  const destructive = isOverwritten || isUnshared || becomesOnePerBranch || hidden.length > 0;
  if (!destructive && paths.length === 0) return undefined;
  const detail = [
    ...(before ? [`Before: ${describe(before)}`, `After: ${describe(after)}`] : [describe(after)]),
    ...hidden.map((memory) => `Superseded: ${describe(memory)}`),
  ].join('\n');
  const superseding = hidden.length > 0 ? `, superseding ${someOf(hidden.map(({ id }) => `memory:${id}`))}` : '';
  const title = `${before ? 'Change' : 'Save'} ${paths.length > 0 ? "the team's " : ''}memory:${after.id}${superseding}`;
  return { title, detail, destructive, paths };
}

/** Without the data folder there is no lock and no audit log, so only a new personal memory can be saved. */
async function saveAsPending<Plan extends Change>(project: Project, change: Plan): Promise<Plan> {
  const { before, after } = change;
  if (before === after) return change;
  if (before || !after || proposalFor(change)) {
    throw new LoreError(
      'write-failed',
      "Nothing was changed: codelore's data folder is read-only, so only a new personal memory can be saved. In a sandbox, call the MCP tool instead, or run this outside it.",
    );
  }
  return { ...change, pendingIn: await writePendingMemory(project, after) };
}

/** Moves the pending memories to the data folder, if there are any and it can be written. */
export async function takeInPending(project: Project, signal: AbortSignal): Promise<void> {
  if (!project.readOnly && (await pendingFiles(project)).length > 0 && !isDataReadOnly())
    await withMemoryLock(() => movePending(project), signal);
}

/** `plan` may be called twice. To change nothing, it returns the same memory as `before` and `after`. */
export async function changeMemory<Plan extends Change>(
  project: Project,
  call: Call,
  plan: (stored: Stored) => Plan,
): Promise<Plan> {
  refuseIfReadOnly(project, call, 'Changing a memory');
  await takeInPending(project, call.signal);
  const planned = plan(await loadMemories(project));
  if (isDataReadOnly()) return saveAsPending(project, planned);
  const approved = proposalFor(planned);
  const write = async (): Promise<Plan> => {
    const change = plan(await loadMemories(project));
    const { before, after } = change;
    const needed = proposalFor(change);
    if (needed && needed.detail !== approved?.detail) {
      throw new LoreError(
        'conflict',
        'The memory changed in the meantime, so nothing was written. Read it and try again.',
      );
    }
    call.signal.throwIfAborted();
    if (after && after !== before) await writeMemory(project, after, before);
    if (before && before.scope !== after?.scope) await deleteMemory(project, before);
    return change;
  };
  const locked = (): Promise<Plan> => withMemoryLock(write, call.signal);
  return approved ? audited(project, call, approved, locked) : locked();
}
