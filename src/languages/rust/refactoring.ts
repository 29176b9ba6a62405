// Renaming in Rust.
import { escaped, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { IDENTIFIER_NAME, type RefactorRules, type Shorthand } from '../refactor-rules.ts';
import { namesMacroArgument } from './expressions.ts';

const RESERVED = wordSet(`
  _ abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl
  in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type
  typeof unsafe unsized use virtual where while yield`);
const DOC_LINE = /^\s*\/\/[/!]/;

function shorthandAt(name: Node): Shorthand | undefined {
  const { parent, end } = name;
  const isPattern = parent?.type === 'field_pattern' && !parent.field('pattern');
  if (!parent || (!isPattern && parent.type !== 'shorthand_field_initializer')) return undefined;
  // In a pattern, `ref` and `mut` belong to the variable.
  const start = isPattern ? parent.start : name.start;
  const modifiers = parent.text.slice(0, name.start - start);
  return { isPattern, expand: (key, value) => ({ start, end, text: `${key}: ${modifiers}${value}` }) };
}

/** Whether the line is inside a code fence of a doc comment. */
function isDocExample(lines: readonly string[], index: number): boolean {
  const isLineComment = DOC_LINE.test(lines[index] ?? '');
  if (!isLineComment && lines[index]?.includes('//')) return false;
  let fences = 0;
  for (let above = index - 1; above >= 0; above--) {
    const line = lines[above] ?? '';
    if (isLineComment ? !DOC_LINE.test(line) : /\/\*|\*\//.test(line)) break;
    if (line.includes('```')) fences++;
  }
  return fences % 2 === 1;
}

/** What stands before the format string of a macro that takes one. */
const FORMAT_START =
  /\b(?:(?:format(?:_args)?|e?print(?:ln)?|panic|unreachable|todo|bail|anyhow|trace|debug|info|warn|error)!\(|write(?:ln)?!\([^,]*,)\s*$/;

/** The places where a format string names the variable, as in `{total:>width$}`. */
function capturesOf(scope: Node, name: string): Node[] {
  const word = escaped(name);
  const capture = new RegExp(String.raw`(?<=(?<!\{)(?:\{\{)*\{)${word}(?=[:}])|(?<=\{\w*:[^{}]*)\b${word}(?=\$)`, 'g');
  const { text, start } = scope;
  return nodesIn(scope)
    .filter(({ type }) => type.endsWith('string_literal'))
    .filter((string) => FORMAT_START.test(text.slice(Math.max(0, string.start - start - 200), string.start - start)))
    .filter(({ parent }) => !nodesIn(parent as Node).some((node) => node.text === name && namesMacroArgument(node)))
    .flatMap((string) => string.matches(capture));
}

/** As in `Disk { size: 1 }` and `Disk { size }`. */
function mayBeKey(name: Node): boolean {
  const { parent } = name;
  if (parent?.type !== 'token_tree') return false;
  const isFirstInEntry = /[{,]\s*$/.test(parent.text.slice(0, name.start - parent.start));
  const isAlone = parent.startsWith('{') && isFirstInEntry && (name.followedBy(',') || name.followedBy('}'));
  return isAlone || (isFirstInEntry && name.followedBy(':') && !name.followedBy('::'));
}

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => IDENTIFIER_NAME.test(name) && !RESERVED.has(name),
    isOverride: ({ parent }) => parent?.parent?.type === 'declaration_list' && !!parent.parent.parent?.field('trait'),
    shorthandAt,
    isImportAlias: ({ fieldName }) => fieldName === 'alias',
    isDocExample,
    macroCall: /^!\s*[([{]/,
    mayBeKey,
    isLabel: namesMacroArgument,
    unlinkedUses: capturesOf,
    separatesFields: true,
  },
};
