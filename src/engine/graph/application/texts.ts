// Reads and searches the masked text of indexed files.
import { splitLines } from '../../../core/text.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { identifierTerm, positionOf } from '../../indexer/terms.ts';
import type { Graph } from '../graph.ts';
import { digestOf, outdated, renewEntries } from './store.ts';

export const isServed = ({ purpose }: IndexedFile): boolean => purpose !== 'test' && purpose !== 'vendored';

export const servedFiles = memoizeWeak(({ snapshot }: Graph) => snapshot.files.filter(isServed));

/** A hash that changes whenever the file's text may have changed. */
export const versionOf = memoizeWeak(({ facts }: IndexedFile) => digestOf(facts.key));

const textsOf = memoizeWeak((graph: Graph) =>
  memoizeWeak(async (file: IndexedFile) => {
    const source = (await graph.snapshot.sources([file])).get(file);
    if (!source?.isIndexed) outdated.add(graph);
    return source?.text ?? '';
  }),
);

export const textOf = (graph: Graph, file: IndexedFile): Promise<string> => textsOf(graph)(file);

export const linesIn = async (graph: Graph, file: IndexedFile): Promise<string[]> =>
  splitLines(await textOf(graph, file));

/** Returns the files that contain one of the identifiers. Only the index is consulted, so no file is read. */
export function filesHolding(files: readonly IndexedFile[], identifiers: readonly string[]): IndexedFile[] {
  const terms = identifiers.map(identifierTerm);
  return files.filter(({ facts }) => terms.some((term) => positionOf(facts.terms, term) > 0));
}

/**
 * Applies `read` to each file's text. The results are cached under `kind`, so that only changed files are read next
 * time.
 */
export function fromTexts<Found>(
  graph: Graph,
  kind: string,
  files: readonly IndexedFile[],
  read: (text: string) => Found,
): Promise<Found[]> {
  return renewEntries<Found>(
    graph,
    kind,
    files.map(versionOf),
    async (index, stored) => stored ?? read(await textOf(graph, files[index] as IndexedFile)),
  );
}

/** Returns the files that contain one of the identifiers and match the pattern. */
export async function filesMatching(
  graph: Graph,
  files: readonly IndexedFile[],
  { identifiers, pattern }: { identifiers: readonly string[]; pattern: RegExp },
): Promise<IndexedFile[]> {
  const holding = filesHolding(files, identifiers);
  const matches = await fromTexts(graph, `${identifiers} ${pattern}`, holding, (text) => pattern.test(text));
  return holding.filter((_, index) => matches[index]);
}
