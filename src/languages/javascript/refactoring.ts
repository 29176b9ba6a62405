// Renaming in JavaScript, TypeScript and the components that embed them.
import { EventEmitter } from 'node:events';
import { ancestorsOfNode, escaped, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { type RefactorRules, type Shorthand, standardTypes } from '../refactor-rules.ts';
import { flowsAt } from './flows.ts';
import { moveRules } from './move.ts';

const RESERVED = wordSet(`
  arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield`);

const rootOf = (node: Node): Node => ancestorsOfNode(node).at(-1) ?? node;
const isInComponent = (node: Node): boolean => rootOf(node).type === 'host';

/** The keys of these objects are names that other code uses in place of the variables, so they are renamed with them. */
function exposesItsKeys(object: Node | undefined): boolean {
  const holder = object?.parent;
  if (holder?.type === 'assignment_expression') return holder.first?.text === 'module.exports';
  if (!holder || !isInComponent(holder)) return false;
  if (holder.type === 'pair') return /^(?:components|methods|computed|filters)$/.test(holder.first?.text ?? '');
  const owner = holder.within('method_definition', 'function_declaration', 'function_expression', 'arrow_function');
  return holder.type === 'return_statement' && /^(?:setup|data)$/.test(owner?.field('name')?.text ?? '');
}

/** An attribute that takes its value from the variable of its name: `{title}`, `bind:title` or `:title`. */
function attributeShorthand(name: Node): Shorthand | undefined {
  const { start, end } = name;
  const { text } = rootOf(name);
  const before = text.slice(Math.max(0, start - 2000), start);
  const inTag = /<[\w.:-]+(?:\s(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}|[^<>"'{}])*)?\s(\{|[\w-]*:)$/.exec(before);
  const lead = inTag?.[1];
  if (lead === '{' && text[end] === '}')
    return { isPattern: false, expand: (key, value) => ({ start: start - 1, end, text: `${key}={${value}` }) };
  if (lead === undefined || !/[\s/>]/.test(text[end] ?? '')) return undefined;
  const brackets = /^(?:bind|class|style):$/.test(lead) ? '{}' : /^(?:v-bind)?:$/.test(lead) ? '""' : undefined;
  if (!brackets) return undefined;
  return {
    isPattern: false,
    expand: (key, value) => ({
      start: start - lead.length,
      end,
      text: `${lead}${key}=${brackets[0]}${value}${brackets[1]}`,
    }),
  };
}

function shorthandAt(name: Node): Shorthand | undefined {
  const { type, start, end } = name;
  if (!type.startsWith('shorthand_property_identifier'))
    return isInComponent(name) ? attributeShorthand(name) : undefined;
  if (exposesItsKeys(name.parent)) return undefined;
  return { isPattern: type.endsWith('pattern'), expand: (key, value) => ({ start, end, text: `${key}: ${value}` }) };
}

function closingTags(name: Node): Node[] {
  let tag = name;
  while (tag.parent?.type === 'member_expression') tag = tag.parent;
  if (tag.parent?.type === 'jsx_opening_element') {
    const closing = tag.parent.parent?.child('jsx_closing_element')?.first;
    const place = (closing?.start ?? 0) + name.start - tag.start;
    return closing ? nodesIn(closing).filter(({ start, text }) => start === place && text === name.text) : [];
  }
  const root = rootOf(name);
  const opening =
    root.type === 'host' && /<((?:[\w$]+\.)*)$/.exec(root.text.slice(Math.max(0, name.start - 100), name.start));
  return opening
    ? root.matches(new RegExp(`(?<=</${escaped(opening[1] ?? '')})${escaped(name.text)}(?![\\w$-])`, 'g'))
    : [];
}

/** In `constructor(private size)`, the name is both a field and a parameter. */
function parameterUses(name: Node): Node[] {
  const parameter = name.parent;
  const declaresField =
    name.fieldName === 'pattern' && (parameter?.child('accessibility_modifier') || parameter?.token('readonly'));
  const owner = declaresField ? name.within('method_definition') : undefined;
  return (owner ? nodesIn(owner) : []).filter(
    (node) => node !== name && node.text === name.text && /^(?:shorthand_property_)?identifier/.test(node.type),
  );
}

const membersOf = ({ prototype }: { prototype: object }): string => Object.getOwnPropertyNames(prototype).join(' ');

const STANDARD_TYPES = {
  'Error TypeError RangeError SyntaxError': 'name message stack cause',
  'string number boolean Function': 'length',
  ...Object.fromEntries(
    [Array, Map, Set, Date, RegExp, Promise, EventTarget, EventEmitter].map((type) => [type.name, membersOf(type)]),
  ),
};

const PASSES_THROUGH = new RegExp(
  String.raw`^(?:expect(?:TypeOf)?|String|Boolean|structuredClone|(?:console|Object|Array|Promise|Reflect|assert)(?:\.\w+)?|resolve|use(?:State|Ref|Memo|Context|Callback|Effect)|ref|reactive|computed|provide|inject)$` +
    String.raw`|\.(?:push|unshift|pop|shift|add|[gs]et|has|delete|includes|indexOf|concat|slice|at|find|filter|map|flatMap|sort|reduce|then|bind|call|apply|to[A-Z]\w+)$`,
);

const unlinkedUses = (scope: Node, name: string): Node[] =>
  nodesIn(scope)
    .filter(({ type, text }) => type === 'identifier' && text === name)
    .flatMap((node) => (node.parent?.type === 'type_predicate' ? node : closingTags(node)));

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name, isMember) =>
      /^#?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name) && (isMember || !RESERVED.has(name)),
    libraryMembers:
      /^(?:constructor|prototype|toString|toJSON|valueOf|then|handleEvent|(?:dis)?connectedCallback|attributeChangedCallback)$/,
    isOverride: ({ parent }) => !!parent?.child('override_modifier'),
    shorthandAt,
    isImportAlias: ({ fieldName, parent }) =>
      fieldName === 'alias' || parent?.type === 'import_clause' || parent?.type === 'variable_declarator',
    linkedNames: (name) => [...closingTags(name), ...parameterUses(name)],
    markupSpelling: (name) => name.replace(/(?<=[\p{L}\p{N}])(?=\p{Lu})/gu, '-').toLowerCase(),
    standardTypeHas: standardTypes(STANDARD_TYPES),
    flowsAt,
    passesThrough: PASSES_THROUGH,
    unlinkedUses,
    readsVariablesByName: /^eval$/,
    isDuckTyped: true,
  },
  move: moveRules,
};
