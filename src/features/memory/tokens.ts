// Reduces code to the tokens that no formatter would add, drop or change.

const CODE_TOKEN = /"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){0,2000}'|[\p{L}\p{N}_$]+|=>|\S/gu;
const PROSE_TOKEN = /[\p{L}\p{N}_]+|\S/gu;
const OPENS = new Set(['(', '[', '{']);
const CLOSES = new Set([')', ']', '}']);
/** Parentheses between a token of `STARTS` and one of `ENDS` enclose a whole expression, so they are redundant. */
const STARTS = new Set('= => ( [ { , : return yield if elif while in assert throw'.split(' '));
const ENDS = new Set(', ) ] } : ; =>'.split(' '));

interface Token {
  text: string;
  startsLine: boolean;
}

/** Indentation counts only where it makes the blocks: below a line that ends in `:` outside all brackets. */
function scan(lines: readonly string[]): Token[] {
  const tokens: Token[] = [];
  const blocks: number[] = [];
  let depth = 0;
  let previous = 0;
  for (const line of lines) {
    const found = line.match(CODE_TOKEN);
    if (!found) continue;
    if (depth === 0) {
      const indent = line.search(/\S/);
      if (tokens.at(-1)?.text === ':' && indent > previous) blocks.push(previous);
      for (; indent <= (blocks.at(-1) ?? -1); blocks.pop()) tokens.push({ text: '⇤', startsLine: true });
      previous = indent;
    }
    for (const [index, text] of found.entries()) {
      if (text === '\\' && index === found.length - 1) continue;
      depth = Math.max(0, depth + Number(OPENS.has(text)) - Number(CLOSES.has(text)));
      const isString = text.length > 1 && /^["']/.test(text);
      tokens.push({
        text: isString ? `"${text.slice(1, -1).replace(/\\(?=["'])/g, '')}` : text,
        startsLine: index === 0,
      });
    }
  }
  return tokens;
}

function redundantParentheses(tokens: readonly Token[]): Set<number> {
  const idle = new Set<number>();
  const open: { index: number; isList: boolean }[] = [];
  tokens.forEach(({ text }, index) => {
    const inner = open.at(-1);
    if (OPENS.has(text)) open.push({ index, isList: false });
    else if (text === ',' && inner) inner.isList = true;
    else if (CLOSES.has(text)) open.pop();
    if (text !== ')' || !inner || inner.isList || inner.index === index - 1) return;
    const next = tokens[index + 1];
    const ends = !next || ENDS.has(next.text) || (next.startsLine && /^[\w⇤@]/.test(next.text));
    const isParameter = next?.text === '=>' && inner.index === index - 2;
    const isTypeQuery = next?.text === '[' && tokens[inner.index + 1]?.text === 'typeof';
    if (isParameter || isTypeQuery || (ends && STARTS.has(tokens[inner.index - 1]?.text ?? '')))
      idle.add(inner.index).add(index);
  });
  return idle;
}

/** Comments must already be removed from the lines. */
export function codeTokens(lines: readonly string[]): string[] {
  const tokens = scan(lines);
  const idle = redundantParentheses(tokens);
  const texts = tokens.filter(({ text }, index) => text !== ';' && !idle.has(index)).map(({ text }) => text);
  const isTrailingComma = (index: number): boolean => texts[index] === ',' && /^[)\]}>]?$/.test(texts[index + 1] ?? '');
  const isLeadingBar = (index: number): boolean => texts[index] === '|' && /^[=:(<]$/.test(texts[index - 1] ?? '');
  return texts.filter((_, index) => !isTrailingComma(index) && !isLeadingBar(index));
}

export function proseTokens(lines: readonly string[]): string[] {
  return lines.flatMap((line) => line.match(PROSE_TOKEN) ?? []);
}
