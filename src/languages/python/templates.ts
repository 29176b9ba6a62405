// How Django, Flask and Jinja name templates in code, and how filters, tags and globals are registered with them.
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { registerHelper, useTemplate } from '../template/uses.ts';
import { type HelperKind, helperName } from '../template-names.ts';
import { lastName } from './expressions.ts';

const MAX_NAME = 200;
const TEMPLATE_FILE = /\.(?:html?|txt|xml|jinja2?|j2)["']$/;
const PATH = /^["'][\w-]+(?:\/[\w-]+)+["']$/;
/** The names of functions, keywords and attributes that take a template's name. */
const TAKES_TEMPLATE = /render|template|inclusion_tag/i;
const WRAPPER_NODE = /^(?:conditional_expression|boolean_operator|parenthesized_expression|list|tuple|argument_list)$/;
const KINDS: Record<string, HelperKind> = { filter: 'filter', test: 'test', global: 'function', tag: 'tag' };

const textOf = (node: Node | undefined): string | undefined =>
  node?.type === 'string'
    ? node.children
        .slice(1, -1)
        .map(({ type, text }) => (type === 'interpolation' ? '*' : text))
        .join('')
    : undefined;

const keywordIn = (args: readonly Node[], name: string): Node | undefined =>
  args.find(({ type, first }) => type === 'keyword_argument' && first?.text === name)?.last;

/** The name of the function, keyword or variable that is given the node's value. */
function receiverOf(node: Node): string {
  let holder = node.parent;
  while (holder && WRAPPER_NODE.test(holder.type)) holder = holder.parent;
  if (holder?.type === 'return_statement') return holder.within('function_definition')?.field('name')?.text ?? '';
  return /^(?:call|keyword_argument|assignment|default_parameter|pair)$/.test(holder?.type ?? '')
    ? lastName(holder?.first)
    : '';
}

function string(node: Node, out: Recorder): void {
  const text = node.end - node.start < MAX_NAME ? node.text : '';
  const isFile = TEMPLATE_FILE.test(text);
  if (!isFile && !PATH.test(text)) return;
  const receiver = receiverOf(node);
  const isSure = isFile && TAKES_TEMPLATE.test(receiver);
  // A function that sends mail often appends the file extensions itself.
  if (isSure || (isFile ? text.includes('/') : /mail|render|template/i.test(receiver)))
    useTemplate(node, textOf(node)?.replace(/%s|\{\w*\}/g, '*'), out, { isGuess: !isSure });
}

/** The kind of helper that `register.simple_tag` or `app.template_filter` registers. */
function kindOf(callee: Node | undefined): HelperKind | undefined {
  if (callee?.type !== 'attribute') return undefined;
  const pattern = callee.first?.text === 'register' ? /(filter|tag)$/ : /template_(filter|test|global)$/;
  return KINDS[pattern.exec(lastName(callee))?.[1] ?? ''];
}

/** The kind of helper that `env.filters` or `env.globals` holds. */
const kindOfTable = (table: Node | undefined): HelperKind | undefined =>
  table?.type === 'attribute' ? KINDS[/^(filter|test|global)s$/.exec(lastName(table))?.[1] ?? ''] : undefined;

/** Registers the entries of a dictionary, or the keyword arguments and dictionaries of a call. */
function registerAll(kind: HelperKind, node: Node | undefined, out: Recorder): void {
  for (const entry of (node?.type === 'call' ? node.field('arguments') : node)?.children ?? []) {
    if (entry.type === 'dictionary') registerAll(kind, entry, out);
    else if (entry.type === 'pair') registerHelper(kind, textOf(entry.first), entry.last, out);
    else if (entry.type === 'keyword_argument') registerHelper(kind, entry.first?.text, entry.last, out);
  }
}

function decorator({ first, parent }: Node, out: Recorder): void {
  const [callee, args] = first?.type === 'call' ? [first.first, first.last?.children ?? []] : [first, []];
  const [definition, kind] = [parent?.field('definition'), kindOf(callee)];
  const own = definition?.field('name');
  if (kind && own) {
    const given = keywordIn(args, 'name') ?? (lastName(callee) === 'inclusion_tag' ? undefined : args[0]);
    out.export(helperName(kind, textOf(given) ?? own.text), out.lookUp(own));
  } else if (lastName(callee).endsWith('context_processor')) {
    const returned = definition?.field('body')?.child('return_statement')?.first;
    if (returned?.type === 'dictionary' || returned?.first?.text === 'dict') registerAll('function', returned, out);
  }
}

function call(node: Node, out: Recorder): void {
  const callee = node.first;
  if (callee?.type !== 'attribute' || !/filter|tag|test|global|update/.test(lastName(callee))) return;
  const table = lastName(callee) === 'update' ? kindOfTable(callee.first) : undefined;
  if (table) registerAll(table, node, out);
  const [kind, args] = [kindOf(callee), node.last?.children ?? []];
  const given = args.find(({ type }) => /^(?:identifier|attribute|lambda)$/.test(type));
  const name = textOf(keywordIn(args, 'name') ?? args.find(({ type }) => type === 'string'));
  if (kind && given && node.parent?.type !== 'decorator') registerHelper(kind, name ?? lastName(given), given, out);
}

export const templateRules: Rules = {
  string,
  decorator,
  call,
  assignment({ first: target, last: value }, out) {
    const kind = target?.type === 'subscript' ? kindOfTable(target.first) : undefined;
    if (kind) registerHelper(kind, textOf(target?.last), value, out);
  },
};
