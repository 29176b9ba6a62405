// Syntax errors, by the file's grammar or by the parser of its settings format.

import type { ParseError } from 'jsonc-parser';
import { clip, decodeText, splitLines } from '../../../core/text.ts';
import type { Facts } from '../../../engine/indexer/facts.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import type { Language } from '../../../languages/language.ts';
import { languageOf, variantOf } from '../../../languages/registry.ts';
import { runProgram } from '../../../platform/process/program.ts';
import type { Finding } from '../result.ts';
import { shownLines } from '../text/document.ts';

const MAX_ERRORS = 50;
const CHECKER_WAIT_MS = 5000;
const MAX_PARSED = 2_000_000;

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

async function isAccepted({ syntaxChecker }: Language, input: string): Promise<boolean> {
  if (!syntaxChecker) return false;
  const [program, ...args] = syntaxChecker;
  // Other variables could make it read a start-up file.
  const options = { input, env: { PATH: process.env.PATH }, signal: AbortSignal.timeout(CHECKER_WAIT_MS) };
  const output = await runProgram(program, args, options).catch(() => undefined);
  return output?.status === 0 && !output.stderr;
}

async function parserErrors(language: Language, path: string, text: string): Promise<number[]> {
  const { errorOffsetsIn, outlineOf } = await import('../../../engine/indexer/outline.ts');
  if (language.host) {
    const { flaw, problems = [] } = await outlineOf(language, text, splitLines(text), path);
    return flaw === 'syntax-error' ? [...new Set(problems.map(({ line }) => line))].slice(0, MAX_ERRORS) : [];
  }
  const offsets = await errorOffsetsIn(language, text);
  return offsets.length > 0 && (await isAccepted(language, text)) ? [] : offsets.map((offset) => lineAt(text, offset));
}

/** Each parser returns the lines of the errors. Their own messages quote the text unmasked, so they are not used. */
const FORMATS: [RegExp, (text: string) => Promise<number[]>][] = [
  [
    /\.(?:jsonc?|ipynb)$/i,
    async (text) => {
      const errors: ParseError[] = [];
      (await import('jsonc-parser')).parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      return errors.slice(0, 1).map(({ offset }) => lineAt(text, offset));
    },
  ],
  [
    /\.ya?ml$/i,
    async (text) => {
      // A template is YAML only once it is filled in.
      if (/(?<!\$)\{[{%]/.test(text)) return [];
      const documents = (await import('yaml')).parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false });
      return documents
        .flatMap(({ errors }) => errors)
        .slice(0, 1)
        .map(({ pos }) => lineAt(text, pos[0]));
    },
  ],
  [
    /\.toml$/i,
    async (text) => {
      const { parse, TomlError } = await import('smol-toml');
      try {
        parse(text, { integersAsBigInt: 'asNeeded' });
        return [];
      } catch (error) {
        return [error instanceof TomlError ? error.line : 1];
      }
    },
  ],
];

export const hasSyntaxCheck = ({ path, language }: IndexedFile): boolean =>
  !!(language.grammar ?? language.host ?? language.extraSyntaxErrors) || FORMATS.some(([name]) => name.test(path));

/** `facts` belong to the same bytes. If they show no error, the file is not parsed again. */
export async function syntaxErrors(path: string, bytes: Buffer, facts: Facts): Promise<Finding[]> {
  const { flaw, masked, binary } = facts.summary;
  if (binary || bytes.length > MAX_PARSED || flaw === 'not-parsed') return [];
  const text = decodeText(bytes);
  // Facts come from masked text, and a mask may hide a quote.
  const language = variantOf(path, text) ?? languageOf(path);
  const parsed = flaw || masked ? await parserErrors(language, path, language.view?.show(text) ?? text) : [];
  const format =
    FORMATS.find(([name]) => name.test(path))?.[1] ?? (async () => language.extraSyntaxErrors?.(text) ?? []);
  // Brackets can nest deeper than a parser's stack.
  const lines = parsed.length > 0 ? parsed : await format(text).catch(() => []);
  return lines.map((line) => {
    const source = clip(shownLines(path, bytes)?.[line - 1]?.trim() ?? '', 100);
    return { check: 'syntax', ref: `${path}:${line}`, text: `syntax error ${source ? `at: ${source}` : 'at the end'}` };
  });
}
