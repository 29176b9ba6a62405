// Saves, updates or forgets one memory.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { parseRecordReference } from '../../core/references.ts';
import { isStopWord, wordsOf } from '../../core/words.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { currentBranch } from './branch.ts';
import { type Change, changeMemory } from './change.ts';
import { codeLinkReference, formatMemory, parseMemory } from './format.ts';
import {
  type Category,
  type CodeLink,
  currentOf,
  isOnePerBranch,
  type Memory,
  type Scope,
  successorsOf,
} from './memory.ts';
import { differs, isSameText, merged, newId, union } from './merge.ts';
import { pendingNote } from './pending.ts';
import { revisionOf } from './recall.ts';
import { findMemory, loadMemories, type Stored, teamPathOf } from './store.ts';

export interface RememberRequest {
  text?: string;
  category?: Category;
  importance?: number;
  about?: string[];
  tags?: string[];
  scope?: Scope;
  id?: string;
  supersedes?: string[];
  forget?: boolean;
  expect?: string;
}

export interface Remembered {
  id: string;
  outcome: 'saved' | 'merged' | 'updated' | 'forgotten';
  scope: Scope;
  category: Category;
  /** The file of a team memory, from the root. */
  path?: string;
  about: string[];
  /** Ids of the memories that this made obsolete, and of those that are current again. */
  superseded: string[];
  restored: string[];
  /** Ids of memories that say nearly the same, and may be worth superseding. */
  similar: string[];
  gaps: Gap[];
}

interface Plan extends Change {
  memory: Memory;
  outcome: Remembered['outcome'];
  stored: Stored;
}

type Given = Partial<Omit<Memory, 'id' | 'created' | 'updated'>>;

/** Saving a memory again, or giving only its id, confirms it: it is linked again to its code as that is now. */
async function relink(project: Project, codeLinks: readonly CodeLink[], call: Call): Promise<CodeLink[]> {
  if (codeLinks.length === 0) return [];
  const [{ follower }, { codeLinksTo }] = await Promise.all([import('./follow.ts'), import('./code-link.ts')]);
  const follow = follower(project, call);
  const fresh: CodeLink[] = [];
  for (const codeLink of codeLinks) {
    const { state, ref, path, span, was } = await follow(codeLink);
    const isDue = state === 'changed' || (state === 'unchanged' && (was || !codeLink.print));
    const lines = span && `${path}:${span.startLine}-${span.endLine}`;
    const isOneOfSeveral = codeLinks.some(
      (other) => other !== codeLink && codeLinkReference(other) === codeLinkReference(codeLink),
    );
    fresh.push(...(isDue ? await codeLinksTo(project, [(isOneOfSeveral && lines) || ref], call) : [codeLink]));
  }
  return fresh;
}

async function givenBy(project: Project, request: RememberRequest, call: Call): Promise<Given> {
  const { text, category, importance, about, tags, scope, id } = request;
  const code = about?.filter((reference) => !parseRecordReference(reference));
  let codeLinks = code?.length ? await (await import('./code-link.ts')).codeLinksTo(project, code, call) : about && [];
  const confirms = text !== undefined || !(category || importance || tags || scope || request.supersedes);
  if (id && !about && confirms)
    codeLinks = await relink(project, findMemory(await loadMemories(project), id).codeLinks, call);
  const given: Given = {
    text: text && maskSecrets(text.replace(/\r\n?/g, '\n').trim()),
    tags: tags && union(tags.map((tag) => maskSecrets(tag).toLowerCase())),
    links: about && union(about.filter(parseRecordReference).map((link) => maskSecrets(link))),
    ...{ category, importance, scope, codeLinks },
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}

/**
 * A new plan or handoff routinely supersedes the user's last one. Any other superseding hides a memory and needs
 * approval.
 */
function hiddenBy({ before, after, stored }: Plan): Memory[] {
  if (!after) return [];
  const next = [after, ...stored.memories.filter(({ id }) => id !== after.id)];
  const [was, is] = [successorsOf(stored.memories), successorsOf(next)];
  const isRoutine = ({ scope, category, otherBranch }: Memory): boolean =>
    !before && scope === 'personal' && isOnePerBranch(category) && category === after.category && !otherBranch;
  return stored.memories.filter((memory) => is.has(memory.id) && !was.has(memory.id) && !isRoutine(memory));
}

function planSaving(stored: Stored, request: RememberRequest, given: Given, branch: string | undefined): Plan {
  const { memories, taken } = stored;
  // The time must be later than any other, even within one millisecond or after the clock was put back.
  const latest = memories
    .filter(({ category }) => isOnePerBranch(category))
    .reduce((time, { updated }) => Math.max(time, Date.parse(updated) || 0), 0);
  const now = new Date(
    Math.max(Date.now(), isOnePerBranch(given.category ?? 'learning') ? latest + 1 : 0),
  ).toISOString();
  // Memories that the superseded ones had superseded stay superseded, even if those are forgotten later.
  const supersedes = union(
    ...(request.supersedes ?? []).map((id) => findMemory(stored, id)).map((old) => [old.id, ...old.supersedes]),
  );
  const changed = (before: Memory, next: Memory, outcome: Plan['outcome']): Plan => {
    const becomesOnePerBranch = isOnePerBranch(next.category) && next.category !== before.category;
    // The time decides which plan is current, so it stays when only labels change or the plan is an old one.
    const isRestated = next.text !== before.text || !isDeepStrictEqual(next.codeLinks, before.codeLinks);
    const isOld = isOnePerBranch(before.category) && successorsOf(memories).has(before.id);
    const after = !differs(before, next)
      ? before
      : {
          ...next,
          ...(next.scope !== before.scope && { path: undefined }),
          ...(isRestated && !isOld && { updated: now }),
          ...(becomesOnePerBranch && { branch, otherBranch: false, updated: now }),
        };
    return { before, after, memory: after, outcome, stored };
  };
  if (request.id) {
    const before = findMemory(stored, request.id);
    const replaced = union(before.supersedes, supersedes).filter((id) => id !== before.id);
    return changed(before, { ...before, ...given, supersedes: replaced }, 'updated');
  }
  const { text = '', scope = 'personal' } = given;
  const defaults = { category: 'learning' as const, importance: 3, tags: [], codeLinks: [], links: [] };
  const memory: Memory = {
    id: newId(text, scope, taken),
    ...defaults,
    ...given,
    text,
    scope,
    supersedes,
    ...(branch && { branch }),
    created: now,
    updated: now,
  };
  // Saving a personal memory's text for the team moves it. Saving a personal one never alters the team's.
  const twins = currentOf(memories).filter(
    (known) => isSameText(known.text, text) && (scope === 'team' || known.scope === scope),
  );
  const twin = twins.find((known) => known.scope === scope) ?? twins[0];
  if (!twin) return { after: memory, memory, outcome: 'saved', stored };
  const again = { ...memory, importance: given.importance ?? 1 };
  // Forms send the default category whether or not it was chosen, so it does not replace another.
  const category = memory.category === defaults.category ? twin.category : memory.category;
  return changed(twin, { ...merged(twin, again), scope, category }, 'merged');
}

function similarTo(memory: Memory, others: readonly Memory[]): string[] {
  const wordsIn = ({ text }: Memory): Set<string> => new Set(wordsOf(text).filter((word) => !isStopWord(word)));
  const own = wordsIn(memory);
  const isNear = (words: Set<string>): boolean =>
    (2 * [...words].filter((word) => own.has(word)).length) / (own.size + words.size) >= 0.7;
  return others
    .filter((other) => other.id !== memory.id && isNear(wordsIn(other)))
    .slice(0, 3)
    .map(({ id }) => id);
}

/** A file that could not be read back would be a lost memory. */
function checked(plan: Plan): Plan {
  try {
    if (plan.after) parseMemory(formatMemory(plan.after));
    return { ...plan, hidden: hiddenBy(plan) };
  } catch (error) {
    throw new LoreError('invalid-input', `This memory cannot be saved: ${messageOf(error)} Shorten or split it.`);
  }
}

export async function remember(project: Project, request: RememberRequest, call: Call): Promise<Remembered> {
  const { id, text, forget, expect } = request;
  refuseIfReadOnly(project, call, forget ? 'Forgetting' : 'Remembering');
  if (!id && (forget || !text)) {
    throw new LoreError(
      'invalid-input',
      forget ? 'Give the id of the memory to forget.' : 'Give the text to remember, or the id of a memory to update.',
    );
  }
  if (expect && !id) throw new LoreError('invalid-input', 'Give the id of the memory whose revision you expect.');
  const given = forget ? {} : await givenBy(project, request, call);
  const branch = given.category && isOnePerBranch(given.category) ? await currentBranch(project) : undefined;
  const { memory, after, outcome, stored, pendingIn } = await changeMemory(project, call, (present): Plan => {
    // This runs again under the lock, so no other save can come between the check and the write.
    if (id && expect && revisionOf(findMemory(present, id)) !== expect)
      throw new LoreError('conflict', 'Not saved: this memory was changed meanwhile. Read it again, and compare.');
    if (!forget || !id) return checked(planSaving(present, request, given, branch));
    const before = findMemory(present, id);
    return { before, memory: before, outcome: 'forgotten', stored: present };
  });

  const others = stored.memories.filter((other) => other.id !== memory.id);
  const all = after ? [after, ...others] : others;
  const [was, is] = [successorsOf(stored.memories), successorsOf(all)];
  const ids = others.map((other) => other.id);
  const masked = text && given.text?.includes('[masked]') && !text.includes('[masked]');
  return {
    id: memory.id,
    outcome,
    scope: memory.scope,
    category: memory.category,
    ...(memory.scope === 'team' && { path: teamPathOf(memory) }),
    about: union(memory.codeLinks.map(codeLinkReference), memory.links),
    superseded: ids.filter((other) => is.has(other) && !was.has(other)),
    restored: ids.filter((other) => was.has(other) && !is.has(other)),
    similar: outcome === 'saved' ? similarTo(memory, currentOf(all)) : [],
    gaps: [
      ...stored.gaps,
      ...(pendingIn ? [{ code: 'pending', message: pendingNote(pendingIn) }] : []),
      ...(masked ? [{ code: 'masked', message: 'A secret in the text was masked, and is not stored.' }] : []),
    ],
  };
}
