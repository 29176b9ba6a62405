// Records component tags in Svelte and Astro, where a tag is a name that the script declares.
import type { HostFile } from '../host.ts';
import { type Element, nameRange } from '../markup/scan.ts';
import type { Node } from '../node.ts';

/** Records `<Chart>` or `<ui.Chart>` as a call. Any other tag is an HTML element. */
export function addTagCall(file: HostFile, parent: Node, element: Element): void {
  if (!/^[A-Z][\w$]*$|^[\w$]+(?:\.[\w$]+)+$/.test(element.name)) return;
  const [head, ...members] = element.name.split('.');
  file.add(parent, nameRange(element), (tag, out) => {
    out.call(members.reduce((holder, member) => out.member(holder, tag, member), out.name(tag, head)));
  });
}
