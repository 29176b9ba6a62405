// How ASP.NET names Razor views in code, and which classes belong to pages and components.
import { either, instance, memberOf } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { helperValue, useTemplate } from '../template/uses.ts';
import { helperName } from '../template-names.ts';

const RENDERS = /^(?:View|PartialView|(?:Render)?Partial(?:Async)?)$/;
const ROOT_COMPONENT = /(?:RootComponents\.Add|MapRazorComponents)<\w+>$/;

const nameAround = (node: Node, type: string): string => node.within(type)?.field('name')?.text ?? '';

function textOf(node: Node | undefined): string | undefined {
  if (node?.type === 'string_literal') return node.text.slice(1, -1);
  return node?.first?.text === 'nameof' ? /(\w+)\)$/.exec(node.text)?.[1] : undefined;
}

function invokeComponent(given: Node | undefined, out: Recorder): void {
  const name = textOf(given);
  if (!name) return;
  const component = instance(either(helperValue('class', `${name}ViewComponent`), helperValue('class', name)));
  for (const method of ['Invoke', 'InvokeAsync']) out.call(out.implied(given, memberOf(component, method), method));
}

function invocation(node: Node, out: Recorder): void {
  const callee = node.first?.type === 'member_access_expression' ? node.first.last : node.first;
  if (node.startsWith('Component.Invoke')) invokeComponent(node.last?.first?.last, out);
  if (callee?.type === 'generic_name' && ROOT_COMPONENT.test(node.first?.text.slice(-100) ?? '')) {
    const component = callee.last?.first;
    useTemplate(component, `${component?.text}.razor`, out, { isImplied: true });
  }
  if (callee?.type !== 'identifier' || !RENDERS.test(callee.text)) return;
  const given = node.last?.first?.last;
  const [type, method] = [
    nameAround(node, 'class_declaration'),
    nameAround(node, 'method_declaration').replace(/Async$/, ''),
  ];
  const isComponent = method === 'Invoke';
  const folder = isComponent
    ? `Components/${type.replace(/ViewComponent$/, '')}/`
    : type.endsWith('Controller')
      ? `${type.replace(/Controller$/, '')}/`
      : '';
  const name = textOf(given);
  if (name) useTemplate(given, /^[~/.]/.test(name) ? name : folder + name, out);
  // Any other argument is the model, unless it looks like the name of a view.
  else if (folder && !/(?:view|name|path)$|^\$?"/i.test(given?.text ?? ''))
    useTemplate(callee, folder + (isComponent ? 'Default' : method), out, { isImplied: true });
}

export const templateRules: Rules = {
  invocation_expression: invocation,
  assignment_expression({ first, last }, out) {
    if (last?.type === 'string_literal' && first?.text === 'Layout') useTemplate(last, textOf(last), out);
  },
  class_declaration(node, out) {
    const name = node.field('name');
    const hasView =
      /PageModel\b|ViewComponent\b/.test(node.child('base_list')?.text ?? '') || name?.text.endsWith('Model');
    if (name && (hasView || node.all('modifier').some(({ text }) => text === 'partial')))
      out.export(helperName('class', name.text), out.selfType(node));
  },
  method_declaration(node, out) {
    const name = node.field('name');
    // A page's handler renders the page that its class is named after.
    if (name?.startsWith('On') && /^On(?:Get|Post|Put|Delete)/.test(name.text))
      useTemplate(name, `./${nameAround(node, 'class_declaration').replace(/Model$/, '')}`, out, { isImplied: true });
  },
};
