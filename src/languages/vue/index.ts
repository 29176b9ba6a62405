// Vue's single-file components, for Vue 2 and 3.
import { addSection, defineComponent, readStyle } from '../component/blocks.ts';
import { componentName } from '../component/names.ts';
import { propertyNamed } from '../component/script.ts';
import { globalName, guess, instance, memberOf, moduleNamed } from '../expression.ts';
import type { HostFile } from '../host.ts';
import { linking } from '../javascript/index.ts';
import type { Language } from '../language.ts';
import { attributeText, type Element, endAfter, isElement, type Syntax, scanMarkup } from '../markup/scan.ts';
import type { Node } from '../node.ts';
import { autoImports } from './auto-imports.ts';
import { exportedClass, exportedOptions, instanceOf, membersOfOptions, merged } from './options.ts';
import { declareProps } from './props.ts';
import { SCRIPT_LANGUAGES, templateJavaScript, templateTypeScript } from './script.ts';
import { Tags } from './tags.ts';
import { Template } from './template.ts';

const languageName = (file: HostFile, block: Element): string | undefined =>
  attributeText(file, block, 'lang') || undefined;

const isHtml = (file: HostFile, block: Element): boolean =>
  block.name === 'template' && (languageName(file, block) ?? 'html') === 'html';

function blocksOf(file: HostFile): Element[] {
  const syntax: Syntax = {
    code: /\{\{/,
    endOfCode: (text, start) => endAfter(text, '}}', start + 2),
    isRaw: (element, depth) => depth === 0 && !isHtml(file, element),
  };
  return scanMarkup(file, syntax).filter(isElement);
}

async function readScripts(file: HostFile, parent: Node, blocks: readonly Element[]): Promise<Node[]> {
  const scripts: Node[] = [];
  for (const block of blocks) {
    const name = languageName(file, block) ?? 'js';
    const language = SCRIPT_LANGUAGES.get(name === 'typescript' ? 'ts' : name);
    if (!language) file.unread(block.start, `a script in ${name} is not read`);
    const script = language && (await file.embed(parent, language, block.content));
    if (script) scripts.push(script);
  }
  return scripts;
}

async function read(file: HostFile): Promise<void> {
  const blocks = blocksOf(file);
  // A tag that nothing imports or registers may still mean this file, since a plugin can register whole folders.
  const component = defineComponent(file, (value, out) => out.export(globalName(file.name), guess([value])));
  const scriptBlocks = blocks.filter(({ name }) => name === 'script');
  const scripts = await readScripts(file, component.node, scriptBlocks);
  const options = scripts.map(exportedOptions).find(Boolean);
  const className = scripts.map(exportedClass).find(Boolean);
  const external = scriptBlocks.map((block) => attributeText(file, block, 'src')).find(Boolean);
  const isTyped = scriptBlocks.some((block) => languageName(file, block)?.startsWith('t'));
  const tags = new Tags(file.name, component, scripts, options);

  const scope = file.add(component.node, file.root, (node, out) => {
    declareProps(node, scripts, options, (name) => tags.isDeclared(name), out);
    if (external) out.implicit(node, merged(membersOfOptions(memberOf(moduleNamed(external), 'default'))));
    if (className) out.implicit(node, instance(out.lookUp(className)));
    if (options)
      out.implicit(node, merged([out.expression(propertyNamed(options, 'filters')), instanceOf(options, out)]));
  });
  const template = new Template(file, isTyped ? templateTypeScript : templateJavaScript, tags);

  for (const block of blocks) {
    const source = attributeText(file, block, 'src');
    if (source) file.add(component.node, block, (node, out) => out.import(node, moduleNamed(source)));
    if (block.name === 'style') {
      await readStyle(file, component.node, block);
      await template.readStyleBindings(scope, block.content);
    } else if (isHtml(file, block)) await template.read(scope, block.children);
    else if (block.name === 'template')
      file.unread(block.start, `a template in ${languageName(file, block)} is not read`);
    else if (block.name !== 'script') addSection(file, component.node, block, block.name);
  }
}

export const vue: Language = {
  name: 'Vue',
  files: ['.vue'],
  role: 'code',
  codeRules: async () => (await import('../javascript/code.ts')).codeRules,
  host: { read, nameOf: componentName },
  linking,
  autoImports,
};
