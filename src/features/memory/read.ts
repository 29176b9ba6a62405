// Opens a reference into memory.
import type { Call } from '../../core/call.ts';
import type { RecordReference } from '../../core/references.ts';
import type { Item, ReadResult } from '../../engine/reading/item.ts';
import type { Project } from '../../project/project.ts';
import { recall } from './recall.ts';
import { findMemory, loadMemories } from './store.ts';
import { factsLine } from './wording.ts';

export async function readMemory(project: Project, { id }: RecordReference, call: Call): Promise<ReadResult> {
  const stored = await loadMemories(project);
  const recalled = await recall(project, [findMemory(stored, id)], stored.memories, call);
  const items = recalled.map((memory): Item => {
    const advice = memory.stale ? [`If it still holds, confirm it: remember with id "${memory.id}".`] : [];
    return { ref: memory.ref, kind: 'record', text: memory.text, notes: [factsLine(memory), ...advice] };
  });
  return { items, gaps: [] };
}
