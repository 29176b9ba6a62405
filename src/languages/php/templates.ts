// How Laravel and Symfony name templates in code, and how directives, filters and functions are registered with them.
import { type Expression, memberOf, OP } from '../expression.ts';
import type { Node } from '../node.ts';
import { each, type Recorder, type Rules } from '../recorder.ts';
import { type RenderOptions, registerHelper, useTemplate } from '../template/uses.ts';
import { type HelperKind, helperName } from '../template-names.ts';

const TAKES_VIEW = /^(?:view|markdown|loadView|assertViewIs|layout)$/;
const TWIG_CALLABLE = /Twig(?:_Simple)?(Filter|Function|Test)$/;

const argumentsOf = (node: Node): (Node | undefined)[] =>
  node.child('arguments')?.children.map(({ last }) => last) ?? [];

/** The text of a string, with `*` for what is computed. */
export function textOf(node: Node | undefined): string | undefined {
  if (node?.type === 'binary_expression' && node.field('operator')?.type === '.')
    return node.children.map((side) => textOf(side) ?? '*').join('');
  if (node?.type !== 'string' && node?.type !== 'encapsed_string') return undefined;
  return node.children
    .map(({ type, text }) => (/^(?:string_content|escape_sequence)$/.test(type) ? text : '*'))
    .join('');
}

/** Laravel writes `shop::orders.show` for `orders/show` in the views of the package `shop`. */
export const viewPath = (name: string): string => name.replaceAll('.', '/').replace(/^([\w-]+)::/, '@$1/');

/** Records the views that a string, a conditional expression or an array names. */
export function useViews(node: Node | undefined, out: Recorder, how?: RenderOptions): void {
  const name = textOf(node);
  if (name !== undefined && !name.endsWith('.twig'))
    useTemplate(node, viewPath(name).replace(/(?<!\*)$/, '.blade.php'), out, how);
  else if (node?.type === 'conditional_expression')
    for (const branch of node.children.slice(1)) useViews(branch, out, how);
  else if (node?.type === 'array_creation_expression') for (const { last } of node.children) useViews(last, out, how);
}

/** `$this->format(...)` is a reference to the method, although it looks like a call. */
function callableOf(node: Node, out: Recorder): Expression | undefined {
  const value = node.child('arguments')?.child('variadic_placeholder') && out.expression(node);
  return value?.op === OP.call ? value.operands[0] : undefined;
}

const kindOf = (written: string): HelperKind | undefined =>
  TWIG_CALLABLE.exec(written)?.[1]?.toLowerCase() as HelperKind | undefined;

function methodCall(node: Node, out: Recorder): void {
  const called = node.field('name')?.text ?? '';
  if (!TAKES_VIEW.test(called) && !/^(?:make|first|directive|if)$/.test(called)) return;
  const [holder, [first, second]] = [node.first?.text.replace(/.*\\/, '') ?? '', argumentsOf(node)];
  if (holder === 'Blade') registerHelper('tag', textOf(first), second, out);
  else if (TAKES_VIEW.test(called)) useViews(holder === 'Route' ? second : first, out);
  else if (holder === 'View' || holder === 'view()') useViews(first, out);
}

export const templateRules: Rules = {
  ...each('member_call_expression scoped_call_expression', methodCall),
  ...each('string encapsed_string', (node: Node, out: Recorder) => {
    if (/^\.twig.$/.test(node.text.slice(-6))) useTemplate(node, textOf(node), out);
  }),
  function_call_expression(node, out) {
    if (/^\\?view$/.test(node.first?.text ?? '')) useViews(argumentsOf(node)[0], out);
  },
  ...each('property_element assignment_expression', ({ first, last }: Node, out: Recorder) => {
    if (last?.type.endsWith('string') && /^\$(?:this->)?(?:view|template)(?:Name)?$/.test(first?.text ?? ''))
      useViews(last, out, { isGuess: true });
  }),
  object_creation_expression(node, out) {
    const type = node.first?.type === 'anonymous_class' ? '' : (node.first?.text ?? '');
    // A mailable's `Content` takes its views as named arguments.
    for (const one of type === 'Content' ? (node.child('arguments')?.children ?? []) : []) useViews(one.last, out);
    const kind = kindOf(type);
    if (!kind) return;
    const [first, second] = argumentsOf(node);
    const [name, callable] = [textOf(first), second && callableOf(second, out)];
    if (name && callable) out.export(helperName(kind, name), callable);
    else registerHelper(kind, name, second, out);
  },
  attribute(node, out) {
    const kind = kindOf(node.first?.text ?? '');
    const [name, method] = [
      kind && textOf(argumentsOf(node)[0]),
      kind && node.within('method_declaration')?.field('name'),
    ];
    if (kind && name && method) out.export(helperName(kind, name), memberOf(out.self(node), method.text));
  },
};
