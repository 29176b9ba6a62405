// Turns a grammar's tree into the shared `Code` tree, by the rules that a language's `code.ts` gives.
import { type Code, childrenOf, descendantsOf, type Shape } from './code.ts';
import type { Node } from './node.ts';

/** Rules by node type. If a node has no rule, or its rule returns undefined, it becomes a block of its children. */
export type CodeRules = Record<string, (node: Node, build: CodeBuilder) => Code | undefined>;

/** Generated code may nest deeper than the stack allows. */
const MAX_DEPTH = 300;

export class CodeBuilder {
  readonly #path: string;
  readonly #rules: CodeRules;
  #depth = 0;

  constructor(path: string, rules: CodeRules) {
    this.#path = path;
    this.#rules = rules;
  }

  file(root: Node): Code {
    const file = this.make(root, { kind: 'block', items: this.all(root.children) });
    for (const outer of [file, ...descendantsOf(file)]) for (const child of childrenOf(outer)) child.parent = outer;
    return file;
  }

  make(node: Node | undefined, shape: Shape, name = node): Code {
    const { startLine = 1, endLine = 1, end = 0 } = node ?? {};
    return { ...shape, path: this.#path, startLine, endLine, end, line: name?.startLine ?? startLine };
  }

  code(node: Node | undefined): Code {
    if (!node || this.#depth > MAX_DEPTH) return this.block(node, []);
    this.#depth++;
    const code = this.#rules[node.type]?.(node, this) ?? this.block(node, this.all(node.children));
    this.#depth--;
    return code;
  }

  optional(node: Node | undefined): Code | undefined {
    return node && this.code(node);
  }

  all(nodes: readonly Node[] | undefined): Code[] {
    return (nodes ?? []).map((node) => this.code(node));
  }

  block(node: Node | undefined, items: Code[], isConditional = false): Code {
    return this.make(node, { kind: 'block', items, isConditional });
  }

  text(node: Node | undefined, text = node?.text ?? ''): Code {
    return this.make(node, { kind: 'text', text });
  }

  name(node: Node | undefined, name = node?.text ?? ''): Code {
    return this.make(node, { kind: 'name', name });
  }

  member(node: Node, of: Code, name: Node | undefined, text = name?.text ?? ''): Code {
    return this.make(node, { kind: 'member', of, name: text }, name);
  }

  call(node: Node, callee: Code, args: Code[]): Code {
    return { ...this.make(node, { kind: 'call', callee, args }), line: callee.line };
  }

  list(node: Node | undefined, items: Code[]): Code {
    return this.make(node, { kind: 'list', items });
  }

  pair(node: Node, key: string | Code, value: Code): Code {
    return this.make(node, { kind: 'pair', key: typeof key === 'string' ? this.text(node, key) : key, value });
  }

  concat(node: Node, parts: Code[]): Code {
    return this.make(node, { kind: 'concat', parts });
  }

  choice(node: Node, options: Code[]): Code {
    return this.make(node, { kind: 'choice', options });
  }

  assign(node: Node, target: Code, details: Omit<Extract<Shape, { kind: 'assign' }>, 'kind' | 'target'>): Code {
    return { ...this.make(node, { kind: 'assign', target, ...details }), line: target.line };
  }

  returns(node: Node | undefined, value = this.code(node)): Code {
    return this.make(node, { kind: 'return', value });
  }

  /** Binds the name to the module, or to one of its members. */
  import(node: Node, name: string, specifier: string, member?: string): Code {
    const module = this.make(node, { kind: 'module', specifier });
    return this.assign(node, this.name(node, name), {
      value: member === undefined ? module : this.member(node, module, node, member),
    });
  }

  loopVariable(variable: Node | undefined, list: Node | undefined): Code {
    const value = this.make(list, { kind: 'element', of: this.code(list) });
    return list ? this.assign(list, this.name(variable), { value, declares: true }) : value;
  }

  /** `list.append(…)` as an assignment, so that later uses of the list see what was added. */
  append(node: Node, list: Node | undefined, added: Code): Code {
    return this.assign(node, this.code(list), { value: this.concat(node, [this.code(list), added]) });
  }

  /** A string literal. All grammars name its plain parts "content" or "fragment". */
  string(node: Node): Code {
    const parts = node.children.flatMap((part): Code[] => {
      if (/content|fragment/.test(part.type) && part.children.length === 0) return [this.text(part)];
      if (/content|escape/.test(part.type)) return [this.text(part, part.text.replace(/\\([\\'"`/])/g, '$1'))];
      return /_(?:start|end|quote)$/.test(part.type) ? [] : [this.code(part)];
    });
    const texts = parts.flatMap((part) => (part.kind === 'text' ? [part.text] : []));
    return texts.length === parts.length ? this.text(node, texts.join('')) : this.concat(node, parts);
  }

  /** A format string, whose placeholders take the arguments in turn. */
  format(node: Node, [template, ...args]: Code[], placeholder: RegExp): Code | undefined {
    if (template?.kind !== 'text') return undefined;
    const parts = template.text
      .split(placeholder)
      .flatMap((text, index) => [
        ...(index > 0 ? [args[index - 1] ?? this.code(undefined)] : []),
        this.text(node, text),
      ]);
    return this.concat(node, parts);
  }
}

/** Rules that most languages need for some of their node types. */
export const COMMON = {
  string: (node, build) => build.string(node),
  literal: (node, build) => build.text(node),
  name: (node, build) => build.name(node),
  self: (node, build) => build.make(node, { kind: 'self' }),
  first: (node, build) => build.code(node.first),
  last: (node, build) => build.code(node.last),
  list: (node, build) => build.list(node, build.all(node.children)),
  spread: (node, build) => build.make(node, { kind: 'spread', of: build.code(node.first) }),
  returns: (node, build) => build.returns(node, build.code(node.first)),
  conditional: (node, build) => build.block(node, build.all(node.children), true),
  ternary: (node, build) => build.choice(node, build.all(node.children.slice(1))),
  binary(node, build) {
    const operator = node.field('operator')?.text ?? '';
    if (operator === '+') return build.concat(node, build.all(node.children));
    return ['||', '??', 'or'].includes(operator) ? build.choice(node, build.all(node.children)) : undefined;
  },
} satisfies CodeRules;
