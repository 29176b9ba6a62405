// Every change to the memories: plan it, have it authorised if it needs that, confirm the plan, and write.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { quoted } from '../../core/listing.ts';
import { audited } from '../../project/policy/audited.ts';
import { type Proposal, refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { tieReference } from './format.ts';
import { type Memory, TEAM_FOLDER } from './memory.ts';
import { deleteMemory, loadMemories, type Stored, withMemoryLock, writeMemory } from './store.ts';

/** Without `before` a memory is new, and without `after` it is forgotten. */
export interface Change {
  before?: Memory;
  after?: Memory;
}

/** It holds no time, so that the same request asks for the same approval. */
function describe({ id, scope, category, importance, tags, ties, links, supersedes, text }: Memory): string {
  const lists = Object.entries({ tags, about: [...ties.map(tieReference), ...links], supersedes });
  return [
    `${scope === 'team' ? `${TEAM_FOLDER}/${id}.md` : `personal memory:${id}`} (${category}, importance ${importance})`,
    ...lists.filter(([, values]) => values.length > 0).map(([name, values]) => `${name}: ${values.join(', ')}`),
    quoted(text),
  ].join('\n');
}

function proposalFor({ before, after }: Change): Proposal | undefined {
  if (before === after) return undefined;
  if (before && !after) return { title: `Forget memory:${before.id}`, detail: describe(before), destructive: true };
  if (!after || (before?.scope !== 'team' && after.scope !== 'team')) return undefined;
  const detail = before ? `Before: ${describe(before)}\nAfter: ${describe(after)}` : describe(after);
  const destructive = before?.scope === 'team' && after.scope !== 'team';
  return { title: `${before ? 'Change' : 'Save'} the team's memory:${after.id}`, detail, destructive };
}

/** `plan` may be called twice. It changes nothing by giving the same memory as `before` and `after`. */
export async function changeMemory<Plan extends Change>(
  project: Project,
  call: Call,
  plan: (stored: Stored) => Plan,
): Promise<Plan> {
  refuseIfReadOnly(project, call, 'Changing a memory');
  const approved = proposalFor(plan(await loadMemories(project)));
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
    if (after && after !== before) await writeMemory(project, after);
    if (before && before.scope !== after?.scope) await deleteMemory(project, before);
    return change;
  };
  const locked = (): Promise<Plan> => withMemoryLock(write, call.signal);
  return approved ? audited(project, call, approved, locked) : locked();
}
