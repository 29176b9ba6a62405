// Names that one scope of a file defines twice.
import { type Definition, isType, type Kind, qualifiedName } from '../../../core/definitions.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import { declarationOf, linkingOf } from '../../../engine/graph/graph.ts';
import { symbolsIn } from '../../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { TRAIT } from '../../../languages/recorder.ts';
import type { Finding } from '../result.ts';
import { indentOf } from '../text/lines.ts';

/** Kinds that may be defined only once. Variables may be assigned again, and interfaces and modules reopened. */
const ONCE: readonly Kind[] = ['function', 'method', 'class', 'struct', 'enum', 'type'];
/** Names that may repeat: the blank identifier, and Go's `init` functions. */
const REPEATABLE = /^(?:_|init)$/;

export function duplicateDefinitions(
  graph: Graph,
  file: IndexedFile,
  lines: readonly string[],
): (Finding & { name: string })[] {
  const { definitions } = file.facts;
  const depthOf = ({ line }: Definition): number => indentOf(lines[line - 1] ?? '').length;
  const depths = new Map([[-1, 0]]);
  for (const definition of definitions)
    depths.set(
      definition.parent,
      Math.min(depthOf(definition), depths.get(definition.parent) ?? Number.POSITIVE_INFINITY),
    );
  const seen = new Map<string, Definition>();
  return symbolsIn(file).flatMap((symbol) => {
    const { definition } = symbol;
    const { kind, parent, line, startLine } = definition;
    const holder = definitions[parent];
    // A definition that is indented further is in a conditional branch, of which only one runs.
    if (!ONCE.includes(kind) || (holder && !isType(holder.kind)) || depthOf(definition) !== depths.get(parent))
      return [];
    // A method outside any type belongs to an object literal, and each of those is a scope of its own.
    if (kind === 'method' && !holder && !definition.owner) return [];
    const { traits = 0 } = declarationOf(graph, symbol);
    const head = lines[line - 1]?.trim() ?? '';
    const isChosen = lines
      .slice(startLine - 1, line - 1)
      .some((text) => /^\s*(?:#\[cfg|@\w+\.(?:\w+ter|register)\b|@\w*dispatch)/.test(text));
    if (
      isChosen ||
      traits & TRAIT.prototype ||
      (!holder && REPEATABLE.test(definition.name)) ||
      /^(?:\w+ )*[gs]et \S+\(/.test(head)
    )
      return [];
    const name = qualifiedName(definitions, definition);
    const overload =
      linkingOf(file).overloads &&
      lines
        .slice(line - 1, definition.endLine)
        .join('')
        .split('{', 1)[0];
    const key = JSON.stringify([parent, kind, name, traits & TRAIT.static, overload]);
    const first = seen.get(key);
    if (!first) seen.set(key, definition);
    return first
      ? {
          check: 'duplicates',
          ref: `${file.path}:${line}`,
          text: `${name} is also defined at line ${first.line}`,
          name,
        }
      : [];
  });
}
