// The values that code can evaluate to, as far as they can be determined without running it.
import { type Code, type CodeOf, nameOf } from '../../../languages/code.ts';

/** A call of one of the project's functions that is being followed. */
export interface Frame {
  function: CodeOf<'function'>;
  args: readonly BoundCode[];
  self?: Value;
  /** The call in which the function was defined. */
  outer?: Frame;
}

/** A piece of code, together with the call that it runs in. */
export interface BoundCode {
  code: Code;
  frame?: Frame;
}

/** The result of calling a library's function or constructing a class. The call identifies the object. */
export interface Result {
  kind: 'result';
  callee: Value;
  code: CodeOf<'call'>;
  args: readonly BoundCode[];
}

export type Value =
  | { kind: 'text'; text: string; isRegex?: boolean }
  | { kind: 'list'; items: readonly BoundCode[] }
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

/**
 * Returns a library value's dotted name, starting at its module, as in `express.Router().get`. It is empty for any
 * other value.
 */
export function libraryName(value: Value | undefined): string {
  if (value?.kind === 'result') return `${libraryName(value.callee)}()`;
  if (value?.kind !== 'library') return '';
  return value.of ? `${libraryName(value.of)}.${value.name}` : value.name;
}

/** For the result of a library call, returns the name of the function or method, without its receiver. */
export function calledName(value: Value): string {
  return value.kind === 'result' && value.callee.kind === 'library' ? value.callee.name.replace(/.*\./, '') : '';
}

/** For the result of a method call, returns the call's receiver. */
export function receiverOf(value: Value): Value | undefined {
  return value.kind === 'result' && value.callee.kind === 'library' ? value.callee.of : undefined;
}

export const positional = (args: readonly BoundCode[]): BoundCode[] => args.filter(({ code }) => code.kind !== 'pair');

/** The argument or property that has one of the names, or else the one at the position. */
export function argument(
  args: readonly BoundCode[],
  position: number | undefined,
  ...names: string[]
): BoundCode | undefined {
  const pair = args.findLast(({ code }) => code.kind === 'pair' && names.includes(nameOf(code)));
  if (pair?.code.kind === 'pair') return { code: pair.code.value, frame: pair.frame };
  return position === undefined ? undefined : positional(args)[position];
}

/** The arguments of a call or a decorator, as they are written. */
export const argumentsOf = (code: Code | undefined, frame?: Frame): BoundCode[] =>
  code?.kind === 'call' ? code.args.map((arg) => ({ code: arg, frame })) : [];
