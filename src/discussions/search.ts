// Search in discussions.
import type { Call } from '../core/call.ts';
import type { RecordHits, RecordQuery } from '../core/records.ts';
import type { Project } from '../project/project.ts';

export async function searchDiscussions(_project: Project, _query: RecordQuery, _call: Call): Promise<RecordHits> {
  return { hits: [], total: 0, gaps: [{ code: 'not-built', message: 'Search in discussions is not built yet.' }] };
}
