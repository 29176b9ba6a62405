// Where a file's definitions are while one edit changes it. The file is parsed once, and its definitions are then
// followed through the changes, so that hundreds of `symbol` changes cost one parse and not one each.
import { ancestorsOf, type Definition, isData, type Span } from '../../../core/definitions.ts';
import type { Facts } from '../../../engine/indexer/facts.ts';
import type { Node } from '../../../languages/node.ts';
import { languageOf } from '../../../languages/registry.ts';
import { type Splice, spliced, splicesBetween } from '../text/lines.ts';

/** A definition's own text within its lines, and the other definitions that share them. */
export interface Extent {
  /** Offsets from the start of its first line. Absent if the file has no syntax tree that shows them. */
  range?: { start: number; end: number };
  neighbours: string[];
}

/** A change of another kind within this many lines may have added a decorator or lengthened the body. */
const MARGIN_LINES = 3;

const holds = (outer: Node, inner: Node): boolean => outer.start <= inner.start && inner.end <= outer.end;
const isBlock = (node: Node): boolean => node.children.length > 1 && /block|body|statements/.test(node.type);

export class Outline {
  readonly path: string;
  readonly facts: Facts;
  readonly #parsedLines: readonly string[];
  #lines: readonly string[];
  /** The changes in the order they were made, each with the line numbers that the file had then. */
  readonly #changes: (Splice & { margin: number })[] = [];
  #tree?: Promise<{ leaves: Map<string, Node[]>; lineStarts: number[] }>;

  constructor(path: string, facts: Facts, lines: readonly string[]) {
    this.path = path;
    this.facts = facts;
    this.#parsedLines = lines;
    this.#lines = lines;
  }

  get isFresh(): boolean {
    return this.#changes.length === 0;
  }

  /** Records whatever changes of other kinds did to the file. */
  catchUp(lines: readonly string[]): void {
    for (const splice of splicesBetween(this.#lines, lines).reverse())
      this.#changes.push({ ...splice, margin: MARGIN_LINES });
    this.#lines = lines;
  }

  record(splice: Splice): void {
    this.#changes.push({ ...splice, margin: 0 });
    this.#lines = spliced(this.#lines, [splice]);
  }

  /** Returns where those lines are now, or undefined if a change touched them. */
  follow({ startLine, endLine }: Span): Span | undefined {
    let shift = 0;
    for (const { start, end, lines, margin } of this.#changes) {
      if (start - margin < endLine + shift && startLine - 1 + shift < end + margin) return undefined;
      if (end < startLine + shift) shift += lines.length - (end - start);
    }
    return { startLine: startLine + shift, endLine: endLine + shift };
  }

  /** Returns where a line was when the file was parsed, or undefined if a change wrote it. */
  originalLine(line: number): number | undefined {
    let index = line - 1;
    for (const { start, end, lines } of this.#changes.toReversed()) {
      if (index >= start + lines.length) index -= lines.length - (end - start);
      else if (index >= start) return undefined;
    }
    return index + 1;
  }

  async extentOf(definition: Definition): Promise<Extent> {
    const { definitions } = this.facts;
    const { startLine, endLine, kind } = definition;
    const isWithin = (line: number): boolean => startLine <= line && line <= endLine;
    // A template and a notebook's cell have no code of their own on their first line.
    const hasCells = !!languageOf(this.path).view;
    const isFrame = (other: Definition): boolean => other.kind === 'template' || (hasCells && other.kind === 'section');
    const others = definitions.filter(
      (other) =>
        other !== definition &&
        isWithin(other.line) &&
        !isFrame(other) &&
        !ancestorsOf(definitions, other).includes(definition),
    );
    this.#tree ??= this.#parse();
    const { leaves, lineStarts } = await this.#tree;
    const nameOf = ({ line, name }: Definition): Node | undefined => {
      const found = leaves.get(`${line} ${name}`) ?? [];
      return found.find(({ fieldName }) => fieldName === 'name') ?? found[0];
    };
    const name = nameOf(definition);
    if (!name || others.some((other) => nameOf(other) === name))
      return {
        neighbours: others.filter(({ line }) => line <= definition.line || line === endLine).map((other) => other.name),
      };

    // The definition is the largest node around its name that stays in its lines and holds no other's name.
    // A function's parameters and body may define members of its class, so it is taken whole regardless.
    const otherNames = others.flatMap((other) => nameOf(other) ?? []);
    let node = name;
    for (let parent = node.parent; parent?.parent; parent = node.parent) {
      const [outer, inner] = [parent, node];
      const isIncomplete = !isData(kind) && (node === name || node.endLine < endLine);
      const addsOther = otherNames.some((other) => holds(outer, other) && !holds(inner, other));
      if (!isWithin(parent.startLine) || !isWithin(parent.endLine) || isBlock(parent) || (addsOther && !isIncomplete))
        break;
      node = parent;
    }
    const neighbours = otherNames.filter((other) => !holds(node, other)).map(({ text }) => text);
    const offset = lineStarts[startLine - 1] ?? 0;
    // Overloads and accessors are several nodes and one definition.
    const isContinued = node.endLine < endLine && (!isData(kind) || neighbours.length === 0);
    const end = isContinued ? (lineStarts[endLine] ?? node.end) : node.end;
    return { range: { start: node.start - offset, end: end - offset }, neighbours };
  }

  async #parse(): Promise<{ leaves: Map<string, Node[]>; lineStarts: number[] }> {
    const text = this.#parsedLines.join('');
    const { grammar, host } = languageOf(this.path, text.slice(0, 200));
    const tree =
      grammar && !host ? await (await import('../../../engine/indexer/syntax.ts')).parse(grammar, text) : undefined;
    const named = new Set(this.facts.definitions.map(({ line }) => line));
    const leaves = new Map<string, Node[]>();
    const waiting = tree ? [tree.root] : [];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      for (const child of node.children.toReversed()) waiting.push(child);
      if (node.children.length > 0 || !named.has(node.startLine)) continue;
      const key = `${node.startLine} ${node.text}`;
      if (!leaves.get(key)?.push(node)) leaves.set(key, [node]);
    }
    const lineStarts = [0];
    for (const line of this.#parsedLines) lineStarts.push((lineStarts.at(-1) ?? 0) + line.length);
    return { leaves, lineStarts };
  }
}
