// The top-level parts that the files of Vue, Svelte and Astro share: the component itself, its sections and styles.
import { type Expression, UNKNOWN } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import { attributeText, type Element } from '../markup/scan.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

export interface Component {
  /** Spans the file. Whatever is added below it belongs to the component. */
  node: Node;
  /** The component as a value. It is set when the rules run. */
  value: Expression;
}

/** Defines the file's component, as its default export. */
export function defineComponent(file: HostFile, rule?: (value: Expression, out: Recorder) => void): Component {
  const component: Component = {
    value: UNKNOWN,
    node: file.add(file.root, file.root, (node, out) => {
      const details = { name: file.name, unbound: true, traits: ['exported' as const] };
      component.value = out.define(node, node, 'component', details);
      out.export('default', component.value);
      rule?.(component.value, out);
    }),
  };
  return component;
}

/**
 * Adds a block to the file's outline. The template gets no section, because its lines belong to the component itself.
 */
export function addSection(file: HostFile, parent: Node, range: Range, name: string): Node {
  return file.add(parent, range, (node, out) => out.define(node, node, 'section', { name }));
}

export async function readStyle(file: HostFile, parent: Node, style: Element): Promise<void> {
  const section = addSection(file, parent, style, 'style');
  await file.embed(section, `.${attributeText(file, style, 'lang') ?? 'css'}`, style.content);
}
