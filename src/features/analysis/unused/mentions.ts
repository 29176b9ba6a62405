// Exempts the definitions whose names appear where the graph records no use: in strings, templates, settings and
// unparsed code. Whatever `trace` would show as a mention counts, and so do a few weaker signs.
import { isData } from '../../../core/definitions.ts';
import { createExplainer } from '../../../engine/graph/account.ts';
import type { Explanation } from '../../../engine/graph/explanation.ts';
import { type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { type Occurrence, occurrencesByFile } from '../../../engine/graph/occurrences.ts';
import { partialNameMentions } from '../../../engine/graph/partial-names.ts';
import { parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import { canSee, deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { addTo, linesOfFiles, type Pass } from '../pass.ts';
import { REASON, type Reason } from './exempt.ts';
import { hasOutsideBase } from './library-bases.ts';
import { mayNameCode } from './survey.ts';
import { isExemptByName } from './uses.ts';

/** Matches the annotations that tell a compiler or linter that a definition is unused on purpose. */
const UNUSED_ON_PURPOSE =
  /\b(?:dead_code|no-unused-vars|nolint:[\w,]{0,99}unused)\b|SuppressWarnings\(.{0,99}"unused"|@public\b/;

/** A field of a serializer, form or table reads the member of its own name from whichever object it is given. */
function isReadByField(graph: Graph, field: Sym | undefined, symbol: Sym): boolean {
  if (field?.definition.kind !== 'field' || !hasTrait(graph, symbol, 'getter')) return false;
  const type = parentOf(field);
  return !!type && hasOutsideBase(graph, type);
}

function mayMean(graph: Graph, { file }: Occurrence, { kind, other }: Explanation, symbol: Sym): boolean {
  if (kind === 'mention' || isReadByField(graph, other, symbol)) return true;
  // A local variable may only seem to shadow a top-level variable of its own file.
  if (kind === 'local') return file === symbol.file && isData(symbol.definition.kind);
  if (kind === 'comment' || kind === 'definition' || !isExemptByName(symbol) || !mayNameCode(file)) return false;
  if (deadCodeRulesOf(file).readAsText) return true;
  // An object may implement a property by calling its method of that name.
  if ((kind === 'library' || kind === 'other-code') && !deadCodeRulesOf(symbol.file).complete)
    return canSee(graph, file, symbol);
  return (kind === 'text' || kind === 'key') && (canSee(graph, file, symbol) || !deadCodeRulesOf(symbol.file).complete);
}

/**
 * Returns the definitions that a mention exempts, each with the reason. `isOwn` marks the places where a mention does
 * not count.
 */
export async function mentioned(
  pass: Pass,
  symbols: readonly Sym[],
  isOwn: (symbol: Sym, file: IndexedFile, line: number) => boolean,
): Promise<Map<Sym, Reason>> {
  const { graph, pace } = pass;
  const found = new Map<Sym, Reason>();
  const [byName, byFile] = [new Map<string, Sym[]>(), new Map<IndexedFile, Sym[]>()];
  for (const symbol of symbols) {
    addTo(byName, symbol.definition.name.replace(/[?!=]$/, ''), symbol);
    addTo(byFile, symbol.file, symbol);
  }
  for await (const [file, lines] of linesOfFiles(pass, [...byFile.keys()])) {
    for (const symbol of byFile.get(file) ?? []) {
      const { startLine, line } = symbol.definition;
      if (lines.slice(startLine - 1, line).some((text) => UNUSED_ON_PURPOSE.test(text))) found.set(symbol, REASON.kept);
      else if (deadCodeRulesOf(file).declaresForEffect?.test(lines[line - 1] ?? ''))
        found.set(symbol, REASON.usedImplicitly);
    }
  }
  const explain = createExplainer(graph);
  for await (const occurrences of occurrencesByFile(graph, [...byName.keys()], { pace })) {
    for (const occurrence of occurrences) {
      for (const symbol of byName.get(occurrence.name) ?? []) {
        if (found.has(symbol) || isOwn(symbol, occurrence.file, occurrence.line)) continue;
        if (mayMean(graph, occurrence, explain(occurrence, symbol), symbol)) found.set(symbol, REASON.mentioned);
      }
      await pace();
    }
  }
  for (const symbol of symbols) {
    if (found.has(symbol) || symbol.definition.kind !== 'component') continue;
    const partial = await partialNameMentions(graph, [symbol], { edges: [], mentions: [] });
    if (partial.length > 0) found.set(symbol, REASON.mentioned);
    await pace();
  }
  return found;
}
