// A search result as text: source for the best hits, one line for each of the others.
import { type Budget, estimateTokens } from '../../core/budget.ts';
import { isTitle } from '../../core/definitions.ts';
import { excerpt, numbered, quoted } from '../../core/listing.ts';
import { renderPage } from '../../core/pages.ts';
import type { RecordHit } from '../../core/records.ts';
import { spanReference, spanText } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { type Hit, type SearchRequest, type SearchResult, withSource } from './hit.ts';

/** The shares of the budget that the first hits may spend on source. */
const SOURCE_SHARES = [0.34, 0.17, 0.12];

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

/** The signature and the best lines first, then ever more around them. */
function sourceBlock(hit: Hit, tokens: number): string {
  const { startLine, symbol, matches = [] } = hit;
  const lines = hit.text.split('\n');
  const signature = symbol && symbol.line >= startLine ? symbol.line : undefined;
  const anchors = [...(signature ? [signature] : []), ...matches.slice(0, 2)];
  const distance = (line: number): number => {
    const nearest = Math.min(
      ...(anchors.length > 0 ? anchors : [startLine]).map((anchor) =>
        line >= anchor ? line - anchor : 2.5 * (anchor - line),
      ),
    );
    // Of a long comment above the code, the opening and what matches are enough.
    const isLead = signature !== undefined && line < signature && !anchors.includes(line);
    return !isLead ? nearest : line <= startLine + 1 ? 3 : 25 + nearest;
  };
  const chosen = new Set<number>();
  let left = tokens;
  for (const line of lines.map((_, index) => startLine + index).sort((a, b) => distance(a) - distance(b))) {
    const text = lines[line - startLine]?.trim();
    left -= text ? estimateTokens(numbered(line, text)) + 2 : 0;
    if (left < 0 && chosen.size > 0) break;
    chosen.add(line);
  }
  return `${[heading(hit), ...excerpt(lines, startLine, chosen), ...footnotes(hit)].join('\n')}\n`;
}

function summaryLine(hit: Hit): string {
  const line = hit.matches?.[0] ?? hit.symbol?.line ?? hit.startLine;
  const text = hit.text.split('\n')[line - hit.startLine]?.replace(/^\s*(?:\/?\*+|\/\/+|#+:?|""")?\s*/, '');
  return [`${heading(hit)}${text ? `  | ${clip(text, 70)}` : ''}`, ...footnotes(hit)].join('\n');
}

function rankedBlocks(hits: readonly Hit[], budget: Budget): string[] {
  const strong = withSource(hits, budget.tokens > 2000 ? 8 : 3).length;
  const shares = SOURCE_SHARES.slice(0, strong).reduce((sum, share) => sum + share, 0.06 * Math.max(0, strong - 3));
  // Room is kept for a line on each of the other hits, and first of all on five files.
  const others = estimateTokens(hits.slice(strong, 8).map(summaryLine).join('\n'));
  const scale = Math.min(1.6, Math.max(0, budget.tokens - others - 40 * strong - 20) / (budget.tokens * shares));
  return hits.map((hit, index) => {
    const tokens = budget.tokens * (SOURCE_SHARES[index] ?? 0.06) * scale;
    const isInside = ({ path, startLine, endLine }: Hit): boolean =>
      path === hit.path && startLine <= hit.startLine && hit.endLine <= endLine;
    return index < strong && !hits.slice(0, index).some(isInside) ? sourceBlock(hit, tokens) : summaryLine(hit);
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

export function renderHits(
  result: SearchResult<Hit | RecordHit>,
  { mode, query, output = 'lines' }: SearchRequest,
  budget: Budget,
): string {
  if (result.total === 0) return `No match for "${clip(query.replace(/\s+/g, ' ').trim(), 80)}".`;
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
