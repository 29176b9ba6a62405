// Secrets that the name beside them gives away: `password: hunter2`, `API_KEY = "..."`.
import type { Range } from './credentials.ts';
import type { Dialect } from './dialect.ts';

/** A name that ends so holds a secret. Group 1 is set for names that also have everyday uses, such as `token`. */
const NAME =
  /(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|secret(?:[_-]?key(?:[_-]?base)?)?|(?:api|access|private|signing|encryption|account|license|master)[_-]?key|(?:auth|access|api|refresh|bot)[_-]?token|(token|credentials?|_auth(?![_-]?token)|_key|\bpwd|\bpass))(?![a-z])/gi;

const TYPE = String.raw`(?::[ \t]{0,4}&?(?:'static )?[\w.]{1,30}| string)`;
const QUOTED = new RegExp(
  String.raw`["'\x60]?\]?${TYPE}??[ \t]{0,40}(?::=|=>|[:=])\s{0,80}[bru]?(["'\x60])((?:\\.|(?!\1)[^\\\n]){1,4000})\1`,
  'dy',
);
/** `<password>x</password>`, and a name and value given as two attributes or two YAML keys. */
const PAIRED =
  /(?:>(?=[^<\n]{1,400}<\/)|"[ \t]{1,9}value="|["']?\n[ \t]{1,80}value:[ \t]{1,9}["']?)([^<"'\n]{1,400})/dy;
const BLOCK = /["']?:[ \t]{1,9}[|>][+-]?\n(([ \t]+)\S[^\n]*(?:\n\2[^\n]*)*)/dy;
const REST_OF_LINE = /["']?[ \t]{0,40}[:=][ \t]{0,40}([^\s"'#][^\n]{0,4000}?)(?=[ \t]{1,40}#|[ \t]{0,40}(?:\n|$))/dy;
const BARE_WORD = /[ \t]{0,40}[:=][ \t]{0,40}([^\s"'`()[\]{},;]{6,4000})(?=[ \t`]{0,40}(?:\n|$))/dy;
/** `PASSWORD=x` in a command line, connection string or URL. */
const INLINE = /=([^\s"'`()[\]{},;&]{6,4000})(?=[\s"'`;&]|$)/dy;

/** The next string on the line, as in `getenv("PASSWORD", "x")`, `setPassword("x")` and `PASSWORD_2 = "x"`. */
const NEARBY = /["'`]?[^\n"'`]{0,40}["'`]{1,3}([\w!@#$%^&*+/=.~-]{10,400})["'`]/dy;
/** The next word, as in `--password x` and `ENV PASSWORD x`. */
const NEXT_WORD = /\w{0,20}[ \t=:]{1,4}([\w!@#%^&*+/=.~-]{10,400})(?=\s|$)/dy;

/** Values that point at a secret, or plainly are none. */
const NO_SECRET =
  /^(?:true|false|null|none|nil|yes|no|on|off|inherit|required|optional|string|read|write|~|\*+|\.{3}|[|>][+-]?|[{[][\]}]?,?|[~^>=]*\d+\.\d+\.[\w.-]+|<.*>|%\(?\w+\)?[s%]?|\$[A-Za-z_]+|\{\w*\}),?$|\$\{|\$\(|\{\{|#\{|^https?:\/\/|^\.{0,2}\/[\w.-]+\/[\w.-]*\.\w+$/i;
/** The value only repeats the name, as in `PASSWORD = "password"` or `secret: "JWT_SECRET"`. */
const A_NAME = /^(?:[a-z]+[_.-])*(?:password|secret|token|api[_-]?key|secret[_-]key)$/i;

function looksGenerated(value: string, least: number): boolean {
  const turns = value.match(/[a-z]\d|\d[a-z]|[!@#$%^&*]\w/gi)?.length ?? 0;
  return value.length >= least && !/\s/.test(value) && turns >= (least > 8 ? 3 : 1);
}

function valueAt(pattern: RegExp, text: string, position: number, group = 1): Range | undefined {
  pattern.lastIndex = position;
  return pattern.exec(text)?.indices?.[group];
}

function secretAfter(text: string, position: number, dialect: Dialect): Range | undefined {
  const quoted = valueAt(QUOTED, text, position, 2);
  // In code, a phrase after such a name is a label or a message.
  if (quoted) return dialect !== 'settings' && /^[A-Z ].* |: $/.test(text.slice(...quoted)) ? undefined : quoted;
  if (dialect === 'settings') {
    const value = [PAIRED, BLOCK, REST_OF_LINE].map((pattern) => valueAt(pattern, text, position)).find(Boolean);
    if (value) return value;
  }
  const bare = valueAt(INLINE, text, position) ?? (dialect === 'text' ? valueAt(BARE_WORD, text, position) : undefined);
  const value = bare ? text.slice(...bare) : '';
  const isExpression = /^[a-z_]+(?:\.\w+)+$/i.test(value) || (dialect === 'code' && /^[a-z_]+\d?$/i.test(value));
  return !isExpression && looksGenerated(value, 6) ? bare : undefined;
}

/** Where the syntax does not tie a value to the name, only one that looks generated is taken for its secret. */
function generatedAfter(text: string, position: number, dialect: Dialect): Range | undefined {
  return (dialect === 'code' ? [NEARBY] : [NEARBY, NEXT_WORD])
    .map((pattern) => valueAt(pattern, text, position))
    .find((range) => range && looksGenerated(text.slice(...range), 10));
}

export function* findAssignedSecrets(text: string, dialect: Dialect): Generator<Range> {
  let done = 0;
  for (const name of text.matchAll(NAME)) {
    if (name.index < done) continue;
    const end = name.index + name[0].length;
    const range = secretAfter(text, end, dialect) ?? (name[1] ? undefined : generatedAfter(text, end, dialect));
    if (!range) continue;
    const value = text.slice(...range).trim();
    if (NO_SECRET.test(value) || (dialect !== 'settings' && A_NAME.test(value))) continue;
    if (name[1] && !looksGenerated(value, 16)) continue;
    done = range[1];
    yield range;
  }
}
