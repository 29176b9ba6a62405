// How Go code names templates, and how it gives them functions.
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { helperValue, registerHelper, useTemplate } from '../template/uses.ts';

const EXECUTES = /^(?:ExecuteTemplate|HTML|[rR]ender\w*)$/;
const PARSES = /^(?:ParseFiles|ParseFS|ParseGlob|LoadHTML(?:Files|Glob))$/;

const textOf = (node: Node | undefined): string | undefined =>
  node?.type.endsWith('string_literal') ? node.text.slice(1, -1) : undefined;

/** The name refers to a template file, or to a template that a file defines. */
function execute(node: Node | undefined, out: Recorder): void {
  const name = textOf(node);
  if (!name || /\s/.test(name)) return;
  useTemplate(node, name, out, { isGuess: !/\.\w+$/.test(name) });
  out.call(out.use(node, helperValue('define', name), name));
}

/** A `FuncMap` holds only functions, so a call in it must return one. */
function register(key: Node | undefined, value: Node | undefined, out: Recorder): void {
  const isUnnamed = value?.type === 'func_literal' || value?.type === 'call_expression';
  registerHelper('function', textOf(key), value, out, isUnnamed);
}

export const templateRules: Rules = {
  call_expression({ first: callee, last: list }, out) {
    const called =
      (callee?.type === 'selector_expression' ? callee.last : callee?.type === 'identifier' ? callee : undefined)
        ?.text ?? '';
    if (PARSES.test(called)) for (const path of list?.children ?? []) useTemplate(path, textOf(path), out);
    else if (EXECUTES.test(called)) execute(list?.children.find(textOf), out);
  },
  // A constant that names a template links the code that uses the constant to the template.
  const_spec({ first: name, last: values }, out) {
    if (/tpl|tmpl|template/i.test(name?.text ?? '')) execute(values?.first, out);
  },
  composite_literal({ first: type, last: body }, out) {
    if ((type?.field('name') ?? type)?.text !== 'FuncMap') return;
    for (const { first: key, last: value } of body?.all('keyed_element') ?? []) register(key?.first, value?.first, out);
  },
  assignment_statement({ first: targets, last: values }, out) {
    const target = targets?.first;
    if (target?.type === 'index_expression' && /func(?:s|Map)$/i.test(target.first?.text ?? ''))
      register(target.last, values?.first, out);
  },
};
