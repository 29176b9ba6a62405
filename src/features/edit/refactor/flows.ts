// Finds flows: the places where a value is passed, assigned or returned. The index does not keep them, so files are
// parsed again.
import { filesUsing, type Graph } from '../../../engine/graph/graph.ts';
import { parentOf, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { Links } from '../../../engine/indexer/links.ts';
import { outlineOfRecording } from '../../../engine/indexer/outline.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nodesIn } from '../../../languages/check-rules.ts';
import { tuple, UNKNOWN } from '../../../languages/expression.ts';
import type { Flow } from '../../../languages/refactor-rules.ts';
import { rulesOf } from './context.ts';
import { isInLibrary } from './library-graph.ts';
import type { SourceText } from './source-text.ts';

/** A flow whose parts can be evaluated with the links that `flowsIn` returns for its file. */
export interface LinkedFlow extends Pick<Flow, 'calleeName' | 'isCast'> {
  source: SourceText;
  offset: number;
  value: number;
  expected: number;
  callee: number;
}

/** No code can spell this name, so nothing else is exported under it. */
const EXPORT_NAME = ' flow';

/**
 * A value gets its type from a declaration, so a flow is in a file that names the type, or that uses a definition which
 * does.
 */
export function filesNear(graph: Graph, types: readonly Sym[]): IndexedFile[] {
  const names = new Set(types.map(({ definition }) => definition.name));
  const direct = new Set([...types.map(({ file }) => file), ...[...names].flatMap((name) => filesUsing(graph, name))]);
  const declarers = [...direct].flatMap((file) =>
    [...names].flatMap((name) => graph.links(file).sites(name)).flatMap(({ from }) => symbolsIn(file)[from] ?? []),
  );
  const further = new Set(declarers.flatMap((symbol) => [symbol, parentOf(symbol) ?? symbol]));
  const indirect = [...further].flatMap(({ definition }) => filesUsing(graph, definition.name));
  return [...new Set([...direct, ...indirect])].filter((file) => !isInLibrary(file));
}

export async function flowsIn(source: SourceText): Promise<{ flows: LinkedFlow[]; links: Links } | undefined> {
  const { file, text } = source;
  const { flowsAt } = (await rulesOf(file)).rename;
  const recording = flowsAt && (await source.record());
  if (!recording) return undefined;
  const flows = nodesIn(recording.scopes.file.node).flatMap((node) => flowsAt(node, recording));
  for (const { value, expected, callee = UNKNOWN } of flows)
    recording.export(EXPORT_NAME, tuple([recording.expression(value), expected, callee]));
  const { definitions, links: stored } = outlineOfRecording(recording, file.language, text);
  // A file with a syntax error may have been indexed in parts.
  if (!stored || definitions.length !== file.facts.definitions.length) return undefined;
  const links = new Links(JSON.stringify(stored));
  const linked = stored.exports
    .filter(([name]) => name === EXPORT_NAME)
    .map(([, parts], index) => {
      const [value = 0, expected = 0, callee = 0] = links.operands(parts);
      const flow = flows[index] as Flow;
      return { ...flow, source, offset: flow.value.start, value, expected, callee };
    });
  return { flows: linked, links };
}
