// The application's tables, and the code that reads or writes each: through its model, a query builder or SQL.
import { isData, isType } from '../../../core/definitions.ts';
import { splitLines } from '../../../core/text.ts';
import { ORMS } from '../../../ecosystems/frameworks/registry.ts';
import type { Orm, TableDeclaration } from '../../../ecosystems/frameworks/shared/orms.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { edgesInto } from '../edges.ts';
import { type Graph, symbolsNamed } from '../graph.ts';
import { findOccurrences } from '../occurrences.ts';
import type { Sym } from '../symbol.ts';
import { type DataUse, isCommentLine, matchedLines, orderedUses } from './data-use.ts';
import { filesHolding, filesMatching, servedFiles, textOf } from './texts.ts';

export interface Table extends TableDeclaration {
  orm: Orm;
  file: IndexedFile;
  symbol?: Sym;
}

const WRITES =
  /(?:\b|_)(?:create|insert|update|upsert|delete|del|destroy|remove|save|add|merge|persist|increment|decrement|truncate|replace)(?![a-z])/i;
const READS =
  /(?:\b|_)(?:find|select|filter|where|query|get|first|all|count|exists|aggregate|group|join|from|load|order|objects|pluck|exclude)(?![a-z])/i;
/** A statement's verb is looked for in this many lines, since calls are often chained downwards. */
const STATEMENT_LINES = 6;

const linesIn = async (graph: Graph, file: IndexedFile): Promise<string[]> => splitLines(await textOf(graph, file));

export const tablesOf = memoizeWeak(async (graph: Graph): Promise<Table[]> => {
  const tables = new Map<string, Table>();
  for (const orm of ORMS) {
    const { files } = orm.sign;
    const candidates = servedFiles(graph).filter(({ path, purpose }) => files.test(path) && purpose !== 'example');
    for (const file of await filesMatching(graph, candidates, orm.sign)) {
      const lines = await linesIn(graph, file);
      const classes = file.facts.definitions
        .filter(({ kind }) => isType(kind) && kind !== 'impl')
        .map((definition) => ({
          ...definition,
          source: lines.slice(definition.startLine - 1, definition.endLine).join('\n'),
        }));
      for (const declared of orm.tables({ path: file.path, text: lines.join('\n'), classes })) {
        // A migration may hold a copy of a model as it once was.
        const known = tables.get(declared.table.toLowerCase());
        if (
          (known && (known.file.purpose !== 'migration' || known.orm !== orm || !declared.model)) ||
          isCommentLine(lines[declared.line - 1] ?? '')
        )
          continue;
        const named = declared.model ? symbolsNamed(graph, declared.model) : [];
        const symbol =
          named.find((one) => one.file === file && one.definition.line === declared.line) ??
          named.find(({ definition }) => isType(definition.kind) && named.length <= 2);
        tables.set(declared.table.toLowerCase(), { ...declared, orm, file, symbol });
      }
    }
  }
  return [...tables.values()].sort((a, b) => a.table.localeCompare(b.table, 'en'));
});

function roleAt(file: IndexedFile, lines: readonly string[], line: number, stated?: DataUse['role']): DataUse['role'] {
  if (file.purpose === 'test' || file.purpose === 'migration') return file.purpose;
  if (stated) return stated;
  // A type in a signature neither reads nor writes.
  const isSignature = file.facts.definitions.some(
    (one) => one.line === line && !isData(one.kind) && (one.endLine > line || !/[{=]/.test(lines[line - 1] ?? '')),
  );
  if (isSignature) return 'uses';
  const following = lines.slice(line, line + STATEMENT_LINES);
  const end = following.findIndex((text) => !/^\s*(?:\.|->)/.test(text));
  const statement = [lines[line - 1] ?? '', ...following.slice(0, end < 0 ? undefined : end)].join(' ');
  // Only what is called counts, so that a function's own name or a variable's does not.
  const called = statement.match(/\w+(?=[!?]?\s*\()|(?<=\.)\w+/g)?.join(' ') ?? '';
  const words = called.replace(/([a-z])([A-Z])/g, '$1 $2');
  return WRITES.test(words) ? 'writes' : READS.test(words) ? 'reads' : 'uses';
}

/** SQL, and query builders that take the table's name. */
function accessPatterns({ table }: Table): [RegExp, DataUse['role'] | undefined][] {
  const name = `(?:["\`[]?\\w+["\`\\]]?\\.)?\\\\?["\`[]?${table}\\b(?!\\.\\w| import\\b)`;
  return [
    [
      new RegExp(
        `\\b(?:(?:insert (?:ignore )?|replace |merge )into|delete from|truncate(?: table)?)\\s+${name}|\\bupdate\\s+${name}(?=[^;]{0,40}\\bset\\b)`,
        'gi',
      ),
      'writes',
    ],
    [new RegExp(`\\b(?:from|join)\\s+${name}(?<=\\bselect\\b[^;]{0,3000})`, 'gi'), 'reads'],
    [
      new RegExp(
        `\\b(?:knex|db|trx|table|from|into|\\w*[jJ]oin|selectFrom|insertInto|updateTable|deleteFrom)(?:<[^()]*>)?\\(\\s*["'\`]${table}(?: as \\w+)?["'\`]`,
        'gi',
      ),
      undefined,
    ],
  ];
}

export async function usesOfTable(graph: Graph, table: Table): Promise<DataUse[]> {
  const { symbol, orm, model } = table;
  const uses: DataUse[] = [];
  const add = async (file: IndexedFile, line: number, stated?: DataUse['role']): Promise<void> => {
    const lines = await linesIn(graph, file);
    const text = lines[line - 1] ?? '';
    if (!isCommentLine(text)) uses.push({ role: roleAt(file, lines, line, stated), file, line, text });
  };
  await add(symbol?.file ?? table.file, symbol?.definition.line ?? table.line, model ? 'model' : 'migration');
  for (const { file, line, kind, certainty } of symbol ? edgesInto(graph, symbol) : []) {
    // Making an object of the model is how a row is begun.
    if (kind !== 'import' && certainty !== 'possible') await add(file, line, kind === 'call' ? 'writes' : undefined);
  }
  const code = graph.snapshot.files.filter(
    ({ language, purpose }) =>
      (language.role === 'code' || purpose === 'settings') && purpose !== 'vendored' && purpose !== 'generated',
  );
  const access = orm.access?.(table);
  const searches = [
    ...accessPatterns(table).map(([pattern, role]) => ({ identifier: table.table, pattern, role })),
    ...(access ? [{ ...access, role: undefined }] : []),
  ];
  for (const { identifier, pattern, role } of searches)
    for (const file of filesHolding(code, [identifier]))
      for (const { line } of matchedLines(await textOf(graph, file), pattern)) await add(file, line, role);
  const isMigration = (path: string): boolean =>
    graph.snapshot.file(path)?.purpose === 'migration' || /(?:^|\/)(?:schema|structure)\.\w+$/.test(path);
  const names = [...new Set([table.table, ...(model ? [model, model.toLowerCase()] : [])])];
  const seen = new Set<IndexedFile>();
  for (const { file, line, text } of await findOccurrences(graph, names, isMigration))
    if (file !== table.file && !seen.has(file) && !isCommentLine(text) && seen.add(file))
      uses.push({ role: 'migration', file, line, text });
  return orderedUses(uses);
}
