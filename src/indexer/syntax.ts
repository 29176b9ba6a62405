// Runs a language's tree-sitter query over a text. The only file that knows the parser.
import { readFile } from 'node:fs/promises';
import { Language as Grammar, type Node, Parser, Query } from 'web-tree-sitter';
import { assetPath } from '../config/assets.ts';
import { KINDS, type Kind, type Span } from '../core/definitions.ts';
import type { Language } from '../languages/language.ts';

/** `start` and `end` are offsets in UTF-16 units, as in a JavaScript string. */
export interface Place extends Span {
  start: number;
  end: number;
}

export interface Captured extends Place {
  kind: Kind;
  name: string;
  line: number;
  owner?: string;
}

export interface Syntax {
  definitions: Captured[];
  wrappers: Place[];
  comments: Place[];
  attributes: Place[];
  hasError: boolean;
}

/** Definitions nest far less deeply than this; a query below it costs quadratic time on hostile nesting. */
const MAX_DEPTH = 120;

let runtime: Promise<void> | undefined;
const loaded = new Map<string, Promise<{ parser: Parser; query: Query }>>();

async function load({ name, query }: NonNullable<Language['grammar']>): Promise<{ parser: Parser; query: Query }> {
  runtime ??= Parser.init({ locateFile: () => assetPath('grammars/web-tree-sitter.wasm') });
  await runtime;
  const grammar = await Grammar.load(await readFile(assetPath(`grammars/${name}.wasm`)));
  return { parser: new Parser().setLanguage(grammar), query: new Query(grammar, query) };
}

function placeOf(node: Node): Place {
  const { row, column } = node.endPosition;
  const startLine = node.startPosition.row + 1;
  // A node that takes in its line's newline still ends on that line.
  const endLine = Math.max(startLine, column === 0 ? row : row + 1);
  return { start: node.startIndex, end: node.endIndex, startLine, endLine };
}

function collect(query: Query, root: Node, text: string): Syntax {
  const syntax: Syntax = { definitions: [], wrappers: [], comments: [], attributes: [], hasError: root.hasError };
  const byName = new Map<number, { pattern: number; definition: Captured }>();
  const textOf = (node: Node): string => text.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 120));
  for (const { patternIndex: pattern, captures } of query.matches(root, { maxStartDepth: MAX_DEPTH })) {
    const node = (label: string): Node | undefined => captures.find(({ name }) => name === label)?.node;
    for (const capture of captures) {
      if (capture.name === 'comment') syntax.comments.push(placeOf(capture.node));
      else if (capture.name === 'attribute') syntax.attributes.push(placeOf(capture.node));
      else if (capture.name === 'wrapper') syntax.wrappers.push(placeOf(capture.node));
      const kind = KINDS.find((known) => known === capture.name);
      const name = kind && node('name');
      if (!name || (byName.get(name.startIndex)?.pattern ?? -1) > pattern) continue;
      const owner = node('owner');
      const definition: Captured = {
        ...placeOf(capture.node),
        kind,
        name: textOf(name).replace(/\s+/g, ' '),
        line: name.startPosition.row + 1,
        ...(owner && { owner: textOf(owner) }),
      };
      if (definition.name) byName.set(name.startIndex, { pattern, definition });
    }
  }
  syntax.definitions = [...byName.values()].map(({ definition }) => definition);
  return syntax;
}

/** Gives nothing if the text costs far more to parse than real code of its size. */
export async function parse(grammar: NonNullable<Language['grammar']>, text: string): Promise<Syntax | undefined> {
  const loading = loaded.get(grammar.name) ?? load(grammar);
  loaded.set(grammar.name, loading);
  const { parser, query } = await loading;
  // Steps are counted rather than timed, so that facts depend on the bytes alone.
  let steps = 1000 + text.length / 10;
  const tree = parser.parse(text, null, { progressCallback: () => --steps < 0 });
  if (!tree) {
    parser.reset();
    return undefined;
  }
  try {
    return collect(query, tree.rootNode, text);
  } finally {
    tree.delete();
  }
}
