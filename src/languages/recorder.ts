// What a language's rules can say about a file. Each takes nodes that may be absent, as they are in broken code.
import type { Kind } from '../core/definitions.ts';
import type { Expression } from './expression.ts';
import type { Node } from './node.ts';

export const TRAIT = {
  /** Visible outside its module or package. */
  exported: 1,
  static: 2,
  constructor: 4,
  /** Reading it calls it. */
  getter: 8,
  /** A runtime or framework may call it unseen: `main`, decorated functions, special methods, overrides. */
  hooked: 16,
  /** A test runner runs it. */
  test: 32,
  /** Its result is passed to parameters of the same name, as with a pytest fixture. */
  provider: 64,
  /** A prototype or forward declaration, which gives way to the definition. */
  prototype: 128,
  /** No other file can name it. */
  local: 256,
  /** One of several declarations of a type, where `Linking.openTypes` is `marked`. */
  partial: 512,
  /** A type that is its own only instance, and may share its name with a class. */
  singleton: 1024,
  /** A member that can also be named as if it stood beside its type, as those of C's enums can. */
  unscoped: 2048,
  /** A field that is never declared, only assigned, as in `self.disk = Disk()`. */
  assigned: 4096,
  /** A field for which a compiler generates a getter and a setter; see `Linking.accessors`. */
  accessors: 8192,
  /** Written in the `#else` of a condition, so that it replaces an earlier definition and does not overload it. */
  alternative: 16384,
  /** A member that only nearby code can name; see `Linking.seesPrivate`. */
  private: 32768,
} as const;

export interface Details {
  /** Replaces the text of the name node. */
  name?: string;
  /** The node whose lines it covers, where that is wider, as with `export` or decorators. */
  span?: Node;
  /** Later siblings that belong to it, where the grammar parts a definition from its body. */
  through?: readonly Node[];
  /** The definition that it belongs to, where that is not the nearest around it. */
  in?: Node;
  /** A variable's value, a function's signature, or what an alias stands for. */
  value?: Expression;
  /** The types that it extends or implements, as values. */
  bases?: readonly Expression[];
  /** The type that it adds to without being nested in it: for a Go method, a Rust `impl`, a Swift extension. */
  owner?: Expression;
  /** The type on whose values it can be called though it is no member, as with an extension function. */
  receiver?: Expression;
  /** Qualifies its name, where the name is not itself the owner's. */
  ownerName?: string;
  typeParameters?: readonly TypeParameter[];
  /** The types of a function's parameters, spelled alike in each of its declarations. It tells overloads apart. */
  signature?: string;
  /** Its name is not put in scope, as with a method of an object literal. */
  unbound?: boolean;
  traits?: readonly (keyof typeof TRAIT | false | undefined)[];
}

export interface TypeParameter {
  name: Node | undefined;
  bound?: Expression;
  /** It is declared elsewhere, as a Python `TypeVar` is, so only its position is recorded. */
  declaredElsewhere?: boolean;
}

export interface Parameter {
  /** Bound in the function's scope, if given. */
  name?: Node;
  /** Without a type, it gets the one that the function's place expects. */
  type?: Expression;
  optional?: boolean;
  /** What a call must write before the argument, where `Linking.labels` is set. */
  label?: string;
  /** Takes all further arguments; `type` is then that of each. */
  rest?: boolean;
}

export interface Signature {
  parameters: readonly Parameter[];
  /** Without it, the result is inferred from `returns`. */
  result?: Expression;
  typeParameters?: readonly TypeParameter[];
}

export interface Import {
  /** The name that it puts in scope; `*` for all the members of the value; none for an import made for its effect. */
  as?: string;
  /** Whether it also, or only, offers the name to importers of this file. */
  exported?: 'also' | 'only';
  /** A wildcard that holds for every file of the project. */
  everywhere?: boolean;
}

export interface Recorder {
  /** What the language's `expressions` make of the node. Each node is converted once. */
  expression(node: Node | undefined): Expression;
  /** A use of the name that the node spells, or of `text`. */
  name(node: Node | undefined, text?: string): Expression;
  /** As `name`, for languages in which a variable cannot hide a function. */
  functionName(node: Node | undefined): Expression;
  /** What `functionName` gives, without recording a use. */
  lookUp(node: Node, text?: string): Expression;
  /** As `name`, where only a type can stand. */
  typeName(node: Node | undefined): Expression;
  /** Whether a variable of that name is in scope, by what has been read so far. */
  isVariable(node: Node): boolean;
  member(of: Expression, name: Node | undefined, text?: string, otherwise?: Expression): Expression;
  /**
   * A use of a field as the key of a literal, or as the name of an argument. `of` is the value that is being made, or
   * the callee. `value` is what the field is given.
   */
  key(of: Expression, name: Node | undefined, value?: Expression, text?: string): Expression;
  /** The member, which is a use made by `member`, is given the value. If that is a function, it can be called there. */
  stores(member: Expression, value: Expression): void;
  /** A use of a known value under the node's name, as in `super(...)`. */
  use(node: Node | undefined, value: Expression, text?: string): Expression;
  /** A use of the value where no name is written, as of an operator's function. It stands on the node's place. */
  implied(at: Node | undefined, value: Expression, name: string): Expression;
  /** Calling a type constructs it. Pass the arguments if overloads, generics or callbacks' types depend on them. */
  call(callee: Expression, args?: readonly Node[]): Expression;
  /** An instance of the enclosing type, that type itself, and an instance of its bases. */
  self(node: Node): Expression;
  selfType(node: Node): Expression;
  super(node: Node): Expression;
  /** What a provider of that name gives. */
  provided(name: Node): Expression;

  /** Opens a scope on the node, binds the parameters in it, and gives the function as a value. */
  function(node: Node, signature: Signature): Expression;
  /** That parameter of the function type which the place of `node` expects. */
  parameter(node: Node, index: number): Expression;
  /** The type that the place of `node` expects. */
  expected(node: Node): Expression;
  /** The enclosing function returns the node's value. */
  returns(node: Node | undefined, value?: Expression): void;
  /** The node's place expects a value of that type. */
  expect(node: Node | undefined, type: Expression): void;

  /** Nodes below `node` belong to the definition. Gives the definition as a value. A function in a type is a method. */
  define(node: Node, name: Node | undefined, kind: Kind, details?: Details): Expression;
  /** Below the node, a bare name may be a member of the value. */
  implicit(node: Node, value: Expression): void;
  /** Opens a block scope on the node. */
  scope(node: Node): void;
  /**
   * Declares or assigns a variable from `after` on; by default that is the name itself.
   * `declared`: the value is its stated type. `assigned`: it was declared elsewhere, if it was at all.
   * `text`: its name, where that is not written. `function`: its scope is the enclosing function's. `in`: its scope is a new one on that node.
   */
  bind(
    name: Node | undefined,
    value: Expression,
    how?: { text?: string; after?: Node; declared?: boolean; assigned?: boolean; function?: boolean; in?: Node },
  ): void;
  /**
   * An assignment to a field of the enclosing type, as in `self.disk = Disk()`. It defines the field, unless the type
   * declares it. `declared`: the value is its stated type. `span`: the whole assignment.
   */
  field(name: Node | undefined, value: Expression, how?: { text?: string; declared?: boolean; span?: Node }): void;
  /** A member of the type around the node that is no definition of its own, such as a position in a tuple struct. */
  unnamedField(node: Node, name: string, value: Expression): void;
  /** Uses below the node count as imports. */
  import(node: Node, value: Expression, how?: Import): void;
  export(name: string, value: Expression): void;
  /** Top-level definitions below the node lie in this namespace, with dots between its parts. Nested calls add parts. */
  namespace(node: Node, name: string): void;
  /** Prose that the grammar does not call a comment, such as a docstring. */
  comment(node: Node): void;
  /** A line that leads into the definition below it, such as an attribute that is not part of its node. */
  attribute(node: Node): void;
  /** The node is no expression, though it looks like one: a label, a key, a keyword argument's name. */
  skip(node: Node | undefined): void;
  /** The file is a program's entry point. */
  entryPoint(): void;
}

export type Rules = Record<string, (node: Node, out: Recorder) => void>;
export type ExpressionRules = Record<string, (node: Node, out: Recorder) => Expression>;

/** One rule for several node types, given with spaces between them. */
export function each<Rule>(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.split(/\s+/).map((type) => [type, rule]));
}
