// Resolves a tag in a Vue template to its component.
import type { Component } from '../component/blocks.ts';
import { camelCase, pascalCase } from '../component/names.ts';
import { propertyNamed } from '../component/script.ts';
import { type Expression, either, globalName, moduleNamed, UNKNOWN } from '../expression.ts';
import { keyOf, stringOf } from '../javascript/expressions.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { BUILT_IN_TAGS } from './built-in-tags.ts';
import { declaratorsOf } from './options.ts';

/** Returns the module in `() => import('./A.vue')`, also inside `defineAsyncComponent` or its `loader` option. */
function lazyModule(node: Node | undefined): string | undefined {
  if (node?.type === 'arrow_function') return lazyModule(node.field('body'));
  if (node?.type === 'object') return lazyModule(propertyNamed(node, 'loader') ?? propertyNamed(node, 'component'));
  if (node?.type !== 'call_expression') return undefined;
  const argument = node.field('arguments')?.first;
  return node.field('function')?.type === 'import' ? stringOf(argument) : lazyModule(argument);
}

function importedValues(script: Node): Node[] {
  return script
    .all('import_statement')
    .filter((statement) => !statement.token('type'))
    .flatMap((statement) => statement.child('import_clause')?.children ?? [])
    .flatMap((part) => (part.type === 'named_imports' ? part.children : part))
    .flatMap((part) => (part.token('type') ? [] : (part.last ?? part)));
}

export class Tags {
  /** The names that the scripts declare, each with the node of its value. An imported name has none. */
  readonly #declared = new Map<string, Node | undefined>();
  /** The entries of the `components` option, with their keys in Pascal case. */
  readonly #registered = new Map<string, Node | undefined>();
  readonly #name: string;
  readonly #component: Component;

  constructor(name: string, component: Component, scripts: readonly Node[], options: Node | undefined) {
    this.#name = name;
    this.#component = component;
    for (const script of scripts) {
      for (const { text } of importedValues(script)) this.#declared.set(text, undefined);
      for (const declaration of [...declaratorsOf(script), ...script.all('function_declaration')]) {
        const name = declaration.field('name');
        for (const part of name?.type === 'object_pattern' ? name.children : [name])
          this.#declared.set(
            (part?.field('value') ?? part?.field('left') ?? part)?.text ?? '',
            declaration.field('value') ?? declaration,
          );
      }
    }
    for (const entry of propertyNamed(options, 'components')?.children ?? [])
      this.#registered.set(pascalCase(keyOf(entry.field('key') ?? entry)), entry.field('value') ?? entry);
  }

  isDeclared(name: string): boolean {
    return this.#declared.has(name);
  }

  /** Records the tag as a call of its component, and returns that component. */
  record(tag: Node, out: Recorder): Expression {
    const component = this.#use(tag, out);
    if (component) out.call(component);
    return component ?? UNKNOWN;
  }

  #use(tag: Node, out: Recorder): Expression | undefined {
    const [head = '', member] = tag.text.split('.');
    const name = pascalCase(head);
    const registered = this.#registered.get(name);
    if (!registered && !member && BUILT_IN_TAGS.has(head)) return undefined;
    // A camel-case name counts only if it is imported: in `<user-card :user="userCard">`, the variable is data.
    const isImported = this.#declared.has(camelCase(head)) && !this.#declared.get(camelCase(head));
    const local = registered?.text ?? (this.#declared.has(name) ? name : isImported ? camelCase(head) : undefined);
    const module = lazyModule(registered) ?? lazyModule(this.#declared.get(local ?? ''));
    // The tag is a call of the lazily loaded component, and only a reference to the variable that loads it.
    if (module && this.#declared.has(local ?? '')) out.name(tag, local);
    if (member) return out.member(out.name(tag, local ?? head), tag, member);
    if (module) return out.member(moduleNamed(module), tag, 'default');
    if (local) return out.name(tag, local);
    return name === this.#name ? out.use(tag, either(this.#component.value), name) : out.name(tag, globalName(name));
  }
}
