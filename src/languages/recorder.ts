// The interface through which a language's rules describe a file. Its methods accept undefined nodes, which occur in
// broken code.
import type { Kind } from '../core/definitions.ts';
import type { Expression } from './expression.ts';
import type { Node } from './node.ts';

export const TRAIT = {
  /** Visible outside its module or package. */
  exported: 1,
  static: 2,
  constructor: 4,
  /** Reading the member calls it. */
  getter: 8,
  /** A runtime or framework may call it implicitly: `main`, decorated functions, special methods and overrides. */
  usedImplicitly: 16,
  /** A test runner runs it. */
  test: 32,
  /** Its result is passed to parameters of the same name, as with a pytest fixture. */
  provider: 64,
  /** A prototype or forward declaration. The definition is preferred to it. */
  prototype: 128,
  /** No other file can name it. */
  local: 256,
  /** One of several declarations of a type, where `Linking.openTypes` is `marked`. */
  partial: 512,
  /** A type that is its own only instance, and may share its name with a class. */
  singleton: 1024,
  /** A member that can also be named without its type, like a member of a C enum. */
  unscoped: 2048,
  /** A field that is never declared, only assigned, as in `self.disk = Disk()`. */
  assigned: 4096,
  /** A field for which a compiler generates a getter and a setter; see `Linking.accessors`. */
  accessors: 8192,
  /** Written in the `#else` of a condition, so that it replaces an earlier definition and does not overload it. */
  alternative: 16384,
  /** A member that only nearby code can name; see `Linking.seesPrivate`. */
  private: 32768,
  /** An exported member that, outside its package, only subtypes can name. */
  protected: 65536,
} as const;

export interface Details {
  /** Replaces the text of the name node. */
  name?: string;
  /** The node that gives the definition's lines, if that is wider, as with `export` or decorators. */
  span?: Node;
  /** Later siblings that belong to the definition, if the grammar separates it from its body. */
  through?: readonly Node[];
  /** The parent definition, if that is not the nearest enclosing one. */
  in?: Node;
  /** A variable's value, a function's signature, or an alias's target. */
  value?: Expression;
  /** The types that it extends or implements, as values. */
  bases?: readonly Expression[];
  /** The type that it adds to without being nested in it, as with a Go method, a Rust `impl` or a Swift extension. */
  owner?: Expression;
  /** The type on whose values it can be called although it is not a member, as with an extension function. */
  receiver?: Expression;
  /** The qualifier of its name, unless it is itself named after the owner. */
  ownerName?: string;
  typeParameters?: readonly TypeParameter[];
  /** A function's parameter types, spelled the same in each of its declarations. They distinguish overloads. */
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
  /** If omitted, the type comes from the function type that the context expects. */
  type?: Expression;
  optional?: boolean;
  /** What a call must write before the argument, where `Linking.labels` is set. */
  label?: string;
  /** It takes all remaining arguments, and `type` is the type of each one. */
  rest?: boolean;
}

export interface Signature {
  parameters: readonly Parameter[];
  /** If omitted, the result is inferred from `returns`. */
  result?: Expression;
  typeParameters?: readonly TypeParameter[];
}

export interface Import {
  /** The name that the import puts in scope. It is `*` for all members, and omitted for a side-effect import. */
  as?: string;
  /** Whether the file re-exports the name. With `only`, the file cannot use the name itself. */
  exported?: 'also' | 'only';
  /** A wildcard import that applies to every file of the project. */
  everywhere?: boolean;
}

export interface Recorder {
  /** Converts the node with the language's `expressions` rules. Each node is converted once. */
  expression(node: Node | undefined): Expression;
  /** Records a use of the name in the node, or of `text`. */
  name(node: Node | undefined, text?: string): Expression;
  /** Like `name`, for languages in which a variable cannot shadow a function. */
  functionName(node: Node | undefined): Expression;
  /** Like `functionName`, but no use is recorded. */
  lookUp(node: Node, text?: string): Expression;
  /** Like `name`, in a position where only a type is allowed. */
  typeName(node: Node | undefined): Expression;
  /** Whether a variable of that name is in scope, judging by the code read so far. */
  isVariable(node: Node): boolean;
  member(of: Expression, name: Node | undefined, text?: string, otherwise?: Expression): Expression;
  /**
   * Records a use of a field as the key of a literal, or as the name of an argument. `of` is the value being built, or
   * the callee. `value` is what the field is set to.
   */
  key(of: Expression, name: Node | undefined, value?: Expression, text?: string): Expression;
  /** Records an assignment to a result of `member`. If the value is a function, calls of that member can reach it. */
  stores(member: Expression, value: Expression): void;
  /** Records a use of a known value under the node's name, as in `super(...)`. */
  use(node: Node | undefined, value: Expression, text?: string): Expression;
  /** Records a use of a value whose name is not written, such as an operator's function, at the position of `at`. */
  implied(at: Node | undefined, value: Expression, name: string): Expression;
  /**
   * Records a call. Calling a type constructs it. Pass the arguments if overloads, generics or callback types depend on
   * them.
   */
  call(callee: Expression, args?: readonly Node[]): Expression;
  /** An instance of the enclosing type, that type itself, and an instance of its bases. */
  self(node: Node): Expression;
  selfType(node: Node): Expression;
  super(node: Node): Expression;
  /** The value that a provider of this name, such as a pytest fixture, supplies. */
  provided(name: Node): Expression;

  /** Opens a scope on the node, binds the parameters in it, and returns the function as a value. */
  function(node: Node, signature: Signature): Expression;
  /** One parameter of the function type that the node's context expects. */
  parameter(node: Node, index: number): Expression;
  /** The type that the node's context expects. */
  expected(node: Node): Expression;
  /** Records that the enclosing function returns the node's value. */
  returns(node: Node | undefined, value?: Expression): void;
  /** Records that the node's context expects a value of this type. */
  expect(node: Node | undefined, type: Expression): void;

  /**
   * Records a definition, to which the nodes below `node` belong, and returns it as a value. A function inside a type
   * is a method.
   */
  define(node: Node, name: Node | undefined, kind: Kind, details?: Details): Expression;
  /** Below the node, a bare name may be a member of the value. */
  implicit(node: Node, value: Expression): void;
  /** Opens a block scope on the node. */
  scope(node: Node): void;
  /**
   * Declares or assigns a variable. The options are:
   * - `after`: the node after which the binding holds. The default is the name itself.
   * - `declared`: the value is the variable's stated type.
   * - `assigned`: this is only an assignment, and any declaration is elsewhere.
   * - `text`: the name, if it is not written in the code.
   * - `function`: the variable has the scope of the enclosing function.
   * - `in`: the variable has a new scope on that node.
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
  /** Records a member of the enclosing type that has no definition of its own, such as a position in a tuple struct. */
  unnamedField(node: Node, name: string, value: Expression): void;
  /** Uses below the node count as imports. */
  import(node: Node, value: Expression, how?: Import): void;
  export(name: string, value: Expression): void;
  /** Top-level definitions below the node lie in this namespace, with dots between its parts. Nested calls add parts. */
  namespace(node: Node, name: string): void;
  /** Marks prose that the grammar does not treat as a comment, such as a docstring. */
  comment(node: Node): void;
  /** Marks a line that belongs to the definition below it, such as an attribute outside that definition's node. */
  attribute(node: Node): void;
  /** Skips a node that only looks like an expression: a label, a key, or the name of a keyword argument. */
  skip(node: Node | undefined): void;
  /** Marks the file as a program's entry point. */
  entryPoint(): void;
}

export type Rules = Record<string, (node: Node, out: Recorder) => void>;
export type ExpressionRules = Record<string, (node: Node, out: Recorder) => Expression>;

/** Uses one rule for several node types, which are separated by spaces. */
export function each<Rule>(types: string, rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.split(/\s+/).map((type) => [type, rule]));
}
