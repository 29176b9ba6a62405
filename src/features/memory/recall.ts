// Turns stored memories into the form that answers use, with the current place of their code.
import { createHash } from 'node:crypto';
import type { Call } from '../../core/call.ts';
import type { Project } from '../../project/project.ts';
import { type CodeLink, type LinkStatus, type Memory, type Recalled, successorsOf } from './memory.ts';

/** Changes with anything that a save can change. The time would not: labels and hand edits leave it as it is. */
export function revisionOf({ scope, text, category, importance, tags, codeLinks, links, supersedes }: Memory): string {
  const fields = JSON.stringify([scope, text, category, importance, tags, codeLinks, links, supersedes]);
  return createHash('sha256').update(fields).digest('hex').slice(0, 12);
}

function recalledOf(stored: Memory, about: LinkStatus[], supersededBy?: string): Recalled {
  const { codeLinks: _codeLinks, path: _path, ...memory } = stored;
  const revision = revisionOf(stored);
  const stale = about.some(({ state }) => state !== 'unchanged' && state !== 'unchecked');
  return { ref: `memory:${memory.id}`, ...memory, revision, about, stale, ...(supersededBy && { supersededBy }) };
}

/** `all` is used to find which are superseded. Without `call`, code that has moved is not looked for. */
export async function recall(
  project: Project,
  chosen: readonly Memory[],
  all: readonly Memory[],
  call?: Call,
): Promise<Recalled[]> {
  const successors = successorsOf(all);
  let follow: ((codeLink: CodeLink) => Promise<LinkStatus>) | undefined;
  const recalled: Recalled[] = [];
  for (const memory of chosen) {
    const about: LinkStatus[] = [];
    for (const codeLink of memory.codeLinks) {
      const { checkInPlace, follower } = await import('./follow.ts');
      call?.signal.throwIfAborted();
      follow ??= call ? follower(project, call) : (next) => checkInPlace(project, next);
      about.push(await follow(codeLink));
    }
    recalled.push(recalledOf(memory, about, successors.get(memory.id)));
  }
  return recalled;
}
