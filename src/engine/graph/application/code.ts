// A file as the shared `Code` tree. It is parsed when a framework first asks for it, so indexing pays nothing.
import type { Code } from '../../../languages/code.ts';
import { CodeBuilder } from '../../../languages/code-builder.ts';
import { readHost } from '../../indexer/embedded.ts';
import { treeOf } from '../../indexer/outline.ts';
import type { IndexedFile, Snapshot } from '../../indexer/snapshot.ts';

const trees = new WeakMap<IndexedFile, Promise<Code | undefined>>();

async function build(snapshot: Snapshot, file: IndexedFile): Promise<Code | undefined> {
  const { language, path } = file;
  const { host, codeRules } = language;
  const source = codeRules && (await snapshot.sources([file])).get(file);
  const tree = source && (await (host ? readHost(host, source.text, path, treeOf) : treeOf(language, source.text)));
  return tree && new CodeBuilder(file.path, await codeRules()).file(tree.root);
}

export function codeOf(snapshot: Snapshot, file: IndexedFile): Promise<Code | undefined> {
  if (!trees.has(file)) trees.set(file, build(snapshot, file));
  return trees.get(file) as Promise<Code | undefined>;
}
