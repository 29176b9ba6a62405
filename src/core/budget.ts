// The token budget of an answer, and an estimate of a text's tokens.

const PIECE =
  /[ _.]?(?:[A-Z]?[a-z]{1,8}|[A-Z]{1,4})|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}\n*|\n+| ?[\u0370-\u06ff]{1,2}| {1,16}|./gs;
/** Signs, box drawing, rare ideographs and emoji take more than one token each. */
const COSTLY = /[\u2190-\u2bff\u3400-\u4dbf\ud800-\udbff]/g;
const LONG_RUN = /[A-Za-z\d+/]{20,}/g;
const TOKENS_PER_RANDOM_CHARACTER = 0.72;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** Slightly overestimates the o200k count for code and prose, and needs no 2 MB vocabulary. */
export function estimateTokens(text: string): number {
  let tokens = countOf(PIECE, text) + countOf(COSTLY, text);
  for (const run of text.match(LONG_RUN) ?? []) {
    // A long run that splits into short pieces is base64 or a hash, which costs more tokens than words.
    const pieces = countOf(PIECE, run);
    if (pieces * 3 > run.length) tokens += Math.max(0, Math.ceil(run.length * TOKENS_PER_RANDOM_CHARACTER) - pieces);
  }
  return tokens;
}

export class Budget {
  #tokens: number;
  #characters: number;

  constructor(tokens: number, characters = Number.POSITIVE_INFINITY) {
    this.#tokens = tokens;
    this.#characters = characters;
  }

  get tokens(): number {
    return this.#tokens;
  }

  /** Counts the text as a line of the answer if it fits, and says whether it did. */
  spend(text: string): boolean {
    if (text.length >= Math.min(this.#characters, this.#tokens * 16)) return false;
    const tokens = estimateTokens(`${text}\n`);
    if (tokens > this.#tokens) return false;
    this.#tokens -= tokens;
    this.#characters -= text.length + 1;
    return true;
  }

  /** Counts text that is shown whether it fits or not. */
  charge(text: string): void {
    this.#tokens -= estimateTokens(`${text}\n`);
    this.#characters -= text.length + 1;
  }

  /** The leading lines that fit. */
  take(lines: readonly string[]): string[] {
    const end = lines.findIndex((line) => !this.spend(line));
    return end < 0 ? [...lines] : lines.slice(0, end);
  }

  /**
   * Returns a separate budget with this fraction of what is left. The caller must `charge` this one for what it uses.
   */
  share(fraction: number): Budget {
    return new Budget(this.#tokens * fraction, this.#characters * fraction);
  }
}
