// Reads Vue's Options API: the object that describes a component, and the instance that `this` and the template see.

import { propertyNamed } from '../component/script.ts';
import { type Expression, memberOf, object, resultOf } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

/** Functions that take a component's options. */
const DEFINERS = /^(?:define(?:Nuxt)?Component|Vue\.(?:extend|mixin))$/;

export function definedOptions(call: Node | undefined): Node | undefined {
  const callee = call?.type === 'call_expression' ? call.field('function') : undefined;
  const isDefiner = callee && callee.end - callee.start < 30 && DEFINERS.test(callee.text);
  return isDefiner ? call?.field('arguments')?.child('object') : undefined;
}

/** The options that a script exports as its default. */
export function exportedOptions(script: Node): Node | undefined {
  let value = script
    .all('export_statement')
    .find((statement) => statement.token('default'))
    ?.field('value');
  while (value && /^(?:as|satisfies|parenthesized)_expression$/.test(value.type)) value = value.first;
  if (value?.type === 'identifier') {
    const { text } = value;
    value = declaratorsOf(script)
      .find((declarator) => declarator.field('name')?.text === text)
      ?.field('value');
  }
  // A wrapper of the project's own, such as `mixins(Base).extend({})`, takes options too.
  return value?.type === 'object' ? value : value?.field('arguments')?.child('object');
}

/** The name of a class component: the class that a script exports as its default. */
export function exportedClass(script: Node): Node | undefined {
  const statement = script.all('export_statement').find((one) => one.token('default'));
  const declared = statement?.field('declaration');
  if (declared) return declared.type.endsWith('class_declaration') ? declared.field('name') : undefined;
  const name = statement?.field('value');
  return name?.type === 'identifier'
    ? script
        .all('class_declaration')
        .map((one) => one.field('name'))
        .find((one) => one?.text === name.text)
    : undefined;
}

export function declaratorsOf(script: Node): Node[] {
  return script.children.flatMap((statement) =>
    (statement.field('declaration') ?? statement).all('variable_declarator'),
  );
}

/** Returns the objects that supply a component's members. If several have the same name, the last one wins. */
export function membersOfOptions(options: Expression): Expression[] {
  return [
    ...['computed', 'methods'].map((group) => memberOf(options, group)),
    ...['data', 'setup'].map((factory) => resultOf(memberOf(options, factory))),
  ];
}

export const merged = (all: readonly Expression[]): Expression => object(all.map((members) => ['', members]));

/** The component's instance, with what its base and mixins add. */
export function instanceOf(options: Node, out: Recorder): Expression {
  const sources = [propertyNamed(options, 'extends'), ...(propertyNamed(options, 'mixins')?.children ?? []), options];
  return merged(sources.flatMap((source) => (source ? membersOfOptions(out.expression(source)) : [])));
}

/** Returns the options of the component or store that `this` refers to at the node. */
export function optionsAround(node: Node): Node | undefined {
  const holder = node.within('function_expression', 'function_declaration', 'method_definition', 'class_body');
  // A method is in the options or in a group such as `methods`. A getter or a watcher's handler is one level deeper.
  for (let outer = holder?.parent; outer?.type === 'pair' || outer?.type === 'object'; outer = outer.parent) {
    if (outer.type !== 'object') continue;
    const hasGroup =
      propertyNamed(outer, 'methods') ?? propertyNamed(outer, 'computed') ?? propertyNamed(outer, 'mixins');
    if (hasGroup || definedOptions(outer.parent?.parent) === outer || storeCallOf(outer)) return outer;
  }
  return undefined;
}

/** The call of Pinia's `defineStore` that the options are passed to. */
export function storeCallOf(options: Node): Node | undefined {
  const call = options.parent?.parent;
  return call?.type === 'call_expression' && call.startsWith('defineStore') ? call : undefined;
}
