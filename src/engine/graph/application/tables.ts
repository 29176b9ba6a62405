// The application's tables, as its models and migrations declare them.
import { isType } from '../../../core/definitions.ts';
import { ORMS } from '../../../ecosystems/frameworks/registry.ts';
import type { Orm, TableDeclaration } from '../../../ecosystems/frameworks/shared/orms.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { type Graph, symbolsNamed } from '../graph.ts';
import type { Sym } from '../symbol.ts';
import { isCommentLine } from './data-use.ts';
import { filesMatching, linesIn, servedFiles } from './texts.ts';

export interface Table extends TableDeclaration {
  orm: Orm;
  file: IndexedFile;
  symbol?: Sym;
}

async function declaredIn(graph: Graph, orm: Orm, file: IndexedFile): Promise<TableDeclaration[]> {
  const lines = await linesIn(graph, file);
  const classes = file.facts.definitions
    .filter(({ kind }) => isType(kind) && kind !== 'impl')
    .map((definition) => ({
      ...definition,
      source: lines.slice(definition.startLine - 1, definition.endLine).join('\n'),
    }));
  return orm
    .tables({ path: file.path, text: lines.join('\n'), isMigration: file.purpose === 'migration', classes })
    .filter(({ line }) => !isCommentLine(lines[line - 1] ?? ''));
}

function modelOf(graph: Graph, file: IndexedFile, { model, line }: TableDeclaration): Sym | undefined {
  const named = model ? symbolsNamed(graph, model) : [];
  return (
    named.find((one) => one.file === file && one.definition.line === line) ??
    named.find(({ definition }) => isType(definition.kind) && named.length <= 2)
  );
}

export const tablesOf = memoizeWeak(async (graph: Graph): Promise<Table[]> => {
  const tables = new Map<string, Table>();
  // Migrations run in the order of the numbers in their names.
  const { compare } = new Intl.Collator('en', { numeric: true });
  for (const orm of ORMS) {
    const candidates = servedFiles(graph).filter(
      ({ path, purpose }) => orm.sign.files.test(path) && purpose !== 'example',
    );
    for (const file of (await filesMatching(graph, candidates, orm.sign)).sort((a, b) => compare(a.path, b.path)))
      for (const declared of await declaredIn(graph, orm, file)) {
        const key = declared.table.toLowerCase();
        const known = tables.get(key);
        // A migration may contain an outdated copy of a table or a model.
        const isPast = known?.orm === orm && known.file.purpose === 'migration';
        if (declared.isDropped) {
          if (isPast) tables.delete(key);
        } else if (!known || (isPast && (declared.model || file.purpose !== 'migration')))
          tables.set(key, { ...declared, orm, file, symbol: modelOf(graph, file, declared) });
      }
  }
  return [...tables.values()].sort((a, b) => a.table.localeCompare(b.table, 'en'));
});
