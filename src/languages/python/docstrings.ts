// Finds docstrings, which are strings that form a whole statement, without parsing the file.

const TOKEN =
  /#[^\n]*|"""(?:\\.|[^\\])*?(?:"""|$)|'''(?:\\.|[^\\])*?(?:'''|$)|(["'])(?:\\.|(?!\1)[^\\\n])*\1?|[()[\]{}]|\\?\n/gs;

/** The numbers of the lines that hold a docstring and nothing else. */
export function docstringLines(lines: readonly string[]): Set<number> {
  const text = lines.join('\n');
  const found = new Set<number>();
  let [line, depth, statementStart] = [1, 0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const last = line + token.split('\n').length - 1;
    if (token === '\n' && depth === 0) statementStart = index + 1;
    else if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    else if (/^["']/.test(token) && index - statementStart < 200) {
      const [before, after] = [
        text.slice(statementStart, index),
        text.slice(index + token.length, index + token.length + 200),
      ];
      if (/^[ \t]*[ru]?$/i.test(before) && /^[ \t]*(?:#|\n|$)/.test(after))
        for (let inner = line; inner <= last; inner++) found.add(inner);
    }
    line = last;
  }
  return found;
}
