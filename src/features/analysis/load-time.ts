// Which imports run when a file is loaded.
import { type Graph, linkingOf } from '../../engine/graph/graph.ts';
import type { ResolvedImport } from '../../engine/graph/imports.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { OP } from '../../languages/expression.ts';

type Runs = (graph: Graph, file: IndexedFile, lines: readonly string[], imported: ResolvedImport) => boolean;

const NEVER_ON_IMPORT = /^\s*(?:el)?if\s+(?:(?:\w+\.)?TYPE_CHECKING|False|MYPY|__name__\s*==\s*["']__main__["'])\s*:/;

const script: Runs = (graph, file, lines, { line, expressionId, text }) => {
  const own = lines[line - 1] ?? '';
  if (/\bimport\s*\(/.test(own)) return false;
  if (/\brequire\s*\(/.test(own)) return true;
  let start = line - 1;
  while (start > 0 && !/^\s*(?:import|export|const|let|var)\b/.test(lines[start] ?? '')) start--;
  if (/^\s*(?:import|export)\s+type\b(?!\s*(?:,|from\b))/.test(lines[start] ?? '')) return false;
  const name = text.slice(text.lastIndexOf('.') + 1);
  if ([...own.matchAll(/\btype\s+([\w$]+)/g)].some((match) => match[1] === name)) return false;
  // The compiler drops an import of something that is only a type.
  const values = graph.evaluate(file, expressionId);
  const isOnlyType = values.every(
    (value) => value.kind === 'symbol' && /^(?:interface|type)$/.test(value.symbol.definition.kind),
  );
  return values.length === 0 || !isOnlyType;
};

const python: Runs = (graph, file, lines, { line, expressionId, files }) => {
  // `import shop.cart` inside `shop` names a package that is loading already, and takes nothing from it.
  const isOwnPackage = files.every(
    ({ path }) => path.endsWith('__init__.py') && file.path.startsWith(path.slice(0, -'__init__.py'.length)),
  );
  const isWildcard = /\bimport\s+\*/.test(lines[line - 1] ?? '');
  if (isOwnPackage && !isWildcard && graph.links(file).op(expressionId) === OP.module) return false;
  let indent = Number.POSITIVE_INFINITY;
  for (let index = line - 1; index >= 0 && indent > 0; index--) {
    const text = lines[index] ?? '';
    const own = text.search(/\S/);
    if (own < 0 || own >= indent || text[own] === '#') continue;
    if (NEVER_ON_IMPORT.test(text)) return false;
    indent = own;
  }
  return true;
};

const RUNS: Record<string, Runs> = { javascript: script, python, ruby: () => true };

/** Gives nothing for a file that is compiled together with others, or only declares types. */
export function loadTimeRule(file: IndexedFile): Runs | undefined {
  return /\.d\.[cm]?ts$|\.pyi$/.test(file.path) ? undefined : RUNS[linkingOf(file).family];
}
