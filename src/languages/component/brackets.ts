// Finds the brackets of JavaScript that has not been parsed yet, so that a host can tell where its code ends.

/** A quote that follows a letter, or is not closed on its line, is an apostrophe in markup and starts no string. */
const STRING = /(?<!\w)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/;
const REGEXP = /(?<=[(,=] ?)\/(?![*/>])(?:[^/\\\n]|\\.){1,200}\//;
const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)|(?<=[\s{])\/\/.*/;
const IN_CODE = new RegExp(`${STRING.source}|${REGEXP.source}|${COMMENT.source}|[\`{}()[\\]]`, 'g');
const IN_TEMPLATE_STRING = /\\[\s\S]|`|\$\{/g;
const CLOSING: Record<string, string> = { '{': '}', '(': ')', '[': ']' };

/** The offset after the bracket that closes the one at `start`, or -1. Brackets of other kinds need not match. */
export function endOfBracket(text: string, start: number): number {
  const opening = text[start] ?? '';
  const open: string[] = [];
  for (let at = start; ; ) {
    const innermost = open.at(-1);
    const pattern = innermost === '`' ? IN_TEMPLATE_STRING : IN_CODE;
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0];
    if (!token) return -1;
    at = pattern.lastIndex;
    if (token === (CLOSING[innermost ?? ''] ?? innermost)) open.pop();
    else if (token === '`' || token === opening || token === '{') open.push(token);
    else if (token === '${') open.push('{');
    if (open.length === 0) return at;
  }
}

/** Replaces the contents of strings and brackets with `_`, so that a pattern matches only at the top level. */
export function maskNested(code: string): string {
  let [result, at] = ['', 0];
  const next = new RegExp(`${STRING.source}|\`[^\`]*\`|[{([]`, 'g');
  for (let found = next.exec(code); found; found = next.exec(code)) {
    const end = found[0] in CLOSING ? endOfBracket(code, found.index) : next.lastIndex;
    if (end < 0) break;
    result += code.slice(at, found.index + 1) + '_'.repeat(end - found.index - 2) + code[end - 1];
    at = end;
    next.lastIndex = end;
  }
  return result + code.slice(at);
}
