// tree-sitter's runtime, with a bound on the work that one text may cost.
import { readFile } from 'node:fs/promises';
import { Language as Grammar, Parser, type Tree } from 'web-tree-sitter';
import { LANGUAGES } from '../../languages/registry.ts';
import { assetPath } from '../../platform/config/assets.ts';
import { compileUnoptimised } from '../../platform/process/v8-flags.ts';

/** Returns undefined if the text costs far more to parse than real code of its size. The caller deletes the tree. */
export type Parse = (text: string) => Tree | undefined;

const CHUNK = 1024;
const MAX_PASSES = 100;
/** Valid Swift of 40 kB has been seen to take half of these. */
const SPARE_READS = 30_000;

/** The runtime's memory is created here, so that trees can be read from it. The sizes are in pages of 64 kB. */
export const memory = new WebAssembly.Memory({ initial: 512, maximum: 32768 });
let heap = Buffer.from(memory.buffer);
/** The text that is being parsed, and how many more chunks of it the parser may ask for. */
const input = { text: '', reads: 0 };
let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parse>>();

/** Replaces the runtime's import of the same signature, which copies one character at a time. */
function feed(address: number, offset: number, _row: number, _column: number, lengthAddress: number): void {
  // When the memory grows, the views of its old buffer become empty.
  if (heap.length === 0) heap = Buffer.from(memory.buffer);
  const cutsCharacter = (input.text.codePointAt(offset + CHUNK - 1) ?? 0) > 0xffff;
  const chunk = --input.reads < 0 ? '' : input.text.slice(offset, offset + CHUNK + Number(cutsCharacter));
  heap.write(chunk, address, 'utf16le');
  heap.writeInt32LE(chunk.length, lengthAddress);
}

async function start(): Promise<void> {
  const module = await WebAssembly.compile(await readFile(assetPath('grammars/web-tree-sitter.wasm')));
  const instantiateWasm = (
    imports: { env: WebAssembly.ModuleImports },
    done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void => {
    imports.env.tree_sitter_parse_callback = feed;
    done(new WebAssembly.Instance(module, imports), module);
  };
  await Parser.init({ wasmMemory: memory, instantiateWasm } as Parameters<typeof Parser.init>[0]);
}

function parseBounded(parser: Parser, text: string): Tree | undefined {
  // Steps are counted rather than timed, so that facts depend on the bytes alone.
  let steps = 1000 + text.length / 10;
  // Recovering from an error, a lexer may read a long token again from each of its characters, all within one step.
  input.reads = SPARE_READS + Math.floor((MAX_PASSES * text.length) / CHUNK);
  input.text = text;
  const tree = parser.parse(text, null, { progressCallback: () => --steps < 0 });
  if (tree && input.reads >= 0) return tree;
  tree?.delete();
  parser.reset();
  return undefined;
}

async function load(name: string): Promise<Parse> {
  runtime ??= start();
  await runtime;
  const bytes = await readFile(assetPath(`grammars/${name}.wasm`));
  const unoptimised = LANGUAGES.some(({ grammar }) => grammar?.name === name && grammar.unoptimised);
  const grammar = unoptimised ? Grammar.loadSync(compileUnoptimised(bytes)) : await Grammar.load(bytes);
  const parser = new Parser().setLanguage(grammar);
  return (text) => parseBounded(parser, text);
}

export function parserFor(grammar: string): Promise<Parse> {
  const parser = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, parser);
  return parser;
}
