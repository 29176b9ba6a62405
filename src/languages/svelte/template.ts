// Reads a Svelte template: its expressions, blocks, directives and component tags.
import type { Component } from '../component/blocks.ts';
import { maskNested } from '../component/brackets.ts';
import { addTagCall } from '../component/tags.ts';
import { TemplateCode } from '../component/template-code.ts';
import { either, element as elementOf, UNKNOWN } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import type { Language } from '../language.ts';
import { type Attribute, type Element, inside, nameRange, type Part, rangeOfGroup, textOf } from '../markup/scan.ts';
import type { Node } from '../node.ts';

/** An open block, such as `{#each}`. */
interface Block {
  keyword: string;
  start: number;
  /** The scope that encloses the block. */
  outer: Node;
  /** What an `{#await}` waits for. */
  promise?: Node;
}

/** Directives whose name is that of a function to call, as in `use:tooltip`. */
const CALLING_DIRECTIVES = new Set(['use', 'transition', 'in', 'out', 'animate']);
const MAX_BLOCK_DEPTH = 100;

export class Template {
  readonly #file: HostFile;
  readonly #code: TemplateCode;
  readonly #component: Component;
  #depth = 0;

  constructor(file: HostFile, language: Language, component: Component) {
    this.#file = file;
    this.#code = new TemplateCode(file, language);
    this.#component = component;
  }

  async read(parent: Node, parts: readonly Part[]): Promise<void> {
    const open: Block[] = [];
    const ends = this.#blockEnds(parts);
    let scope = parent;
    for (const part of parts) {
      if (part.kind === 'element') {
        await this.#element(scope, part);
        continue;
      }
      const [tag = '{', mark, keyword = ''] = /^\{\s*([#:/@])(else\s+if|[a-z]+)/.exec(textOf(this.#file, part)) ?? [];
      const rest = { start: part.start + tag.length, end: part.end - 1 };
      const block = open.at(-1);
      if (mark === '#') {
        const opened = { keyword, start: part.start, outer: scope };
        open.push(opened);
        if (++this.#depth < MAX_BLOCK_DEPTH) scope = await this.#open(opened, rest, ends.get(part) ?? part.end);
      } else if (mark === ':' && block) scope = await this.#branch(block, keyword, rest);
      else if (mark === '/' && block?.keyword === keyword) {
        scope = block.outer;
        open.pop();
        this.#depth--;
      } else if (mark === ':' || mark === '/') this.#file.error(part.start, `{${mark}${keyword}} has no such block`);
      else if (keyword === 'const') await this.#constant(scope, rest);
      else await this.#code.expression(scope, rest);
    }
    for (const { keyword, start } of open) this.#file.error(start, `{#${keyword}} is not closed`);
    this.#depth -= open.length;
  }

  /** Maps each opening tag to the offset where its block ends. */
  #blockEnds(parts: readonly Part[]): Map<Part, number> {
    const ends = new Map<Part, number>();
    const open: Part[] = [];
    for (const part of parts) {
      const mark = part.kind === 'code' && /^\{\s*([#/])[a-z]/.exec(textOf(this.#file, part))?.[1];
      if (mark === '#') open.push(part);
      else if (mark === '/') ends.set(open.pop() ?? part, part.end);
    }
    return ends;
  }

  /** The ranges of a pattern's groups, matched outside the brackets and strings of the range. */
  #split(range: Range, pattern: RegExp): (Range | undefined)[] {
    const match = pattern.exec(maskNested(textOf(this.#file, range)));
    return [1, 2, 3].map((group) => rangeOfGroup(match, group, range.start));
  }

  /** Reads a block's opening tag, and returns the scope of its content. */
  async #open(block: Block, rest: Range, end: number): Promise<Node> {
    const { keyword, outer, start } = block;
    if (keyword === 'snippet') return this.#snippet(outer, { start, end }, rest);
    const scope = this.#file.add(outer, { start, end });
    if (keyword === 'each') {
      // The last `as` names the item; an earlier one is a TypeScript cast.
      const [source, pattern, key] = this.#split(rest, /^([\s\S]*)\sas\s([^(]*)(\(_*\))?/d);
      const list = await this.#code.expression(outer, source ?? rest);
      if (pattern) await this.#code.declare(scope, pattern, (out) => elementOf(out.expression(list)));
      if (key) await this.#code.expression(scope, key);
    } else if (keyword === 'await') {
      const [promise, result, error] = this.#split(rest, /^([\s\S]*?)\s(?:then\b([\s\S]*)|catch\b([\s\S]*))/d);
      block.promise = await this.#code.expression(outer, promise ?? rest);
      if (result) await this.#code.declare(scope, result, (out) => out.expression(block.promise));
      if (error) await this.#code.declare(scope, error);
    } else await this.#code.expression(outer, rest);
    return scope;
  }

  async #branch({ outer, promise }: Block, keyword: string, rest: Range): Promise<Node> {
    const scope = this.#file.add(outer, rest);
    if (keyword.startsWith('else')) await this.#code.expression(outer, rest);
    else await this.#code.declare(scope, rest, (out) => (keyword === 'then' ? out.expression(promise) : UNKNOWN));
    return scope;
  }

  async #snippet(parent: Node, block: Range, rest: Range): Promise<Node> {
    const [name, parameters] = this.#split(rest, /^\s*([\w$]+)[^(]*(\(_*\))?/d);
    const scope = this.#file.add(parent, block, (node, out) => {
      // A snippet directly inside a component's tag is passed to that component, which calls it.
      const traits = [parent !== this.#component.node && ('usedImplicitly' as const)];
      if (name) out.define(node, node, 'function', { name: textOf(this.#file, name), traits });
    });
    if (parameters) await this.#code.declare(scope, inside(parameters));
    return scope;
  }

  /** Reads `{@const name = value}`. */
  async #constant(scope: Node, rest: Range): Promise<void> {
    const [pattern, source] = this.#split(rest, /^([^=]*)=([\s\S]*)/d);
    const value = await this.#code.expression(scope, source ?? rest);
    if (pattern) await this.#code.declare(scope, pattern, (out) => out.expression(value));
  }

  async #element(parent: Node, element: Element): Promise<void> {
    const node = this.#file.add(parent, element, (own, out) => out.scope(own));
    addTagCall(this.#file, node, element);
    if (element.name === 'svelte:self') {
      const { name } = this.#file;
      this.#file.add(node, nameRange(element), (tag, out) =>
        out.call(out.use(tag, either(this.#component.value), name)),
      );
    }
    for (const attribute of element.attributes) await this.#attribute(node, element, attribute);
    await this.read(node, element.children);
  }

  async #attribute(node: Node, element: Element, attribute: Attribute): Promise<void> {
    const [, directive = '', target = ''] = /^(\w+):([\w$]+)/.exec(attribute.name) ?? [];
    const [first] = attribute.code;
    if (directive === 'let')
      return this.#code.declare(node, first ? inside(first) : { start: attribute.start + 4, end: attribute.end });
    if (CALLING_DIRECTIVES.has(directive)) {
      const start = attribute.start + directive.length + 1;
      await this.#code.callback(node, { start, end: start + (/:([\w$.]+)/.exec(attribute.name)?.[1]?.length ?? 0) });
    } else if (!attribute.value && /^(?:bind|class|style)$/.test(directive))
      this.#file.add(node, attribute, (own, out) => out.name(own, target));

    for (const code of attribute.code) {
      const text = textOf(this.#file, code);
      const attach = /^\{\s*@attach\b/.exec(text)?.[0];
      const range = { start: code.start + (attach?.length ?? 1), end: code.end - 1 };
      // `{onclick}` is short for `onclick={onclick}`.
      const name = attribute.name || text.slice(1, -1);
      const isCalled =
        attach || /^on(?!ce$|ly|line$)/.test(name) || (element.name === 'svelte:component' && name === 'this');
      await (isCalled ? this.#code.callback(node, range) : this.#code.expression(node, range));
    }
  }
}
