// Environment variables: where they are read, set and documented. Only masked text of indexed files is looked at, so
// a withheld file such as `.env` adds nothing.
import { splitLines } from '../../../core/text.ts';
import { ENVIRONMENT_IDENTIFIERS, environmentReads } from '../../../ecosystems/frameworks/environment.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Graph } from '../graph.ts';
import { findOccurrences, type Occurrence } from '../occurrences.ts';
import { type DataUse, isCommentLine, orderedUses } from './data-use.ts';
import { filesMatching, textOf } from './texts.ts';

/** Maps each variable's name to the lines that read it. */
export const environmentOf = memoizeWeak(async (graph: Graph): Promise<Map<string, DataUse[]>> => {
  const reads = new Map<string, DataUse[]>();
  const own = graph.snapshot.files.filter(
    ({ purpose, language }) => language.role === 'code' && purpose !== 'vendored' && purpose !== 'generated',
  );
  for (const file of await filesMatching(graph, own, {
    identifiers: ENVIRONMENT_IDENTIFIERS,
    pattern: /env|Settings/i,
  })) {
    const source = await textOf(graph, file);
    const lines = splitLines(source);
    for (const { name, offset } of environmentReads(source)) {
      const line = source.slice(0, offset).split('\n').length;
      const text = lines[line - 1] ?? '';
      const isAssigned =
        new RegExp(`${name}["'\\]]*\\s*=(?!=)|[sS]etenv\\(|set_var\\(`).test(
          text.slice(Math.max(0, text.search(/env/i))),
        ) && /env/i.test(text);
      const use: DataUse = { role: file.purpose === 'test' ? 'test' : isAssigned ? 'sets' : 'reads', file, line, text };
      if (!isCommentLine(text) && !reads.get(name)?.push(use)) reads.set(name, [use]);
    }
  }
  return reads;
});

function roleOf({ file, text, name }: Occurrence): DataUse['role'] {
  if (file.purpose === 'test') return 'test';
  if (file.language.role === 'prose' || isCommentLine(text)) return 'documents';
  // `${NAME}` reads the variable in a compose file, a shell script or Spring's properties.
  if (new RegExp(`\\$\\{?${name}\\b`).test(text) && !new RegExp(`(?<![{$])\\b${name}["']?\\s*[:=]`).test(text))
    return 'reads';
  const isSetting = file.language.role !== 'code' || /^\s*(?:export )?[A-Z_]+=/.test(text);
  return isSetting && new RegExp(`${name}["']?\\s*[:=]|(?:ENV|ARG|name:) ["']?${name}`).test(text)
    ? 'sets'
    : 'mentions';
}

/** For each of the names, every line that holds it. */
export async function usesOfVariables(graph: Graph, names: readonly string[]): Promise<Map<string, DataUse[]>> {
  const reads = await environmentOf(graph);
  const uses = new Map(names.map((name) => [name, [...(reads.get(name) ?? [])]]));
  for (const occurrence of await findOccurrences(graph, names)) {
    const { name, file, line, text } = occurrence;
    const isKnown = reads.get(name)?.some((use) => use.file === file && use.line === line);
    if (!isKnown) uses.get(name)?.push({ role: roleOf(occurrence), file, line, text });
  }
  return new Map([...uses].map(([name, found]) => [name, orderedUses(found)]));
}
