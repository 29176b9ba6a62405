// Copies a parsed tree straight out of the parser's memory. Queries and cursors cross into WebAssembly for every
// step and cost more than parsing; this costs a tenth. The offsets follow `subtree.h`, `tree.h` and `parser.h` of
// the pinned runtime, and a test holds the result equal to the runtime's own cursor for every grammar.
import type { Language as Grammar, Tree } from 'web-tree-sitter';
import type { Tree as Nodes } from '../languages/language.ts';
import { NO_NODES, Node } from '../languages/node.ts';

const HEAP = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66 };
const LANGUAGE = { fieldCount: 32, longestAliases: 36, fieldSlices: 64, fieldEntries: 68, metadata: 72, aliases: 84 };
const ERROR_SYMBOL = 65535;
/** Deeper nodes are left out, so that recursion over a tree is safe. Hidden nodes cost less stack, and count less. */
const MAX_DEPTH = 700;

export interface ReadTree extends Nodes {
  /** Whether code was left out, as nodes are for their depth. */
  cut: boolean;
}

const addressOf = (wrapper: Tree | Grammar): number => (wrapper as unknown as number[])[0] as number;

const kinds = new WeakMap<Grammar, ('comment' | 'word' | 'mark')[]>();

export function readTree(memory: WebAssembly.Memory, tree: Tree, source: string): ReadTree {
  const u8 = new Uint8Array(memory.buffer);
  const u16 = new Uint16Array(memory.buffer);
  const u32 = new Uint32Array(memory.buffer);
  const byte = (address: number): number => u8[address] as number;
  const half = (address: number): number => u16[address >>> 1] as number;
  const word = (address: number): number => u32[address >>> 2] as number;
  const { types, fields } = tree.language;
  const kindOf =
    kinds.get(tree.language) ??
    types.map((type) => (/(?:^|_)comment$/.test(type) ? 'comment' : /\w/.test(type) ? 'word' : 'mark'));
  kinds.set(tree.language, kindOf);
  const language = addressOf(tree.language);
  const [slices, entries, metadata, aliases] = [
    LANGUAGE.fieldSlices,
    LANGUAGE.fieldEntries,
    LANGUAGE.metadata,
    LANGUAGE.aliases,
  ].map((offset) => word(language + offset)) as [number, number, number, number];
  const hasFields = word(language + LANGUAGE.fieldCount) > 0;
  const longestAliases = half(language + LANGUAGE.longestAliases);

  const fieldAt = (production: number, position: number): number => {
    const first = entries + 4 * half(slices + 4 * production);
    const end = first + 4 * half(slices + 4 * production + 2);
    for (let entry = first; entry < end; entry += 4)
      if (byte(entry + 2) === position && !byte(entry + 3)) return half(entry);
    return 0;
  };

  const root = new Node(
    source,
    0,
    tree.rootNode.type,
    '',
    undefined,
    0,
    source.length,
    1,
    tree.rootNode.endPosition.row + 1,
  );
  const result: ReadTree = { root, nodeCount: 1, comments: [], cut: false };

  // `from` and `fromLine` are where the subtree's padding begins, which is also where its first child's does.
  const readChildren = (
    subtree: number,
    parent: Node,
    outerField: number,
    from: number,
    fromLine: number,
    depth: number,
  ): void => {
    const count = word(subtree + HEAP.childCount);
    const production = half(subtree + HEAP.production);
    let offset = from;
    let line = fromLine;
    let position = 0;
    for (let slot = subtree - 8 * count; slot < subtree; slot += 8) {
      // A small leaf lies in the slot itself, marked by the lowest bit; any other slot holds an address.
      const child = u32[slot >>> 2] as number;
      const inline = child & 1;
      const sizes = u32[(slot + 4) >>> 2] as number;
      const flags = inline ? (child & 255) >> 1 : (u8[child + HEAP.flags] as number);
      const padding = (child + HEAP.padding) >>> 2;
      const size = (child + HEAP.size) >>> 2;
      const start = offset + ((inline ? (sizes >>> 16) & 255 : (u32[padding] as number)) >>> 1);
      const startLine = line + (inline ? (sizes >>> 8) & 15 : (u32[padding + 1] as number));
      const end = start + ((inline ? sizes >>> 24 : (u32[size] as number)) >>> 1);
      const endLine = startLine + (inline ? 0 : (u32[size + 1] as number));
      const extra = flags & 4;
      const alias = extra || !production ? 0 : half(aliases + 2 * (production * longestAliases + position));
      const field = extra ? 0 : (production && hasFields ? fieldAt(production, position) : 0) || outerField;
      const symbol = alias || (inline ? (child >>> 8) & 255 : (u16[(child + HEAP.symbol) >>> 1] as number));
      const hasChildren = !inline && u32[(child + HEAP.childCount) >>> 2] !== 0;
      if (!extra) position++;

      let holder: Node | undefined = parent;
      if (alias || flags & 1) {
        const named = alias ? byte(metadata + 3 * alias + 1) : flags & 2;
        const kind = kindOf[symbol];
        holder = undefined;
        if (named || field || kind === 'word') {
          const type = symbol === ERROR_SYMBOL ? 'ERROR' : (types[symbol] ?? '');
          // A node that takes in its line's newline still ends on that line.
          const last = endLine > startLine && source.charCodeAt(end - 1) === 10 ? endLine - 1 : endLine;
          const node: Node = new Node(
            source,
            result.nodeCount++,
            type,
            fields[field] ?? '',
            parent,
            start,
            end,
            startLine,
            last,
          );
          if (!named) parent.tokens = parent.tokens === NO_NODES ? [node] : [...parent.tokens.slice(-30), node];
          else if (kind === 'comment') result.comments.push(node);
          else {
            holder = node;
            if (parent.children === NO_NODES) parent.children = [node];
            else (parent.children as Node[]).push(node);
          }
        }
      }
      if (hasChildren && holder) {
        if (depth < MAX_DEPTH)
          readChildren(
            child,
            holder,
            holder === parent ? field : 0,
            offset,
            line,
            depth + (holder === parent ? 0.25 : 1),
          );
        else result.cut = true;
      }
      offset = end;
      line = endLine;
    }
  };

  const top = addressOf(tree);
  if (!(byte(top) & 1)) readChildren(word(top), root, 0, 0, 1, 0);
  return result;
}
