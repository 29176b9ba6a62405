// Walks a tree with its language's rules, and records the definitions, uses and imports that they report.
import { isTitle, isType, type Kind } from '../../../core/definitions.ts';
import {
  type Expression,
  either,
  foreign,
  guess,
  labelled,
  OP,
  type Op,
  typeVariable,
  UNKNOWN,
} from '../../../languages/expression.ts';
import type { Linking, Meaning, Tree } from '../../../languages/language.ts';
import type { Node } from '../../../languages/node.ts';
import type {
  Details,
  ExpressionRules,
  Import,
  Recorder,
  Rules,
  Signature,
  TypeParameter,
} from '../../../languages/recorder.ts';
import { type Draft, Drafts } from './drafts.ts';
import { type Scope, Scopes } from './scopes.ts';

/** An expression whose meaning depends on its place in the file. */
export interface Placed extends Expression {
  node: Node;
  skipVariables?: boolean;
  isType?: boolean;
  /** Its name is not written at its node. */
  isImplied?: boolean;
  /** For a name among a type's bases: the node outside that type, from which members are looked up. */
  outside?: Node;
  /** The call of which it is the callee. */
  call?: Expression;
  draft?: Draft;
  scope?: Scope;
  /** Its position in the `ExpressionTable`, or `NOT_STORED`. */
  id: number;
}

export const NOT_STORED = -1;

export interface Imported extends Import {
  node: Node;
  value: Expression;
}

const MAX_RETURNS = 4;
const placed = (op: Op, node: Node, label: string | number = 0, operands = UNKNOWN.operands): Placed => ({
  op,
  label,
  operands,
  node,
  // All fields are set so that every such object has one shape, which keeps the code that reads them optimised.
  call: undefined,
  skipVariables: false,
  isType: false,
  isImplied: false,
  outside: undefined,
  draft: undefined,
  scope: undefined,
  id: NOT_STORED,
});

function placeOutside(expression: Expression, outside: Node | undefined): void {
  if (expression.op === OP.name) (expression as Placed).outside = outside;
  for (const operand of expression.operands) placeOutside(operand, outside);
}

interface Handlers {
  rule?: Rules[string];
  expression?: ExpressionRules[string];
  after?: Rules[string];
}

const tables = new WeakMap<Meaning, Map<string, Handlers>>();

/** Merges a grammar's three tables, so that a node costs one lookup. */
function handlersOf(grammar: Meaning): Map<string, Handlers> {
  const { rules, expressions, after = {} } = grammar;
  const entryOf = (type: string): [string, Handlers] => [
    type,
    { rule: rules[type], expression: expressions[type], after: after[type] },
  ];
  const handlers = tables.get(grammar) ?? new Map([rules, expressions, after].flatMap(Object.keys).map(entryOf));
  tables.set(grammar, handlers);
  return handlers;
}

export class Recording implements Recorder {
  readonly scopes: Scopes;
  readonly drafts: Drafts;
  readonly uses: Placed[] = [];
  /** Each key of a literal, or member, that is given a value. */
  readonly stored: { key: Placed; value: Expression }[] = [];
  readonly imports: Imported[] = [];
  readonly exports: [string, Expression][] = [];
  readonly namespaces = new Map<Node, string>();
  readonly expectations = new Map<Node, Expression>();
  readonly comments: Node[];
  readonly marks: Tree['marks'];
  readonly attributes: Node[] = [];
  /** The names that declare or assign local variables and parameters. */
  readonly variables: { node: Node; scope: Scope }[] = [];
  isEntryPoint = false;
  hasImplicit = false;
  readonly #handlers: ReadonlyMap<string, Handlers>;
  readonly #meanings: Tree['meanings'];
  readonly #linking: Linking | undefined;
  readonly #converted: (Expression | undefined)[];

  constructor({ root, nodeCount, comments, meanings, marks }: Tree, grammar: Meaning, linking: Linking | undefined) {
    this.scopes = new Scopes(root, nodeCount);
    this.drafts = new Drafts(nodeCount);
    this.comments = comments;
    this.marks = marks;
    this.#handlers = handlersOf(grammar);
    this.#meanings = meanings;
    this.#linking = linking;
    this.#converted = new Array(nodeCount);
    this.#visit(root);
    this.drafts.defineAssignedFields();
  }

  #handlersFor({ id, type }: Node): Handlers | undefined {
    const meaning = this.#meanings?.[id];
    return (meaning ? handlersOf(meaning) : this.#handlers).get(type);
  }

  #visit(node: Node): void {
    const handlers = this.#handlersFor(node);
    handlers?.rule?.(node, this);
    if (handlers?.expression) this.#converted[node.id] ??= handlers.expression(node, this);
    const { children } = node;
    for (let index = 0; index < children.length; index++) this.#visit(children[index] as Node);
    handlers?.after?.(node, this);
  }

  expression(node: Node | undefined): Expression {
    if (!node) return UNKNOWN;
    let expression = this.#converted[node.id];
    if (!expression) {
      expression = this.#handlersFor(node)?.expression?.(node, this) ?? UNKNOWN;
      this.#converted[node.id] = expression;
    }
    return expression;
  }

  #use(op: Op, node: Node | undefined, text: string | undefined, operands?: readonly Expression[]): Expression {
    if (!node) return UNKNOWN;
    const use = placed(op, node, text ?? node.text, operands);
    this.uses.push(use);
    this.#converted[node.id] ??= use;
    return use;
  }

  name(node: Node | undefined, text?: string): Expression {
    const known = node && text === undefined && node.type !== 'match' ? this.#converted[node.id] : undefined;
    return known?.op === OP.name ? known : this.#use(OP.name, node, text);
  }

  functionName(node: Node | undefined): Expression {
    if (!node) return UNKNOWN;
    const name = this.name(node) as Placed;
    name.skipVariables = true;
    return name;
  }

  lookUp(node: Node, text = node.text): Expression {
    const name = placed(OP.name, node, text);
    name.skipVariables = true;
    return name;
  }

  typeName(node: Node | undefined): Expression {
    if (!node) return UNKNOWN;
    const name = this.functionName(node) as Placed;
    name.isType = true;
    return name;
  }

  isVariable(node: Node): boolean {
    const kind = this.scopes.holding(node, node.text)?.bindings.get(node.text)?.[0]?.kind;
    return kind === 'declared' || kind === 'assigned';
  }

  member(of: Expression, name: Node | undefined, text?: string, otherwise?: Expression): Expression {
    return this.#use(OP.member, name, text, otherwise ? [of, otherwise] : [of]);
  }

  key(of: Expression, name: Node | undefined, value?: Expression, text?: string): Expression {
    const key = this.#use(OP.key, name, text, [of]);
    if (value) this.stores(key, value);
    return key;
  }

  stores(member: Expression, value: Expression): void {
    if ('node' in member) this.stored.push({ key: member as Placed, value });
  }

  use(node: Node | undefined, value: Expression, text?: string): Expression {
    return this.#use(OP.union, node, text, [value]);
  }

  implied(at: Node | undefined, value: Expression, name: string): Expression {
    if (!at) return UNKNOWN;
    const use = placed(OP.union, at, name, [either(value)]);
    use.isImplied = true;
    this.uses.push(use);
    return use;
  }

  call(callee: Expression, args?: readonly Node[]): Expression {
    // `new Box<T>()` names its type as a value.
    const target = callee.op === OP.instance ? (callee.operands[0] ?? UNKNOWN) : callee;
    const operands = new Array<Expression>(1 + (args?.length ?? 0));
    operands[0] = target;
    const call = { op: OP.call, label: args ? 1 : 0, operands, id: NOT_STORED };
    if ('node' in target) (target as Placed).call ??= call;
    for (let index = 0; args && index < args.length; index++) {
      const node = args[index] as Node;
      if (node.children.length > 0 && !this.expectations.has(node))
        this.expectations.set(node, { op: OP.argument, label: index, operands: [target] });
      operands[index + 1] = this.expression(node);
    }
    return target === callee ? call : callee;
  }

  self(node: Node): Expression {
    return placed(OP.self, node);
  }

  selfType(node: Node): Expression {
    return placed(OP.selfType, node);
  }

  super(node: Node): Expression {
    return placed(OP.super, node);
  }

  provided(name: Node): Expression {
    return this.#use(OP.provided, name, undefined);
  }

  #bindTypeParameters(node: Node, parameters: readonly TypeParameter[] = []): void {
    for (const { name, bound, declaredElsewhere } of parameters) {
      if (declaredElsewhere) continue;
      this.bind(name, typeVariable(name?.text ?? '', bound), { declared: true, in: node });
    }
  }

  function(node: Node, { parameters, result, typeParameters }: Signature): Expression {
    const scope = this.scopes.open(node);
    scope.function = { returned: [], result };
    this.#bindTypeParameters(node, typeParameters);
    parameters.forEach(({ name, type, rest }, index) => {
      const value = rest ? foreign('', type ?? UNKNOWN) : (type ?? this.parameter(node, index));
      this.bind(name, value, { declared: type !== undefined, in: node });
    });
    const required = parameters.filter(({ optional, rest }) => !optional && !rest).length;
    const label = 2 * required + Number(parameters.some(({ rest }) => rest));
    const types = parameters.map(({ type = UNKNOWN, label, optional, rest }) =>
      label === undefined ? type : labelled(`${label}${rest ? '*' : optional ? '?' : ''}`, type),
    );
    const value = placed(OP.function, node, label, types);
    value.scope = scope;
    return value;
  }

  parameter(node: Node, index: number): Expression {
    return placed(OP.parameter, node, index);
  }

  expected(node: Node): Expression {
    return placed(OP.expected, node);
  }

  returns(node: Node | undefined, value?: Expression): void {
    const enclosing = this.scopes.functionAt(node?.parent).function;
    if (!node || !enclosing) return;
    if (enclosing.result) this.expect(node, enclosing.result);
    else if (enclosing.returned.length < MAX_RETURNS) enclosing.returned.push(value ?? this.expression(node));
  }

  expect(node: Node | undefined, type: Expression): void {
    if (node) this.expectations.set(node, type);
  }

  define(node: Node, name: Node | undefined, kind: Kind, details: Details = {}): Expression {
    if (!name || !(details.name ?? name.text)) return UNKNOWN;
    const outer = this.drafts.at(details.in ?? node.parent);
    const draft = this.drafts.add(node, name, kind, details);
    const value = placed(OP.definition, node);
    value.draft = draft;
    for (const header of [...(details.bases ?? []), details.owner ?? UNKNOWN, details.receiver ?? UNKNOWN])
      placeOutside(header, node.parent);
    if (details.name === undefined) this.skip(name);
    this.#bindTypeParameters(node, details.typeParameters);
    const scope = this.scopes.at(node.parent);
    const isLocal =
      !details.in && scope.node.id > (outer?.node.id ?? 0) && this.scopes.functionAt(node.parent) !== this.scopes.file;
    const isMember = !isLocal && outer && isType(outer.kind) && !this.scopes.at(outer.node).function;
    // The linker finds these by their namespace, together with their overloads in other files.
    const isShared = this.#linking?.visibility === 'namespace' && (!outer || outer.kind === 'module');
    if (!details.unbound && !details.owner && !isTitle(kind) && !isMember && !isShared) {
      this.scopes.add(scope, draft.name, {
        value,
        kind: 'definition',
        from: node.start,
        block: this.#blockOf(node, scope),
      });
    }
    return value;
  }

  implicit(node: Node, value: Expression): void {
    this.scopes.open(node).implicit = value;
    this.hasImplicit = true;
  }

  scope(node: Node): void {
    this.scopes.open(node);
  }

  /** Returns the block that contains the node. Every grammar has "block" or "body" in the names of such nodes. */
  #blockOf(node: Node, scope: Scope): Node | undefined {
    let block = node.parent;
    while (block && block !== scope.node && !/block|body|statements|compound|then/.test(block.type))
      block = block.parent;
    return block === scope.node || (block?.parent === scope.node && scope.function) ? undefined : block;
  }

  bind(name: Node | undefined, value: Expression, how: Parameters<Recorder['bind']>[2] = {}): void {
    if (!name) return;
    const text = how.text ?? name.text;
    const own = how.in ? this.scopes.open(how.in) : how.function ? this.scopes.functionAt(name) : this.scopes.at(name);
    const scope = how.assigned ? this.scopes.holding(name, text) : own;
    if (!how.assigned && !how.text && !(how.in && how.in.start > name.start)) this.skip(name);
    if (!scope) return;
    if (!how.text) this.variables.push({ node: name, scope });
    const block = how.in ? undefined : this.#blockOf(name, scope);
    const kind = how.declared ? 'declared' : 'assigned';
    this.scopes.add(scope, text, {
      value: how.assigned ? guess([value]) : value,
      kind,
      from: how.text ? name.start : (how.after ?? name).end,
      isVisibleOnlyAfter: !!how.after && !how.function && !how.assigned,
      block,
    });
  }

  field(name: Node | undefined, value: Expression, { text, ...how }: Parameters<Recorder['field']>[2] = {}): void {
    if (name) this.drafts.typeAt(name)?.fields.push({ name: text ?? name.text, value, node: name, ...how });
  }

  unnamedField(node: Node, name: string, value: Expression): void {
    this.drafts.typeAt(node)?.fields.push({ name, value });
  }

  import(node: Node, value: Expression, how: Import = {}): void {
    this.imports.push({ node, value, ...how });
    if (!how.as || how.as === '*') return;
    if (how.exported) this.export(how.as, value);
    if (how.exported !== 'only')
      this.scopes.add(this.scopes.at(node), how.as, { value, kind: 'import', from: node.start });
  }

  export(name: string, value: Expression): void {
    this.exports.push([name, value]);
  }

  namespace(node: Node, name: string): void {
    this.namespaces.set(node, name);
  }

  comment(node: Node): void {
    this.comments.push(node);
  }

  attribute(node: Node): void {
    this.attributes.push(node);
  }

  skip(node: Node | undefined): void {
    if (node) this.#converted[node.id] ??= UNKNOWN;
  }

  entryPoint(): void {
    this.isEntryPoint = true;
  }
}
