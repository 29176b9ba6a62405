// How a database library declares tables. These read text and the index's definitions, so nothing is parsed again.
import pluralize from 'pluralize';
import type { Definition } from '../../../core/definitions.ts';
import { wordsOf } from '../../../core/words.ts';
import type { Framework } from '../framework.ts';

export interface SchemaFile {
  path: string;
  text: string;
  isMigration: boolean;
  /** Each with its source, decorators included. */
  classes: readonly (Definition & { source: string })[];
}

export interface TableDeclaration {
  table: string;
  line: number;
  /** The name of its model in the code. */
  model?: string;
  /** A migration drops the table here, or gives it another name. */
  isDropped?: boolean;
}

export interface Orm {
  name: string;
  /** The files that may declare a table. */
  sign: Framework['sign'];
  tables(file: SchemaFile): TableDeclaration[];
  /** Matches the uses of a table that the linker cannot bind to its model, in files that hold the identifier. */
  access?(table: TableDeclaration): { identifier: string; pattern: RegExp };
  /** How code writes a record that it holds in a variable. */
  records?: {
    files: RegExp;
    /** The record's own methods, as in `order.save()`. */
    methods?: readonly string[];
    /** The methods of a session or a repository that take the record, as in `session.add(order)`. */
    storeMethods?: readonly string[];
  };
}

/** Parts of the patterns for `matchedTables`: a table's name in quotes, and the variable that a call is assigned to. */
export const QUOTED = `["'\`](?<table>\\w+)["'\`]`;
export const ASSIGNED = '(?:\\b(?<model>\\w+)\\s*=\\s*)?(?:\\w+\\.)?';

export const snakeCase = (name: string): string => wordsOf(name).join('_');

export const pluralSnakeCase = (name: string): string => snakeCase(name).replace(/[a-z]+$/, (last) => pluralize(last));

/**
 * Finds the tables of the classes that match `model`. Each has the name that `stated` captures, or else the
 * conventional one.
 */
export function classTables(
  { classes }: SchemaFile,
  model: RegExp,
  stated: RegExp,
  usual: (name: string) => string,
): TableDeclaration[] {
  return classes
    .filter(({ source }) => model.test(source))
    .map(({ name, line, source }) => ({ table: stated.exec(source)?.[1] ?? usual(name), line, model: name }));
}

/** Finds tables with a pattern that has the group `table`, and optionally `model`. */
export function matchedTables(
  { text }: SchemaFile,
  pattern: RegExp,
  tableIn = (match: RegExpExecArray) => match.groups?.table,
): TableDeclaration[] {
  let [line, position] = [1, 0];
  return Array.from(text.matchAll(pattern), (match) => {
    for (; position < match.index; position++) if (text[position] === '\n') line++;
    return { table: tableIn(match) ?? '', line, model: match.groups?.model };
  });
}
