// The rules that an edit's checks need in order to report an undefined name, an unknown member or a missing field. A
// false finding costs more than a missed one, so most rules say where the linker's knowledge is incomplete.
import type { Node } from './node.ts';

/** Finds the declaration of a name that is used in any parsed file, if the project has exactly one. */
export type LookUp = (name: Node | undefined) => Promise<Node | undefined>;

export interface NameRules {
  /** Whether the language, its runtime or one of the project's packages supplies the name. */
  isBuiltIn(name: string, file: { isTest: boolean; packages: readonly string[] }): boolean;
  /** False where a name needs no definition, such as a label or an argument of a macro. */
  needsDefinition(name: Node): boolean;
  /** The names that the file declares in forms that the linker does not follow. */
  alsoDeclared(root: Node): Iterable<string>;
  /** The reason why the file may use names that no code defines, if there is one. It completes "since ...". */
  whyUndecidable?(root: Node, packages: readonly string[]): string | undefined;
  /** Whether a name that `other` uses without a visible definition is available in `path` too. */
  sharesGlobals?(path: string, other: string): boolean;
  /** Whether another file makes the name available without an import. */
  definesGlobal?(name: string, file: { path: string; text: string }): boolean;
}

export interface MemberRules {
  /** Members that any value may have. */
  builtIn?: RegExp;
  /** False where the member need not exist, as in an assignment that creates it or after a test of the value's type. */
  needsDefinition(name: Node): boolean;
  /** Whether the type, or a block that extends it, may have members that its declaration does not show. */
  isOpen(declaration: Node, use: Node): boolean;
  /** Whether a base class from outside the project is known not to supply the member that is used. */
  addsNothing?(base: string, use: Node): boolean;
  /** Matches code, anywhere in the project, that may add a member of this name to some type. */
  addedBy?(name: string): RegExp;
  /** Whether a variable's declaration says that its value is not really of the stated type, as for a proxy. */
  misstatesType?(declaration: string): boolean;
  /** Code may use a member that only a subtype has. */
  isDynamic?: boolean;
  /** The linker infers this language's types as its compiler does, so an inferred type counts as a stated one. */
  hasExactInference?: boolean;
}

export interface Field {
  name: string;
  node: Node;
  isRequired: boolean;
  /** The field cannot be passed by position. */
  isNamedOnly?: boolean;
}

/** An expression that must supply all the required fields of a type. */
export interface Literal {
  node: Node;
  /** The code in which a change can affect the literal, if that is wider than its node. */
  extent?: Node;
  named: readonly string[];
  /** The number of fields that are passed by position. */
  positional?: number;
  /** Finds the declaration of the literal's type. */
  type(lookUp: LookUp): Promise<Node | undefined>;
}

export interface FieldRules {
  /** Returns undefined if the node is not a literal, or takes fields from elsewhere, as with a spread. */
  literalAt(node: Node): Literal | undefined;
  /** The type's fields in order, including inherited ones. Empty if they cannot be determined. */
  fieldsOf(declaration: Node, lookUp: LookUp): Promise<Field[]>;
}

export interface CheckRules {
  names: NameRules;
  members: MemberRules;
  /** Omitted for a language whose literals have no type. */
  fields?: FieldRules;
  /** Whether the import on that line works without a declared package, or is expected to fail. */
  needsNoPackage?(root: Node, line: number): boolean;
  /** Whether a name may still be usable once its definition is removed. `text` is what is left of its file. */
  outlivesDefinition?(name: string, text: string): boolean;
  /** Whether a comment tells the language's own checker to ignore that line, counted from 1. */
  isIgnored?(lines: readonly string[], line: number, check: 'names' | 'members' | 'fields'): boolean;
}

/** The node and all its descendants, in source order. */
export function nodesIn(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of node.children) nodesIn(child, found);
  return found;
}

export function ancestorsOfNode(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let outer = node.parent; outer; outer = outer.parent) ancestors.push(outer);
  return ancestors;
}

export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Escapes text for use in a regular expression. */
export const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
