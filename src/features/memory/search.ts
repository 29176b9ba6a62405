// Search in memory: by meaning and words, or literally.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import type { RecordHits, RecordQuery } from '../../core/records.ts';
import { clip } from '../../core/text.ts';
import { isStopWord, wordsOf } from '../../core/words.ts';
import { wordTerm } from '../../engine/indexer/terms.ts';
import { ripgrep } from '../../platform/process/ripgrep.ts';
import type { Project } from '../../project/project.ts';
import { filterMemories } from './list.ts';
import { closeness } from './meaning.ts';
import type { Memory } from './memory.ts';
import { recall } from './recall.ts';
import { loadMemories } from './store.ts';
import { factsLine } from './wording.ts';

/** A match needs this cosine, or this share of the query's words, or enough of each. */
const CLOSE = 0.27;
const COVERED = 0.4;
const HIT_WIDTH = 480;

const termsIn = (text: string): Set<number> =>
  new Set(
    wordsOf(text)
      .filter((word) => !isStopWord(word))
      .map(wordTerm),
  );

/** The share of the query that each memory holds. A word that many memories hold counts for less. */
function coverage(query: string, memories: readonly Memory[]): number[] {
  const held = memories.map(({ text, tags, category, ties }) =>
    termsIn([text, category, ...tags, ...ties.map(({ path, symbol }) => symbol ?? path)].join(' ')),
  );
  const asked = [...termsIn(query)].map((term) => {
    const holders = Math.max(1, held.filter((terms) => terms.has(term)).length);
    return { term, weight: Math.log(1 + memories.length / holders) };
  });
  const whole = asked.reduce((sum, { weight }) => sum + weight, 0) || 1;
  return held.map((terms) => asked.reduce((sum, { term, weight }) => sum + (terms.has(term) ? weight : 0), 0) / whole);
}

async function rank(
  project: Project,
  memories: Memory[],
  query: string,
  call: Call,
): Promise<{ found: Memory[]; gaps: Gap[] }> {
  const { cosines, gaps } = await closeness(
    project,
    query,
    memories.map(({ text }) => text),
    call,
  );
  const covered = coverage(query, memories);
  const found = memories
    .map((memory, index) => {
      const cosine = cosines?.[index] ?? 0;
      const share =
        memory.text.toLowerCase().includes(query.toLowerCase()) && /\W/.test(query) ? 1 : (covered[index] ?? 0);
      const matches = share >= (cosines ? COVERED : 0.3) || cosine + share / 3 >= CLOSE;
      return { memory, matches, score: cosine + share / 2 + memory.importance / 100 };
    })
    .filter(({ matches }) => matches)
    .sort((a, b) => b.score - a.score);
  return { found: found.map(({ memory }) => memory), gaps };
}

/** ripgrep matches in linear time, and with the syntax of a search in files. */
async function matchLiterally(
  memories: Memory[],
  { query, mode, caseSensitive }: RecordQuery,
  call: Call,
): Promise<Memory[]> {
  const fold = (text: string): string => (caseSensitive ? text : text.toLowerCase());
  if (mode === 'text') return memories.filter(({ text }) => fold(text).includes(fold(query)));
  const owners = memories.flatMap((memory) => memory.text.split('\n').map(() => memory));
  const args = [
    '--line-number',
    '--text',
    caseSensitive ? '--case-sensitive' : '--ignore-case',
    '--regexp',
    query,
    '-',
  ];
  const { status, stdout, stderr } = await ripgrep(args, {
    input: memories.map(({ text }) => text).join('\n'),
    signal: call.signal,
  });
  if (status === 2) throw new LoreError('invalid-input', `${stderr.trim()}\nCorrect the pattern, or use mode "text".`);
  return [
    ...new Set(
      stdout
        .toString()
        .split('\n')
        .flatMap((line) => owners[Number.parseInt(line, 10) - 1] ?? []),
    ),
  ];
}

async function match(
  project: Project,
  memories: Memory[],
  request: RecordQuery,
  call: Call,
): Promise<{ found: Memory[]; gaps: Gap[] }> {
  if (request.mode === 'text' || request.mode === 'regex')
    return { found: await matchLiterally(memories, request, call), gaps: [] };
  const query = request.query.trim();
  return query === '*' || memories.length === 0 ? { found: memories, gaps: [] } : rank(project, memories, query, call);
}

export async function searchMemories(project: Project, request: RecordQuery, call: Call): Promise<RecordHits> {
  const { kind: category, tags, minImportance, path } = request;
  const stored = await loadMemories(project);
  const chosen = await filterMemories(project, stored.memories, { category, tags, minImportance, path }, call);
  const { found, gaps } = await match(project, chosen, request, call);
  const hits = (await recall(project, found.slice(0, request.limit), stored.memories, call)).map((memory) => {
    const column = Math.max(0, memory.text.toLowerCase().indexOf(request.query.toLowerCase()));
    return {
      ref: memory.ref,
      text: clip(memory.text, HIT_WIDTH, column),
      about: factsLine(memory),
      stale: memory.stale,
    };
  });
  return { hits, total: found.length, gaps: [...stored.gaps, ...gaps] };
}
