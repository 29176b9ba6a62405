// What a call of a class must pass: the parameters of `__init__`, or the fields of a dataclass, a named tuple, a typed
// dictionary or a pydantic model.
import type { Field, FieldRules, Literal, LookUp } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { lastName } from './expressions.ts';
import { decoratorsOf } from './rules.ts';

/**
 * A subclass of a `model` adds its annotations to the fields. A subclass of a `dataclass` does so only if it is a
 * dataclass too.
 */
interface Constructor {
  kind: 'none' | 'written' | 'dataclass' | 'model';
  fields: Field[];
}

const MODEL_BASE = /^(?:NamedTuple|TypedDict|BaseModel)$/;
const EMPTY_BASE = /^(?:object|ABC|Generic)$/;
/** Settings and hooks that change which arguments a call needs. */
const CUSTOMISED =
  /\b(?:__new__|metaclass|init *= *False|total *= *False|\w*alias\w* *=|(?:model|root)_validator|KW_ONLY)/;
const MAX_DEPTH = 8;

const nameIn = (node: Node | undefined): Node | undefined =>
  node?.type === 'attribute' ? node.field('attribute') : node?.type === 'identifier' ? node : undefined;

function parametersOf(method: Node): Field[] {
  let isNamedOnly = false;
  return (method.field('parameters')?.children.slice(1) ?? []).flatMap((node): Field | [] => {
    isNamedOnly ||= node.startsWith('*');
    const name = node.type === 'identifier' ? node : node.first;
    return name?.type === 'identifier' && !node.startsWith('*')
      ? { name: name.text, node, isRequired: !node.field('value'), isNamedOnly }
      : [];
  });
}

function annotatedFields(declaration: Node, kind: Constructor['kind']): Field[] {
  const decorators = declaration.parent?.all('decorator') ?? [];
  const areNamedOnly = decorators.some(({ text }) => text.includes('kw_only=True'));
  return (declaration.field('body')?.children ?? []).flatMap(({ first: node }): Field | [] => {
    const [name, type, value] = ['left', 'type', 'right'].map((part) => node?.field(part)?.text);
    if (node?.type !== 'assignment' || !name || !type || /\bClassVar\b/.test(type)) return [];
    // In pydantic 1 a field that may be None has that default, and an annotation can hold a default too.
    const mayBeLeftOut =
      kind === 'model' && (name.startsWith('_') || /None|Optional|Any|NotRequired|default/.test(type));
    const isNamedOnly = areNamedOnly || !!value?.includes('kw_only=True');
    return { name, node, isRequired: value === undefined && !mayBeLeftOut, isNamedOnly };
  });
}

/** Returns undefined if the constructor's parameters cannot be determined. */
async function constructorOf(declaration: Node, lookUp: LookUp, depth: number): Promise<Constructor | undefined> {
  if (declaration.type !== 'class_definition' || depth > MAX_DEPTH) return undefined;
  const decorators = decoratorsOf(declaration);
  const whole = decorators.length > 0 ? declaration.parent : declaration;
  if (decorators.some((name) => name !== 'dataclass' && name !== 'final') || CUSTOMISED.test(whole?.text ?? ''))
    return undefined;
  const written = declaration.field('body')?.children.find((one) => one.field('name')?.text === '__init__');
  if (written) return { kind: 'written', fields: parametersOf(written) };
  if (/\bdef __init__|\b__init__ *=/.test(declaration.text)) return undefined;

  const bases: Constructor[] = [];
  for (const base of declaration.field('superclasses')?.children ?? []) {
    const name = nameIn(base.type === 'subscript' ? base.first : base);
    if (base.type === 'keyword_argument' || EMPTY_BASE.test(name?.text ?? '')) continue;
    const own = await lookUp(name);
    const outside: Constructor | undefined = MODEL_BASE.test(name?.text ?? '')
      ? { kind: 'model', fields: [] }
      : undefined;
    const inherited = own ? await constructorOf(own, lookUp, depth + 1) : outside;
    if (!inherited) return undefined;
    if (inherited.kind !== 'none') bases.push(inherited);
  }
  const isModel = bases.some(({ kind }) => kind === 'model');
  if (!isModel && !decorators.includes('dataclass'))
    return bases.length > 1 ? undefined : (bases[0] ?? { kind: 'none', fields: [] });
  if (bases.some(({ kind }) => kind === 'written')) return undefined;
  const kind = isModel ? 'model' : 'dataclass';
  const fields = [...bases.reverse().flatMap((base) => base.fields), ...annotatedFields(declaration, kind)];
  return { kind, fields: [...new Map(fields.map((field) => [field.name, field])).values()] };
}

function call(node: Node): Literal | undefined {
  const [callee, list] = [node.field('function'), node.field('arguments')];
  if (!/^_?[A-Z]/.test(lastName(callee)) || list?.type !== 'argument_list') return undefined;
  if (list.child('list_splat', 'dictionary_splat')) return undefined;
  const named = list.all('keyword_argument').map(({ first }) => first?.text ?? '');
  return { node, named, positional: list.children.length - named.length, type: (lookUp) => lookUp(nameIn(callee)) };
}

function dictionary(node: Node): Literal | undefined {
  const { parent } = node;
  const result = parent?.type === 'return_statement' ? node.within('function_definition') : undefined;
  const stated = result ? result.field('return_type') : parent?.type === 'assignment' && parent.field('type');
  if (!stated || node.children.some(({ type, first }) => type !== 'pair' || first?.type !== 'string')) return undefined;
  return {
    node,
    named: node.children.map(({ first }) => first?.text.slice(1, -1) ?? ''),
    // A web framework turns a returned dictionary into the stated model by rules of its own.
    type: async (lookUp) => (result && decoratorsOf(result).length > 0 ? undefined : lookUp(nameIn(stated.first))),
  };
}

export const fieldRules: FieldRules = {
  literalAt: (node) => (node.type === 'call' ? call(node) : node.type === 'dictionary' ? dictionary(node) : undefined),
  fieldsOf: async (declaration, lookUp) => (await constructorOf(declaration, lookUp, 0))?.fields ?? [],
};
