// A search result of any mode as text.
import type { Budget } from '../../core/budget.ts';
import { isTitle } from '../../core/definitions.ts';
import { numbered, quoted } from '../../core/listing.ts';
import { renderPage } from '../../core/pages.ts';
import { someOf } from '../../core/phrases.ts';
import type { RecordHit } from '../../core/records.ts';
import { clip } from '../../core/text.ts';
import { type Hit, type SearchRequest, type SearchResult, wantsPlaces } from './hit.ts';
import { placeBlocks, sourceBlocks, summaryLine } from './render-ranked.ts';

/** The lines around a hit that its neighbours do not show, marked as ripgrep marks them. */
function contextLines(hit: Hit, previous: Hit | undefined, next: Hit | undefined): [string[], string[]] {
  const { path, startLine, context: { before = [], after = [] } = {} } = hit;
  const shownUpTo = previous?.path === path ? previous.startLine + (previous.context?.after.length ?? 0) : 0;
  const nextMatch = next?.path === path ? next.startLine : Number.POSITIVE_INFINITY;
  const from = (first: number, texts: string[]): string[] =>
    texts.flatMap((text, index) => {
      const line = first + index;
      const isNew = line < startLine ? line > shownUpTo : line < nextMatch;
      return isNew ? `${line}- ${text}`.trimEnd() : [];
    });
  return [from(startLine - before.length, before), from(startLine + 1, after)];
}

function lineBlocks(hits: readonly Hit[]): string[] {
  return hits.map((hit, index) => {
    const { path, startLine, text, symbol, context, notes = [] } = hit;
    const previous = hits[index - 1];
    const name = symbol && !isTitle(symbol.kind) && symbol.line !== startLine ? symbol.name : undefined;
    const entered = name && (previous?.path !== path || previous.symbol?.name !== name);
    const line = `${numbered(startLine, context ? text : text.trim(), 400)}${entered ? `  | in ${name}` : ''}`;
    const [before, after] = contextLines(hit, previous, hits[index + 1]);
    return [...(previous?.path === path ? [] : [path]), ...before, line, ...after, ...notes].join('\n');
  });
}

function recordBlock({ ref, about, text }: RecordHit): string {
  return `${ref}  ${about}\n${quoted(clip(text, 500))}`;
}

const shortQuery = (query: string): string => `"${clip(query.replace(/\s+/g, ' ').trim(), 80)}"`;

function renderList(result: SearchResult<Hit | RecordHit>, request: SearchRequest, budget: Budget): string {
  const { mode, query, output = 'lines' } = request;
  if (result.total === 0) return `No match for ${shortQuery(query)}.`;
  const inFiles = result.hits.filter((hit) => 'startLine' in hit);
  if (output !== 'lines') {
    const rows = inFiles.map(({ path, count }) => (output === 'count' ? `${path}  ${count}` : path));
    return renderPage(rows, result, budget, 'file');
  }
  const room = inFiles.length < result.hits.length ? budget.share(0.5) : budget;
  const isRanked = inFiles.some(({ score }) => score !== undefined);
  const names = (): string[] => inFiles.map(({ path, text }) => `${path}  ${text}`);
  const isWeak = result.gaps.some(({ code }) => code === 'weak-match');
  if (isRanked && !isWeak && room === budget && wantsPlaces(request))
    return renderPage(placeBlocks(inFiles, budget, request.limit !== undefined), result, budget, 'match', 'matches');
  const ranked = (): string[] => (isWeak ? inFiles.map(summaryLine) : sourceBlocks(inFiles, room));
  const fileBlocks = mode === 'file' ? names() : isRanked ? ranked() : lineBlocks(inFiles);
  const blocks = result.hits.map((hit) => ('startLine' in hit ? (fileBlocks.shift() ?? '') : recordBlock(hit)));
  return renderPage(blocks, result, budget, 'match', 'matches');
}

/** What holds for the hits as a whole. */
function remarks({ absentWords = [], callPath = [] }: SearchResult<unknown>): string[] {
  const words = absentWords.map((word) => `"${clip(word, 40)}"`);
  const steps = callPath.map(({ ref, line }, index) => {
    const path = ref.slice(0, ref.indexOf('#') + 1);
    const name = path && callPath[index - 1]?.ref.startsWith(path) ? ref.slice(path.length - 1) : ref;
    return line ? `${name} (line ${line})` : name;
  });
  return [
    ...(words.length > 0
      ? [`No indexed file has the ${words.length > 1 ? 'words' : 'word'} ${someOf(words, 4)}.`]
      : []),
    ...(steps.length > 0 ? [`Call path: ${steps.join(' -> ')}`] : []),
  ];
}

export function renderHits(result: SearchResult<Hit | RecordHit>, request: SearchRequest, budget: Budget): string {
  if (!result.results) {
    const lines = budget.share(0.25).take(remarks(result));
    for (const line of lines) budget.charge(line);
    const list = renderList(result, request, budget);
    return (result.total === 0 ? [list, ...lines] : [...lines, list]).join('\n');
  }
  // What one answer leaves of its share goes to the next.
  const sections = result.results.map((one, index, all) => {
    const title = `Query ${index + 1}: ${shortQuery(one.query)}`;
    budget.charge(`${title}\n`);
    const text = renderHits(one, { ...request, query: one.query }, budget.share(1 / (all.length - index)));
    budget.charge(text);
    return `${title}\n${text}`;
  });
  return sections.join('\n\n');
}
