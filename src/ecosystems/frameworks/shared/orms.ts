// How a database library declares tables. These read text and the index's definitions, so nothing is parsed again.
import pluralize from 'pluralize';
import type { Definition } from '../../../core/definitions.ts';
import { wordsOf } from '../../../core/words.ts';
import type { Framework } from '../framework.ts';

export interface SchemaFile {
  path: string;
  text: string;
  /** Each with its source, decorators included. */
  classes: readonly (Definition & { source: string })[];
}

export interface TableDeclaration {
  table: string;
  line: number;
  /** The name by which code knows it. */
  model?: string;
}

export interface Orm {
  name: string;
  /** The files that may declare a table. */
  sign: Framework['sign'];
  tables(file: SchemaFile): TableDeclaration[];
  /** Matches the uses of a table that the linker cannot bind to its model, in files that hold the identifier. */
  access?(table: TableDeclaration): { identifier: string; pattern: RegExp };
}

export const snakeCase = (name: string): string => wordsOf(name).join('_');

export const pluralSnakeCase = (name: string): string => snakeCase(name).replace(/[a-z]+$/, (last) => pluralize(last));

/** For the classes that match `model`: the name that `stated` captures in them, or else the usual one. */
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

/** For a pattern with the groups `table` and perhaps `model`. */
export function matchedTables({ text }: SchemaFile, pattern: RegExp): TableDeclaration[] {
  let [line, position] = [1, 0];
  return Array.from(text.matchAll(pattern), ({ index, groups }) => {
    for (; position < index; position++) if (text[position] === '\n') line++;
    return { table: groups?.table ?? '', line, model: groups?.model };
  });
}
