// Makes a hit of a ranked chunk: its lines, those of them that match best, and why it ranks where it does.
import { isData } from '../core/definitions.ts';
import { IDENTIFIER } from '../core/words.ts';
import { termsOf } from '../indexer/terms.ts';
import type { Exact } from './exact.ts';
import type { Evidence, Fusion, Ranked } from './fusion.ts';
import { type Hit, placeOf, textOf } from './hit.ts';

export type Candidate = Ranked & { exact?: Exact };

/** A longer definition is shown by its opening chunk; its reference opens the whole. */
const WHOLE_LINES = 150;

/** The lines with the rarest of the query's terms. */
function bestLines(text: string, startLine: number, rarity: ReadonlyMap<number, number>): number[] {
  const weightOf = (line: string): number => {
    const found = new Set<number>();
    for (const identifier of line.match(IDENTIFIER) ?? [])
      for (const term of termsOf(identifier)) if (rarity.has(term)) found.add(term);
    return [...found].reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0);
  };
  return text
    .split('\n')
    .map((line, index) => ({ line: startLine + index, weight: weightOf(line) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 4)
    .map(({ line }) => line);
}

export function explain({ entry, chunk, exact }: Candidate, fusion: Fusion): Hit['explanation'] {
  const signals = fusion.signals(entry, chunk).filter(([, value]) => value >= 0.005);
  return {
    ...Object.fromEntries(signals.map(([signal, value]) => [signal, Number(value.toFixed(2))])),
    ...(exact && { [exact.rule]: Number(exact.bonus.toFixed(2)) }),
    [entry.file.purpose]: `x${fusion.prior(entry, chunk).toFixed(2)}`,
  };
}

export function hitOf(
  { entry: { file }, chunk, score, exact }: Candidate,
  lines: readonly string[],
  { query, lexical }: Evidence,
): Hit {
  const piece = file.facts.chunk(chunk);
  const named = exact?.definition;
  const isWhole =
    named && (isData(named.kind) || named.endLine - named.startLine < WHOLE_LINES || named.line > piece.endLine);
  const span = isWhole ? named : piece;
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
