// The files, memories and commits that an issue is likely to be about.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { squash } from '../../core/words.ts';
import type { Hit } from '../../engine/search/hit.ts';
import { searchCode } from '../../engine/search/search.ts';
import type { Ticket } from '../../platform/forge/tracker.ts';
import { classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { searchHistory } from '../history/search.ts';
import { memoryNotes } from '../memory/notes.ts';
import { searchMemories } from '../memory/search.ts';
import { readTrace } from './post-text.ts';
import type { TasksResult } from './result.ts';

/** Matches names such as `cartTotal`, `cart_total` or `src/cart.js`, but not URLs. */
const CODE_NAME = /^(?!\/\/).*(?:[a-z][A-Z]|[a-z]_[a-z]|\w\w\.[a-z]{1,4}$)/;
/** A plain word that is written as code: called, or alone in backticks. */
const MARKED_NAME = /\b[a-z_]\w{2,80}(?=\((?!s\)))|(?<=`)[a-z_]\w{2,80}(?=`)/gi;

const ownName = ({ symbol }: Hit): string => symbol?.name.split('.').at(-1) ?? '';

/**
 * The best hit of each file. `defined` are the names that the code defines. Many tests use such a name, so a
 * test is given only if it is named after one, and otherwise just its file.
 */
function bestPerFile(project: Project, hits: readonly Hit[], defined: readonly string[]): Hit[] {
  const { purposeOf } = classifierOf(project);
  const isNamesake = (hit: Hit): boolean => defined.some((name) => squash(ownName(hit)).includes(squash(name)));
  return hits
    .filter(({ path }, index) => hits.findIndex((hit) => hit.path === path) === index)
    .map((first) => {
      const { path } = first;
      if (defined.length === 0 || purposeOf(path, { role: 'code' }) !== 'test') return first;
      return hits.find((hit) => hit.path === path && isNamesake(hit)) ?? { ...first, ref: path };
    });
}

export async function relatedTo(
  project: Project,
  { title, body }: Ticket,
  given: Call,
  gaps: Gap[],
): Promise<TasksResult['related']> {
  // Related code is optional, so this does not wait long for a first index.
  const call = { ...given, maxWaitMs: Math.min(given.maxWaitMs, 15_000) };
  const hitsOf = async <Found>(search: Promise<{ hits: Found[]; gaps: Gap[] }>): Promise<Found[]> => {
    const found = await search.catch((error: unknown) => {
      if (!(error instanceof LoreError)) throw error;
      return { hits: [], gaps: [{ code: error.code, message: error.message }] };
    });
    gaps.push(...found.gaps.filter(({ code }) => !gaps.some((known) => known.code === code)));
    return found.hits;
  };
  const query = `${title}\n${readTrace(body).text.slice(0, 4000)}`.trim();
  const code: Hit[] = [];
  // An issue is mostly about what the code lacks, so as a whole it may match nothing. So its identifiers and its title are searched separately too.
  const shaped = query.match(/[\w./-]{4,200}/g)?.map((word) => word.replace(/\.+$/, '')) ?? [];
  const names = [...new Set([...shaped.filter((word) => CODE_NAME.test(word)), ...(query.match(MARKED_NAME) ?? [])])];
  const limits = new Map([...names.slice(0, 3).map((name) => [name, 1] as const), [query, 15], [title, 15]]);
  for (const [words, limit] of limits)
    code.push(...(await hitsOf(searchCode(project, { query: words, mode: 'auto', limit }, call))));
  const defined = names.filter((name) => code.some((hit) => ownName(hit) === name));
  // The prose may match poorly even though the code that it names was found.
  const weak = gaps.findIndex((gap) => gap.code === 'weak-match');
  if (weak >= 0 && (defined.length > 0 || code.some(({ path }) => names.includes(path)))) gaps.splice(weak, 1);
  const best = bestPerFile(project, code, defined).slice(0, 5);
  const byTitle = { query: title, mode: 'auto', limit: 3 };
  const memories = await hitsOf(searchMemories(project, byTitle, call));
  const history = await hitsOf(searchHistory(project, byTitle, call));
  const notes = (await memoryNotes(project, best, call)).flat();
  const isNew = (note: string): boolean => !memories.some(({ ref }) => note.includes(ref));
  return { files: best.map(({ ref }) => ref), notes: [...new Set(notes)].filter(isNew), memories, history };
}
