// Separates the C# of a Razor file from its markup. `@` marks only where code starts, so its end is found by matching
// brackets.

import { blank } from '../forms.ts';
import type { HostFile, Range } from '../host.ts';
import { VOID_ELEMENTS } from '../markup/scan.ts';

export interface NamedRange extends Range {
  name: string;
}

export interface Parts {
  /** The file's text with everything but its statements and members replaced by spaces. */
  program: string;
  /** The bodies of `@code` and `@functions`. */
  members: Range[];
  /** For an attribute's value, `name` is the attribute, such as `@onclick`. Otherwise it is empty. */
  expressions: NamedRange[];
  /** The text after `@model`, `@using` and similar directives. */
  directives: NamedRange[];
  sections: NamedRange[];
  /** The start tags of elements and components. */
  tags: NamedRange[];
}

const LITERAL = String.raw`"""[\s\S]*?"""|@\$?"(?:[^"]|"")*"|\$"(?:[^"\\\n{]|\\.|\{[^{}\n]*\}|\{)*?"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\[^'\n]*.)'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)`;
const IN_BRACKETS = new RegExp(String.raw`${LITERAL}|[()[\]{}]`, 'g');
const IN_CODE = new RegExp(`${LITERAL}|[@<{}]`, 'g');
const IN_MARKUP = /@|<\/?[A-Za-z][\w.:-]*|[{}\n]/g;
const DIRECTIVE =
  /(model|using|inject|inherits|implements|page|namespace|layout|attribute|typeparam|rendermode|(?:add|remove)TagHelper|tagHelperPrefix)(?=\s|$)(?![ \t]*\()[ \t]*(.*)/y;
const CONTROL = /(?:if|for|foreach|while|switch|using|lock)\s*(?=\()|(?:try|do)\s*(?=\{)/y;
const CONTINUATION = /\s*(?:else\s+if\s*(?=\()|(?:else|finally)\s*(?=\{)|catch\s*(?=[({]))/y;
const MAX_DEPTH = 200;

/** What ends a run of markup: the end of the file or line, a closing brace, or the end tag of its first element. */
type MarkupEnd = 'file' | 'line' | 'brace' | 'element';

class Scanner {
  readonly parts: Parts = { program: '', members: [], expressions: [], directives: [], sections: [], tags: [] };
  readonly #file: HostFile;
  readonly #text: string;
  #at = 0;
  #depth = 0;
  /** After this many brackets that are not closed, the rest of the file is not read. Each costs a search to its end. */
  #failuresLeft = 20;

  constructor(file: HostFile) {
    this.#file = file;
    this.#text = file.text;
    this.#markup('file');
    this.#keep(this.#text.length, this.#text.length);
  }

  /** Consumes the text up to the end of the next match. A sticky pattern matches only at the current position. */
  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text);
    if (found) this.#at = pattern.lastIndex;
    return found ?? undefined;
  }

  /** Adds the range to the program, after blanks for the markup before it. */
  #keep(start: number, end: number): void {
    this.parts.program += blank(this.#text.slice(this.parts.program.length, start)) + this.#text.slice(start, end);
  }

  /** Consumes the bracket at the current position and its contents. Returns false if it is not closed. */
  #brackets(): boolean {
    const start = this.#at;
    let depth = 0;
    for (let found = this.#take(IN_BRACKETS); found; found = this.#take(IN_BRACKETS)) {
      if (found[0].length === 1) depth += '([{'.includes(found[0]) ? 1 : -1;
      if (depth === 0) return true;
    }
    this.#file.error(start, `"${this.#text[start]}" is not closed`);
    this.#at = --this.#failuresLeft > 0 ? start + 1 : this.#text.length;
    return false;
  }

  #markup(until: MarkupEnd): void {
    const start = this.#at;
    let [element, open] = ['', 0];
    for (let found = this.#take(IN_MARKUP); found; found = this.#take(IN_MARKUP)) {
      const { 0: token, index } = found;
      if (token === '@') this.#transition();
      else if (token === '\n' && until === 'line') return;
      else if (until === 'brace' && (token === '{' || token === '}')) open += token === '{' ? 1 : -1;
      else if (token.startsWith('<') && until !== 'line') {
        const [isEnd, name] = [token[1] === '/', token.replace(/^<\/?/, '')];
        const isSelfClosing = this.#tag() || VOID_ELEMENTS.has(name.toLowerCase());
        if (!isEnd) this.parts.tags.push({ name, start: index + 1, end: this.#at });
        if (!isEnd && !isSelfClosing && /^(?:script|style)$/i.test(name)) this.#rawText();
        element ||= name;
        if (until !== 'element' || name !== element) continue;
        open += isEnd ? -1 : Number(!isSelfClosing);
        if (open <= 0) return;
      }
      if (open < 0) return;
    }
    this.#at = this.#text.length;
    if (until === 'element' || until === 'brace')
      this.#file.error(start, `${until === 'brace' ? '"{"' : `<${element}>`} is not closed`);
  }

  #rawText(): void {
    while (this.#take(/@|(?=<\/(?:script|style))|$/gi)?.[0]) this.#transition();
  }

  /** Consumes the rest of a tag, and returns whether it is self-closing. */
  #tag(): boolean {
    let quote = '';
    for (let found = this.#take(/[@"'>]/g); found; found = this.#take(/[@"'>]/g)) {
      const { 0: sign, index } = found;
      const attribute = sign === '@' && !quote ? this.#take(/([\w:-]+)="@?/y)?.[1] : undefined;
      if (attribute) this.#attributeValue(`@${attribute}`);
      else if (sign === '@') this.#transition();
      else if (sign === '>' && !quote) return this.#text[index - 1] === '/';
      else if (sign === quote) quote = '';
      else if (sign !== '>' && !quote && this.#text[index - 1] === '=') quote = sign;
    }
    this.#at = this.#text.length;
    return true;
  }

  #attributeValue(name: string): void {
    const start = this.#at;
    while (this.#take(/(?=[([{"])|$/g) && /[([{]/.test(this.#text[this.#at] ?? '')) this.#brackets();
    if (!/:(?:event|format)$|^@(?:formname|rendermode)$/.test(name))
      this.parts.expressions.push({ name, start, end: this.#at });
    this.#take(/"/y);
  }

  /** Reads what follows an `@`. */
  #transition(): void {
    const start = this.#at;
    const isInEmailAddress =
      /[\p{L}\p{N}]/u.test(this.#text[start - 2] ?? '') && !/[(*{]/.test(this.#text[start] ?? '');
    if (this.#take(/@/y) || isInEmailAddress) return;
    if (this.#take(/\*[\s\S]*?(?:\*@|$)/y)) this.#file.comment({ start: start - 1, end: this.#at });
    else if (this.#depth >= MAX_DEPTH) this.#file.unread(start, 'the blocks are nested too deeply');
    else {
      this.#depth++;
      this.#construct(start);
      this.#depth--;
    }
  }

  #construct(start: number): void {
    const isLineStart = /(?:^|\n)[ \t]*$/.test(this.#text.slice(Math.max(0, start - 80), start - 1));
    const [, directive, rest = ''] = (isLineStart && this.#take(DIRECTIVE)) || [];
    const section = directive ? undefined : this.#take(/section\s+(\w+)\s*\{/y)?.[1];
    if (directive)
      this.parts.directives.push({
        name: directive,
        start: this.#at - rest.length,
        end: this.#at - rest.length + rest.replace(/;?\s*(?:@\*.*)?$/, '').length,
      });
    else if (section) {
      this.#markup('brace');
      this.parts.sections.push({ name: section, start: start - 1, end: this.#at });
    } else if (this.#take(/(?:code|functions)\s*\{/y)) this.parts.members.push(this.#statements());
    // The braces of `@{ }` are left out, since its variables are visible in the rest of the file.
    else if (this.#take(/\{/y)) this.#statements();
    else if (this.#take(CONTROL)) this.#control(start);
    else this.#expression(start);
  }

  #expression(start: number): void {
    if (this.#text[start] === '(') {
      if (!this.#brackets()) return;
    } else {
      if (!this.#take(/(?:await\s+)?[\p{L}_][\p{L}\p{N}_]*/uy)) return;
      for (;;) {
        if (this.#take(/[?!]?\.[\p{L}_][\p{L}\p{N}_]*/uy)) continue;
        if (!this.#take(/\??(?=\[)|(?=\()/y)) break;
        if (!this.#brackets()) return;
      }
    }
    this.parts.expressions.push({ name: '', start, end: this.#at });
  }

  /** Reads a statement such as `if`, with all its branches. */
  #control(first: number): void {
    const isDo = this.#text.startsWith('do', first);
    let start = first;
    do {
      if (this.#text[this.#at] === '(' && !this.#brackets()) return;
      if (!this.#take(/\s*\{/y)) {
        this.#file.error(start, 'a "{" is missing');
        return;
      }
      this.#keep(start, this.#at);
      const { end } = this.#statements();
      this.#keep(end, this.#at);
      start = this.#at;
    } while (this.#take(CONTINUATION));
    if (isDo && this.#take(/\s*while\s*(?=\()/y) && this.#brackets() && this.#take(/;?/y)) this.#keep(start, this.#at);
  }

  /** Reads code up to the brace that closes it, and returns the range before that brace. */
  #statements(): Range {
    const start = this.#at;
    let [from, depth, last] = [start, 1, ';'];
    for (let seen = start, found = this.#take(IN_CODE); found; seen = this.#at, found = this.#take(IN_CODE)) {
      const { 0: token, index } = found;
      last = this.#text.slice(seen, index).trimEnd().at(-1) ?? last;
      depth += Number(token === '{') - Number(token === '}');
      if (depth === 0) {
        this.#keep(from, index);
        return { start, end: index };
      }
      const next = this.#text.slice(index + 1, index + 80);
      const startsStatement = '{};:'.includes(last);
      const isMarkup =
        token === '<'
          ? startsStatement && /^[A-Za-z!]/.test(next)
          : token === '@' && (/^[*:<]/.test(next) || (startsStatement && !/^\w+\s*=[^=]/.test(next)));
      if (isMarkup) {
        this.#keep(from, index);
        this.#markupInCode(token);
        from = this.#at;
      } else if (!token.startsWith('/')) last = token.at(-1) ?? last;
    }
    this.#file.error(start, '"{" is not closed');
    this.#keep(from, this.#text.length);
    this.#at = this.#text.length;
    return { start, end: this.#at };
  }

  #markupInCode(token: string): void {
    if (token === '<' && this.#take(/![\s\S]*?(?:-->|$)/y)) return;
    if (token === '@' && this.#take(/:/y)) this.#markup('line');
    else if (token === '@' && this.#text[this.#at] !== '<') this.#transition();
    else {
      // `@<p>…</p>` is an expression, so a number takes its place in the program.
      if (token === '@') this.parts.program += '0';
      else this.#at--;
      this.#markup('element');
    }
  }
}

export const scanRazor = (file: HostFile): Parts => new Scanner(file).parts;
