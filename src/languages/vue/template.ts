// A Vue template: its interpolations, directives and component tags.
import { pascalCase } from '../component/names.ts';
import { TemplateCode } from '../component/template-code.ts';
import { either, element as elementOf, memberOf } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import type { Language } from '../language.ts';
import { type Attribute, type Element, inside, nameRange, type Part, rangeOfGroup, textOf } from '../markup/scan.ts';
import type { Node } from '../node.ts';
import type { Tags } from './tags.ts';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };

/** Decodes each run of entities, with spaces after it to keep the offsets. */
function decodeEntities(code: string): string {
  return code.replace(/(?:&(?:amp|lt|gt|quot|apos|#39);)+=?/g, (run) =>
    run.replace(/&([^;]+);/g, (_, name: string) => ENTITIES[name] ?? '').padEnd(run.length),
  );
}

export class Template {
  readonly #file: HostFile;
  readonly #code: TemplateCode;
  readonly #tags: Tags;

  constructor(file: HostFile, language: Language, tags: Tags) {
    this.#file = file;
    this.#code = new TemplateCode(file, language, decodeEntities);
    this.#tags = tags;
  }

  async read(parent: Node, parts: readonly Part[]): Promise<void> {
    for (const part of parts) {
      if (part.kind === 'code') await this.#withFilters(parent, inside(inside(part)));
      else if (!part.attributes.some(({ name }) => name === 'v-pre')) await this.#element(parent, part);
    }
  }

  /** The expressions in a style's `v-bind(color)` and `v-bind('theme.color')`. */
  async readStyleBindings(parent: Node, style: Range): Promise<void> {
    for (const match of textOf(this.#file, style).matchAll(
      /\bv-bind\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|([\w$.]+))\s*\)/dg,
    )) {
      const range = [1, 2, 3].map((group) => rangeOfGroup(match, group, style.start)).find(Boolean);
      if (range) await this.#code.expression(parent, range);
    }
  }

  async #element(parent: Node, element: Element): Promise<void> {
    const node = this.#file.add(parent, element);
    const content = this.#file.add(node, element.content);
    this.#file.add(node, nameRange(element), (tag, out) => this.#tags.record(tag, out));
    for (const attribute of element.attributes) await this.#attribute(node, content, attribute);
    await this.read(content, element.children);
  }

  async #attribute(element: Node, content: Node, attribute: Attribute): Promise<void> {
    const { name, value, start } = attribute;
    const directive =
      /^v-([\w-]+)/.exec(name)?.[1] ?? { ':': 'bind', '.': 'bind', '@': 'on', '#': 'slot' }[name[0] ?? ''];
    // The variables of a slot are seen only inside the element, unless Vue 2's older notation declares them.
    if (value && (directive === 'slot' || name === 'slot-scope'))
      return this.#code.declare(directive ? content : element, value);
    // `ref="input"` fills the script's variable of that name.
    if (name === 'ref' && value && this.#tags.isDeclared(textOf(this.#file, value)))
      await this.#code.expression(element, value);
    if (!directive) return;

    const argument = rangeOfGroup(/\[(.+)\]/d.exec(name), 1, start);
    if (argument) await this.#code.expression(element, argument);
    const custom = `v${pascalCase(directive)}`;
    if (this.#tags.isDeclared(custom)) this.#useName(element, attribute, custom);
    if (!value) {
      // `:label` is short for `:label="label"`.
      const shorthand = directive === 'bind' && /:([\w-]+)/.exec(name)?.[1];
      if (shorthand) this.#useName(element, attribute, shorthand.replace(/-\w/g, pascalCase));
    } else if (directive === 'for') await this.#loop(element, value);
    else if (directive === 'on' && name !== 'v-on') await this.#handler(element, value);
    else await this.#withFilters(element, value);
  }

  #useName(parent: Node, range: Range, name: string): void {
    this.#file.add(parent, range, (node, out) => out.name(node, name));
  }

  async #handler(element: Node, value: Range): Promise<void> {
    const isFunction = this.#code.isPath(value) || /^\s*(?:async\s+)?function\b/.test(textOf(this.#file, value));
    await (isFunction ? this.#code.callback(element, value) : this.#code.statements(element, value));
  }

  /** `(item, index) in items`. */
  async #loop(element: Node, value: Range): Promise<void> {
    const text = textOf(this.#file, value);
    const keyword = /\s(?:in|of)\s/.exec(text);
    if (!keyword) return this.#file.error(value.start, 'v-for has no "in"');
    const source = { start: value.start + keyword.index + keyword[0].length, end: value.end };
    // The list is read outside the loop's scope, where its variable may not hide a name yet.
    const list = await this.#code.expression(element.parent ?? element, source);
    const alias = text.slice(0, keyword.index).trim();
    const start = value.start + text.indexOf(alias);
    const pattern = { start, end: start + alias.length };
    await this.#code.declare(element, alias.startsWith('(') ? inside(pattern) : pattern, (out) =>
      either(elementOf(memberOf(out.expression(list), 'value')), elementOf(out.expression(list))),
    );
  }

  /** Vue 2's `value | format` parses as a bitwise operation, and calls the filter. */
  async #withFilters(parent: Node, range: Range): Promise<void> {
    let piped = await this.#code.expression(parent, range);
    for (; piped?.field('operator')?.type === '|'; piped = piped.field('left')) {
      const filter = piped.field('right');
      if (filter?.type === 'identifier') this.#file.add(parent, filter, (_, out) => out.call(out.expression(filter)));
    }
  }
}
