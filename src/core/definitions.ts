// What a file defines. A definition's identity is its file and qualified name, never a line number.

export const KINDS = [
  'function',
  'method',
  'class',
  'interface',
  'struct',
  'enum',
  'type',
  'module',
  'impl',
  'macro',
  'constant',
  'variable',
  'field',
  'test',
  'section',
  'component',
  'template',
] as const;

export type Kind = (typeof KINDS)[number];

/** Lines count from 1, and both ends belong to the span. */
export interface Span {
  startLine: number;
  endLine: number;
}

/** The span includes the comments, decorators and `export` before the definition. */
export interface Definition extends Span {
  name: string;
  kind: Kind;
  /** The line that holds the name. */
  line: number;
  /** Position of the enclosing definition in the file's list, or -1. */
  parent: number;
  /** The type that a method belongs to where nesting does not say so, as with a Go receiver. */
  owner?: string;
}

/** The names of tests and headings are prose. They do not qualify nested names, and do not count as identifiers. */
export function isTitle(kind: Kind): boolean {
  return kind === 'test' || kind === 'section';
}

/** Whether the kind is a type, so that functions inside it are methods. */
export function isType(kind: Kind): boolean {
  return (
    kind === 'class' ||
    kind === 'interface' ||
    kind === 'struct' ||
    kind === 'enum' ||
    kind === 'type' ||
    kind === 'impl'
  );
}

/** Data declarations: short, numerous, and searched as part of the text around them. */
export function isData(kind: Kind): boolean {
  return kind === 'constant' || kind === 'variable' || kind === 'field';
}

/** The enclosing definitions, from the parent outwards. */
export function ancestorsOf(definitions: readonly Definition[], definition: Definition): Definition[] {
  const ancestors: Definition[] = [];
  for (let outer = definitions[definition.parent]; outer; outer = definitions[outer.parent]) ancestors.push(outer);
  return ancestors;
}

export function qualifiedName(definitions: readonly Definition[], definition: Definition): string {
  if (isTitle(definition.kind)) return definition.name;
  // A template is named after its file, which the reference already contains.
  const outer = ancestorsOf(definitions, definition).filter(({ kind }) => !isTitle(kind) && kind !== 'template');
  return [...outer.reverse(), definition].map(({ owner, name }) => (owner ? `${owner}.${name}` : name)).join('.');
}

/** A field that a method defines by assigning it belongs to the type, but its lines are the method's. */
export function isDefinedInMethod(definitions: readonly Definition[], field: Definition): boolean {
  return (
    field.kind === 'field' &&
    definitions.some(
      ({ kind, parent, line, endLine }) =>
        parent === field.parent && kind === 'method' && line <= field.line && field.line <= endLine,
    )
  );
}

/** Definitions are in source order, so the last one that holds the line is the innermost. */
export function definitionAt(definitions: readonly Definition[], line: number): Definition | undefined {
  return definitions.findLast(
    (one) => one.startLine <= line && line <= one.endLine && !isDefinedInMethod(definitions, one),
  );
}
