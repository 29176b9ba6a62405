// Finds secrets by the name beside them: `password: hunter2`, `API_KEY = "..."`. For each sensitive name, the
// forms below propose values. Each is then judged by what the name, the form and the kind of file leave in doubt.
import type { Dialect } from './dialect.ts';
import { NAME_END, strictnessForName } from './names.ts';
import { isSecretValue, type Range, type Secret, STRICTNESS } from './values.ts';

interface Candidate {
  range: Range;
  strictness: number;
}

/** A name's place in the text. `before` is the text just before it on its line. */
interface Site {
  text: string;
  dialect: Dialect;
  name: string;
  before: string;
  end: number;
}

const sticky = (source: string): RegExp => new RegExp(source, 'dy');

const CLOSE = String.raw`(?:\\?["'\x60])?[\])]?`;
const TYPE = String.raw`(?:\??:[ \t]{0,4}&?(?:'static )?[\w.[\]<>?]{1,30}(?: \| \w{1,20})?| (?:\[\])?(?:string|byte)|\[\d{0,4}\]| As String| \{ get; (?:\w{1,7}; )?\})`;
const ASSIGN = sticky(
  String.raw`${CLOSE}(?:${TYPE}[ \t]{0,40}=|[ \t]{0,40}(?::=|=>|<-|(?:\?|\|\||\?\?)?=(?!=)|:(?!:)(?:\*\*(?= ))?))[ \t]{0,40}`,
);
const OR = String.raw`[ \t]{0,4}(?:\|\||\?\?|\?:|or\b|\.(?:unwrap_or|orElse|getOrElse)\w{0,5}\((?:\|_?\| )?|\| ?default\(?|(?<=\) )\{)\s{0,40}`;
const COMMA = String.raw`,\s{0,40}(?:(?:type=\w{1,9}, )?(?:default\w{0,6}|fallback) ?[=:] ?)?`;
const FALLBACK = sticky(CLOSE + OR);
const NEXT_ARGUMENT = sticky(String.raw`\\?["']${COMMA}`);
/** Calls whose second argument is the value of the first, or a first argument on a line of its own. */
const TAKES_NAME_AND_VALUE =
  /(?:(?:set|put|get|fetch|add|append|with|config|option|header|string|value)\w*\(|"String", |^\s*)\\?["'][\w.]*$/i;
/** A call, a comparison, or white space alone, as in `setPassword("x")` and `#define API_KEY "x"`. */
const LOOSE = sticky(String.raw`\(|${CLOSE}(?: ?[=!]==? ?|\.equals\()|[ \t]{1,40}`);
/** What may stand between `=` and a literal: a look-up of which it is the default, or calls and brackets around it. */
const LOOK_UP = sticky(
  String.raw`[\w.:$>-]{1,60}(?:[([]["'][\w.:-]{1,60}["'][\])]|\(\))?${OR}|[\w.:$>-]{1,60}\(["'][\w.:-]{1,60}["']${COMMA}`,
);
const WRAPPER = sticky(String.raw`(?:(?:new |\[\])?[\w.:<>]{1,40}!?[({[]\s{0,80}(?:default ?= ?)?|[[({]\s{0,80}){1,3}`);
const LITERAL = sticky(
  String.raw`(?:\n[ \t]{1,80})?(?:[bruLN@]|r#)?(?:("""|''')\s{0,40}([^\s"']{1,4000})\s{0,40}\1|\\"([^"\\\n]{1,4000})\\"|(["'\x60])((?:\\.|(?!\4)[^\\\n]){0,4000})\4)`,
);
const PLUS = sticky(String.raw`\s{0,40}\+\s{0,40}`);
const BETWEEN_ITEMS = sticky(String.raw`\\?["'\x60]{1,3}[ \t]{0,9},?\s{0,80}`);
const ITEM_KEY = sticky(String.raw`["']?([\w.-]{1,60})["']? ?(?::|=>?) ?(?=["'])`);
const NEUTRAL_KEY = /(?:id|name|url|ref|key|hash|sum|integrity|resolved|resolution|version)$/i;

const VALUE_KEY = String.raw`\b(?:\w{0,9}[vV]alue|[dD]efault)\\?["']?[ \t]{0,20}(?:=>|[:=])[ \t]{0,20}`;
/** The rest of an object whose `name` or `key` is the sensitive name, up to its `value`. */
const PAIRED = sticky(String.raw`\\?["']?(?:(?!\b(?:name|key)\b["']? ?[:=]|\n[ \t]*- )[^{}<>]){1,160}?${VALUE_KEY}`);
const NAMED_BY = /(?:name|key|variable)\\?["']?[ \t]*(?:=>|[:=])[ \t]*\\?["']?[\w./]*$/i;
const VALUE_FIRST = /\bvalue["']? ?[:=] ?["']([^"'\n]{1,300})["'],?\s{1,40}["']?(?:name|key)["']? ?[:=] ?["']$/d;
/** A declared variable with a default, as in Terraform and CloudFormation. */
const DECLARED = sticky(
  String.raw`(?:"? \{(?<=variable "?[\w-]{1,80}"? \{)(?:[^{}]|\{[^{}]{0,300}\}){0,400}?|:\n(?:[ \t]+(?:Type|type|NoEcho|[Dd]escription):[^\n]{0,200}\n){0,3}[ \t]+|": \{\s{0,40}(?:"type": "\w{1,20}",\s{0,40})?")${VALUE_KEY}`,
);
const ELEMENT = sticky(
  String.raw`(?:</(?:key|name)>\s{0,80}<(?:string|value)|"[^<>\n]{0,80}(?:>\s{0,80}<value)?| [^<>\n]{0,80})?>(?:<!\[CDATA\[)?([^<\n]{1,4000}?)(?:\]\]>)?</`,
);

const BLOCK = sticky(String.raw`[|>][+-]?\n(([ \t]+)\S[^\n]*(?:\n\2[^\n]*)*)`);
const CHILD = sticky(
  String.raw`\n([ \t]*)(- )?(?:([\w.-]{1,60}):(?: +|(?=\n)))?["']?([^\s"']{0,4000})["']?(?: #[^\n]*)?(?=\n|$)`,
);
const REST_OF_LINE = sticky(
  String.raw`(?:&\w{1,40} |!!\w{1,9} )?([^\s"'#][^\n]{0,4000}?)(?=[ \t]{1,40}#|,? \w{1,40}[:=]|(?:["';]| \})?[ \t]{0,40}(?:\n|$))`,
);
const WORD = sticky(
  String.raw`([^\s"'\x60()[\]{},;&<>\\|]{3,4000}|\{[^\s{}]{3,200}\}(?=[;"']))(?=[\s"'\x60;&,)<\\]|$)`,
);
const SHELL_DEFAULT = sticky(String.raw`(?::[-=]?|[-=])([^\s{}?+][^\s{}]{0,200})\}`);
const MOST_ITEMS = 200;

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The position after a match. */
function skip(pattern: RegExp, text: string, position: number): number | undefined {
  pattern.lastIndex = position;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function valueAt(pattern: RegExp, text: string, position: number | undefined, strictness: number): Candidate[] {
  const range = position === undefined ? undefined : matchAt(pattern, text, position)?.indices?.[1];
  return range ? [{ range, strictness }] : [];
}

/** A string literal, and those that are added to it. */
function literalsAt(text: string, start: number | undefined, strictness: number): Candidate[] {
  const found: Candidate[] = [];
  for (let position = start; position !== undefined && found.length < MOST_ITEMS; ) {
    const indices = matchAt(LITERAL, text, position)?.indices;
    const range = indices?.[2] ?? indices?.[3] ?? indices?.[5];
    if (!range) break;
    found.push({ range, strictness: found.length > 0 ? Math.max(strictness, STRICTNESS.password) : strictness });
    position = skip(PLUS, text, LITERAL.lastIndex);
  }
  return found;
}

/** An entry under a sensitive name is judged more strictly if it has a key, which may say that it is something else. */
function entry(range: Range, key: string | undefined): Candidate[] {
  if (key === undefined) return [{ range, strictness: STRICTNESS.password }];
  return NEUTRAL_KEY.test(key) || strictnessForName(key) !== undefined
    ? []
    : [{ range, strictness: STRICTNESS.longRandom }];
}

/** The strings of a list, a map or a call, from just inside its bracket. */
function itemsAt(text: string, start: number): Candidate[] {
  const found: Candidate[] = [];
  for (let [position, count] = [start, 0]; count < MOST_ITEMS; count++) {
    const key = matchAt(ITEM_KEY, text, position);
    const [literal] = literalsAt(text, position + (key?.[0].length ?? 0), STRICTNESS.password);
    if (!literal) break;
    found.push(...entry(literal.range, key?.[1]));
    position = skip(BETWEEN_ITEMS, text, literal.range[1]) ?? text.length;
  }
  return found;
}

/** The entries of a YAML list or map that starts on the next line. */
function childrenAt({ text, before }: Site, start: number): Candidate[] {
  const found: Candidate[] = [];
  const indent = before.search(/[^ \t-]|$/);
  for (
    let child = matchAt(CHILD, text, start);
    child?.indices?.[4] && found.length < MOST_ITEMS;
    child = CHILD.exec(text)
  ) {
    const [, spaces = '', dash, key] = child;
    if (spaces.length < indent + (dash ? 0 : 1)) break;
    found.push(...entry(child.indices[4], key));
  }
  return found;
}

function unquotedSetting(site: Site, start: number): Candidate[] {
  const { text } = site;
  if (text[start] === '\n') return childrenAt(site, start);
  const [value] = [
    ...valueAt(BLOCK, text, start, STRICTNESS.word),
    ...valueAt(REST_OF_LINE, text, start, STRICTNESS.word),
  ];
  if (!value) return [];
  const [from, to] = value.range;
  const written = text.slice(from, to);
  const isBlock = /[|>]/.test(text[start] ?? '');
  if (!isBlock && !/^\[.*\],?$|^\{[^{}]*\}$/.test(written)) return [value];
  return Array.from(written.matchAll(isBlock ? /\S.*/g : /[^\s,[\]{}"']+/g), ({ 0: item, index }) => ({
    range: [from + index, from + index + item.length],
    strictness: isBlock ? STRICTNESS.word : STRICTNESS.password,
  }));
}

/** Outside settings, an unquoted value may as well be a variable. */
function unquotedWord({ text, dialect, name, before, end }: Site, start: number): Candidate[] {
  const [word] = valueAt(WORD, text, start, STRICTNESS.password);
  if (!word) return [];
  const [value, after] = [text.slice(...word.range), text.slice(word.range[1], word.range[1] + 20)];
  const isTight = start === end + 1 && text[end] === '=';
  const isVariable = isTight && /^[A-Z\d_]+$/.test(name) && /^[^_.]+$/.test(value) && !/^[,)]/.test(after);
  if (isVariable || (isTight && /\w=[^;\s]*; ?$/.test(before) && /^(?:["']|;\w|;["'])/.test(after)))
    return [{ ...word, strictness: STRICTNESS.word }];
  if (dialect !== 'code') return [word];
  const isInText = /^(?:["'\x60&]| \w+=)/.test(after) || /(?:--|[?&]|\/\/.*|#.*|["'] ?)$/.test(before);
  if (isInText) return [word];
  return isTight && !/^[a-z_$]+\d*[._?!]/i.test(value) ? [{ ...word, strictness: STRICTNESS.random }] : [];
}

function assignedAt(site: Site, start: number, strictness: number): Candidate[] {
  const { text, dialect, before, end } = site;
  // In `ask("Password: ")`, the quote closes a prompt and opens no value.
  const [, quote = ''] = /^(["'`]) ?[),;+.]/.exec(text.slice(start, start + 3)) ?? [];
  if (quote && before.includes(quote) && text[end] !== quote) return [];
  const quoted = literalsAt(text, start, strictness);
  if (quoted.length > 0) return quoted;
  const inside = skip(WRAPPER, text, start);
  const wrapped = [
    ...(inside === undefined ? [] : itemsAt(text, inside)),
    ...literalsAt(
      text,
      skip(LOOK_UP, text, start),
      /^\S*env/i.test(text.slice(start, start + 20)) ? strictness : STRICTNESS.password,
    ),
  ];
  if (wrapped.length > 0) return wrapped;
  // In a connection string or a URL, the value ends long before the line does.
  if (dialect === 'settings' && !/=.*; ?$|[?&]$/.test(before)) return unquotedSetting(site, start);
  return dialect === 'text' && text[start] === '\n' ? childrenAt(site, start) : unquotedWord(site, start);
}

function pairedWith(site: Site): Candidate[] {
  const { text, name, before, end, dialect } = site;
  const isNamed = NAMED_BY.test(before);
  const strictness = dialect === 'settings' || before.endsWith('variable "') ? STRICTNESS.word : STRICTNESS.password;
  const start = skip(isNamed ? PAIRED : DECLARED, text, end);
  if (start !== undefined) return assignedAt(site, start, strictness);
  const from = Math.max(0, end - name.length - 400);
  const first = isNamed ? VALUE_FIRST.exec(text.slice(from, end - name.length))?.indices?.[1] : undefined;
  if (first) return [{ range: [from + first[0], from + first[1]], strictness }];
  return isNamed || /<(?:\w+:|key>|name>)?[\w.]*$/.test(before) ? valueAt(ELEMENT, text, end, strictness) : [];
}

function candidatesFor(site: Site): Candidate[] {
  const { text, dialect, name, before, end } = site;
  if (/\$\{[\w.]*$/.test(before)) return valueAt(SHELL_DEFAULT, text, end, STRICTNESS.word);
  const paired = pairedWith(site);
  if (paired.length > 0) return paired;
  const assigned = skip(ASSIGN, text, end);
  // A branch of `? :`, a route, and an attribute that a template binds to an expression only look like assignments.
  const isLookalike =
    /(?:\? ?["'\x60]|\bcase ["']?|\w\/|["']\/)$/.test(before) ||
    (/[:@[]$/.test(before) && /^\]?="/.test(text.slice(end, end + 3)));
  if (assigned !== undefined) return assignedAt(site, assigned, isLookalike ? STRICTNESS.random : STRICTNESS.word);
  const isEnvironment = /env\w*(?:\.\w+|::\w+)?[.([]["']?$|(?:define|[gs]etProperty)\(["']$/i.test(before);
  const fallback = skip(FALLBACK, text, end);
  if (fallback !== undefined) return literalsAt(text, fallback, isEnvironment ? STRICTNESS.word : STRICTNESS.password);
  const argument = skip(NEXT_ARGUMENT, text, end);
  const isSetting = name.startsWith('-') || TAKES_NAME_AND_VALUE.test(before);
  if (argument !== undefined)
    return literalsAt(
      text,
      argument,
      isEnvironment ? STRICTNESS.word : isSetting ? STRICTNESS.password : STRICTNESS.longRandom,
    );
  const next = skip(LOOSE, text, end);
  // The argument of `getSecret(...)` names the secret, and `pass` before a quote is a verb.
  const quoted = literalsAt(
    text,
    next,
    /^(?:get|read|load|fetch|find|pass$)/i.test(name) ? STRICTNESS.longRandom : STRICTNESS.password,
  );
  if (quoted.length > 0 || !/[ \t]/.test(text[end] ?? '')) return quoted;
  const isDirective =
    name.startsWith('-') || /^(?:ENV|ARG|setx?|setenv) $/.test(before) || (dialect !== 'code' && /^\s*$/.test(before));
  return dialect === 'code' && !isDirective
    ? []
    : valueAt(WORD, text, next, isDirective ? STRICTNESS.password : STRICTNESS.random);
}

/** Of `${NAME:-default}`, only the default can be a secret. */
function withoutExpansion(text: string, [start, end]: Range): Range {
  const lead = /^\$\{[\w.]+:[-=]?(?![?+])(?=[^{}]+\}$)/.exec(text.slice(start, end));
  return lead ? [start + lead[0].length, end - 1] : [start, end];
}

/** Whether anything that could be a value follows a name. Most names fail this, which keeps the scan fast. */
const MAY_HAVE_VALUE = /["'`\\:=<>]|\n[ \t]{1,80}(?:#|\w{0,9}[vV]alue)|[\])([?]{0,2}[ \t]{0,40}[-"'`:=|?!<{\w.]/y;

/** `minimum` is the lowest `STRICTNESS` that the kind of file allows. */
export function* findAssignedSecrets(text: string, dialect: Dialect, minimum: number): Generator<Secret> {
  let done = 0;
  for (const { 0: tail, index } of text.matchAll(NAME_END)) {
    const end = index + tail.length;
    if (index < done || skip(MAY_HAVE_VALUE, text, end) === undefined) continue;
    let start = index;
    while (start > index - 60 && /[\w-]/.test(text[start - 1] ?? '')) start--;
    const name = text.slice(start, end);
    const lead = text.slice(Math.max(0, start - 80), start);
    const before = lead.slice(lead.lastIndexOf('\n') + 1);
    const candidates = candidatesFor({ text, dialect, name, before, end });
    // In `jwt.key` and `spring.mail.pass`, what stands before the dot is part of the name.
    const owner = candidates.length > 0 && dialect === 'settings' ? (/\w+\.$/.exec(before)?.[0] ?? '') : '';
    const named = candidates.length > 0 ? strictnessForName(owner + name) : undefined;
    if (named === undefined) continue;
    for (const candidate of candidates) {
      const range = withoutExpansion(text, candidate.range);
      const strictness = Math.max(named, candidate.strictness, minimum);
      // Under a variable's name, or beside a host, capitalised words are no label.
      const isLogin =
        strictness === STRICTNESS.word &&
        dialect === 'settings' &&
        (/^[A-Z]+_[A-Z_]+$/.test(name) || owner !== '' || /\bhost\b/.test(lead));
      const value = text.slice(...range);
      if (
        !isSecretValue(isLogin && /^[A-Z][a-z]+(?: \w+)*$/.test(value) ? value.toLowerCase() : value, strictness, name)
      )
        continue;
      done = range[1];
      yield { range, kind: /pass|pw/i.test(name) ? 'password' : 'value named as a secret', byShape: false };
    }
  }
}
