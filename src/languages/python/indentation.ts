// Checks Python's indentation. The grammar accepts wrong indentation, which is the easiest mistake to make in an edit.

/** A comment, a string, a continued line, a line break with the next indent, a bracket, a colon, or other code. */
const TOKEN =
  /#.*|("""|''')[^\\]*?(?:\\[\s\S][^\\]*?)*?\1|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'|\\\n|\n[ \t\f]*|[^\s#"'\\()[\]{}:][^\n#"'\\()[\]{}:]*|\S/g;

/** Returns the line of the first error, if any. The text must otherwise parse. */
export function indentationErrors(source: string): number[] {
  const text = `\n${source}`;
  const lineAt = (offset: number): number[] => [text.slice(0, offset).split('\n').length - 1];
  const indents = [''];
  let [depth, last, lastAt] = [0, '', 0];
  let indent: string | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token[0] === '\n' && depth === 0) indent = token.slice(Math.max(1, token.lastIndexOf('\f') + 1));
    if (token[0] === '\n' || token[0] === '#' || token[0] === '\\') continue;
    // An unmatched quote is part of a nested f-string, which this tokenizer cannot follow.
    if (token === '"' || token === "'") return [];
    if (indent !== undefined) {
      const outer = indents.at(-1) ?? '';
      const level =
        last === ':' ? (indent.length > outer.length ? indents.push(indent) - 1 : -1) : indents.indexOf(indent);
      if (level < 0) return lineAt(index);
      [indents.length, indent] = [level + 1, undefined];
    }
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    [last, lastAt] = [token, index];
  }
  return last === ':' ? lineAt(lastAt) : [];
}
