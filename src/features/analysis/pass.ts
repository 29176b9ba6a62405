// A pass over the whole graph. One process serves searches meanwhile, so every loop of it awaits `pace`.
import type { Call } from '../../core/call.ts';
import { decodeText, splitLines } from '../../core/text.ts';
import { type Stack, stackOf } from '../../engine/graph/application/stack.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import { openGraph } from '../../engine/graph/open.ts';
import { symbolsIn } from '../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { batchesOf } from '../../platform/workspace/tree.ts';
import { type Classifier, classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';

export interface Pass {
  graph: Graph;
  stack: () => Promise<Stack>;
  classifier: Classifier;
  /** Yields to other work once this pass has run for a while. Throws if the call was cancelled. */
  pace(): Promise<void> | undefined;
}

const TURN_MS = 4;
const BATCH_BYTES = 200_000;

/** `check` runs after each yield, and may throw. */
export function pacer(check: () => void): Pass['pace'] {
  let due = 0;
  const rest = async (): Promise<void> => {
    await new Promise(setImmediate);
    check();
    due = performance.now() + TURN_MS;
  };
  return () => (performance.now() < due ? undefined : rest());
}

export async function openPass(project: Project, call: Call): Promise<Pass> {
  const graph = await openGraph(project, call);
  const pace = pacer(() => call.signal.throwIfAborted());
  // Unpacks the outlines in small steps. Linking would otherwise unpack them all at once and block the process.
  for (const file of graph.files) {
    symbolsIn(file);
    await pace();
  }
  return { graph, stack: () => stackOf(graph), classifier: classifierOf(project), pace };
}

/** Keeps a finished result for as long as the graph. A cancelled pass leaves nothing behind. */
export function perGraph<Result>(work: (pass: Pass) => Promise<Result>): (pass: Pass) => Promise<Result> {
  const results = new WeakMap<Graph, Result>();
  return async (pass) => {
    if (!results.has(pass.graph)) results.set(pass.graph, await work(pass));
    return results.get(pass.graph) as Result;
  };
}

/** A few files are in memory at a time. Secrets are not masked, so the lines are never shown. */
export async function* linesOfFiles(
  { graph, pace }: Pass,
  files: readonly IndexedFile[],
): AsyncGenerator<[IndexedFile, string[]]> {
  for (const batch of batchesOf(files, BATCH_BYTES)) {
    const contents = await graph.snapshot.bytes(batch);
    for (const [index, file] of batch.entries()) {
      await pace();
      yield [file, splitLines(decodeText(contents[index] ?? new Uint8Array()))];
    }
  }
}

/** The project's own code: no tests, examples, vendored or generated files. */
export function isOwnCode({ purpose, language }: IndexedFile): boolean {
  return purpose === 'source' && language.role === 'code';
}

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
