// Splits identifiers and prose into the words that search compares.

/** A run of identifier characters. Chinese, Japanese and Korean runs are split further by `wordsOf`. */
export const IDENTIFIER = /[\p{L}\p{N}\p{M}_]+/gu;

const SPACELESS = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}ー';
const IS_SPACELESS = new RegExp(`^[${SPACELESS}]`, 'u');
const WORD = new RegExp(
  `[${SPACELESS}]+|\\p{Lu}{2,}s(?!\\p{Ll})|\\p{Lu}+(?!\\p{Ll})\\d*|\\p{Lu}?(?:(?![${SPACELESS}])[\\p{Ll}\\p{Lo}\\p{Lm}\\p{M}])+\\d*|\\p{N}+`,
  'gu',
);

/** The same rule for plain ASCII, which is nearly all code, at a fifth of the cost. */
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
export const NOT_ASCII = /[\u0080-\uffff]/;

/** `parseHTTPHeader_v2` gives parse, http, header, v2. Scripts written without spaces give each pair of characters. */
export function wordsOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_WORD)?.map((word) => word.toLowerCase()) ?? [];
  return (text.match(WORD) ?? []).flatMap((word) => {
    if (!IS_SPACELESS.test(word)) return word.toLowerCase();
    const characters = [...word];
    return characters.length < 2 ? word : characters.slice(1).map((next, index) => characters[index] + next);
  });
}

/** The first `most` words of `wordsOf`, joined by spaces. */
export function phraseOf(text: string, most: number): string {
  if (NOT_ASCII.test(text)) return wordsOf(text).slice(0, most).join(' ');
  return text.match(ASCII_WORD)?.slice(0, most).join(' ').toLowerCase() ?? '';
}

/** A name without case or separators, so that `use_store`, `useStore` and `USE-STORE` are equal. */
export function squash(name: string): string {
  return name.toLowerCase().replace(NOT_ASCII.test(name) ? /[^\p{L}\p{N}]/gu : /[^a-z\d]/g, '');
}

const STOP_WORDS = new Set(
  `a about after again all also although am an and any are as at be because been before being between both but by can
  could did do does doing done each either else even every for from had has have having he her here his how however i if
  in instead into is it its itself just like may me might more most much must my no nor not of on once one ones only or
  other our ours own rather really s same seem seems shall she should so some still such t than that the their them then
  there these they this those though through thus to too until upon us very via was we were what whatever when whenever
  where whether which whichever while who whom whose why will with within without would yet you your`.split(/\s+/),
);

/** Words that carry no meaning alone. They still count inside a name such as `isNot`. */
export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** Inverse document frequency, as in BM25: high for a word that few of all the texts contain, and never below zero. */
export function rarityOf(containing: number, all: number): number {
  return Math.log((all + 1) / (containing + 0.5));
}
