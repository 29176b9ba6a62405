// How Rails renders templates, and which methods it offers to them.
import { instance, memberOf } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { useTemplate } from '../template/uses.ts';
import { HELPER_OBJECTS, helperName } from '../template-names.ts';
import { argumentsOf, parametersOf } from './expressions.ts';

const RENDERS = /^(?:render(?:_to_string|_to_body)?|erb)$/;
/** The options of `render` that leave the choice of the view to the action's name. */
const VIEW_OPTION = /^:?(?:layout|status|locals|formats|variants|content_type)$/;
const RESPONDS = /^(?:render|redirect_to|redirect_back(?:_or_to)?|head|send_(?:file|data))$/;

const typeNameAt = (node: Node): string => node.within('class', 'module')?.field('name')?.text ?? '';
const snakeCase = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')
    .replaceAll('::', '/')
    .toLowerCase();
const asPartial = (name: string): string => name.replace(/[^/]*$/, '_$&');

/** The text of a symbol or a string, with `*` for what is interpolated. */
function textOf(node: Node | undefined): string | undefined {
  if (node?.type === 'simple_symbol') return node.text.slice(1);
  return node?.type === 'string'
    ? node.children.map(({ type, text }) => (type === 'interpolation' ? '*' : text)).join('')
    : undefined;
}

function render(node: Node | undefined, out: Recorder, toPath = (name: string): string => name): void {
  if (node?.type === 'parenthesized_statements') render(node.last, out, toPath);
  if (node?.type === 'conditional') for (const branch of node.children.slice(1)) render(branch, out, toPath);
  const name = textOf(node);
  if (name) useTemplate(node, toPath(name), out);
}

/** `render @stories` renders `stories/_story`, if the variable is named after its model. */
function renderRecords(node: Node, out: Recorder): void {
  const name = (node.type === 'call' ? node.field('method') : node)?.text.replace(/^@/, '');
  if (!name || !/^(?:identifier|instance_variable|call)$/.test(node.type) || name === 'new') return;
  const singular = name.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '');
  const plural = `${singular.replace(/(?<![aeiou])y$/, 'ie').replace(/(?:s|x|ch|sh)$/, '$&e')}s`;
  useTemplate(node, `${plural}/_${singular}`, out, { isGuess: true, isImplied: true });
}

const asLayout = (name: string): string => (name.startsWith('layouts/') ? name : `layouts/${name}`);

function renderCall(node: Node, out: Recorder): void {
  const [first] = argumentsOf(node);
  const type = typeNameAt(node);
  // In a controller the name means a whole view. In a view, a helper or a component it means a partial.
  const isInView =
    node.field('method')?.text !== 'erb' && (type ? /(?:Helper|Component)$/.test(type) : !node.field('receiver'));
  render(first, out, isInView ? asPartial : undefined);
  if (first) renderRecords(first, out);
  for (const { first: key, last: value } of argumentsOf(node).filter(({ type }) => type === 'pair')) {
    const option = key?.text.replace(/^:/, '');
    if (option === 'action' || option === 'template') render(value, out);
    if (option === 'layout' || option === 'spacer_template') render(value, out, isInView ? asPartial : asLayout);
  }
}

/** Makes a method of the enclosing type available to templates. */
function exportAsHelper(node: Node, name: string, out: Recorder, method = name): void {
  const value = memberOf(out.self(node), method);
  out.export(helperName('function', name), value);
  if (parametersOf(node).every(({ optional }) => optional)) out.export(helperName('value', name), value);
}

function call(node: Node, out: Recorder): void {
  const called = node.field('method')?.text ?? '';
  if (RENDERS.test(called)) renderCall(node, out);
  else if (called === 'layout' && !node.field('receiver')) render(argumentsOf(node)[0], out, asLayout);
  else if (called === 'helper_method') {
    for (const name of argumentsOf(node).flatMap((one) => textOf(one) ?? [])) exportAsHelper(node, name, out);
  } else if (called === 'helper' || (called === 'include' && typeNameAt(node).endsWith('Helper'))) {
    for (const module of argumentsOf(node).filter(({ type }) => type === 'constant' || type === 'scope_resolution'))
      out.export(HELPER_OBJECTS, instance(out.expression(module)));
  } else if (called === 'alias_method' && typeNameAt(node).endsWith('Helper')) {
    const [alias, original] = argumentsOf(node).map(textOf);
    if (alias && original) exportAsHelper(node, alias, out, original);
  }
}

/** Whether an action that ends in this statement does not render its own view. `render layout: false` does. */
function respondsOtherwise(last: Node | undefined): boolean {
  const called = last?.field('method')?.text ?? '';
  const isOnlyOption = ({ type, first }: Node): boolean => type === 'pair' && VIEW_OPTION.test(first?.text ?? '');
  return !!last && RESPONDS.test(called) && !(called === 'render' && argumentsOf(last).every(isOnlyOption));
}

function method(node: Node, out: Recorder): void {
  const [name, type] = [node.field('name'), typeNameAt(node)];
  if (!name) return;
  if (type.endsWith('Helper')) exportAsHelper(node, name.text, out);
  if (/(?:Controller|Mailer)$/.test(type) && !respondsOtherwise(node.field('body')?.last))
    useTemplate(name, name.text, out, { isImplied: true });
}

export const templateRules: Rules = {
  call,
  method,
  pair({ first: key, last: value }, out) {
    // Turbo's streams and broadcasts take a partial too.
    if (key?.text === 'partial' || key?.text === ':partial') {
      render(value, out, asPartial);
      if (value) renderRecords(value, out);
    } else if (key?.text === 'template_name') render(value, out);
  },
  class(node, out) {
    const name = node.field('name');
    // A component may have any name. It is told by the template of that name beside its file.
    const mayRender = /(?:Controller|Component)$/.test(name?.text ?? '') || node.field('superclass');
    const path = mayRender ? snakeCase(name?.text ?? '') : '';
    // Rails creates the module of `Admin::UsersController` implicitly, so no path of constants leads to such a class.
    if (path.includes('/')) out.export(helperName('class', name?.text ?? ''), out.selfType(node));
    if (path.endsWith('_controller'))
      useTemplate(name, asLayout(path.replace(/_controller$/, '')), out, { isImplied: true });
    else if (path) useTemplate(name, path.replace(/^(?:.*\/)?/, './'), out, { isImplied: true });
  },
};
