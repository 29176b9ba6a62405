// Search in memory: by meaning and words, or literally.

import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import type { RecordHits, RecordQuery } from '../../core/records.ts';
import { clip } from '../../core/text.ts';
import { queryWords } from '../../engine/search/prose.ts';
import { isLiteral, matchLiterally, matchWords } from '../../engine/search/records.ts';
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

interface Matches {
  found: Memory[];
  /** Where the pattern of a literal search first matches. */
  offsets?: Map<Memory, number>;
  gaps: Gap[];
}

const searchedText = ({ text, tags, category, codeLinks }: Memory): string =>
  [text, category, ...tags, ...codeLinks.map(({ path, symbol }) => symbol ?? path)].join(' ');

async function rank(project: Project, memories: Memory[], query: string, call: Call): Promise<Matches> {
  const byWords = await matchWords(memories, searchedText, queryWords(query), 0);
  const covered = new Map(byWords.matches.map(({ record, share }) => [record, share]));
  const phrase = /\W/.test(query) && query.toLowerCase();
  const shareOf = (memory: Memory): number =>
    phrase && memory.text.toLowerCase().includes(phrase) ? 1 : (covered.get(memory) ?? 0);
  const likeliest = memories.map((memory) => ({ memory, share: shareOf(memory) })).sort((a, b) => b.share - a.share);
  const texts = likeliest.map(({ memory }) => memory.text);
  const { cosines, gaps } = await closeness(project, query, texts, call);
  const found = likeliest
    .map(({ memory, share }, index) => {
      const cosine = cosines?.[index];
      const matches = cosine === undefined ? share >= 0.3 : share >= COVERED || cosine + share / 3 >= CLOSE;
      return { memory, matches, score: (cosine ?? 0) + share / 2 + memory.importance / 100 };
    })
    .filter(({ matches }) => matches)
    .sort((a, b) => b.score - a.score);
  return { found: found.map(({ memory }) => memory), gaps };
}

async function match(project: Project, memories: Memory[], request: RecordQuery, call: Call): Promise<Matches> {
  if (isLiteral(request)) {
    const matches = await matchLiterally(memories, ({ text }) => text, request, call.signal);
    const offsets = new Map(matches.map(({ record, offset }) => [record, offset]));
    return { found: [...offsets.keys()], offsets, gaps: [] };
  }
  const query = request.query.trim();
  return query === '*' || memories.length === 0 ? { found: memories, gaps: [] } : rank(project, memories, query, call);
}

export async function searchMemories(project: Project, request: RecordQuery, call: Call): Promise<RecordHits> {
  const { kind: category, tags, minImportance, path } = request;
  const stored = await loadMemories(project);
  const chosen = await filterMemories(project, stored.memories, { category, tags, minImportance, path }, call);
  const { found, offsets, gaps } = await match(project, chosen, request, call);
  const hits = (await recall(project, found.slice(0, request.limit), stored.memories, call)).map((memory, index) => {
    const column =
      offsets?.get(found[index] as Memory) ??
      Math.max(0, memory.text.toLowerCase().indexOf(request.query.toLowerCase()));
    return {
      ref: memory.ref,
      text: clip(memory.text, HIT_WIDTH, column),
      about: factsLine(memory),
      stale: memory.stale,
    };
  });
  return { hits, total: found.length, gaps: [...stored.gaps, ...gaps] };
}
