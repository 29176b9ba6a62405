// Search in memory.
import type { Call } from '../core/call.ts';
import type { RecordHits, RecordQuery } from '../core/records.ts';
import type { Project } from '../project/project.ts';

export async function searchMemories(_project: Project, _query: RecordQuery, _call: Call): Promise<RecordHits> {
  return { hits: [], total: 0, gaps: [{ code: 'not-built', message: 'Search in memory is not built yet.' }] };
}
