// Astro's components: a TypeScript front matter, then markup whose expressions may hold further markup.
import { defineComponent, readStyle } from '../component/blocks.ts';
import { endOfBracket } from '../component/brackets.ts';
import { linkingWithImplicitUses } from '../component/linking.ts';
import { componentName } from '../component/names.ts';
import { addTagCall } from '../component/tags.ts';
import { TemplateCode } from '../component/template-code.ts';
import { moduleNamed } from '../expression.ts';
import { blank } from '../forms.ts';
import type { HostFile } from '../host.ts';
import type { Language } from '../language.ts';
import {
  attributeText,
  type Element,
  inside,
  type Part,
  rangeOfGroup,
  type Syntax,
  scanMarkup,
  VOID_ELEMENTS,
} from '../markup/scan.ts';
import type { Node } from '../node.ts';
import { tsx, typescript } from '../typescript/index.ts';

const SYNTAX: Syntax = {
  code: /\{/,
  attributeCode: '{',
  endOfCode: endOfBracket,
  isRaw: ({ attributes }) => attributes.some(({ name }) => name === 'is:raw'),
};
const FRONT_MATTER = /^\s*---([\s\S]*?)^---/dm;
/** Matches a void element without a closing slash, such as `<br>`, and captures its attributes. */
const OPEN_VOID = new RegExp(`<(?:${[...VOID_ELEMENTS].join('|')})\\b((?:[^<>{}]|\\{[^{}]*\\})*)(?<!/)>`, 'g');

/** Blanks the HTML that JSX does not allow. The expressions in a void element's attributes stay. */
function asJsx(code: string): string {
  return code
    .replace(/<!--[\s\S]*?(?:-->|$)|(?<=<(script|style)\b[^<>]{0,200}(?<!\/)>)[\s\S]*?(?=<\/\1>|$)/g, blank)
    .replace(OPEN_VOID, (tag, attributes: string) => `${attributes} `.padStart(tag.length));
}

async function readScript(file: HostFile, parent: Node, script: Element): Promise<void> {
  const source = attributeText(file, script, 'src');
  if (source?.startsWith('.')) file.add(parent, script, (node, out) => out.import(node, moduleNamed(source)));
  if (!/^(?:module|text\/javascript)?$/.test(attributeText(file, script, 'type') ?? '')) return;
  // The script runs in the browser, so it gets a scope separate from the front matter's.
  const scope = file.add(parent, script, (node, out) => out.scope(node));
  await file.embed(scope, typescript, script.content);
}

async function readMarkup(file: HostFile, code: TemplateCode, parent: Node, parts: readonly Part[]): Promise<void> {
  for (const part of parts) {
    if (part.kind === 'code') {
      await code.expression(parent, inside(part));
      continue;
    }
    addTagCall(file, parent, part);
    for (const piece of part.attributes.flatMap((attribute) => attribute.code))
      await code.expression(parent, inside(piece));
    if (part.name === 'script') await readScript(file, parent, part);
    else if (part.name === 'style') await readStyle(file, parent, part);
    else await readMarkup(file, code, parent, part.children);
  }
}

async function read(file: HostFile): Promise<void> {
  const { node } = defineComponent(file);
  const hasFrontMatter = file.text.trimStart().startsWith('---');
  const frontMatter = hasFrontMatter ? rangeOfGroup(FRONT_MATTER.exec(file.text), 1, 0) : undefined;
  if (frontMatter) await file.embed(node, typescript, frontMatter);
  else if (hasFrontMatter) file.error(0, 'the front matter is not closed');
  const parts = scanMarkup(file, SYNTAX, { start: frontMatter?.end ?? 0, end: file.text.length });
  await readMarkup(file, new TemplateCode(file, tsx, asJsx), node, parts);
}

export const astro: Language = {
  name: 'Astro',
  files: ['.astro'],
  role: 'code',
  codeRules: async () => (await import('../javascript/code.ts')).codeRules,
  host: { read, nameOf: componentName },
  linking: linkingWithImplicitUses(/^(?:Props|prerender|partial|getStaticPaths)$/),
};
