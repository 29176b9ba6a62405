// Parses a text with its language's grammar.
import { readFile } from 'node:fs/promises';
import { Language as Grammar, Parser, type Tree } from 'web-tree-sitter';
import { assetPath } from '../config/assets.ts';
import type { Span } from '../core/definitions.ts';
import type { Grammar as Rules } from '../languages/language.ts';
import { type ReadTree, readTree } from './tree-reader.ts';

/** `start` and `end` are offsets in UTF-16 units, as in a JavaScript string. */
export interface Place extends Span {
  start: number;
  end: number;
}

/** The runtime is handed its memory, so that trees can be read from it. In pages of 64 kB. */
const memory = new WebAssembly.Memory({ initial: 512, maximum: 32768 });
let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function load(name: string): Promise<Parser> {
  runtime ??= Parser.init({
    wasmMemory: memory,
    locateFile: () => assetPath('grammars/web-tree-sitter.wasm'),
  } as Parameters<typeof Parser.init>[0]);
  await runtime;
  const grammar = await Grammar.load(await readFile(assetPath(`grammars/${name}.wasm`)));
  return new Parser().setLanguage(grammar);
}

export function parserFor(grammar: string): Promise<Parser> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}

function parseBounded(parser: Parser, text: string): Tree | null {
  // Steps are counted rather than timed, so that facts depend on the bytes alone.
  let steps = 1000 + text.length / 10;
  const tree = parser.parse(text, null, { progressCallback: () => --steps < 0 });
  if (!tree) parser.reset();
  return tree;
}

/** Gives nothing if the text costs far more to parse than real code of its size. */
export async function parse(
  { name, repair }: Rules,
  text: string,
): Promise<(ReadTree & { hasError: boolean }) | undefined> {
  const parser = await parserFor(name);
  let tree = parseBounded(parser, text);
  const repaired = tree?.rootNode.hasError && repair ? repair(text) : text;
  if (repaired !== text) {
    tree?.delete();
    tree = parseBounded(parser, repaired);
  }
  if (!tree) return undefined;
  try {
    return { ...readTree(memory, tree, text), hasError: tree.rootNode.hasError };
  } finally {
    tree.delete();
  }
}
