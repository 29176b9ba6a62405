// The `symbol` mode: definitions by exact or loose name.
import { isData, isTitle } from '../../core/definitions.ts';
import { pageOf } from '../../core/pages.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { fuzzyMatcher } from './fuzzy.ts';
import { placeOf, type SearchRequest, type SearchResult, textOf } from './hit.ts';
import { priorFor } from './priors.ts';
import type { Scope } from './scope.ts';

const MAX_LINES = 150;

export async function searchSymbols(snapshot: Snapshot, scope: Scope, request: SearchRequest): Promise<SearchResult> {
  const query = request.query.trim().replace(/\(\)$/, '').replaceAll('::', '.');
  const fitOf = fuzzyMatcher(query);
  const fits = new Map<string, number>();
  const prior = priorFor('');
  const found = snapshot.files
    .filter(({ path }) => scope.hasPath(path))
    .flatMap((file) =>
      file.facts.definitions.flatMap((definition) => {
        const { kind } = definition;
        if (scope.hasKind ? !scope.hasKind(definition) : isTitle(kind) || kind === 'impl') return [];
        const name = query.includes('.') ? nameOf({ file, definition }) : definition.name;
        const fit = fits.get(name) ?? (request.caseSensitive && !name.includes(query) ? 0 : fitOf(name));
        fits.set(name, fit);
        return fit > 0 ? [{ file, definition, fit, score: fit + 0.1 * prior(file) - (isData(kind) ? 0.02 : 0) }] : [];
      }),
    )
    .sort((a, b) => Number(b.fit >= 0.95) - Number(a.fit >= 0.95) || b.score - a.score);

  const { items, ...page } = pageOf(found, request.cursor, request.limit ?? 10);
  const sources = await snapshot.sources(items.map(({ file }) => file));
  const hits = items.map(({ file, definition, fit, score }) => {
    const span = {
      startLine: definition.startLine,
      endLine: Math.min(definition.endLine, definition.line + MAX_LINES),
    };
    return {
      ...placeOf(file, span, definition),
      text: textOf(sources.get(file)?.lines ?? [], span),
      matches: [definition.line],
      score: Number(score.toFixed(3)),
      ...(request.explain && {
        explanation: { name: Number(fit.toFixed(2)), [file.purpose]: `+${(0.1 * prior(file)).toFixed(2)}` },
      }),
    };
  });
  return { hits, ...page, gaps: [] };
}
