// A file as the shared `Code` tree. It is parsed when a framework first asks for it, so indexing pays nothing.
import type { Code } from '../../../languages/code.ts';
import { CodeBuilder } from '../../../languages/code-builder.ts';
import type { IndexedFile, Snapshot } from '../../indexer/snapshot.ts';
import { parse } from '../../indexer/syntax.ts';

const trees = new WeakMap<IndexedFile, Promise<Code | undefined>>();

async function build(snapshot: Snapshot, file: IndexedFile): Promise<Code | undefined> {
  const { grammar, codeRules } = file.language;
  const source = grammar && codeRules && (await snapshot.sources([file])).get(file);
  const tree = source && (await parse(grammar, source.text));
  return tree && new CodeBuilder(file.path, await codeRules()).file(tree.root);
}

export function codeOf(snapshot: Snapshot, file: IndexedFile): Promise<Code | undefined> {
  if (!trees.has(file)) trees.set(file, build(snapshot, file));
  return trees.get(file) as Promise<Code | undefined>;
}
