// Ranked hits as text: source for the best, and the matching lines of the others.
import { type Budget, estimateTokens } from '../../core/budget.ts';
import { isTitle } from '../../core/definitions.ts';
import { excerpt, numbered } from '../../core/listing.ts';
import { spanReference, spanText } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { type Hit, withSource } from './hit.ts';

/** The shares of the budget that the first hits may spend on source. */
const SOURCE_SHARES = [0.3, 0.14, 0.1];
/** This many hits show at least their matching lines, if the budget gives each about this many tokens. */
const [PLACES, TOKENS_PER_PLACE] = [7, 170];
/** A hit below this share of the best score, as beside an exact match, gets one line. */
const WORTH_LINES = 0.35;
const MATCH_WIDTH = 110;
/** In a list of places: the width of a line, and the first hit's share of the budget. */
const [PLACE_WIDTH, EXCERPT_SHARE] = [90, 0.2];
/** Where the second hit has less than this share of its score, the first is mostly right and gets more of the budget. */
const [CLEAR_LEAD, LONE_EXCERPT_SHARE] = [0.8, 0.3];
/** Hits below this share of the best score show a changed line less often than as many tokens of the first hit do. */
const CLOSE_SCORE = 0.75;
const LEAST_PLACES = 4;
/** The first hit is shown whole if that takes at most this many times its share. */
const WHOLE_SLACK = 1.4;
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
function chooseLines(hit: Hit, tokens: number, slack = 1): Set<number> {
  const { startLine, symbol, matches = [] } = hit;
  const lines = hit.text.split('\n');
  const signature = symbol && symbol.line >= startLine && !isWholeFile(hit) ? symbol.line : undefined;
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
  // Asking for the rest of a hit that nearly fits would cost more than showing it.
  if (written.reduce((sum, line) => sum + costOf(line), 0) <= slack * tokens) return new Set(written);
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
  return chosen;
}

function sourceBlock(hit: Hit, chosen: ReadonlySet<number>): string {
  return `${[heading(hit), ...excerpt(hit.text.split('\n'), hit.startLine, chosen), ...footnotes(hit)].join('\n')}\n`;
}

export function summaryLine(hit: Hit): string {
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

/** Up to three hits with source, or eight with a large budget. */
export function sourceBlocks(hits: readonly Hit[], budget: Budget): string[] {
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
    const block = sourceBlock(hit, chooseLines(hit, (left * shareOf(index)) / shares));
    left -= estimateTokens(block) - frameOf(hit);
    shares -= shareOf(index);
    return block;
  });
}

/** A component or a template is a definition that fills its file, so the path says all. */
function isWholeFile({ path, symbol }: Hit): boolean {
  return symbol?.startLine === 1 && `/${path}`.toLowerCase().includes(`/${symbol.name.toLowerCase()}`);
}

interface Place {
  hit: Hit;
  shown: number[];
}

/** The hit's best lines. Hits may lie inside each other, so lines that the answer has already are passed over. */
function placeOf(hit: Hit, most: number, isShown: (line: number) => boolean): Place {
  const { matches = [], startLine, symbol } = hit;
  const unseen = matches.filter((line) => !isShown(line));
  return { hit, shown: unseen.length > 0 ? unseen.slice(0, most) : [Math.max(symbol?.line ?? 0, startLine)] };
}

/** A hit that follows one of the same file has no heading, and names its definition after its first line. */
function placeBlock({ hit, shown }: Place, previous?: Hit): string {
  const { path, ref, startLine, symbol } = hit;
  const lines = hit.text.split('\n');
  const listing = shown
    .toSorted((a, b) => a - b)
    .map((line) => numbered(line, lines[line - startLine]?.trim() ?? '', PLACE_WIDTH));
  const named = symbol && !isWholeFile(hit) ? symbol : undefined;
  if (previous?.path !== path) listing.unshift(!named ? path : isTitle(named.kind) ? heading(hit) : ref);
  else if (named && !shown.includes(named.line) && named.name !== previous.symbol?.name)
    listing[0] += `  | in ${clip(named.name, 70)}`;
  return [...listing, ...footnotes(hit)].join('\n');
}

/**
 * A block for each of the first hits that fit the budget: a short excerpt of the best, then the best lines of the
 * others, file by file. Unless `showsAll` is set, hits that are far behind are left to the next page.
 */
export function placeBlocks(hits: readonly Hit[], budget: Budget, showsAll: boolean): string[] {
  const [first] = hits;
  if (!first) return [];
  const close = withSource(hits, hits.length, CLOSE_SCORE).length;
  const excerptShare = withSource(hits, 2, CLEAR_LEAD).length > 1 ? EXCERPT_SHARE : LONE_EXCERPT_SHARE;
  const excerpted = chooseLines(first, budget.tokens * excerptShare, WHOLE_SLACK);
  const opening = sourceBlock(first, excerpted);
  const earlier: Place[] = [{ hit: first, shown: [...excerpted] }];
  const others = hits.slice(1, showsAll ? undefined : Math.max(close, LEAST_PLACES)).map((hit, index) => {
    const isShown = (line: number): boolean =>
      earlier.some((one) => one.hit.path === hit.path && one.shown.includes(line));
    const place = placeOf(hit, index + 1 < Math.min(close, PLACES) ? 2 : 1, isShown);
    earlier.push(place);
    return place;
  });
  // A cursor counts hits by rank, so the page is cut before its hits are put in another order.
  const room = budget.share(0.9);
  room.charge(opening);
  const fitting = others.slice(0, room.take(others.map((place) => placeBlock(place))).length);
  const paths = [first, ...fitting.map(({ hit }) => hit)].map(({ path }) => path);
  const byFile = fitting.toSorted((a, b) => paths.indexOf(a.hit.path) - paths.indexOf(b.hit.path));
  return [opening, ...byFile.map((place, index) => placeBlock(place, byFile[index - 1]?.hit))];
}
