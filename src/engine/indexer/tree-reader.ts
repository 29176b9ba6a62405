// Copies a parsed tree straight out of the parser's memory. Queries and cursors cross into WebAssembly for every
// step and cost more than parsing; this costs a tenth. The offsets follow `subtree.h`, `tree.h` and `parser.h` of
// the pinned runtime, and a test holds the result equal to the runtime's own cursor for every grammar.
import type { Language as Grammar, Tree } from 'web-tree-sitter';
import type { Tree as Nodes } from '../../languages/language.ts';
import { Node } from '../../languages/node.ts';

/** Offsets in a subtree's data, in words of four bytes. The production is the upper half of its word. */
const HEAP = { padding: 1, size: 4, childCount: 9, symbol: 10, flags: 11, production: 16 };
const LANGUAGE = {
  productionCount: 28,
  fieldCount: 32,
  longestProduction: 36,
  fieldSlices: 64,
  fieldEntries: 68,
  metadata: 72,
  aliases: 84,
};
const ERROR_SYMBOL = 65535;
/** Deeper nodes are left out, so that recursion over a tree is safe. A hidden node counts 1, and any other 4. */
const MAX_DEPTH = 2800;
const MAX_TOKENS = 31;

export interface ReadTree extends Nodes {
  /** Whether code was left out, for example because it is nested too deeply. */
  cut: boolean;
}

const addressOf = (wrapper: Tree | Grammar): number => (wrapper as unknown as number[])[0] as number;

const [MARK, WORD, COMMENT] = [0, 1, 2];

/** A grammar's tables for its symbols, and for each position in a production. */
interface Tables {
  types: readonly string[];
  fields: readonly string[];
  kinds: Uint8Array;
  /** The length of its longest production. */
  width: number;
  aliases: Uint16Array;
  fieldIds: Uint16Array;
  isNamed: Uint8Array;
}

/** Rules compare these names millions of times. A property key is compared with a literal by address, not by its text. */
const interned = (name: string | null | undefined): string => Object.keys({ [name ?? '']: true })[0] as string;

const known = new WeakMap<Grammar, Tables>();

function tablesOf(grammar: Grammar, buffer: ArrayBuffer): Tables {
  const view = new DataView(buffer);
  const word = (offset: number): number => view.getUint32(addressOf(grammar) + offset, true);
  const half = (address: number): number => view.getUint16(address, true);
  const width = half(addressOf(grammar) + LANGUAGE.longestProduction);
  const productions = word(LANGUAGE.productionCount);
  const fieldIds = new Uint16Array(productions * width);
  for (let production = 1; word(LANGUAGE.fieldCount) > 0 && production < productions; production++) {
    const slice = word(LANGUAGE.fieldSlices) + 4 * production;
    for (let index = half(slice + 2) - 1; index >= 0; index--) {
      const entry = word(LANGUAGE.fieldEntries) + 4 * (half(slice) + index);
      const isInherited = view.getUint8(entry + 3);
      if (!isInherited) fieldIds[production * width + view.getUint8(entry + 2)] = half(entry);
    }
  }
  const { types, fields } = grammar;
  return {
    types: Array.from(types, interned),
    fields: Array.from(fields, interned),
    kinds: Uint8Array.from(types, (type = '') =>
      /(?:^|_)comment$/.test(type) ? COMMENT : /\w/.test(type) ? WORD : MARK,
    ),
    width,
    aliases: new Uint16Array(buffer, word(LANGUAGE.aliases), productions * width).slice(),
    fieldIds,
    isNamed: Uint8Array.from(types, (_, symbol) => view.getUint8(word(LANGUAGE.metadata) + 3 * symbol + 1)),
  };
}

class Reader implements ReadTree {
  readonly root: Node;
  readonly comments: Node[] = [];
  nodeCount = 1;
  cut = false;
  readonly #words: Int32Array;
  readonly #tables: Tables;
  readonly #source: string;
  /** Stacks for the nodes that are being read. Each then gets lists of the exact size, where a push would reserve 17. */
  readonly #children: Node[] = [];
  readonly #tokens: Node[] = [];

  constructor(buffer: ArrayBuffer, tree: Tree, source: string) {
    this.#words = new Int32Array(buffer);
    this.#tables = known.get(tree.language) ?? tablesOf(tree.language, buffer);
    known.set(tree.language, this.#tables);
    this.#source = source;
    const { type, endPosition } = tree.rootNode;
    this.root = new Node(source, 0, type, '', undefined, 0, source.length, 1, endPosition.row + 1);
    const top = this.#words[addressOf(tree) >> 2] as number;
    if (!(top & 1)) this.#fill(top >> 2, this.root, 0, 1, 0);
  }

  #fill(subtree: number, node: Node, from: number, fromLine: number, depth: number): void {
    const children = this.#children;
    const tokens = this.#tokens;
    const firstChild = children.length;
    const firstToken = tokens.length;
    this.#readChildren(subtree, node, 0, from, fromLine, depth);
    if (children.length > firstChild) node.children = children.splice(firstChild);
    if (tokens.length > firstToken) node.tokens = tokens.splice(firstToken);
    if (node.tokens.length > MAX_TOKENS) node.tokens = node.tokens.slice(-MAX_TOKENS);
  }

  /** `from` and `fromLine` are where the subtree's padding begins, which is also where its first child's does. */
  #readChildren(
    subtree: number,
    parent: Node,
    outerField: number,
    from: number,
    fromLine: number,
    depth: number,
  ): void {
    const words = this.#words;
    const { width, aliases, fieldIds, isNamed, kinds } = this.#tables;
    const production = (words[subtree + HEAP.production] as number) >>> 16;
    let step = production * width;
    let offset = from;
    let line = fromLine;
    for (let slot = subtree - 2 * (words[subtree + HEAP.childCount] as number); slot < subtree; slot += 2) {
      // A small leaf lies in the slot itself, marked by the lowest bit; any other slot holds an address.
      const head = words[slot] as number;
      const child = head >> 2;
      const sizes = words[slot + 1] as number;
      const inline = head & 1;
      const flags = inline ? head >> 1 : (words[child + HEAP.flags] as number);
      const start = offset + ((inline ? (sizes >>> 16) & 255 : (words[child + HEAP.padding] as number)) >> 1);
      const startLine = line + (inline ? (sizes >>> 8) & 15 : (words[child + HEAP.padding + 1] as number));
      const end = start + ((inline ? sizes >>> 24 : (words[child + HEAP.size] as number)) >> 1);
      const endLine = startLine + (inline ? 0 : (words[child + HEAP.size + 1] as number));
      const extra = flags & 4;
      const alias = extra || !production ? 0 : (aliases[step] as number);
      const field = extra ? 0 : (production && (fieldIds[step] as number)) || outerField;
      const symbol = alias || (inline ? (head >>> 8) & 255 : (words[child + HEAP.symbol] as number) & 0xffff);
      if (!extra) step++;

      let holder: Node | undefined = parent;
      if (alias || flags & 1) {
        const named = alias ? (isNamed[alias] as number) : flags & 2;
        const isKept = named || field || kinds[symbol] === WORD;
        holder = isKept ? this.#add(parent, symbol, named, field, start, end, startLine, endLine) : undefined;
      }
      if (holder && !inline && words[child + HEAP.childCount] !== 0) {
        if (depth >= MAX_DEPTH) this.cut = true;
        else if (holder === parent) this.#readChildren(child, holder, field, offset, line, depth + 1);
        else this.#fill(child, holder, offset, line, depth + 4);
      }
      offset = end;
      line = endLine;
    }
  }

  /** Returns the node if it may have children. */
  #add(
    parent: Node,
    symbol: number,
    named: number,
    field: number,
    start: number,
    end: number,
    startLine: number,
    endLine: number,
  ): Node | undefined {
    const { types, fields, kinds } = this.#tables;
    const source = this.#source;
    const type = symbol === ERROR_SYMBOL ? 'ERROR' : (types[symbol] as string);
    // A node that includes its line's newline still ends on that line.
    const last = endLine > startLine && source.charCodeAt(end - 1) === 10 ? endLine - 1 : endLine;
    const node = new Node(source, this.nodeCount++, type, fields[field] ?? '', parent, start, end, startLine, last);
    if (!named) this.#tokens.push(node);
    else if (symbol !== ERROR_SYMBOL && kinds[symbol] === COMMENT) this.comments.push(node);
    else {
      this.#children.push(node);
      return node;
    }
    return undefined;
  }
}

export function readTree(memory: WebAssembly.Memory, tree: Tree, source: string): ReadTree {
  return new Reader(memory.buffer, tree, source);
}
