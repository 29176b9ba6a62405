// Reads a settings file as people save them: with comments, trailing commas or a byte-order mark.
import { readFileSync, statSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { problemsOf } from '../../core/problems.ts';
import { decodeText } from '../../core/text.ts';

const MAX_BYTES = 1_000_000;

/** A missing or blank file gives the defaults. */
export function readJsonFile<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> {
  const refuse = (problem: string): never => {
    throw new LoreError('bad-config', `${file} cannot be used: ${problem} Correct the file or delete it.`);
  };
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) refuse('it is not a file of at most 1 MB.');
  const text = stats ? decodeText(readFileSync(file)) : '';
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    refuse(`it is not valid JSON (${printParseErrorCode(error.error)} on line ${line}).`);
  }
  const parsed = schema.safeParse(value ?? {});
  return parsed.success ? parsed.data : refuse(problemsOf(parsed.error, schema));
}
