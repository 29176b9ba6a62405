// The syntax trees that one run of the checks needs, and lookups between their nodes and the graph.

import type { Definition } from '../../../core/definitions.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import { namedBy } from '../../../engine/graph/sites.ts';
import type { Sym } from '../../../engine/graph/symbol.ts';
import type { Site } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import type { CheckRules, LookUp } from '../../../languages/check-rules.ts';
import type { Node } from '../../../languages/node.ts';

export interface ParsedFile {
  file: IndexedFile;
  rules: CheckRules;
  root: Node;
  lines: readonly string[];
  lineStarts: readonly number[];
}

/** A broken file's tree would give false findings. */
export const hasCodeChecks = (file: IndexedFile | undefined): file is IndexedFile =>
  !!file?.language.checkRules && !file.facts.summary.flaw;

/** The node that spells the site's name. There is none for a name inside a string. */
export function nodeOf({ root, lineStarts }: ParsedFile, { name, line, column }: Site): Node | undefined {
  const offset = (lineStarts[line - 1] ?? 0) + column;
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find(({ end }) => end > offset)) node = inner;
  return node.start === offset && node.text === name ? node : undefined;
}

function declarationIn(node: Node, definition: Definition): Node | undefined {
  const { name, line, kind } = definition;
  if (node.startLine > line || node.endLine < line) return undefined;
  // A block that adds to a type has no name of its own.
  const own = node.field(kind === 'impl' ? 'type' : 'name');
  if (own?.startLine === line && (kind === 'impl' || own.text === name)) return node;
  for (const child of node.children) {
    const found = declarationIn(child, definition);
    if (found) return found;
  }
  return undefined;
}

async function parse(graph: Graph, file: IndexedFile): Promise<ParsedFile | undefined> {
  const rules = await file.language.checkRules?.();
  const source = rules && (await graph.snapshot.sources([file])).get(file);
  // Positions in the graph hold only for the bytes that were indexed.
  if (!rules || !source?.isIndexed) return undefined;
  const { treeOf } = await import('../../../engine/indexer/outline.ts');
  const tree = await treeOf(file.language, source.text.replaceAll('\0', ' '));
  if (!tree || tree.hasError) return undefined;
  const lineStarts = [0, ...Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1)];
  return { file, rules, root: tree.root, lines: source.lines, lineStarts };
}

export class SyntaxTrees {
  readonly #byFile = new Map<IndexedFile, ParsedFile | undefined>();
  readonly #byRoot = new Map<Node, ParsedFile>();

  async of(graph: Graph, file: IndexedFile | undefined): Promise<ParsedFile | undefined> {
    if (!hasCodeChecks(file)) return undefined;
    if (!this.#byFile.has(file)) this.#byFile.set(file, await parse(graph, file));
    const parsed = this.#byFile.get(file);
    if (parsed) this.#byRoot.set(parsed.root, parsed);
    return parsed;
  }

  async declarationOf(graph: Graph, { file, definition }: Sym): Promise<Node | undefined> {
    const parsed = await this.of(graph, file);
    return parsed && declarationIn(parsed.root, definition);
  }

  lookUpIn(graph: Graph): LookUp {
    return async (name) => {
      let root = name;
      while (root?.parent) root = root.parent;
      const parsed = root && this.#byRoot.get(root);
      if (!name || !parsed) return undefined;
      const { file, lineStarts } = parsed;
      const column = name.start - (lineStarts[name.startLine - 1] ?? 0);
      const site = graph
        .links(file)
        .sites(name.text)
        .find((one) => one.line === name.startLine && one.column === column);
      const [value, ...others] = site ? graph.evaluate(file, namedBy(graph, file, site)) : [];
      const isSure = value?.kind === 'symbol' && !value.guessed && others.length === 0;
      return isSure ? this.declarationOf(graph, value.symbol) : undefined;
    };
  }
}
