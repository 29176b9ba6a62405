// Parses the working folder's source files and does nothing else: the floor under any cold index.
import { existsSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Language, Parser } from 'web-tree-sitter';
import { git } from '../checkout.mjs';

const GRAMMARS = {
  typescript: '.ts .mts .cts',
  tsx: '.tsx',
  javascript: '.js .jsx .mjs .cjs',
  python: '.py',
  go: '.go',
  rust: '.rs',
  java: '.java',
};

await Parser.init();
const parser = new Parser();
const paths = git('.', 'ls-files', '-z').split('\0');
for (const [name, endings] of Object.entries(GRAMMARS)) {
  const files = paths.filter((path) => endings.split(' ').includes(extname(path)) && existsSync(path));
  if (files.length === 0) continue;
  const grammar = new URL(`../../node_modules/tree-sitter-wasm/out/${name}/tree-sitter-${name}.wasm`, import.meta.url);
  parser.setLanguage(await Language.load(fileURLToPath(grammar)));
  for (const path of files) parser.parse(readFileSync(path, 'utf8')).delete();
}
