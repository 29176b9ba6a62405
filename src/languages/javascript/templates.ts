// How Express and similar servers render templates, and how code registers helpers with Handlebars, Nunjucks and EJS.
import { memberOf } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { registerHelper, useTemplate } from '../template/uses.ts';
import { HELPER_OBJECTS, type HelperKind, helperName } from '../template-names.ts';
import { isFunction, keyOf, stringOf } from './expressions.ts';

/** The packages hbs and express-handlebars wrap every view in one of these. */
const DEFAULT_LAYOUTS = ['layout', 'layouts/main'];
const RENDERS = /^(?:[rR]ender(?:File|View|Async)?|view(?:Async)?)$/;
/** Matches the name of a project's own wrapper that probably passes a template's name to the real renderer. */
const MAY_RENDER = /^render[A-Z]|Template$/;
const REGISTERS = new Map<string, HelperKind>([
  ['registerHelper', 'function'],
  ['registerAsyncHelper', 'function'],
  ['addGlobal', 'function'],
  ['addFilter', 'filter'],
  ['addTest', 'test'],
  ['addShortcode', 'tag'],
]);

/** The text of a string, with `*` for what is computed. */
export function templateNameIn(node: Node | undefined): string | undefined {
  if (node?.type === 'template_string') return node.text.slice(1, -1).replace(/\$\{[^}]*\}/g, '*');
  const start = node?.type === 'binary_expression' ? stringOf(node.first) : undefined;
  return start && node?.field('operator')?.type === '+' ? `${start}*` : stringOf(node);
}

function registerAll(object: Node | undefined, out: Recorder): void {
  if (object && object.type !== 'object') out.export(HELPER_OBJECTS, out.expression(object));
  for (const part of object?.type === 'object' ? object.children : []) {
    const [name, value] = [keyOf(part.field('key') ?? part.field('name') ?? part), part.field('value') ?? part];
    if (part.type === 'spread_element') registerAll(part.first, out);
    // The rule for object literals already defines its methods.
    else if (part.type === 'method_definition' || isFunction(value))
      out.export(helperName('function', name), memberOf(out.expression(object), name));
    else registerHelper('function', name, value, out);
  }
}

export const templateRules: Rules = {
  call_expression(node, out) {
    const callee = node.first;
    const called =
      (callee?.type === 'member_expression' ? callee.last : callee?.type === 'identifier' ? callee : undefined)?.text ??
      '';
    if (called === 'set' && /^\(.view engine.,\s*.(?:hbs|handlebars)/.test(node.last?.text.slice(0, 40) ?? ''))
      for (const name of DEFAULT_LAYOUTS) useTemplate(node.last?.last, name, out, { isGuess: true, isImplied: true });
    const kind = REGISTERS.get(called);
    if (!kind && !RENDERS.test(called) && !MAY_RENDER.test(called)) return;
    const [first, second] = node.field('arguments')?.children ?? [];
    if (kind && second) registerHelper(kind, stringOf(first), second, out);
    else if (called === 'registerHelper') registerAll(first, out);
    else if (!kind) {
      for (const name of first?.type === 'ternary_expression' ? first.children.slice(1) : [first])
        useTemplate(name, templateNameIn(name), out, { isGuess: !RENDERS.test(called) });
    }
  },
  assignment_expression({ first: target, last: value }, out) {
    if (target?.type !== 'member_expression' || target.first?.field('property')?.text !== 'locals') return;
    const name = target.last?.text ?? '';
    // A function that is assigned here is defined by the language's own rules.
    if (isFunction(value)) out.export(helperName('function', name), out.expression(target));
    else registerHelper('function', name, value, out);
  },
  pair({ first: key, last: value }, out) {
    const option = key?.text;
    if (option === 'helpers') registerAll(value, out);
    // A bundler's `template` option names a page by its path.
    else if (option === 'template' && /\.(?:ejs|hbs|njk).$/.test(value?.text.slice(-5) ?? ''))
      useTemplate(value, stringOf(value)?.replace(/^\.\//, ''), out);
    else if (option === 'layout' || option === 'defaultLayout') {
      const name = stringOf(value);
      for (const path of name ? [name, `layouts/${name}`] : [])
        useTemplate(value, path, out, { isGuess: true, isImplied: true });
    }
  },
};
