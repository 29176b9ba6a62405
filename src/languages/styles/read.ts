// Reads CSS, SCSS and Less by their braces and semicolons, which is all that the three have in common.
import { partitionPoint } from '../../core/binary-search.ts';
import { lineStartsOf } from '../../core/text.ts';
import type { Tree } from '../language.ts';
import { Node } from '../node.ts';

/**
 * Comments, strings, `url(…)` and interpolation are matched whole, since their braces and semicolons are not syntax.
 */
const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|$)|(?<![:\w])\/\/.*|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|url\([^)"'\n]*\)|[#@]\{[^{}\n]*\}|[{};]/g;
const MAX_DEPTH = 50;

interface Block {
  start: number;
  /** Where its selector or its at-rule ends. */
  headEnd: number;
  end: number;
  /** The nested blocks and declarations. A declaration has none. */
  inner?: Block[];
}

/** `errorOffsets` are those of the braces that have no partner. */
function blocksOf(source: string): { blocks: Block[]; comments: [number, number][]; errorOffsets: number[] } {
  const file: Block = { start: 0, headEnd: 0, end: source.length, inner: [] };
  const [open, comments]: [Block[], [number, number][]] = [[file], []];
  const strays: number[] = [];
  let [start, tooDeep] = [0, 0];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    const [end, isComment] = [index + token.length, /^\/[*/]/.test(token)];
    if (!isComment && !/^[{};]$/.test(token)) continue;
    while (start < index && /\s/.test(source[start] ?? '')) start++;
    if (isComment) comments.push([index, end]);
    else if (token === '{' && open.length > MAX_DEPTH) tooDeep++;
    else if (token === '}' && tooDeep > 0) tooDeep--;
    else {
      const block: Block = {
        start,
        headEnd: index,
        end: token === '{' ? source.length : index,
        inner: token === '{' ? [] : undefined,
      };
      if (start < index) open.at(-1)?.inner?.push(block);
      if (token === '{') open.push(block);
      if (token === '}' && open.length > 1) (open.pop() as Block).end = end;
      else if (token === '}') strays.push(index);
    }
    if (!isComment || start === index) start = end;
  }
  return {
    blocks: file.inner ?? [],
    comments,
    errorOffsets: [...strays, ...open.slice(1, 2).map(({ headEnd }) => headEnd)],
  };
}

/** In the tree, a `block` node has a `head` followed by its contents, and a `statement` node has only a `head`. */
export function read(source: string): Tree {
  const lineStarts = lineStartsOf(source);
  const lineAt = (offset: number): number => partitionPoint(lineStarts, (start) => start <= offset);
  let nodeCount = 0;
  const nodeAt = (type: string, parent: Node | undefined, start: number, end: number): Node =>
    new Node(source, nodeCount++, type, '', parent, start, end, lineAt(start), lineAt(Math.max(start, end - 1)));
  const convert = ({ start, headEnd, end, inner }: Block, parent: Node): Node => {
    const node = nodeAt(inner ? 'block' : 'statement', parent, start, end);
    node.children = [nodeAt('head', node, start, headEnd), ...(inner ?? []).map((block) => convert(block, node))];
    return node;
  };
  const { blocks, comments, errorOffsets } = blocksOf(source);
  const root = nodeAt('stylesheet', undefined, 0, source.length);
  root.children = blocks.map((block) => convert(block, root));
  const commentNodes = comments.map(([start, end]) => nodeAt('comment', root, start, end));
  return { root, nodeCount, comments: commentNodes, errorOffsets };
}

export const errorLines = (source: string): number[] =>
  blocksOf(source)
    .errorOffsets.slice(0, 1)
    .map((offset) => source.slice(0, offset).split('\n').length);
