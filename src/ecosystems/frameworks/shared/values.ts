// What a piece of code stands for, as far as that can be told without running it.
import { type Code, type CodeOf, nameOf } from '../../../languages/code.ts';

/** A call of one of the project's functions that is being followed. */
export interface Frame {
  function: CodeOf<'function'>;
  args: readonly Bound[];
  self?: Value;
  /** The call in which the function was defined. */
  outer?: Frame;
}

/** Code with the call that it runs in. */
export interface Bound {
  code: Code;
  frame?: Frame;
}

/** What calling a library's function or constructing a class gives. The call tells one such object from another. */
export interface Result {
  kind: 'result';
  callee: Value;
  code: CodeOf<'call'>;
  args: readonly Bound[];
}

export type Value =
  | { kind: 'text'; text: string; isRegex?: boolean }
  | { kind: 'list'; items: readonly Bound[] }
  | { kind: 'function'; code: CodeOf<'function'>; frame?: Frame; self?: Value }
  | { kind: 'class'; code: CodeOf<'class'> }
  | { kind: 'file'; code: Code }
  /** A library, a global name, or a member that the project does not define. */
  | { kind: 'library'; name: string; of?: Value }
  | Result
  /** A parameter of a function that was handed to that call. */
  | { kind: 'callbackParameter'; call: Result; index: number }
  | { kind: 'unknown'; type?: Value };

export const UNKNOWN: Value = { kind: 'unknown' };

/** With dots, from the module on, as in `express.Router().get`. Empty for what is not a library's. */
export function libraryName(value: Value | undefined): string {
  if (value?.kind === 'result') return `${libraryName(value.callee)}()`;
  if (value?.kind !== 'library') return '';
  return value.of ? `${libraryName(value.of)}.${value.name}` : value.name;
}

/** The name of the library's function or method whose result this is, without what it was called on. */
export function calledName(value: Value): string {
  return value.kind === 'result' && value.callee.kind === 'library' ? value.callee.name.replace(/.*\./, '') : '';
}

/** What the method whose result this is was called on. */
export function receiverOf(value: Value): Value | undefined {
  return value.kind === 'result' && value.callee.kind === 'library' ? value.callee.of : undefined;
}

export const positional = (args: readonly Bound[]): Bound[] => args.filter(({ code }) => code.kind !== 'pair');

/** The argument or property that has one of the names, or else the one at the position. */
export function argument(args: readonly Bound[], position: number | undefined, ...names: string[]): Bound | undefined {
  const pair = args.findLast(({ code }) => code.kind === 'pair' && names.includes(nameOf(code)));
  if (pair?.code.kind === 'pair') return { code: pair.code.value, frame: pair.frame };
  return position === undefined ? undefined : positional(args)[position];
}

/** The arguments of a call or a decorator, as they are written. */
export const argumentsOf = (code: Code | undefined, frame?: Frame): Bound[] =>
  code?.kind === 'call' ? code.args.map((arg) => ({ code: arg, frame })) : [];
