// Builds the one syntax tree of a file that embeds other languages. `languages/host.ts` describes the idea.
import { lineStartsOf } from '../../core/text.ts';
import type { EmbedOptions, Host, HostFile, Mark, Range } from '../../languages/host.ts';
import type { Language, Meaning, Tree } from '../../languages/language.ts';
import { Node } from '../../languages/node.ts';
import type { Recorder } from '../../languages/recorder.ts';
import { languageOf } from '../../languages/registry.ts';

/** A place where a file could not be read. */
export interface Problem {
  line: number;
  cause: string;
}

export interface ParsedTree extends Tree {
  hasError?: boolean;
  /** Whether code was left out. */
  cut?: boolean;
}

export interface HostTree extends ParsedTree {
  /** The rules for the host's own nodes. */
  meaning: Meaning;
  errors: readonly Problem[];
  unreadParts: readonly Problem[];
}

type Parse = (language: Language, text: string) => Promise<ParsedTree | undefined>;
type Rule = (node: Node, out: Recorder) => void;

const HOST_NODE = 'host';

class TreeBuilder implements HostFile, HostTree {
  readonly text: string;
  readonly name: string;
  readonly root: Node;
  readonly comments: Node[] = [];
  readonly meanings: Meaning[] = [];
  readonly marks: Mark[] = [];
  readonly errors: Problem[] = [];
  readonly unreadParts: Problem[] = [];
  readonly meaning: Meaning = {
    rules: { [HOST_NODE]: (node, out) => this.#rules.get(node)?.(node, out) },
    expressions: {},
  };
  readonly #rules = new Map<Node, Rule>();
  readonly #lineStarts: number[];
  readonly #parse: Parse;

  constructor(text: string, name: string, parse: Parse) {
    this.text = text;
    this.name = name;
    this.#parse = parse;
    this.#lineStarts = lineStartsOf(text);
    this.root = this.#create(HOST_NODE, '', undefined, { start: 0, end: text.length }, this.meaning);
  }

  get nodeCount(): number {
    return this.meanings.length;
  }

  get hasError(): boolean {
    return this.errors.length > 0;
  }

  add(parent: Node, range: Range, rule?: Rule): Node {
    const node = this.#create(HOST_NODE, '', parent, range, this.meaning);
    if (rule) this.#rules.set(node, rule);
    return appendTo(parent, node);
  }

  async embed(
    parent: Node,
    wanted: Language | string,
    range: Range,
    { code = this.text.slice(range.start, range.end), wrap: [before, after] = ['', ''] }: EmbedOptions = {},
  ): Promise<Node | undefined> {
    const language = typeof wanted === 'string' ? languageOf(wanted) : wanted;
    const meaning = language.grammar ?? language.reader;
    if (!meaning) return undefined;
    this.mark(range, 'code');
    const tree = await this.#parse(language, before + code + after);
    if (!tree || tree.cut) this.unread(range.start, `the ${language.name} is too costly to parse`);
    if (!tree) return undefined;

    // What lies in the wrapping text is given the nearest place inside the range.
    const inFile = (offset: number): number =>
      Math.max(range.start, Math.min(range.end, range.start + offset - before.length));
    const placeOf = ({ start, end }: Range): Range => ({ start: inFile(start), end: inFile(end) });
    const copy = (original: Node, holder: Node): Node => {
      const node = this.#create(original.type, original.fieldName, holder, placeOf(original), meaning);
      if (original.tokens.length > 0) node.tokens = original.tokens.map((token) => copy(token, node));
      if (original.children.length > 0) node.children = original.children.map((child) => copy(child, node));
      return node;
    };
    for (const comment of tree.comments) this.comment(placeOf(comment));
    for (const offset of tree.errorOffsets ?? []) this.error(inFile(offset), `the ${language.name} does not parse`);
    return appendTo(parent, copy(tree.root, parent));
  }

  comment(range: Range): void {
    this.comments.push(this.#create('comment', '', this.root, range, this.meaning));
  }

  mark({ start, end }: Range, role: Mark['role']): void {
    this.marks.push({ start, end, role });
  }

  error(offset: number, cause: string): void {
    this.errors.push({ line: this.#lineAt(offset), cause });
  }

  unread(offset: number, cause: string): void {
    this.unreadParts.push({ line: this.#lineAt(offset), cause });
  }

  #create(type: string, field: string, parent: Node | undefined, { start, end }: Range, meaning: Meaning): Node {
    const id = this.meanings.push(meaning) - 1;
    const lastLine = this.#lineAt(Math.max(start, end - 1));
    return new Node(this.text, id, type, field, parent, start, end, this.#lineAt(start), lastLine);
  }

  #lineAt(offset: number): number {
    let [low, high] = [0, this.#lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function appendTo(parent: Node, child: Node): Node {
  // Nodes without children share one empty list.
  if (parent.children.length === 0) parent.children = [child];
  else (parent.children as Node[]).push(child);
  return child;
}

export async function readHost(host: Host, text: string, path: string, parse: Parse): Promise<HostTree> {
  const tree = new TreeBuilder(text, host.nameOf?.(path) ?? '', parse);
  await host.read(tree);
  tree.comments.sort((a, b) => a.start - b.start);
  // In a malformed file, what looks like prose may be code.
  if (tree.hasError) tree.marks.length = 0;
  tree.errors.sort((a, b) => a.line - b.line);
  return tree;
}
