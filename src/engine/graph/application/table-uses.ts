// The code that reads or writes a table: through its model, a record, a query builder or SQL.
import { isData } from '../../../core/definitions.ts';
import { byPath } from '../../../platform/workspace/tree.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { edgesInto } from '../edges.ts';
import { type Graph, linkingOf } from '../graph.ts';
import { findOccurrences } from '../occurrences.ts';
import { type DataUse, isCommentLine, matchedLines, orderedUses } from './data-use.ts';
import { recordWrites } from './record-writes.ts';
import type { Table } from './tables.ts';
import { filesHolding, linesIn, textOf } from './texts.ts';

const WRITES =
  /(?:\b|_)(?<!for[_ ])(?:create|insert|update|upsert|delete|del|destroy|remove|save|add|merge|persist|increment|decrement|truncate|replace)(?![a-z])/i;
const READS =
  /(?:\b|_)(?:find|select|filter|where|query|get|first|all|count|exists|aggregate|group|join|from|load|order|objects|pluck|exclude)(?![a-z])/i;
/** A statement's verb is looked for in this many lines, since calls are often chained downwards. */
const STATEMENT_LINES = 6;

function roleAt(file: IndexedFile, lines: readonly string[], line: number, stated?: DataUse['role']): DataUse['role'] {
  if (file.purpose === 'test' || file.purpose === 'migration') return file.purpose;
  if (stated) return stated;
  // A type in a signature neither reads nor writes the table.
  const isSignature = file.facts.definitions.some(
    (one) => one.line === line && !isData(one.kind) && (one.endLine > line || !/[{=]/.test(lines[line - 1] ?? '')),
  );
  if (isSignature) return 'uses';
  const following = lines.slice(line, line + STATEMENT_LINES);
  const end = following.findIndex((text) => !/^\s*(?:\.|->)/.test(text));
  const statement = [lines[line - 1] ?? '', ...following.slice(0, end < 0 ? undefined : end)].join(' ');
  // Only what is called counts, so that a function's own name or a variable's does not.
  const calls = linkingOf(file).readingCalls
    ? /\w+(?=[!?]?\s*\()|(?<=\.)\w+\b(?<!_id|_at)/g
    : /\w+(?=\s*(?:<[^()]*>)?\()|(?<=\.)\w+(?=\s*\.)/g;
  const called = statement.match(calls)?.join(' ') ?? '';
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
    // Creating an instance of the model is the first step of inserting a row.
    if (kind !== 'import' && certainty !== 'possible') await add(file, line, kind === 'call' ? 'writes' : undefined);
  }
  for (const { file, line } of await recordWrites(graph, table)) await add(file, line, 'writes');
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
  return orderedUses(uses.sort((a, b) => byPath(a.file, b.file) || a.line - b.line));
}
