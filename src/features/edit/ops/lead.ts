// A definition's lead is the comments and decorators before it. A `symbol` change keeps those that its text leaves out.
// They are recognised by their punctuation, which is the same across languages, since the new text alone may not parse.
import { indentOf } from '../text/lines.ts';

interface LeadItem {
  /** With the white space after it. */
  text: string;
  /** A decorator's, annotation's or attribute's name. A comment has none. */
  name?: string;
}

interface Split {
  lead: LeadItem[];
  /** The definition itself, from its first word. */
  body: string;
}

const COMMENT = /(?:\/\/|--|#(?![[\w])).*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""/y;
/** Without a space, this could also be a macro or a private member. */
const TIGHT_COMMENT = /#(?!define\b)(\w+).*/y;
const DECORATOR = /@(?!interface\b)([\w$]+(?:[.:][\w$]+)*)|#?\[\s*([\w\\]+(?:(?:\.|::)\w+)*)/y;
const BRACKET_OR_STRING = /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\/\/.*|# .*|[()[\]]/g;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The offset after the bracket that closes the first one from `from` on. */
function afterBrackets(text: string, from: number): number | undefined {
  let depth = 0;
  for (let found = matchAt(BRACKET_OR_STRING, text, from); found; found = BRACKET_OR_STRING.exec(text)) {
    if (found[0] === '(' || found[0] === '[') depth++;
    else if ((found[0] === ')' || found[0] === ']') && --depth === 0) return found.index + 1;
  }
  return undefined;
}

function itemAt(text: string, at: number, defined: string): { end: number; name?: string } | undefined {
  const tight = matchAt(TIGHT_COMMENT, text, at);
  const comment = matchAt(COMMENT, text, at) ?? (tight?.[1] !== defined.replace('#', '') && tight);
  if (comment) return { end: at + comment[0].length };
  const decorator = matchAt(DECORATOR, text, at);
  if (!decorator) return undefined;
  const afterName = at + decorator[0].length;
  const end = decorator[2] || text[afterName] === '(' ? afterBrackets(text, at) : afterName;
  // A computed member, an index signature and a variable whose name starts with @ look alike up to here.
  if (end === undefined || /^(?:\(|\s*[:=?|])/.test(text.slice(end, end + 8))) return undefined;
  return { end, name: decorator[1] ?? decorator[2] };
}

/** `defined` is the definition's name. */
export function splitLead(text: string, defined: string): Split {
  const lead: LeadItem[] = [];
  let rest = text.trimStart();
  for (let item = itemAt(rest, 0, defined); item; item = itemAt(rest, 0, defined)) {
    const next = rest.slice(item.end).trimStart();
    if (!next) break;
    lead.push({ text: rest.slice(0, rest.length - next.length), name: item.name });
    rest = next;
  }
  return { lead, body: rest };
}

/** Decorators that exclude each other count as one: those of HTTP's methods, and static and class methods. */
function keyOf({ name }: LeadItem): string {
  return (
    name?.replace(/(?:[Gg]et|[Pp]ost|[Pp]ut|[Pp]atch|[Dd]elete)(?=Mapping$|$)|^(?:static|class)(?=method$)/, '*') ?? ''
  );
}

export interface Merged {
  text: string;
  /** The decorators that stay although the new text left them out. */
  kept: string[];
  /** The old decorators that were dropped because the new text has one of the same kind. */
  dropped: string[];
}

/**
 * Merges the old lead into the new text. New comments replace the old ones, and a decorator replaces those of its name.
 * Whatever is kept stays after the item that it followed, since order matters.
 */
export function keepLead(old: string, fresh: string, defined: string): Merged {
  const [was, now] = [splitLead(old, defined), splitLead(fresh, defined)];
  const merged = [...now.lead];
  const [kept, dropped]: [string[], string[]] = [[], []];
  const like = (items: readonly LeadItem[], item: LeadItem): LeadItem[] =>
    items.filter((each) => keyOf(each) === keyOf(item));
  let place = now.lead.findIndex(({ name }) => name);
  if (place < 0) place = now.lead.length;
  if (!was.lead[0]?.name) place = 0;
  for (const item of was.lead) {
    const last = like(now.lead, item).at(-1);
    if (!last) {
      merged.splice(place++, 0, item);
      if (item.name) kept.push(item.text.trim());
      continue;
    }
    place = Math.max(place, merged.indexOf(last) + 1);
    const isOneOfSeveral = like(was.lead, item).length > like(now.lead, item).length || /^#?\[[^(]*,/.test(item.text);
    if (item.name && isOneOfSeveral && !fresh.includes(item.text.trim())) dropped.push(item.text.trim());
  }
  if (merged.length === now.lead.length) return { text: fresh, kept, dropped };
  return { text: indentOf(fresh) + merged.map(({ text }) => text).join('') + now.body, kept, dropped };
}
