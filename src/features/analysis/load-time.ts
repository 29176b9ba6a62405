// Which imports run when a file is loaded. Each language's `dead-code.ts` has the rule.
import type { Graph } from '../../engine/graph/graph.ts';
import type { ResolvedImport } from '../../engine/graph/imports.ts';
import { deadCodeRulesOf } from '../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { OP } from '../../languages/expression.ts';
import { isDeclarationFile } from './unused/file-kinds.ts';

/** False for a file that is compiled together with others, or only declares types. */
export const isLoadedAtRunTime = (file: IndexedFile): boolean =>
  deadCodeRulesOf(file).runsOnLoad !== undefined && !isDeclarationFile(file);

export function runsOnLoad(
  graph: Graph,
  file: IndexedFile,
  lines: readonly string[],
  imported: ResolvedImport,
): boolean {
  const { line, text, expressionId, files } = imported;
  const isOnlyType = (): boolean => {
    const values = graph.evaluate(file, expressionId);
    return (
      values.length > 0 &&
      values.every((value) => value.kind === 'symbol' && /^(?:interface|type)$/.test(value.symbol.definition.kind))
    );
  };
  return !!deadCodeRulesOf(file).runsOnLoad?.({
    path: file.path,
    lines,
    line,
    text,
    importedPaths: files.map(({ path }) => path),
    isWholeModule: graph.links(file).op(expressionId) === OP.module,
    isOnlyType,
  });
}
