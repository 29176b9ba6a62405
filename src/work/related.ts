// The files, memories and commits that an issue is likely to be about.
import type { Call } from '../core/call.ts';
import { LoreError } from '../core/errors.ts';
import type { Gap } from '../core/gaps.ts';
import type { Ticket } from '../forge/tracker.ts';
import { searchHistory } from '../history/search.ts';
import { memoryNotes } from '../memory/notes.ts';
import { searchMemories } from '../memory/search.ts';
import type { Project } from '../project/project.ts';
import { searchCode } from '../search/search.ts';
import type { TasksResult } from './result.ts';
import { readTrace } from './trace.ts';

export async function relatedTo(
  project: Project,
  { title, body }: Ticket,
  given: Call,
  gaps: Gap[],
): Promise<TasksResult['related']> {
  // The task is the answer, so it does not wait long for a first index.
  const call = { ...given, patience: Math.min(given.patience, 15_000) };
  const hitsOf = async <Hit>(search: Promise<{ hits: Hit[]; gaps: Gap[] }>): Promise<Hit[]> => {
    const found = await search.catch((error: unknown) => {
      if (!(error instanceof LoreError)) throw error;
      return { hits: [], gaps: [{ code: error.code, message: error.message }] };
    });
    gaps.push(...found.gaps.filter(({ code }) => !gaps.some((known) => known.code === code)));
    return found.hits;
  };
  const query = `${title}\n${readTrace(body).text.slice(0, 4000)}`.trim();
  const code = await hitsOf(searchCode(project, { query, mode: 'auto', limit: 15 }, call));
  const best = code.filter(({ path }, index) => code.findIndex((hit) => hit.path === path) === index).slice(0, 5);
  const byTitle = { query: title, mode: 'auto', limit: 3 };
  const memories = await hitsOf(searchMemories(project, byTitle, call));
  const history = await hitsOf(searchHistory(project, byTitle, call));
  const notes = (await memoryNotes(project, best, call)).flat();
  const isNew = (note: string): boolean => !memories.some(({ ref }) => note.includes(ref));
  return { files: best.map(({ ref }) => ref), notes: [...new Set(notes)].filter(isNew), memories, history };
}
