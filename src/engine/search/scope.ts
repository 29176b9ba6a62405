// The `path` and `kind` arguments, as tests on a file and a definition.
import { type Definition, KINDS } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { type PathFilter, pathFilter } from '../../platform/workspace/path-filter.ts';
import type { SearchRequest } from './hit.ts';

export interface Scope {
  hasPath: PathFilter;
  hasKind?: (definition: Definition | undefined) => boolean;
}

export function scopeOf(root: string, { path, kind }: SearchRequest): Scope {
  const hasPath = pathFilter(root, path);
  if (kind === undefined) return { hasPath };
  const wanted = KINDS.find((known) => known === kind.toLowerCase());
  if (!wanted) {
    const hint = didYouMean(nearest(kind, KINDS, 1)) || ` Kinds: ${KINDS.join(', ')}.`;
    throw new LoreError('invalid-input', `"${kind}" is not a kind of symbol.${hint}`);
  }
  // Whoever asks for functions does not mean to leave out methods.
  const kinds = wanted === 'function' ? [wanted, 'method'] : [wanted];
  return { hasPath, hasKind: (definition) => !!definition && kinds.includes(definition.kind) };
}
