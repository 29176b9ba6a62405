// Makes a hit of a ranked chunk: its lines, those of them that match best, and why it ranks where it does.

import { isData, isTitle } from '../../core/definitions.ts';
import { IDENTIFIER } from '../../core/words.ts';
import { CHUNK } from '../indexer/facts.ts';
import { referenceTo } from '../indexer/symbols.ts';
import { termsOf } from '../indexer/terms.ts';
import { type Hit, placeOf, textOf } from './hit.ts';
import type { Ranked } from './order.ts';
import type { Scorer } from './scoring.ts';
import type { Signals } from './signals.ts';

/** A longer definition is shown by its opening chunk; its reference opens the whole. */
const WHOLE_LINES = 150;
const SCORE_MARGIN = 0.12;
const MAX_OTHER_MATCHES = 4;
const MAX_LINES = 4;
const SHOWN_TERM = 0.25;
/** A line below this share of the best one's weight is no match. */
const WEAKEST_LINE = 0.2;

/** The lines with the rarest of the query's terms. A term counts less once a chosen line has it, so that each is shown. */
function bestLines(text: string, startLine: number, rarity: ReadonlyMap<number, number>): number[] {
  let open: { line: number; terms: number[] }[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const terms: number[] = [];
    for (const identifier of line.match(IDENTIFIER) ?? [])
      for (const term of termsOf(identifier)) if (rarity.has(term) && !terms.includes(term)) terms.push(term);
    if (terms.length > 0) open.push({ line: startLine + index, terms });
  }
  const shown = new Set<number>();
  const weightOf = ({ terms }: { terms: number[] }): number =>
    terms.reduce((sum, term) => sum + (rarity.get(term) ?? 0) * (shown.has(term) ? SHOWN_TERM : 1), 0);
  const least = WEAKEST_LINE * open.reduce((most, line) => Math.max(most, weightOf(line)), 0);
  const best: number[] = [];
  while (best.length < MAX_LINES) {
    const [next, ...rest] = open.filter((line) => weightOf(line) > least).sort((a, b) => weightOf(b) - weightOf(a));
    if (!next) break;
    best.push(next.line);
    for (const term of next.terms) shown.add(term);
    open = rest;
  }
  return best;
}

export function explain({ entry, chunk, exact }: Ranked, scorer: Scorer): Hit['explanation'] {
  const shares = scorer.fileSignals(entry).map(([signal, value, weight]) => [signal, value * weight] as const);
  const signals = [...shares, ['weaker passage', -scorer.shortfall(entry, chunk)] as const].filter(
    ([, value]) => Math.abs(value) >= 0.0005,
  );
  return {
    ...Object.fromEntries(signals.map(([signal, value]) => [signal, Number(value.toFixed(3))])),
    ...(exact && { [exact.rule]: Number(exact.bonus.toFixed(2)) }),
    [entry.file.purpose]: `x${scorer.prior(entry, chunk).toFixed(2)}`,
  };
}

/** The file's other definitions that match nearly as well as the hit. A name costs far less than a hit of its own. */
export function otherMatchesNote({ entry, score }: Ranked, all: readonly Ranked[], shown: readonly Hit[]): string[] {
  const { file } = entry;
  const refs = all
    .filter((other) => other.entry === entry && other.score >= score - SCORE_MARGIN)
    .sort((a, b) => b.score - a.score)
    .flatMap(({ chunk }) => file.facts.definitions[file.facts.field(chunk, CHUNK.definition)] ?? [])
    .filter(({ kind }) => !isTitle(kind))
    .slice(0, 12)
    .map((definition) => referenceTo({ file, definition }));
  const others = [...new Set(refs)].filter((ref) => !shown.some((hit) => hit.ref === ref)).slice(0, MAX_OTHER_MATCHES);
  return others.length > 0 ? [`also in this file: ${others.map((ref) => ref.replace(file.path, '')).join(', ')}`] : [];
}

export function hitOf(
  { entry: { file }, chunk, score, exact, span: joined }: Ranked,
  lines: readonly string[],
  { query, lexical }: Signals,
): Hit {
  const piece = file.facts.chunk(chunk);
  const named = exact?.definition;
  const isWhole =
    named && (isData(named.kind) || named.endLine - named.startLine < WHOLE_LINES || named.line > piece.endLine);
  const span = isWhole ? named : (joined ?? piece);
  const columnIn = (line: string): number => {
    const lower = line.toLowerCase();
    const columns = [query, ...query.terms.slice(0, 20)].map(({ text }) => lower.indexOf(text.toLowerCase()));
    return columns.find((column) => column >= 0) ?? 0;
  };
  const text = textOf(lines, span, columnIn);
  const matches = exact ? [exact.line] : bestLines(text, span.startLine, lexical.rarity);
  const place = placeOf(file, span, named ?? file.facts.definitions[piece.definition]);
  return { ...place, text, matches, score: Number(score.toFixed(3)) };
}
