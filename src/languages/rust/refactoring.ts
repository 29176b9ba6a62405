// Renaming in Rust.
import { wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { IDENTIFIER_NAME, type RefactorRules, type Shorthand } from '../refactor-rules.ts';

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

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => IDENTIFIER_NAME.test(name) && !RESERVED.has(name),
    isOverride: ({ parent }) => parent?.parent?.type === 'declaration_list' && !!parent.parent.parent?.field('trait'),
    shorthandAt,
    isImportAlias: ({ fieldName }) => fieldName === 'alias',
    isDocExample,
    separatesFields: true,
  },
};
