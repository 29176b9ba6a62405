// Converts memories to and from the portable files of an archive.
import type { Call } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { decodeText } from '../../core/text.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { formatMemory, parseMemory } from './format.ts';
import type { Memory, Scope } from './memory.ts';
import { differs, merged, newId, normalisedText } from './merge.ts';
import { loadMemories, MEMORY_ID, type Stored, withMemoryLock, writeMemory } from './store.ts';

export interface PortableMemory {
  id: string;
  scope: Scope;
  /** The whole file, with paths from the root. */
  markdown: string;
}

export async function exportMemories(project: Project): Promise<{ memories: PortableMemory[]; gaps: Gap[] }> {
  const { memories, gaps } = await loadMemories(project);
  return {
    memories: memories.map((memory) => ({ id: memory.id, scope: memory.scope, markdown: formatMemory(memory) })),
    gaps,
  };
}

/** Writes nothing, so that a whole archive can be checked before any of it is imported. */
export function parsePortable({ id, scope, markdown }: PortableMemory): Memory {
  try {
    if (!MEMORY_ID.test(id) || id.toLowerCase() === 'readme') throw new Error('its id cannot name a memory file.');
    return { id, scope, ...parseMemory(decodeText(Buffer.from(markdown))) };
  } catch (error) {
    throw new LoreError('bad-data', `The memory ${JSON.stringify(id)} cannot be imported: ${messageOf(error)}`);
  }
}

export interface Imported {
  id: string;
  outcome: 'saved' | 'merged' | 'known';
}

const keyOf = ({ text, branch = '' }: Memory, scope: Scope): string => `${scope}\n${branch}\n${normalisedText(text)}`;

/** Finds a memory with the same text without comparing each imported one with all others. */
const byText = memoizeWeak(
  ({ memories }: Stored) => new Map(memories.toReversed().map((one) => [keyOf(one, one.scope), one])),
);

/**
 * Never replaces a text: the same text is merged, and a different one under a taken id gets a new id.
 * The caller has authorised this. With `stored`, which serves for all memories of one import, it also holds the lock.
 */
export async function importMemory(project: Project, memory: Memory, call: Call, stored?: Stored): Promise<Imported> {
  if (!stored)
    return withMemoryLock(async () => importMemory(project, memory, call, await loadMemories(project)), call.signal);
  const [known, { taken }] = [byText(stored), stored];
  const twin = known.get(keyOf(memory, memory.scope)) ?? known.get(keyOf(memory, 'team'));
  if (!twin) {
    const id = taken.has(memory.id.toLowerCase()) ? newId(memory.text, memory.scope, taken) : memory.id;
    await writeMemory(project, { ...memory, id });
    known.set(keyOf(memory, memory.scope), { ...memory, id });
    taken.add(id.toLowerCase());
    return { id, outcome: 'saved' };
  }
  const both = twin.scope === memory.scope ? merged(twin, memory) : twin;
  if (!differs(twin, both)) return { id: twin.id, outcome: 'known' };
  await writeMemory(project, both, twin);
  known.set(keyOf(both, both.scope), both);
  return { id: twin.id, outcome: 'merged' };
}
