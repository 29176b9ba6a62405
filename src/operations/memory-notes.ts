// Adds the memories about code to the hits or items that show it.
import type { Call } from '../core/call.ts';
import { memoryNotes, type NotedPlace } from '../features/memory/notes.ts';
import type { Project } from '../project/project.ts';

type Noted = Partial<NotedPlace> & { notes?: string[] };

export async function addMemories(project: Project, found: readonly Noted[], call: Call): Promise<void> {
  const places = found.filter(
    (one): one is Noted & NotedPlace => one.path !== undefined && one.startLine !== undefined,
  );
  const notes = places.length > 0 ? await memoryNotes(project, places, call) : [];
  for (const [index, place] of places.entries()) {
    if (notes[index]?.length) place.notes = [...(place.notes ?? []), ...notes[index]];
  }
}
