// Parses a text with its language's grammar.
import { readFile } from 'node:fs/promises';
import { Language as Grammar, Parser, type Tree } from 'web-tree-sitter';
import { assetPath } from '../config/assets.ts';
import type { Span } from '../core/definitions.ts';
import type { Grammar as Rules } from '../languages/language.ts';
import { LANGUAGES } from '../languages/registry.ts';
import { compileUnoptimised } from '../process/unoptimised.ts';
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
  const bytes = await readFile(assetPath(`grammars/${name}.wasm`));
  const unoptimised = LANGUAGES.some(({ grammar }) => grammar?.name === name && grammar.unoptimised);
  const grammar = unoptimised ? Grammar.loadSync(compileUnoptimised(bytes)) : await Grammar.load(bytes);
  return new Parser().setLanguage(grammar);
}

export function parserFor(grammar: string): Promise<Parser> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}

const CHUNK = 1024;
const MOST_PASSES = 100;
/** Valid Swift of 40 kB has been seen to take half of these. */
const SPARE_READS = 30_000;

function parseBounded(parser: Parser, text: string): Tree | null {
  // Steps are counted rather than timed, so that facts depend on the bytes alone.
  let steps = 1000 + text.length / 10;
  // Recovering from an error, a lexer may read a long token again from each of its characters, all within one step.
  let reads = SPARE_READS + (MOST_PASSES * text.length) / CHUNK;
  const read = (offset: number): string => {
    const cutsCharacter = (text.codePointAt(offset + CHUNK - 1) ?? 0) > 0xffff;
    return --reads < 0 ? '' : text.slice(offset, offset + CHUNK + Number(cutsCharacter));
  };
  const tree = parser.parse(read, null, { progressCallback: () => --steps < 0 });
  if (tree && reads >= 0) return tree;
  tree?.delete();
  parser.reset();
  return null;
}

/** Gives nothing if the text costs far more to parse than real code of its size. */
export async function parse(
  { name, prepare, repair, lastResort }: Rules,
  text: string,
): Promise<(ReadTree & { hasError: boolean }) | undefined> {
  const parser = await parserFor(name);
  const attempt = (variant: string): (ReadTree & { hasError: boolean }) | undefined => {
    const tree = parseBounded(parser, variant);
    try {
      return tree ? { ...readTree(memory, tree, text), hasError: tree.rootNode.hasError } : undefined;
    } finally {
      tree?.delete();
    }
  };
  const prepared = prepare?.(text) ?? text;
  const first = attempt(prepared);
  if (!first?.hasError) return first;
  const repaired = repair?.(text) ?? prepared;
  const second = repaired === prepared ? first : (attempt(repaired) ?? first);
  if (!second.hasError) return second;
  const reduced = lastResort?.(text) ?? text;
  const third = reduced === text ? undefined : attempt(repair?.(reduced) ?? reduced);
  return third && !third.hasError ? { ...third, cut: true } : second;
}
