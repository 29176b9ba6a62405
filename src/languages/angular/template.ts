// Reads an Angular template: its bindings, structural directives, control flow blocks, and the selectors that it
// matches.
import { endOfBracket, maskNested } from '../component/brackets.ts';
import { element as elementOf, foreign, globalValue, instance, UNKNOWN } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import {
  type Attribute,
  type Element,
  endAfter,
  inside,
  nameRange,
  type Part,
  rangeOfGroup,
  type Syntax,
  scanMarkup,
  textOf,
} from '../markup/scan.ts';
import type { Node } from '../node.ts';
import { type DeferredValue, Expressions } from './expressions.ts';
import { selectorName } from './names.ts';

const BLOCK = /@(?:if|else(?:\s+if)?|for|empty|switch|case|default|defer|placeholder|loading|error)\b\s*/y;
const LET = /@let\s+[\w$]+\s*=(?:'[^']*'|"[^"]*"|`[^`]*`|[^;'"`])*;/y;
const INTERPOLATION = /\{\{(?:'[^'\n]*'|"[^"\n]*"|(?!\}\})[^'"])*\}\}+?/y;
/** The start of a message such as `{count, plural, =0 {none} other {some}}`. */
const PLURAL = /\{[^{},]{1,200},\s*(?:plural|select)/y;
const MAX_BLOCK_DEPTH = 100;

function endOfMatch(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function endOfCode(text: string, start: number): number {
  if (text.startsWith('{{', start) && text[start + 2] !== '{')
    return endOfMatch(INTERPOLATION, text, start) ?? endAfter(text, '}}', start);
  if (text.startsWith('@let', start)) return endOfMatch(LET, text, start) ?? -1;
  const head = endOfMatch(BLOCK, text, start);
  if (head === undefined) return endOfMatch(PLURAL, text, start) ?? start + 1;
  const end = text[head] === '(' ? endOfBracket(text, head) : head;
  return end < 0 ? end : (endOfMatch(/\s*\{/y, text, end) ?? end);
}

const SYNTAX: Syntax = {
  code: new RegExp(`[{}]|@let\\s|${BLOCK.source}(?=[({@])`),
  endOfCode,
  isRaw: ({ attributes }) => attributes.some(({ name }) => name === 'ngNonBindable'),
};

class Template {
  readonly #file: HostFile;
  readonly #expressions: Expressions;
  /** The scope of the whole template. */
  readonly #root: Node;
  #depth = 0;

  constructor(file: HostFile, root: Node) {
    this.#file = file;
    this.#expressions = new Expressions(file);
    this.#root = root;
  }

  async read(parent: Node, parts: readonly Part[]): Promise<void> {
    const open: { outer: Node; start: number }[] = [];
    let scope = parent;
    for (const part of parts) {
      const text = part.kind === 'code' ? textOf(this.#file, part) : '';
      if (part.kind === 'element') await this.#element(scope, part);
      else if (text.startsWith('{{')) await this.#expressions.read(scope, inside(inside(part)));
      else if (text.startsWith('@let')) await this.#let(scope, part);
      else if (text === '}') {
        const block = open.pop();
        if (block) this.#depth--;
        scope = block?.outer ?? scope;
      } else if (text.startsWith('{') || text.endsWith('{')) {
        open.push({ outer: scope, start: part.start });
        if (++this.#depth < MAX_BLOCK_DEPTH) scope = await this.#block(scope, part, text);
      } else await this.#block(scope, part, text);
    }
    for (const { start } of open) this.#file.error(start, 'a block is not closed');
    this.#depth -= open.length;
  }

  #declare(scope: Node, name: Range | undefined, value: DeferredValue = () => UNKNOWN): void {
    if (name) this.#file.add(scope, name, (node, out) => out.bind(node, value(out), { in: scope }));
  }

  async #let(scope: Node, code: Range): Promise<void> {
    const match = /^@let\s+([\w$]+)\s*=([\s\S]*);/d.exec(textOf(this.#file, code));
    const value = await this.#expressions.read(scope, rangeOfGroup(match, 2, code.start) ?? code);
    this.#declare(scope, rangeOfGroup(match, 1, code.start), value);
  }

  /** Reads the head of a block, and returns the scope of its content. */
  async #block(outer: Node, head: Range, text: string): Promise<Node> {
    const scope = this.#file.add(outer, head);
    const counted = rangeOfGroup(/^\{([^,]+),/d.exec(text), 1, head.start);
    const clauses = rangeOfGroup(/^@[^(]*\(([\s\S]*)\)/d.exec(text), 1, head.start);
    if (counted) await this.#expressions.read(outer, counted);
    else if (clauses && !/^@(?:placeholder|loading)/.test(text))
      await this.#clauses(outer, scope, clauses, text.startsWith('@defer'));
    return scope;
  }

  /**
   * Reads the clauses of `@for (a of list; track a.id)`, `*ngFor="let a of list; trackBy: f"` or `*ngIf="a as b; else
   * c"`.
   */
  async #clauses(outer: Node, scope: Node, range: Range, startsWithKey = false): Promise<void> {
    const text = maskNested(textOf(this.#file, range));
    let previous: DeferredValue | undefined;
    let end = 0;
    for (const [position, clause] of text.split(/[;,]|\s(?=(?:let|as|else|then|trackBy)\b[\s:])/).entries()) {
      const start = range.start + end;
      end += clause.length + 1;
      const group = (pattern: RegExp, index = 1): Range | undefined => rangeOfGroup(pattern.exec(clause), index, start);
      const loop = /^\s*(?:let\s+)?([\w$]+)\s+(?:of|in(?<=let\s+[\w$]+\s+in))\s([\s\S]+)/d;
      const [list, alias] = [group(loop, 2), group(/^\s*as\s+([\w$]+)/d)];
      const variable = group(/^\s*(?:let\s+|(?=[\w$]+\s*=(?!=)))([\w$]+)/d);
      if (list) {
        const items = await this.#expressions.read(outer, list);
        this.#declare(scope, group(loop), (out) => elementOf(items(out)));
        previous = items;
      } else if (alias) this.#declare(scope, alias, previous);
      else if (variable) this.#declare(scope, variable);
      else if (position === 0 && !startsWithKey)
        previous = await this.#expressions.read(outer, { start, end: start + clause.length });
      else {
        // The clause is a key followed by an expression. The `on` triggers of `@defer` are not expressions.
        const value = group(
          /^\s*(?!(?:prefetch |hydrate )?(?:on|never)\b)(?:prefetch |hydrate )?[\w$]+\b\s*:?([\s\S]*)/d,
        );
        previous = undefined;
        if (value && /^\s*trackBy\b/.test(clause)) await this.#expressions.code.callback(scope, value);
        else if (value) await this.#expressions.read(scope, value);
      }
    }
  }

  async #element(parent: Node, element: Element): Promise<void> {
    const node = this.#file.add(parent, element);
    if (element.name.includes('-')) this.#useSelector(node, nameRange(element), element.name);
    for (const attribute of element.attributes) await this.#attribute(parent, node, element, attribute);
    await this.read(node, element.children);
  }

  #useSelector(parent: Node, range: Range, selector: string): void {
    this.#file.add(parent, range, (node, out) => out.call(out.name(node, selectorName(selector))));
  }

  async #attribute(outer: Node, node: Node, element: Element, { name, value, start }: Attribute): Promise<void> {
    const range = { start, end: start + name.length };
    const component = element.name.includes('-') ? instance(globalValue(selectorName(element.name))) : undefined;
    if (name.startsWith('let-')) return this.#declare(node, { ...range, start: start + 4 });
    // A `#name` is visible in the whole template. With a value, it refers to one of the element's directives.
    if (name.startsWith('#'))
      return this.#declare(this.#root, { ...range, start: start + 1 }, () =>
        value ? UNKNOWN : (component ?? foreign()),
      );

    const bare = name.replace(/^[*[(]+|[\])]+$/g, '');
    if (/^[\w-]+$/.test(bare) && bare !== 'class' && bare !== 'style') {
      this.#useSelector(node, range, `[${bare}]`);
      this.#useSelector(node, range, `${element.name}[${bare}]`);
      if (component && /^[[(]/.test(name))
        this.#file.add(node, range, (input, out) => out.member(component, input, bare));
    }
    if (value && name.startsWith('*')) await this.#clauses(outer, node, value);
    else if (value) await this.#expressions.readBinding(node, name, value);
  }
}

/** `scope` is the node in which the component's members are visible. */
export function readTemplate(file: HostFile, scope: Node, range: Range): Promise<void> {
  return new Template(file, scope).read(scope, scanMarkup(file, SYNTAX, range));
}
