// What each word of a parsed file is to its parser. With this, a query can explain a word without parsing again.

/** One letter for each role, as it is stored. */
export const WORD_ROLE = {
  /** A use of a name, for which the file's links have a site. */
  site: 'u',
  definition: 'd',
  /** A local variable or a parameter, where it is declared or used. */
  local: 'l',
  /** Any other identifier, such as a key, a label or the name of a keyword argument. */
  label: 'n',
  keyword: 'k',
  string: 's',
  comment: 'c',
  /** The parser did not recognise it, as in a syntax error or the body of a macro. */
  unparsed: '?',
} as const;

export type WordRole = (typeof WORD_ROLE)[keyof typeof WORD_ROLE];

/** The characters that ripgrep's `-w` takes for parts of a word. */
export const WORD_CHARACTER = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`;

const UNICODE_WORD = new RegExp(`${WORD_CHARACTER}+`, 'gu');
const WORD_HERE = new RegExp(WORD_CHARACTER, 'uy');
const IS_ASCII_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const NEWLINE = 10;

/** At the second half of a surrogate pair, a Unicode pattern tests the whole character. */
function isWordAt(text: string, offset: number): boolean {
  WORD_HERE.lastIndex = offset;
  return WORD_HERE.test(text);
}

/** The offsets at which the words of a line start. */
export function wordStarts(line: string): number[] {
  const pattern = /[^\0-\x7f]/.test(line) ? UNICODE_WORD : /\w+/g;
  const starts: number[] = [];
  for (let match = pattern.exec(line); match; match = pattern.exec(line)) starts.push(match.index);
  return starts;
}

/**
 * The stored form has a line for each line of the file, with a letter for each word. The last letter also stands for
 * all further words of its line. `units` are the text's code units, and `roles` holds the character code of the role at
 * each offset.
 */
export function encodeWordRoles(text: string, units: Uint16Array, roles: Uint8Array): string {
  // This sees every character of a repository, so it makes no strings for lines or words.
  const letters = Buffer.allocUnsafe(units.length + 1);
  let length = 0;
  let isInWord = false;
  for (let offset = 0; offset <= units.length; offset++) {
    const code = offset < units.length ? (units[offset] as number) : NEWLINE;
    const isWord = code < 128 ? IS_ASCII_WORD[code] === 1 : isWordAt(text, offset);
    if (isWord && !isInWord) letters[length++] = roles[offset] as number;
    isInWord = isWord;
    if (code !== NEWLINE) continue;
    while (length > 1 && letters[length - 1] !== NEWLINE && letters[length - 1] === letters[length - 2]) length--;
    letters[length++] = NEWLINE;
  }
  return letters.toString('latin1', 0, length - 1);
}

/** `letters` is one line of the stored form, and `index` the position of the word in its line. */
export function roleOfWord(letters: string | undefined, index: number): WordRole {
  return (letters?.[index] ?? letters?.at(-1) ?? WORD_ROLE.unparsed) as WordRole;
}
