// A search result as text: source for the best hits, the matching lines of the next, and one line for each of the rest.
import { type Budget, estimateTokens } from '../../core/budget.ts';
import { isTitle } from '../../core/definitions.ts';
import { excerpt, numbered, quoted } from '../../core/listing.ts';
import { renderPage } from '../../core/pages.ts';
import { someOf } from '../../core/phrases.ts';
import type { RecordHit } from '../../core/records.ts';
import { spanReference, spanText } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { type Hit, type SearchRequest, type SearchResult, withSource } from './hit.ts';

/** The shares of the budget that the first hits may spend on source. */
const SOURCE_SHARES = [0.3, 0.14, 0.1];
/** This many hits show at least their matching lines, if the budget gives each about this many tokens. */
const [PLACES, TOKENS_PER_PLACE] = [7, 170];
/** A hit below this share of the best score, as beside an exact match, gets one line. */
const WORTH_LINES = 0.35;
const MATCH_WIDTH = 110;
/** A gap in an excerpt is filled if it has at most this many lines, and all such gaps take at most this many tokens. */
const [FEW_LINES, FEW_TOKENS] = [5, 70];

function heading({ path, ref, symbol, startLine, endLine }: Hit): string {
  if (!symbol) return ref;
  if (isTitle(symbol.kind))
    return `${spanReference(path, { startLine, endLine })}  ${symbol.kind} "${clip(symbol.name, 70)}"`;
  return `${ref}  ${symbol.startLine === symbol.endLine ? 'line' : 'lines'} ${spanText(symbol)}`;
}

/** The lines that follow a hit's source or summary. */
function footnotes({ notes = [], score, explanation }: Hit): string[] {
  const parts = Object.entries(explanation ?? {}).map((part) => part.join(' '));
  return explanation ? [...notes, `score ${score}: ${parts.join(', ')}`] : notes;
}

/** The runs of lines that are left out although they are only a few, the last first. Asking for them would cost more. */
function shortGaps(written: readonly number[], chosen: ReadonlySet<number>): number[][] {
  const gaps: number[][] = [[]];
  for (const line of written) {
    if (chosen.has(line)) gaps.unshift([]);
    else gaps[0]?.push(line);
  }
  return gaps.filter(({ length }) => length > 0 && length <= FEW_LINES);
}

/** The best lines and the signature first, then ever more around them. */
function sourceBlock(hit: Hit, tokens: number): string {
  const { startLine, symbol, matches = [] } = hit;
  const lines = hit.text.split('\n');
  const signature = symbol && symbol.line >= startLine ? symbol.line : undefined;
  const anchors = [...matches.slice(0, 3), ...(signature ? [signature] : [])];
  const distance = (line: number): number => {
    const nearest = Math.min(
      ...(anchors.length > 0 ? anchors : [startLine]).map(
        (anchor, rank) => (line >= anchor ? line - anchor : 2.5 * (anchor - line)) * (1 + rank / 2) + rank / 10,
      ),
    );
    // Of a long comment above the code, the opening and what matches are enough.
    const isLead = signature !== undefined && line < signature && !anchors.includes(line);
    return !isLead ? nearest : line <= startLine + 1 ? 3 : 25 + nearest;
  };
  const written = lines.flatMap((text, index) => (text.trim() ? startLine + index : []));
  const costOf = (line: number): number => estimateTokens(numbered(line, lines[line - startLine]?.trim() ?? '')) + 2;
  const chosen = new Set<number>();
  let spare = Math.min(FEW_TOKENS, tokens / 3);
  let left = tokens - spare;
  for (const line of written.toSorted((a, b) => distance(a) - distance(b))) {
    if (costOf(line) > left && chosen.size > 0) break;
    left -= costOf(line);
    chosen.add(line);
  }
  spare += left;
  for (const gap of shortGaps(written, chosen)) {
    const cost = gap.reduce((sum, line) => sum + costOf(line), 0);
    if (cost > spare) continue;
    spare -= cost;
    for (const line of gap) chosen.add(line);
  }
  return `${[heading(hit), ...excerpt(lines, startLine, chosen), ...footnotes(hit)].join('\n')}\n`;
}

function summaryLine(hit: Hit): string {
  const line = hit.matches?.[0] ?? hit.symbol?.line ?? hit.startLine;
  const text = hit.text.split('\n')[line - hit.startLine]?.replace(/^\s*(?:\/?\*+|\/\/+|#+:?|""")?\s*/, '');
  return [`${heading(hit)}${text ? `  | ${clip(text, 70)}` : ''}`, ...footnotes(hit)].join('\n');
}

function matchingLines(hit: Hit, most: number): string {
  const lines = hit.text.split('\n');
  const shown = (hit.matches ?? []).slice(0, most).sort((a, b) => a - b);
  if (shown.length === 0) return summaryLine(hit);
  const listing = shown.map((line) => numbered(line, lines[line - hit.startLine]?.trim() ?? '', MATCH_WIDTH));
  return [heading(hit), ...listing, ...footnotes(hit)].join('\n');
}

function rankedBlocks(hits: readonly Hit[], budget: Budget): string[] {
  const strong = withSource(hits, budget.tokens > 2000 ? 8 : Math.min(3, Math.ceil(budget.tokens / 500))).length;
  const places = withSource(hits, Math.min(PLACES, Math.floor(budget.tokens / TOKENS_PER_PLACE)), WORTH_LINES).length;
  const brief = hits.map((hit, index) => (index < places ? matchingLines(hit, index < 4 ? 3 : 2) : summaryLine(hit)));
  const shareOf = (index: number): number => SOURCE_SHARES[index] ?? 0.08;
  let shares = hits.slice(0, strong).reduce((sum, _, index) => sum + shareOf(index), 0);
  // Room is kept for the other hits, and for what stands around the source.
  const frameOf = (hit: Hit): number => estimateTokens([heading(hit), ...footnotes(hit)].join('\n'));
  const frames = hits.slice(0, strong).reduce((sum, hit) => sum + frameOf(hit) + 10, 0);
  const kept = frames + estimateTokens(brief.slice(strong, 8).join('\n')) + 20;
  let left = Math.min(1.6 * shares * budget.tokens, Math.max(0, budget.tokens - kept));
  return hits.map((hit, index) => {
    const isInside = ({ path, startLine, endLine }: Hit): boolean =>
      path === hit.path && startLine <= hit.startLine && hit.endLine <= endLine;
    if (hits.slice(0, index).some(isInside)) return summaryLine(hit);
    if (index >= strong) return brief[index] ?? '';
    // What a short hit leaves of its share goes to the next.
    const block = sourceBlock(hit, (left * shareOf(index)) / shares);
    left -= estimateTokens(block) - frameOf(hit);
    shares -= shareOf(index);
    return block;
  });
}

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

function renderList(
  result: SearchResult<Hit | RecordHit>,
  { mode, query, output = 'lines' }: SearchRequest,
  budget: Budget,
): string {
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
  const ranked = (): string[] => (isWeak ? inFiles.map(summaryLine) : rankedBlocks(inFiles, room));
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
