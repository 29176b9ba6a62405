// A small syntax tree that all languages share. It keeps the strings, arguments and decorators that the index leaves
// out, so that a framework's declarations can be read without knowing the grammar of its language.
import type { Span } from '../core/definitions.ts';

export interface Parameter {
  name: string;
  type?: Code;
  fallback?: Code;
}

export type Shape =
  /** A string, a number, a symbol or a regular expression. */
  | { kind: 'text'; text: string; isRegex?: boolean }
  /** A concatenation of strings or lists. */
  | { kind: 'concat'; parts: Code[] }
  | { kind: 'name'; name: string }
  | { kind: 'self' }
  | { kind: 'member'; of: Code; name: string }
  /** A named argument is a `pair`. */
  | { kind: 'call'; callee: Code; args: Code[] }
  | { kind: 'pair'; key: Code; value: Code }
  /** An array, a tuple, or an object whose items are pairs. */
  | { kind: 'list'; items: Code[] }
  | { kind: 'spread'; of: Code }
  /** The variable of a loop over a list. */
  | { kind: 'element'; of: Code }
  /** Alternatives, as with `?:` and `||`. */
  | { kind: 'choice'; options: Code[] }
  /** An import is an assignment of a module, or of one of its members. */
  | { kind: 'module'; specifier: string }
  | { kind: 'function'; name: string; parameters: Parameter[]; decorators: Code[]; body: Code[] }
  | { kind: 'class'; name: string; bases: Code[]; decorators: Code[]; body: Code[] }
  /** With `declares`, the name is visible only in the enclosing block. */
  | { kind: 'assign'; target: Code; value?: Code; type?: Code; declares?: boolean; decorators?: Code[] }
  | { kind: 'return'; value: Code }
  /** Statements, or the parts of an expression that has no other kind. */
  | { kind: 'block'; items: Code[]; isConditional?: boolean };

export type Code = Shape &
  Span & {
    path: string;
    /** The line of the node's name, or else its first line. */
    line: number;
    /** The end offset, which tells whether an assignment comes before a use of its name. */
    end: number;
    parent?: Code;
  };

export type CodeOf<Kind extends Code['kind']> = Extract<Code, { kind: Kind }>;

/** The name of a module's default export. */
export const DEFAULT_EXPORT = 'default';

export function childrenOf(code: Code): Code[] {
  switch (code.kind) {
    case 'concat':
      return code.parts;
    case 'member':
    case 'spread':
    case 'element':
      return [code.of];
    case 'call':
      return [code.callee, ...code.args];
    case 'pair':
      return [code.key, code.value];
    case 'list':
    case 'block':
      return code.items;
    case 'choice':
      return code.options;
    case 'function':
      return [
        ...code.decorators,
        ...code.parameters.flatMap(({ type, fallback }) => [type ?? [], fallback ?? []].flat()),
        ...code.body,
      ];
    case 'class':
      return [...code.decorators, ...code.bases, ...code.body];
    case 'assign':
      return [...(code.decorators ?? []), code.value ?? [], code.type ?? [], code.target].flat();
    case 'return':
      return [code.value];
    default:
      return [];
  }
}

const flattened = new WeakMap<Code, Code[]>();

/** All descendants, inner ones first, which is the order in which they run. */
export function descendantsOf(code: Code): readonly Code[] {
  let all = flattened.get(code);
  if (!all) {
    all = [];
    for (const waiting = [...childrenOf(code)]; waiting.length > 0; ) {
      const next = waiting.pop() as Code;
      all.push(next);
      for (const child of childrenOf(next)) waiting.push(child);
    }
    flattened.set(code, all.reverse());
  }
  return all;
}

export function findAll<Kind extends Code['kind']>(code: Code, kind: Kind): CodeOf<Kind>[] {
  return descendantsOf(code).filter((inner): inner is CodeOf<Kind> => inner.kind === kind);
}

export function enclosing<Kind extends Code['kind']>(code: Code, ...kinds: Kind[]): CodeOf<Kind> | undefined {
  let outer = code.parent;
  while (outer && !kinds.includes(outer.kind as Kind)) outer = outer.parent;
  return outer as CodeOf<Kind> | undefined;
}

export function rootOf(code: Code): Code {
  return code.parent ? rootOf(code.parent) : code;
}

/** The last name in the code: `get` for `app.get`, for `app.get(…)` and for a function named `get`. */
export function nameOf(code: Code | undefined): string {
  if (code?.kind === 'call') return nameOf(code.callee);
  if (code?.kind === 'assign') return nameOf(code.target);
  if (code?.kind === 'pair') return code.key.kind === 'text' ? code.key.text : '';
  return code && 'name' in code ? code.name : '';
}

/** The first of the definition's decorators, annotations or attributes that has one of these names. */
export function decoratorOf(code: Code, ...names: string[]): Code | undefined {
  return 'decorators' in code ? code.decorators?.find((decorator) => names.includes(nameOf(decorator))) : undefined;
}
