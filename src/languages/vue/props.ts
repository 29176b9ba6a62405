// Declares a component's props, which its template can use although no script declares them as variables.

import { propertyNamed } from '../component/script.ts';
import { UNKNOWN } from '../expression.ts';
import { keyOf } from '../javascript/expressions.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { declaratorsOf } from './options.ts';

/** The list, object or type that a script gives to `defineProps`. */
function definedProps(script: Node): Node | undefined {
  const values = [
    ...script.all('expression_statement').map(({ first }) => first),
    ...declaratorsOf(script).map(({ last }) => last),
  ];
  const call = values
    .map((value) => (value?.startsWith('withDefaults') ? value.field('arguments')?.first : value))
    .find((value) => value?.startsWith('defineProps'));
  const given = call?.field('type_arguments')?.first ?? call?.field('arguments')?.first;
  if (given?.type !== 'type_identifier') return given;
  const declaration = script.children
    .map((statement) => statement.field('declaration') ?? statement)
    .find((statement) => statement.field('name')?.text === given.text);
  return declaration?.field('body') ?? declaration?.field('value');
}

/** A variable that a script declares shadows a prop of the same name. */
export function declareProps(
  scope: Node,
  scripts: readonly Node[],
  options: Node | undefined,
  isDeclared: (name: string) => boolean,
  out: Recorder,
): void {
  const props = propertyNamed(options, 'props') ?? scripts.map(definedProps).find(Boolean);
  for (const prop of props?.children ?? []) {
    const text = keyOf(prop.field('key') ?? prop.field('name') ?? prop);
    const value = prop.type === 'property_signature' ? out.expression(prop.field('type')) : UNKNOWN;
    if (options || !isDeclared(text)) out.bind(scope, value, { text, in: scope, declared: true });
  }
}
