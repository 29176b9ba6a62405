// The grammar leaves a macro's arguments unparsed. If they are plain items or expressions, the macro's own syntax is
// blanked out so that they parse.
import { blank } from '../forms.ts';

const OPENING = /^( *)(?!macro_rules|thread_local|lazy_static|bitflags|quote)[\w:]+! \{\r?$/;
const LEADING = /^\s*(?:\/\/|#!?\[|$)/;
const ITEM =
  /^\s*(?:pub|use|mod|fn|async fn|impl|struct|enum|trait|type|const|unsafe (?:impl|fn)|macro_rules!|\w+! \{)/;

/**
 * Blanks the name and braces of a macro such as `cfg_net! { pub mod net; }`. The closing brace is found by indentation.
 */
export function unwrapItemMacros(text: string): string {
  if (!text.includes('! {')) return text;
  const lines = text.split('\n');
  const open: { index: number; closing: string; holdsItems?: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    const last = open.at(-1);
    if (last && last.holdsItems === undefined && !LEADING.test(line)) last.holdsItems = ITEM.test(line);
    const indent = OPENING.exec(line)?.[1];
    if (indent !== undefined) open.push({ index, closing: `${indent}}` });
    else if (last && line.trimEnd() === last.closing) {
      open.pop();
      if (last.holdsItems) for (const own of [last.index, index]) lines[own] = blank(lines[own] ?? '');
    }
  }
  return lines.join('\n');
}

/** Comments, strings and characters, which may hold anything; then a macro's start, and brackets. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\bb?r(#*)"[\s\S]*?(?:"\1|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'|\b(\w+)!\s?[([{]|[()[\]{}]/g;
/** Matches syntax that is not valid in a call's arguments. Nested brackets have been emptied beforehand. */
const NO_ARGUMENTS =
  /=>|[;$#@]|(?:^|[,=])\s*[%?{]|(?<!:):(?!:)|\b(?:fn|struct|enum|impl|pub|static|type|use|ref|dyn|in)\b|\w<[\w&']|->|[\w)}] +if\b|^\s*,/;

interface Bracket {
  /** The name and position of the macro that the bracket belongs to, if any. */
  macro?: { name: string; start: number };
  /** The text directly inside the bracket. */
  inside: string;
  /** The ranges to blank out for the macros inside the bracket. */
  ranges: [number, number][];
}

/** Turns `assert!(a.b())` into the call `assert (a.b())`, and `vec![a]` into an array, so that the grammar reads them. */
export function unwrapExpressionMacros(text: string): string {
  const file: Bracket = { inside: '', ranges: [] };
  const open: Bracket[] = [];
  let end = 0;
  for (const { 0: token, 2: name, index } of text.matchAll(TOKEN)) {
    const current = open.at(-1) ?? file;
    if (current.macro)
      current.inside += text.slice(end, index) + (token.startsWith('/') ? '' : token.startsWith('{') ? '{' : '0');
    end = index + token.length;
    if (name || /^[([{]$/.test(token)) {
      const isMacro = name && (token.endsWith('(') || (name === 'vec' && token.endsWith('[')));
      open.push({ macro: isMacro ? { name, start: index } : undefined, inside: '', ranges: [] });
    } else if (/^[)\]}]$/.test(token) && open.pop()) {
      const { macro, inside, ranges } = current;
      const outer = open.at(-1) ?? file;
      // The parameters of a closure may have types.
      const plain = inside.replace(/(?<=(?:^|,|move)\s{0,80})\|[^|]*\|/g, '0');
      if (macro && NO_ARGUMENTS.test(macro.name === 'vec' ? plain.replace(';', ',') : plain)) continue;
      const bang = macro ? macro.start + macro.name.length : 0;
      if (macro)
        outer.ranges.push([macro.name === 'vec' && text[macro.start - 1] !== ':' ? macro.start : bang, bang + 1]);
      for (const range of ranges) outer.ranges.push(range);
    }
  }
  let [opened, from] = ['', 0];
  for (const [start, stop] of file.ranges) {
    opened += text.slice(from, start) + ' '.repeat(stop - start);
    from = stop;
  }
  return opened + text.slice(from);
}
