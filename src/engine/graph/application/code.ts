// A file as the shared `Code` tree. It is parsed when a framework first asks for it, so indexing pays nothing.
import type { Code } from '../../../languages/code.ts';
import { CodeBuilder } from '../../../languages/code-builder.ts';
import { memoizeWeak } from '../../../project/project.ts';
import { readHost } from '../../indexer/embedded.ts';
import { treeOf } from '../../indexer/outline.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import type { Graph } from '../graph.ts';
import { outdated } from './store.ts';
import { textOf } from './texts.ts';

/** A tree is reused by later graphs until its file changes. */
const cachedTrees = new WeakMap<IndexedFile, Code>();

async function build(graph: Graph, file: IndexedFile): Promise<Code | undefined> {
  const { host, codeRules } = file.language;
  if (!codeRules) return undefined;
  const text = await textOf(graph, file);
  const tree = await (host ? readHost(host, text, file.path, treeOf) : treeOf(file.language, text));
  const code = tree && new CodeBuilder(file.path, await codeRules()).file(tree.root);
  if (code && !outdated.has(graph)) cachedTrees.set(file, code);
  return code;
}

const treesOf = memoizeWeak((graph: Graph) =>
  memoizeWeak(async (file: IndexedFile) => cachedTrees.get(file) ?? build(graph, file)),
);

export const codeOf = (graph: Graph, file: IndexedFile): Promise<Code | undefined> => treesOf(graph)(file);
