// What the checks of an edit must know of a language to call a name undefined, a member unknown or a field missing.
// A false finding costs more than a missed one, so most of these rules say where the linker's view is incomplete.
import type { Node } from './node.ts';

/** From a use of a name, in any parsed file, to the declaration of its only definition in the project. */
export type LookUp = (name: Node | undefined) => Promise<Node | undefined>;

export interface NameRules {
  /** Whether the language, its runtime or one of the project's packages supplies the name. */
  isBuiltIn(name: string, file: { isTest: boolean; packages: readonly string[] }): boolean;
  /** False where a name need not stand for anything, as a label or an argument of a macro. */
  needsDefinition(name: Node): boolean;
  /** The names that the file declares in forms that the linker does not follow. */
  alsoDeclared(root: Node): Iterable<string>;
  /** Why the file may use names that no code defines, if it may. It completes the words "since ...". */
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
  /** Whether the type, or the block that adds to one, may have members that its declaration does not show. */
  isOpen(declaration: Node, use: Node): boolean;
  /** Whether a base from outside the project is known to add nothing that this use could mean. */
  addsNothing?(base: string, use: Node): boolean;
  /** Matches text, anywhere in the project, that may give some type a member of that name. */
  addedBy?(name: string): RegExp;
  /** Code may use a member that only a subtype has. */
  isDynamic?: boolean;
  /** The linker infers this language's types as its compiler does, so an inferred type counts as a stated one. */
  hasExactInference?: boolean;
}

export interface Field {
  name: string;
  node: Node;
  isRequired: boolean;
  /** It cannot be given by position. */
  isNamedOnly?: boolean;
}

/** An expression that must give all the required fields of a type. */
export interface Literal {
  node: Node;
  /** The code whose change can affect it, where that is wider than the node. */
  extent?: Node;
  named: readonly string[];
  /** How many fields it gives by position. */
  positional?: number;
  /** The declaration of its type. */
  type(lookUp: LookUp): Promise<Node | undefined>;
}

export interface FieldRules {
  /** Nothing if the node is no literal, or takes fields from elsewhere, as with a spread. */
  literalAt(node: Node): Literal | undefined;
  /** In their order, inherited ones included. Empty if they cannot be told. */
  fieldsOf(declaration: Node, lookUp: LookUp): Promise<Field[]>;
}

export interface CheckRules {
  names: NameRules;
  members: MemberRules;
  /** Absent where a literal has no type. */
  fields?: FieldRules;
  /** Whether a comment tells the language's own checker to ignore that line, counted from 1. */
  isIgnored?(lines: readonly string[], line: number, check: 'names' | 'members' | 'fields'): boolean;
}

/** The node and all below it, in the order of the text. */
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

/** The text as a part of a regular expression. */
export const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
