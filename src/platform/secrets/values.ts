// Judges a value: a reference, a path or a label is no secret, whatever its name is.

export type Range = readonly [start: number, end: number];

export interface Secret {
  range: Range;
  /** In words for a report, such as "GitHub token". */
  kind: string;
  /** Known by its own shape or syntax, and not only by the name that it is given. */
  byShape: boolean;
}

/** What a value must look like to count as a secret. The weaker the evidence from its context, the stricter this is. */
export const STRICTNESS = { word: 0, password: 1, random: 2, longRandom: 3 } as const;

const KEYWORD =
  /^(?:true|false|null|none|nil|undefined|yes|no|on|off|(?:en|dis)abled?|inherit|required|optional|nullable|sometimes|confirmed|hashed|encrypted|hidden|text|str(?:ing)?|bool(?:ean)?|number|varchar|read|write|auto|default|empty|unset|blank|prompt|todo|redacted|filtered|masked|bearer|basic|bcrypt|scrypt|plain|(?:sha|md|utf|base|aes|rsa|hs|rs|es|argon|pbkdf|latin|oauth|ed|u?int|v)[-_]?\d[a-z\d_-]{0,12})$/i;
const REFERENCE = new RegExp(
  [
    String.raw`\$\{|\$\(|\{\{|\{%|#\{|<%|<\?|\\\(|\.{3}|…|\(\?[:=!]|^[.+ ]+[\w$.]+\(|^[a-z]+[_-]$|\*{3}|[xX]{5}`,
    String.raw`^(?:<.*>|%\(?[\w.]+\)?[s%]?|%\{\w+\}|%[\w.:()]+%|\*\*\w+\*\*|\{[\w.[\]'"]*\}|__\w+__|@[\w.]+@)$`,
    String.raw`^(?:\$+(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-zA-Z_.>-]+\d?|\d)|[*&:@][a-zA-Z_./:-]+)$`,
    '^(?:![A-Za-z]+(?: |$)|ENC[[(]|pk_(?:live|test)_|(?:npm|workspace|patch|catalog):|arn:|op://|vault:|(?:class)?path:|file:|env[:(])',
  ].join('|'),
);
/** URLs, paths, file names, routes, selectors, validation rules, versions and dotted names. */
const STRUCTURED = new RegExp(
  [
    String.raw`^[a-z][a-z\d+]*://`,
    String.raw`^(?:~|\.{1,2}|[A-Z]:|\$\w+)?[/\\][\w.:{}*/\\@?=&-]*$`,
    String.raw`^[\w./\\-]+\.(?:[cm]?[jt]sx?|json|ya?ml|txt|pem|key|p12|jks|html?|php|py|rb|sh|vue|svg|png)$`,
    '^[a-z_:-]+(?:[/#][a-z_:{}-]+)+/?$',
    String.raw`^[A-Za-z_$]+(?:(?:\.|::|\\+|->)[A-Za-z_-]+\d?)+$|^[\w\\]+Controller@\w+$`,
    String.raw`^[#.][a-z][\w -]*[a-z]$|^[a-z]*\[[\w-]+(?:[=\]]).*$`,
    String.raw`^(?:required|nullable|sometimes|string|confirmed|min|max)[|:,]|^[a-z_]+\|[a-z_]+(?:[|:]|$)`,
    String.raw`^[~^>=]+\d[\d.x*]*$|^(?:[~^>=v]*|[\w@./-]+@)\d+[.-]\d+[.-]\d+(?:$|[.(+/-])|^\^.*\$$`,
  ].join('|'),
);
/** A value of these words alone names a secret, or asks for one. */
const NAMING_WORDS = new Set(
  `password passwords passwd pass pwd pw passphrase secret secrets token tokens key keys api apikey auth access refresh client
  private credential credentials user username current new old confirm confirmation reset forgot change field input hash
  your my the a an some here goes enter insert put replace with me this value name id url x`.split(/\s+/),
);
const ERROR_WORD = /^(?:incorrect|invalid|missing|wrong|required|expired|mismatch|error|empty|too)$/;
const SENTENCE_WORD = /\b(?:is|are|was|be|must|not|the|your|please|required|invalid|wrong|too|of|for|password|token)\b/;

export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** Whether it is mostly not made of words that one could pronounce. */
export function looksRandom(value: string): boolean {
  if (/[^!-~]/.test(value)) return false;
  if (/^[a-z]{20,}$/i.test(value) && value.replace(/[^aeiouy]/gi, '').length < value.length / 4) return true;
  // Words of any language, however they are joined, have no digit and seldom change case.
  if (!/\d/.test(value) && (value.match(/[a-z][A-Z]/g)?.length ?? 0) < value.length / 8) return false;
  const characters = value.replace(/[^a-z\d]/gi, '');
  const words = value.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g) ?? [];
  const spoken = words.filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word));
  const changes = value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0;
  if (changes >= 3) return true;
  // Names with abbreviations in them, such as `x-amz-sse-kms`, have many separators and no digit beside a letter.
  if (changes === 0 && /^[\w.:/-]+$/.test(value) && !/[a-z\d]{14}/i.test(value)) return false;
  return spoken.join('').length < characters.length * (changes > 0 ? 0.6 : 0.5);
}

/** People make passwords of letters with a digit or a symbol, such as `hunter2` and `P@ssword`. */
const looksLikePassword = (value: string): boolean =>
  /^[!-~]{5,}$/.test(value) && /[a-z]/i.test(value) && /\d|[!@#$%^&*+=~]./.test(value);

const isStrong = (word: string): boolean => word.length >= 8 && /\d/.test(word) && looksLikePassword(word);

function isLabel(value: string): boolean {
  if (/[^\0-\x7f]/.test(value)) return !/^(?=.*\d)(?=.*[a-z])[\p{sc=Latin}!-~]+$/iu.test(value);
  if (/\s/.test(value)) return !/^[a-z\d]+(?: [a-z\d]+){2,}$/.test(value) || SENTENCE_WORD.test(value);
  return /^[A-Z][a-z]+(?:-[A-Za-z][a-z]+)*[:?*.]?$|^[A-Z]{3,4}$/.test(value);
}

function onlyNames(value: string, name: string): boolean {
  if (value === name || value.endsWith(`:${name}`)) return true;
  if (/^your[-_ ]|^YOUR|^your[A-Z]/.test(value)) return true;
  if (/^[A-Z]+(?:_[A-Z]+)+$|^[A-Z]\w{0,40}_(?:KEY|SECRET|TOKEN|PASS|PASSWORD)$/.test(value)) return true;
  if (!/^[[(]?[a-z_ .:-]+[\])]?$/i.test(value)) return false;
  const own = wordsOf(name);
  const words = wordsOf(value);
  const isKnown = (word: string): boolean => NAMING_WORDS.has(word) || own.includes(word);
  const isErrorCode = words.some((word) => ERROR_WORD.test(word)) && words.some(isKnown);
  return isErrorCode || words.join('') === own.join('') || words.every(isKnown);
}

/** Generated values may hold anything, even what would make another look like a path or a reference. */
function isPlainlyGenerated(value: string): boolean {
  if (value.length >= 24 && new Set(value.match(/[!@#%^&*+=~]/g)).size >= 4)
    return looksRandom(value.replaceAll(' ', ''));
  const core = /^[[(</#.]?([A-Za-z\d]{10,}|[A-Za-z\d+/]{20,}={0,2})[\])>]?$/.exec(value)?.[1] ?? '';
  const switches = core.match(/[a-z][A-Z\d]|\d[a-zA-Z]/g)?.length ?? 0;
  return /[A-Z]/.test(core) && /\d/.test(core) && switches >= Math.max(3, core.length / 6) && looksRandom(core);
}

/** `strictness` is one of `STRICTNESS`. `name` is what the value is called, which a placeholder often repeats. */
export function isSecretValue(value: string, strictness: number, name = 'password'): boolean {
  if (value.length < 3 || !/[a-z\d]/i.test(value) || KEYWORD.test(value) || value.includes('[masked]')) return false;
  if (isPlainlyGenerated(value)) return strictness < STRICTNESS.longRandom || /^[\w+/=]{20,}$/.test(value);
  if (REFERENCE.test(value) || STRUCTURED.test(value) || onlyNames(value, name)) return false;
  if (strictness === STRICTNESS.word)
    return !isLabel(value) || (/^\S+(?: \S+){0,3}$/.test(value) && value.split(' ').some(isStrong));
  if (strictness === STRICTNESS.password) return looksLikePassword(value) || (value.length >= 10 && looksRandom(value));
  if (strictness === STRICTNESS.random) return value.length >= 10 && /[a-z]/i.test(value) && looksRandom(value);
  return (
    /[A-Za-z\d+/]{20}|\w{32}/.test(value) && /^[\w+/=:.-]+$/.test(value) && /[a-z]/i.test(value) && looksRandom(value)
  );
}
