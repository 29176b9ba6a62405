// Lines as runs of tokens, without what formatters change: spacing, quote style, commas and semicolons.

const TOKEN = /[\p{L}\p{N}_$]+|[=!<>]=+|&&|\|\||\?\?|=>|->|\/\/|[^\s,;]/gu;
/** Longer lines are minified code or data. */
const MAX_WIDTH = 600;

const STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;

/** Inside a string, a separator is content. */
function withVisibleMarks(text: string): string {
  const marked = text.replaceAll(',', '‚').replaceAll(';', '⁏');
  return /[\p{L}\p{N}]/u.test(text) ? marked : marked.replaceAll(' ', '␣');
}

export function tokensOf(line: string): string[] {
  const text = line
    .slice(0, MAX_WIDTH)
    .replace(STRING, withVisibleMarks)
    .replace(/\\?['"`]/g, '"')
    .replace(/\\\s*$/, '');
  return text.match(TOKEN)?.concat(line.slice(MAX_WIDTH) || []) ?? [];
}

export function isWord(token: string): boolean {
  return /^[\p{L}\p{N}_$]/u.test(token);
}

/** Punctuation is everywhere, so it says little about whether two lines are related. */
export function weightOf(tokens: Iterable<string>): number {
  let weight = 0;
  for (const token of tokens) weight += isWord(token) ? Math.min(3, 1 + token.length / 6) : 0.25;
  return weight;
}

/** A score from 0 to 1. A line that was wrapped or joined still scores well, since one contains the other. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = weightOf([...a].filter((token) => b.has(token)));
  const [first, second] = [weightOf(a), weightOf(b)];
  return shared && shared / (first + second) + shared / (2 * Math.min(first, second));
}

/** For each token of `after`, its place in `before` in a longest common subsequence, or -1. */
export function align(before: readonly string[], after: readonly string[]): number[] {
  const width = after.length + 1;
  const lengths = new Uint16Array((before.length + 1) * width);
  const at = (old: number, now: number): number => lengths[old * width + now] ?? 0;
  const worth = before.map((token) => (isWord(token) ? 3 : 1));
  for (let old = before.length - 1; old >= 0; old--) {
    for (let now = after.length - 1; now >= 0; now--) {
      lengths[old * width + now] =
        before[old] === after[now]
          ? at(old + 1, now + 1) + (worth[old] ?? 1)
          : Math.max(at(old + 1, now), at(old, now + 1));
    }
  }
  const places = after.map(() => -1);
  for (let old = 0, now = 0; old < before.length && now < after.length; ) {
    if (before[old] === after[now]) places[now++] = old++;
    else if (at(old + 1, now) >= at(old, now + 1)) old++;
    else now++;
  }
  return places;
}
