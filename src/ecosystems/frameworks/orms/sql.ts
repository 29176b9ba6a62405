// Tables that a statement creates, in SQL or with a schema builder, and those that a later migration drops or renames.
import { matchedTables, type Orm, type SchemaFile, type TableDeclaration } from '../shared/orms.ts';

/** Matches a table's name, with its schema and quotes if it has them. */
const SQL_NAME = '(?:["`[]?\\w+["`\\]]?\\.)?["`[]?';
const ARGUMENT = `[( ]\\s*["':]`;
const TABLE = '(?<table>\\w+)';

const CREATED = new RegExp(
  `(?:\\bCREATE TABLE(?: IF NOT EXISTS)? ${SQL_NAME}|\\bcreate_?table(?:IfNotExists)?${ARGUMENT}|\\bcreate table\\(:|Schema::create${ARGUMENT})${TABLE}(?=["'\`\\]]|\\s*[(),]| do\\b)`,
  'gi',
);
const DROPPED = new RegExp(
  `(?:\\bDROP TABLE(?: IF EXISTS)? ${SQL_NAME}|(?:\\bdrop_?table|Schema::drop)(?:IfExists)?${ARGUMENT})${TABLE}`,
  'gi',
);
const RENAMED = new RegExp(
  `(?:\\b(?:ALTER|RENAME) TABLE(?: IF EXISTS)? ${SQL_NAME}|(?:\\brename_?table|Schema::rename)${ARGUMENT})(\\w+)["'\`\\]]?(?:\\s+(?:RENAME )?TO ${SQL_NAME}|,\\s*["':])${TABLE}`,
  'gi',
);
/** Matches the start of a migration's rollback part. */
const UNDOING =
  /\b(?:def|func|function|void|async|const) (?:self\.)?down(?:grade)?\b|\.down\b|\bdown: |^--.*(?:goose |migrate[: ])down/im;

function changes(file: SchemaFile): TableDeclaration[] {
  if (/(?:\b|_)down\.sql$/.test(file.path)) return [];
  const forward = { ...file, text: file.text.split(UNDOING, 1)[0] ?? '' };
  const dropped = [...matchedTables(forward, DROPPED), ...matchedTables(forward, RENAMED, (match) => match[1])].map(
    (found) => ({ ...found, isDropped: true }),
  );
  const created = [...matchedTables(forward, CREATED), ...matchedTables(forward, RENAMED)];
  return [...dropped, ...created].sort((a, b) => a.line - b.line);
}

export const sql: Orm = {
  name: 'SQL',
  sign: {
    files: /\.(?:sql|[cm]?[jt]s|py|rb|php|go|rs|java|kt|cs|exs)$/,
    identifiers: ['table', 'Schema'],
    pattern: /\b(?:create|drop|rename)[ _]?table|\brename to\b|Schema::(?:create|drop|rename)/i,
  },
  tables: (file) => (file.isMigration ? changes(file) : matchedTables(file, CREATED)),
};
