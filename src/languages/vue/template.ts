// Reads a Vue template: its interpolations, directives and component tags.
import { camelCase, pascalCase } from '../component/names.ts';
import { TemplateCode } from '../component/template-code.ts';
import { type Expression, either, element as elementOf, globalName, memberOf, object, UNKNOWN } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import type { Language } from '../language.ts';
import {
  type Attribute,
  attributeText,
  type Element,
  inside,
  nameRange,
  type Part,
  rangeOfGroup,
  textOf,
} from '../markup/scan.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import type { Tags } from './tags.ts';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };

/** Decodes each run of entities, with spaces after it to keep the offsets. */
function decodeEntities(code: string): string {
  return code.replace(/(?:&(?:amp|lt|gt|quot|apos|#39);)+=?/g, (run) =>
    run.replace(/&([^;]+);/g, (_, name: string) => ENTITIES[name] ?? '').padEnd(run.length),
  );
}

/** Computes a value that is available only once the rules run. */
type DeferredValue = (out: Recorder) => Expression;

/** The member of a component that holds what it passes to a slot. */
const slotMember = (name = 'default'): string => `#${name}`;

export class Template {
  readonly #file: HostFile;
  readonly #code: TemplateCode;
  readonly #tags: Tags;

  constructor(file: HostFile, language: Language, tags: Tags) {
    this.#file = file;
    this.#code = new TemplateCode(file, language, decodeEntities);
    this.#tags = tags;
  }

  /** `owner` is the component whose slots the parts fill. */
  async read(parent: Node, parts: readonly Part[], owner: DeferredValue = () => UNKNOWN): Promise<void> {
    for (const part of parts) {
      if (part.kind === 'code') await this.#withFilters(parent, inside(inside(part)));
      else if (!part.attributes.some(({ name }) => name === 'v-pre')) await this.#element(parent, part, owner);
    }
  }

  /** Reads the expressions in a style's `v-bind(color)` and `v-bind('theme.color')`. */
  async readStyleBindings(parent: Node, style: Range): Promise<void> {
    for (const match of textOf(this.#file, style).matchAll(
      /\bv-bind\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|([\w$.]+))\s*\)/dg,
    )) {
      const range = [1, 2, 3].map((group) => rangeOfGroup(match, group, style.start)).find(Boolean);
      if (range) await this.#code.expression(parent, range);
    }
  }

  async #element(parent: Node, element: Element, outer: DeferredValue): Promise<void> {
    const node = this.#file.add(parent, element);
    let component = UNKNOWN;
    this.#file.add(node, nameRange(element), (tag, out) => {
      component = this.#tags.record(tag, out);
    });
    const content = this.#file.add(node, element.content);
    const owner = element.name === 'template' ? outer : () => component;
    const bound = new Map<string, DeferredValue>();
    for (const attribute of element.attributes) {
      const value = await this.#attribute(node, content, attribute, owner);
      if (value) bound.set(camelCase(/:([\w-]+)/.exec(attribute.name)?.[1] ?? ''), value);
    }
    if (element.name === 'slot' && bound.size > 0) this.#defineSlot(node, element, bound);
    await this.read(content, element.children, owner);
  }

  #defineSlot(parent: Node, slot: Element, bound: ReadonlyMap<string, DeferredValue>): void {
    if (bound.has('name')) return;
    const name = slotMember(attributeText(this.#file, slot, 'name'));
    this.#file.add(parent, nameRange(slot), (node, out) => {
      const props = [...bound].map(([key, given]) => [key, given(out)] as const);
      // Exporting makes the prop's name an alias of its value, so that a function's callers are also found under that
      // name.
      for (const [key, value] of props) out.export(globalName(`slot:${key}`), value);
      out.define(node, node, 'field', { name, value: object(props), unbound: true, traits: ['exported'] });
    });
  }

  /** Returns the bound value if the attribute is a `v-bind`. */
  async #attribute(
    element: Node,
    content: Node,
    attribute: Attribute,
    owner: DeferredValue,
  ): Promise<DeferredValue | undefined> {
    const { name, value, start } = attribute;
    const directive =
      /^v-([\w-]+)/.exec(name)?.[1] ?? { ':': 'bind', '.': 'bind', '@': 'on', '#': 'slot' }[name[0] ?? ''];
    // A slot's variables are visible only in the element's content. Vue 2's `slot-scope` also covers its attributes.
    if (value && (directive === 'slot' || name === 'slot-scope')) {
      const slot = slotMember(/[#:](.+)/.exec(name)?.[1]);
      const passed: DeferredValue = (out) => (directive ? memberOf(owner(out), slot) : UNKNOWN);
      await this.#code.declare(directive ? content : element, value, passed);
      return undefined;
    }
    // `ref="input"` fills the script's variable of that name.
    if (name === 'ref' && value && this.#tags.isDeclared(textOf(this.#file, value)))
      await this.#code.expression(element, value);
    if (!directive) return undefined;

    const argument = rangeOfGroup(/\[(.+)\]/d.exec(name), 1, start);
    if (argument) await this.#code.expression(element, argument);
    const custom = `v${pascalCase(directive)}`;
    if (this.#tags.isDeclared(custom)) this.#useName(element, attribute, custom);
    if (!value) {
      // `:label` is short for `:label="label"`.
      const shorthand = directive === 'bind' && /:([\w-]+)/.exec(name)?.[1];
      if (!shorthand) return undefined;
      this.#useName(element, attribute, camelCase(shorthand));
      return (out) => out.lookUp(element, camelCase(shorthand));
    }
    if (directive === 'for') await this.#loop(element, value);
    else if (directive === 'on' && name !== 'v-on') await this.#handler(element, value);
    else {
      const given = await this.#withFilters(element, value);
      if (directive === 'bind') return (out) => out.expression(given);
    }
    return undefined;
  }

  #useName(parent: Node, range: Range, name: string): void {
    this.#file.add(parent, range, (node, out) => out.name(node, name));
  }

  async #handler(element: Node, value: Range): Promise<void> {
    const isFunction = this.#code.isPath(value) || /^\s*(?:async\s+)?function\b/.test(textOf(this.#file, value));
    await (isFunction ? this.#code.callback(element, value) : this.#code.statements(element, value));
  }

  /** Reads a `v-for` value such as `(item, index) in items`. */
  async #loop(element: Node, value: Range): Promise<void> {
    const text = textOf(this.#file, value);
    const keyword = /\s(?:in|of)\s/.exec(text);
    if (!keyword) return this.#file.error(value.start, 'v-for has no "in"');
    const source = { start: value.start + keyword.index + keyword[0].length, end: value.end };
    // The list is read in the outer scope, so that the loop's variable does not shadow a name in it.
    const list = await this.#code.expression(element.parent ?? element, source);
    const alias = text.slice(0, keyword.index).trim();
    const start = value.start + text.indexOf(alias);
    const pattern = { start, end: start + alias.length };
    await this.#code.declare(element, alias.startsWith('(') ? inside(pattern) : pattern, (out) =>
      either(elementOf(memberOf(out.expression(list), 'value')), elementOf(out.expression(list))),
    );
  }

  /** Vue 2's `value | format` parses as a bitwise operation, and calls the filter. */
  async #withFilters(parent: Node, range: Range): Promise<Node | undefined> {
    const whole = await this.#code.expression(parent, range);
    for (let piped = whole; piped?.field('operator')?.type === '|'; piped = piped.field('left')) {
      const filter = piped.field('right');
      if (filter?.type === 'identifier') this.#file.add(parent, filter, (_, out) => out.call(out.expression(filter)));
    }
    return whole;
  }
}
