// Lets the rules of any language record that code renders a template, registers a helper, or calls one.
import { type Expression, either, globalValue, guess, memberOf, UNKNOWN } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { HELPER_OBJECTS, type HelperKind, helperName, templateKey, templateName } from '../template-names.ts';

/** Combines a language's rules with its template rules. For one node type, the language's own rule runs first. */
export function withTemplateRules(rules: Rules, added: Rules): Rules {
  const joined = { ...rules };
  for (const [type, rule] of Object.entries(added)) {
    const own = rules[type];
    joined[type] = (node, out) => {
      own?.(node, out);
      rule(node, out);
    };
  }
  return joined;
}

/** Turns a written name into a reference. A partly computed name is usable only if its folder is constant. */
function referenceFrom(written: string): string | undefined {
  const [start = '', ...rest] = written.split('*');
  if (!/^[\p{L}\p{N}_@~./+-]{1,200}$/u.test(start)) return undefined;
  if (rest.length === 0) return start;
  return /\w\//.test(start) && !rest.join('').includes('/') ? `${start}*` : undefined;
}

export interface RenderOptions {
  /** The code only suggests that the name is a template's. */
  isGuess?: boolean;
  /** The name follows from a convention, and is not written at the node. */
  isImplied?: boolean;
}

/** Records a call of the template, and returns it as a value. A `*` in the name stands for a computed part. */
export function useTemplate(
  node: Node | undefined,
  name: string | undefined,
  out: Recorder,
  how: RenderOptions = {},
): Expression {
  const reference = name && referenceFrom(name);
  if (!node || !reference) return UNKNOWN;
  const named = globalValue(templateName(reference));
  const template = how.isGuess || reference.endsWith('*') ? guess([named]) : named;
  // The node is converted first, so that the surrounding code still sees a string and not the template.
  if (!how.isImplied) out.expression(node);
  const key = templateKey(reference);
  out.call(how.isImplied ? out.implied(node, template, key) : out.use(node, either(template), key));
  return template;
}

/** Returns the helper that code registered under the name, or else a value of unknown type. */
export function helperValue(kind: HelperKind, name: string): Expression {
  const inObjects = kind === 'function' || kind === 'value' ? [memberOf(globalValue(HELPER_OBJECTS), name)] : [];
  return either(globalValue(helperName(kind, name)), ...inObjects, UNKNOWN);
}

/** Records a use of a helper. A name that the file itself defines or imports takes precedence. */
export function useHelper(kind: HelperKind, node: Node, out: Recorder, name = node.text): Expression {
  const own = kind === 'function' || kind === 'define' ? [out.lookUp(node, name)] : [];
  return out.use(node, either(...own, helperValue(kind, name)), name);
}

/** The node types of an anonymous function, in the grammars whose code registers helpers. */
const CLOSURE = /^(?:(?:anonymous|arrow)_function|function_expression|func_literal|lambda)$/;

/** Registers the node's value as a helper. A function that has no name becomes a definition of the helper's name. */
export function registerHelper(
  kind: HelperKind,
  name: string | undefined,
  node: Node | undefined,
  out: Recorder,
  isUnnamed = CLOSURE.test(node?.type ?? ''),
): void {
  if (!name || !node) return;
  const value = out.expression(node);
  const details = { name, value, unbound: true, traits: ['usedImplicitly' as const] };
  out.export(helperName(kind, name), isUnnamed ? out.define(node, node, 'function', details) : value);
}
