// The methods that Rails' macros define or name by symbols, and the results of its queries.
import pluralize from 'pluralize';
import {
  type Expression,
  either,
  foreign,
  guess,
  instance,
  memberOf,
  resultOf,
  returning,
  UNKNOWN,
} from '../expression.ts';
import { words } from '../forms.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

/** These return one record of a model or of a query. */
const FINDERS = new Set(
  words(
    'first first! last find find_by find_by! take take! sole create create! build find_or_create_by find_or_create_by! find_or_initialize_by',
  ),
);
/** The arguments of these are the names of associations. */
const JOINS = /^(?:includes|joins|left_joins|left_outer_joins|preload|eager_load)$/;
const QUERY = /^(?:all|where|not|or|order|reorder|limit|offset|distinct|group|having|merge|unscoped|lock|none)$/;
const ASSOCIATION = /^(?:belongs_to|has_one|has_many|has_and_belongs_to_many)$/;
/** Macros whose symbols name methods that will be called. */
const CALLBACK = /^(?:(?:prepend_|append_)?(?:before|after|around)_\w+|validate)$/;
/** Other macros whose symbols name methods. */
const NAMES_METHODS = /^(?:skip_\w+_action|helper_method|layout)$/;
/** The options of a macro whose values name methods. */
const METHOD_OPTION = /^(?:if|unless|with|to)$/;
const ENUM_OPTION = /^(?:prefix|suffix|scopes|default|instance_methods|validate)$/;
const ACTION_OPTION = /^(?:only|except)$/;

const symbolsIn = (nodes: readonly Node[]): Node[] =>
  nodes.flatMap((node) =>
    /^(?:simple|bare)_symbol$/.test(node.type) ? node : /array$/.test(node.type) ? symbolsIn(node.children) : [],
  );
const textOf = (node: Node | undefined): string => node?.text.replace(/^[:'"]+|['"]$/g, '') ?? '';
const optionOf = (args: readonly Node[], name: string): Node | undefined =>
  args.find((arg) => arg.type === 'pair' && textOf(arg.first) === name)?.field('value');

/** A query has the scopes and class methods of its model, and is a collection of its records. */
const queryOf = (model: Expression): Expression => guess([model, foreign('', guess([instance(model)]))]);

function defineAssociation(node: Node, macro: string, name: Node, args: readonly Node[], out: Recorder): void {
  const isMany = macro.endsWith('many');
  const written = textOf(optionOf(args, 'source') ?? name);
  const usual = (isMany ? pluralize.singular(written) : written).replace(/(?:^|_)(\w)/g, (_, first: string) =>
    first.toUpperCase(),
  );
  const stated = optionOf(args, 'class_name');
  const path = (stated ? textOf(stated).replace(/\.(?:name|to_s)$/, '') : usual).split('::');
  const [first, ...rest] = path;
  const model = optionOf(args, 'polymorphic') ? UNKNOWN : rest.reduce(memberOf, out.lookUp(name, first));
  if (model !== UNKNOWN) out.implied(stated ?? name, model, path.at(-1) ?? '');
  const through = optionOf(args, 'through');
  if (through) out.call(out.member(out.self(node), through, textOf(through)));
  const value = returning(isMany ? queryOf(model) : guess([instance(model)]));
  out.define(node, name, 'method', { name: textOf(name), value, traits: ['exported', 'usedImplicitly'] });
}

function defineDelegates(node: Node, args: readonly Node[], out: Recorder): void {
  const [to, prefix] = [optionOf(args, 'to'), optionOf(args, 'prefix')];
  if (!to) return;
  const target = to.type === 'simple_symbol' ? resultOf(memberOf(out.self(node), textOf(to))) : out.expression(to);
  const start = !prefix || prefix.type === 'false' ? '' : `${textOf(prefix.type === 'true' ? to : prefix)}_`;
  for (const symbol of symbolsIn(args)) {
    const value = returning(out.call(out.member(target, symbol, textOf(symbol))));
    out.define(symbol, symbol, 'method', { name: start + textOf(symbol), value, traits: ['exported'] });
  }
}

/** For `enum :status, [:open]` and the older `enum status: [:open]`: `statuses`, `open?`, `open!` and two scopes. */
function defineEnum(args: readonly Node[], out: Recorder): void {
  const [first, second] = args;
  const isOlder = first?.type === 'pair';
  const [attribute, written] = isOlder ? [first.first, first.field('value')] : [first, second];
  if (!attribute || !written) return;
  // As in `%i[open closed].index_with(&:to_s)`.
  const list = written.type === 'call' ? written.field('receiver') : written;
  const entries = list?.type === 'pair' ? args.slice(1) : /array$|^hash$/.test(list?.type ?? '') ? list?.children : [];
  const optionText = (name: string): string => textOf(optionOf(args, isOlder ? `_${name}` : name));
  const affix = (name: string): string =>
    optionText(name)
      .replace(/^true$/, textOf(attribute))
      .replace(/^false$/, '');
  const define = (node: Node, name: string, isStatic: boolean, value?: Expression): void => {
    out.define(node, node, 'method', { name, value, traits: ['exported', 'usedImplicitly', isStatic && 'static'] });
  };
  define(attribute, pluralize(textOf(attribute)), true);
  for (const entry of entries ?? []) {
    const key = (entry.type === 'pair' && entry.first) || entry;
    if (!/symbol$|string$/.test(key.type) || (list?.type === 'pair' && ENUM_OPTION.test(textOf(key)))) continue;
    const name = [affix('prefix'), textOf(key).replace(/\W+/g, '_'), affix('suffix')].filter(Boolean).join('_');
    for (const mark of optionText('instance_methods') === 'false' ? [] : ['?', '!']) define(key, name + mark, false);
    for (const start of optionText('scopes') === 'false' ? [] : ['', 'not_'])
      define(key, start + name, true, returning(queryOf(out.selfType(key))));
  }
}

/** Reads a call without a receiver, if it is a macro in the body of a class or a module. */
export function readMacro(node: Node, macro: string, args: readonly Node[], out: Recorder): void {
  const [first, second] = args;
  const holder = first && node.within('class', 'module', 'method');
  if (!first || !holder || holder.type === 'method') return;
  const isNamed = first.type === 'simple_symbol';
  if (isNamed && ASSOCIATION.test(macro)) defineAssociation(node, macro, first, args, out);
  else if (isNamed && macro === 'scope' && second && second.type !== 'pair') {
    const value = returning(queryOf(out.selfType(node)));
    out.define(node, first, 'method', { name: textOf(first), value, traits: ['exported', 'static'] });
  } else if (macro === 'delegate') defineDelegates(node, args, out);
  else if (macro === 'enum') defineEnum(args, out);

  const use = (symbol: Node): Expression => out.member(out.self(node), symbol, textOf(symbol));
  if (CALLBACK.test(macro)) for (const symbol of symbolsIn(args)) out.call(use(symbol));
  if (NAMES_METHODS.test(macro)) symbolsIn(args).forEach(use);
  if (!/^(?:validate|rescue_from|delegate)/.test(macro) && !CALLBACK.test(macro) && !NAMES_METHODS.test(macro)) return;
  for (const { first: key, children } of args.filter(({ type }) => type === 'pair')) {
    if (METHOD_OPTION.test(textOf(key))) for (const symbol of symbolsIn(children.slice(1))) out.call(use(symbol));
    if (ACTION_OPTION.test(textOf(key))) symbolsIn(children.slice(1)).forEach(use);
  }
}

/**
 * `result` is the call's value if the method is defined in the project. `isModel` says that the receiver is a class.
 */
export function queryResult(
  name: string,
  args: readonly Node[],
  { receiver, isModel }: { receiver: Expression; isModel: boolean },
  result: Expression,
  out: Recorder,
): Expression {
  if (isModel && FINDERS.has(name)) return either(result, guess([instance(receiver)]), result);
  const joins = JOINS.test(name);
  if (!joins && !QUERY.test(name)) return result;
  for (const arg of joins ? args : [])
    for (const symbol of arg.type === 'pair' ? arg.children.slice(0, 1) : symbolsIn([arg]))
      out.member(receiver, symbol, textOf(symbol));
  return either(result, isModel ? queryOf(receiver) : guess([receiver]), result);
}

export const LIBRARY = {
  element: [...FINDERS, 'pop', 'shift'],
  same: words('select reject sort compact uniq reverse to_a'),
};
