// A macro that only wraps items, as `cfg_net! { pub mod net; }` does, would hide them from the grammar.
import { blank } from '../forms.ts';

const OPENING = /^( *)(?!macro_rules|thread_local|lazy_static|bitflags|quote)[\w:]+! \{\r?$/;
const LEADING = /^\s*(?:\/\/|#!?\[|$)/;
const ITEM =
  /^\s*(?:pub|use|mod|fn|async fn|impl|struct|enum|trait|type|const|unsafe (?:impl|fn)|macro_rules!|\w+! \{)/;

/** Takes away such a macro's name and braces. It goes by indentation, so a file that then fails is parsed as written. */
export function openItemMacros(text: string): string {
  if (!text.includes('! {')) return text;
  const lines = text.split('\n');
  const open: { index: number; closing: string; holdsItems?: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    const last = open.at(-1);
    if (last && last.holdsItems === undefined && !LEADING.test(line)) last.holdsItems = ITEM.test(line);
    const indent = OPENING.exec(line)?.[1];
    if (indent !== undefined) open.push({ index, closing: `${indent}}` });
    else if (last && line.trimEnd() === last.closing) {
      open.pop();
      if (last.holdsItems) for (const own of [last.index, index]) lines[own] = blank(lines[own] ?? '');
    }
  }
  return lines.join('\n');
}
