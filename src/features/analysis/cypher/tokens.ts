// Reads a query's tokens one by one. Every error says where it is.
import { LoreError } from '../../../core/errors.ts';
import { didYouMean, nearest } from '../../../core/nearest.ts';
import { clip } from '../../../core/text.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';

export interface Token {
  kind: 'word' | 'name' | 'string' | 'number' | 'sign' | 'end';
  text: string;
  start: number;
  end: number;
}

const TOKEN =
  /(?<space>\s+|\/\/.*|\/\*[\s\S]*?\*\/)|(?<word>[\p{L}_][\p{L}\p{N}_]*)|(?<number>\d+(?:\.\d+)?)|(?<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?<name>`[^`\s][^`]*`)|(?<sign><>|!=|<=|>=|=~|\.\.|[^'"`])/uy;
const KINDS = ['word', 'number', 'string', 'name', 'sign'] as const;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

const ADVICE: [RegExp, string][] = [
  [/^(?:CREATE|MERGE|DELETE|DETACH|SET|REMOVE|DROP|LOAD|FOREACH)$/i, 'is refused: the graph is read-only'],
  [
    /^(?:WITH|UNWIND|UNION|CALL|CASE|XOR)$/i,
    'is not supported; there are MATCH, WHERE, RETURN, ORDER BY, SKIP and LIMIT',
  ],
  [/^OPTIONAL$/i, 'MATCH is not supported; test for a missing relationship with WHERE NOT (a)-[:CALLS]->()'],
  [/^=~$/, 'is not supported; use CONTAINS, STARTS WITH or ENDS WITH'],
  [/^\$$/, 'starts a parameter, which is not supported; write the value in the query'],
  [/^[+/%^]$/, 'is not supported: there is no arithmetic'],
];

export class Tokens {
  readonly source: string;
  /** The position of the next token. */
  at = 0;
  readonly #tokens: Token[] = [];

  constructor(source: string) {
    this.source = source;
    for (let start = 0; start < source.length; start = TOKEN.lastIndex) {
      TOKEN.lastIndex = start;
      const match = TOKEN.exec(source);
      if (!match) throw this.error('this quote is not closed', { start });
      const kind = KINDS.find((known) => match.groups?.[known] !== undefined);
      const inner = kind === 'string' || kind === 'name' ? match[0].slice(1, -1) : match[0];
      const text = kind === 'string' ? inner.replace(/\\(.)/g, (_, sign: string) => ESCAPES[sign] ?? sign) : inner;
      if (kind) this.#tokens.push({ kind, text, start, end: start + match[0].length });
    }
  }

  peek(ahead = 0): Token {
    const end = this.source.length;
    return this.#tokens[this.at + ahead] ?? { kind: 'end', text: '', start: end, end };
  }

  next(): Token {
    this.at++;
    return this.peek(-1);
  }

  /** Whether that keyword or sign comes next. */
  is(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return (token.kind === 'word' || token.kind === 'sign') && token.text.toUpperCase() === text;
  }

  isName(ahead = 0): boolean {
    return this.peek(ahead).kind === 'word' || this.peek(ahead).kind === 'name';
  }

  take(text: string): boolean {
    return this.is(text) && !!this.next();
  }

  expect(text: string): void {
    if (!this.take(text)) throw this.unexpected(text);
  }

  name(what: string): Token {
    if (!this.isName()) throw this.unexpected(what);
    return this.next();
  }

  /** A word of the vocabulary, in any letter case. */
  oneOf<Word extends string>(known: readonly Word[], what: string): Word {
    const token = this.name(`a ${what}`);
    const word = known.find((one) => one.toLowerCase() === token.text.toLowerCase());
    if (word) return word;
    const hint = didYouMean(nearest(token.text, known, 1));
    throw this.error(`there is no ${what} ${clip(token.text, 40)}.${hint} There are: ${known.join(', ')}`, token);
  }

  integer(): number {
    if (this.peek().kind !== 'number' || this.peek().text.includes('.')) throw this.unexpected('a whole number');
    return Number(this.next().text);
  }

  /** Parses one or more items, separated by this keyword or sign. */
  list<Item>(between: string, item: () => Item): Item[] {
    const items = [item()];
    while (this.take(between)) items.push(item());
    return items;
  }

  /** Why the next token is outside the subset, if it is. */
  unsupported(): LoreError | undefined {
    const { kind, text } = this.peek();
    const advice = kind === 'word' || kind === 'sign' ? ADVICE.find(([pattern]) => pattern.test(text)) : undefined;
    return advice && this.error(`${text.toUpperCase()} ${advice[1]}`);
  }

  unexpected(wanted: string): LoreError {
    const { kind, start, end } = this.peek();
    const found = kind === 'end' ? 'the end' : clip(this.source.slice(start, end), 40);
    return this.unsupported() ?? this.error(`expected ${wanted} but found ${found}`);
  }

  error(problem: string, { start }: { start: number } = this.peek()): LoreError {
    const lines = this.source.slice(0, start).split('\n');
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    return new LoreError('invalid-input', maskSecrets(`Cypher, ${place}: ${problem}.`));
  }
}
