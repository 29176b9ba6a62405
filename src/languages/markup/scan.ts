// Splits HTML-like markup into elements, attributes and the pieces of code between them.
//
// A grammar for HTML cannot do this, because the code may hold `<`, `>` and quotes, and each host marks it in its own
// way. The scanner never fails: it reports what is malformed and reads on, in time linear in the text's length.
import type { HostFile, Range } from '../host.ts';

export interface Attribute extends Range {
  /** Empty for code that stands in place of an attribute, as in `{...rest}`. */
  name: string;
  /** The range of the value, without its quotes. */
  value?: Range;
  /** The pieces of code in the value, with their delimiters, if `Syntax.attributeCode` is set. */
  code: Range[];
}

export interface Element extends Range {
  kind: 'element';
  name: string;
  attributes: Attribute[];
  /** The range between its start tag and its end tag. */
  content: Range;
  children: Part[];
}

/** A piece of code, with its delimiters. */
export interface Code extends Range {
  kind: 'code';
}

export type Part = Element | Code;

export interface Syntax {
  /** Matches where a piece of code starts in text. */
  code: RegExp;
  /** The character that starts a piece of code in a tag, in a format where it may hold the tag's own quotes. */
  attributeCode?: string;
  /** The offset after the piece of code that starts at `start`, or -1 if it does not end. */
  endOfCode(text: string, start: number): number;
  /** Whether the element's content is raw text and not markup. The content of `script` and `style` always is. */
  isRaw?(element: Element, depth: number): boolean;
}

const setOf = (names: string): Set<string> => new Set(names.split(' '));
export const VOID_ELEMENTS = setOf('area base br col embed hr img input link meta param source track wbr');
const OPTIONAL_END = setOf(
  'p li dt dd tr td th thead tbody tfoot colgroup caption option optgroup rt rp html head body',
);
/** Deeper elements are read as siblings, so that recursion over the parts cannot overflow the stack. */
const MAX_DEPTH = 200;
/** Scanning stops after this many unclosed constructs, because each one costs a search to the end of the text. */
const MAX_UNCLOSED = 20;

class Scanner {
  readonly parts: Part[] = [];
  readonly #file: HostFile;
  readonly #syntax: Syntax;
  readonly #text: string;
  readonly #open: Element[] = [];
  #at = 0;
  #unclosed = 0;

  constructor(file: HostFile, syntax: Syntax, { start, end }: Range) {
    this.#file = file;
    this.#syntax = syntax;
    this.#text = file.text.slice(0, end);
    const next = new RegExp(`<!--|</?[A-Za-z][^\\s/>{<]*|${syntax.code.source}`, 'g');
    next.lastIndex = start;
    file.mark({ start, end }, 'prose');
    for (let found = next.exec(this.#text); found && this.#unclosed < MAX_UNCLOSED; found = next.exec(this.#text)) {
      const { 0: opening, index } = found;
      this.#at = next.lastIndex;
      if (opening === '<!--') this.#comment(index);
      else if (/^<\/[A-Za-z]/.test(opening)) this.#endTag(index, opening.slice(2));
      else if (/^<[A-Za-z]/.test(opening)) this.#startTag(index, opening.slice(1));
      else {
        const code = this.#code(index);
        if (code) {
          file.mark(code, 'code');
          this.#append({ kind: 'code', ...code });
        }
      }
      next.lastIndex = this.#at;
    }
    this.#closeFrom(0, end);
  }

  #append(part: Part): void {
    (this.#open.at(-1)?.children ?? this.parts).push(part);
  }

  /** Consumes and returns what a sticky pattern matches at the current position. */
  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const taken = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += taken.length;
    return taken;
  }

  #reportUnclosed(start: number, what: string): undefined {
    this.#unclosed++;
    this.#file.error(start, `${what} is not closed`);
  }

  #comment(start: number): void {
    const end = this.#text.indexOf('-->', start + 2);
    if (end < 0) this.#reportUnclosed(start, 'a comment');
    else {
      this.#at = end + 3;
      this.#file.comment({ start, end: this.#at });
    }
  }

  #code(start: number): Range | undefined {
    const end = this.#syntax.endOfCode(this.#text, start);
    this.#at = Math.max(end, this.#at, start + 1);
    return end < 0 ? this.#reportUnclosed(start, 'an expression') : { start, end };
  }

  #value(attribute: Attribute): void {
    const quote = this.#take(/["']/y);
    const start = this.#at;
    const isEnd = (): boolean =>
      quote ? this.#text[this.#at] === quote : /^(?:[\s>]|\/>)/.test(this.#text.slice(this.#at, this.#at + 2));
    while (this.#at < this.#text.length && !isEnd() && this.#unclosed < MAX_UNCLOSED) {
      if (this.#text[this.#at] !== this.#syntax.attributeCode) this.#at++;
      else {
        const code = this.#code(this.#at);
        if (code) attribute.code.push(code);
      }
    }
    if (quote && !isEnd()) {
      this.#reportUnclosed(start, 'a quoted value');
      this.#at = start;
      return;
    }
    attribute.value = { start, end: this.#at };
    this.#at += quote.length;
  }

  #attribute(): Attribute {
    const start = this.#at;
    const name = this.#text[start] === this.#syntax.attributeCode ? '' : this.#take(/.[^\s=<>/]*/y);
    const attribute: Attribute = { name, start, end: start, code: [] };
    if (!name || this.#take(/\s*=\s*/y)) this.#value(attribute);
    attribute.end = this.#at;
    return attribute;
  }

  #startTag(start: number, name: string): void {
    const attributes: Attribute[] = [];
    const isAtEnd = (): boolean => /^(?:\/>|[<>]|$)/.test(this.#text.slice(this.#at, this.#at + 2));
    for (this.#take(/\s*/y); !isAtEnd() && this.#unclosed < MAX_UNCLOSED; this.#take(/\s*/y))
      attributes.push(this.#attribute());
    const ending = this.#take(/\/?>/y);
    if (!ending) this.#file.error(start, `the tag <${name}> has no ">"`);
    this.#file.mark({ start, end: this.#at }, 'name');
    for (const { value } of attributes) if (value) this.#file.mark(value, 'string');
    const content = { start: this.#at, end: this.#at };
    const element: Element = { kind: 'element', name, attributes, content, children: [], start, end: this.#at };
    const previous = this.#open.at(-1);
    if (previous?.name === name && OPTIONAL_END.has(name)) this.#closeFrom(this.#open.length - 1, start);
    this.#append(element);
    if (ending === '/>' || VOID_ELEMENTS.has(name) || this.#open.length >= MAX_DEPTH) return;
    if (name === 'script' || name === 'style' || this.#syntax.isRaw?.(element, this.#open.length)) {
      const end = this.#text.indexOf(`</${name}`, this.#at);
      this.#at = end < 0 ? this.#text.length : end;
      if (name !== 'style') this.#file.mark({ start: content.start, end: this.#at }, 'code');
    }
    this.#open.push(element);
  }

  #endTag(start: number, name: string): void {
    this.#take(/\s*>/y);
    const depth = this.#open.findLastIndex((element) => element.name.toLowerCase() === name.toLowerCase());
    if (depth < 0) {
      if (!VOID_ELEMENTS.has(name) && !OPTIONAL_END.has(name)) this.#file.error(start, `</${name}> closes nothing`);
      return;
    }
    this.#closeFrom(depth + 1, start);
    const element = this.#open.pop() as Element;
    element.content.end = start;
    element.end = this.#at;
  }

  /** Closes the open elements at that depth and deeper, which lack an end tag. */
  #closeFrom(depth: number, end: number): void {
    for (const element of this.#open.splice(depth)) {
      if (!OPTIONAL_END.has(element.name)) this.#file.error(element.start, `<${element.name}> is not closed`);
      element.content.end = end;
      element.end = end;
    }
  }
}

/** Comments and errors are reported to the file. */
export function scanMarkup(file: HostFile, syntax: Syntax, range: Range = file.root): Part[] {
  return new Scanner(file, syntax, range).parts;
}

export const isElement = (part: Part): part is Element => part.kind === 'element';

export const textOf = ({ text }: HostFile, { start, end }: Range): string => text.slice(start, end);

/** The range without its first and last character, such as brackets or quotes. */
export const inside = ({ start, end }: Range): Range => ({ start: start + 1, end: end - 1 });

/** Returns the range of a capture group. The pattern needs the flag `d`, and `offset` is where its input starts. */
export function rangeOfGroup(match: RegExpMatchArray | null, group: number, offset: number): Range | undefined {
  const indices = match?.indices?.[group];
  return indices && { start: offset + indices[0], end: offset + indices[1] };
}

/** The range of the name in the element's start tag. */
export const nameRange = ({ start, name }: Element): Range => ({ start: start + 1, end: start + 1 + name.length });

/** The attribute's value: empty if it has none, and undefined if the element lacks the attribute. */
export function attributeText(file: HostFile, { attributes }: Element, name: string): string | undefined {
  const attribute = attributes.find((other) => other.name === name);
  return attribute && (attribute.value ? textOf(file, attribute.value) : '');
}

/** Returns the offset after the next delimiter, or -1, as `Syntax.endOfCode` requires. */
export function endAfter(text: string, delimiter: string, from: number): number {
  const index = text.indexOf(delimiter, from);
  return index < 0 ? -1 : index + delimiter.length;
}
