// Svelte's components, for Svelte 4 and 5.
import { defineComponent, readStyle } from '../component/blocks.ts';
import { endOfBracket } from '../component/brackets.ts';
import { linkingWithImplicitUses } from '../component/linking.ts';
import { componentName } from '../component/names.ts';
import { element } from '../expression.ts';
import type { HostFile } from '../host.ts';
import { javascript } from '../javascript/index.ts';
import type { Grammar, Language } from '../language.ts';
import { attributeText, type Element, isElement, type Syntax, scanMarkup } from '../markup/scan.ts';
import { type ExpressionRules, each } from '../recorder.ts';
import { typescript } from '../typescript/index.ts';
import { Template } from './template.ts';

const SYNTAX: Syntax = { code: /\{/, attributeCode: '{', endOfCode: endOfBracket };
const RUNE = /^\$(?:state|derived|effect|props|bindable|inspect|host)$/;

function withSvelte(language: Language): Language {
  const grammar = language.grammar as Grammar;
  const plainCall = grammar.expressions.call_expression as ExpressionRules[string];
  const expressions: ExpressionRules = {
    ...grammar.expressions,
    // `$cart` is the value of the store `cart`.
    ...each('identifier shorthand_property_identifier', (node, out) => {
      if (!/^\$[^$]/.test(node.text) || RUNE.test(node.text) || out.isVariable(node)) return out.name(node);
      return element(out.name(node, node.text.slice(1)));
    }),
    call_expression(node, out) {
      const result = plainCall(node, out);
      const callee = node.field('function');
      if (!callee?.startsWith('$') || !/^\$(?:state(?:\.raw)?|derived)$/.test(callee.text)) return result;
      return out.expression(node.field('type_arguments')?.first ?? node.field('arguments')?.first);
    },
  };
  // The grammar rejects a prop with a reserved name, as in `export { className as class }`.
  const repair = (text: string): string =>
    (grammar.repair?.(text) ?? text).replace(/(?<=\w as )(?:class|for|switch)\b/g, (word) => '_'.repeat(word.length));
  return { ...language, grammar: { ...grammar, expressions, repair } };
}

const [svelteJavaScript, svelteTypeScript] = [withSvelte(javascript), withSvelte(typescript)];

async function read(file: HostFile): Promise<void> {
  const parts = scanMarkup(file, SYNTAX);
  const blocks = (name: string): Element[] => parts.filter(isElement).filter((part) => part.name === name);
  const isTyped = blocks('script').some((script) =>
    /^(?:ts|typescript)$/.test(attributeText(file, script, 'lang') ?? ''),
  );
  const language = isTyped ? svelteTypeScript : svelteJavaScript;
  const component = defineComponent(file);
  for (const script of blocks('script')) await file.embed(component.node, language, script.content);
  for (const style of blocks('style')) await readStyle(file, component.node, style);
  const markup = parts.filter((part) => !isElement(part) || (part.name !== 'script' && part.name !== 'style'));
  await new Template(file, language, component).read(component.node, markup);
}

export const svelte: Language = {
  name: 'Svelte',
  files: ['.svelte'],
  role: 'code',
  codeRules: async () => (await import('../javascript/code.ts')).codeRules,
  host: { read, nameOf: componentName },
  linking: linkingWithImplicitUses(/^(?:\$\$\w+|snapshot)$/),
};
