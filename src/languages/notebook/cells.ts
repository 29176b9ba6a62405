// Finds a notebook's cells, both in its JSON and in the text that is shown in its place.
import { type Node as JsonNode, type ParseError, parseTree } from 'jsonc-parser';
import type { Range } from '../host.ts';

export interface StoredCell {
  node: JsonNode;
  /** A list of lines, or one string. */
  source: JsonNode;
  /** `markdown`, `raw`, or for code the kernel's language. */
  language: string;
  text: string;
}

export interface ShownCell {
  /** The cell's number, from 1. The heading of a newly added cell has none. */
  number: number | undefined;
  language: string;
  heading: Range;
  /** The cell's text, without the empty lines at its end. */
  content: Range;
}

const HEADING = /^# %% cell(?: (\d+))?: ([\w+#-]+)$/gm;

export const headingOf = (index: number, { language }: StoredCell): string => `# %% cell ${index + 1}: ${language}`;

export function valueAt(object: JsonNode | undefined, key: string): JsonNode | undefined {
  return object?.children?.find(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

function parse(json: string): JsonNode | undefined {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(json, errors, { disallowComments: true });
    return errors.length === 0 ? root : undefined;
  } catch {
    // Brackets can nest deeper than the parser's stack.
    return undefined;
  }
}

/** Returns undefined unless the text is a notebook in format 4. */
export function storedCells(json: string): { list: JsonNode; cells: StoredCell[] } | undefined {
  const root = parse(json);
  const [list, metadata] = [valueAt(root, 'cells'), valueAt(root, 'metadata')];
  if (list?.type !== 'array') return undefined;
  const stated =
    valueAt(valueAt(metadata, 'kernelspec'), 'language') ?? valueAt(valueAt(metadata, 'language_info'), 'name');
  const kernel = /^[a-z][a-z+#]*/.exec(String(stated?.value ?? '').toLowerCase())?.[0] ?? 'python';
  const cells: StoredCell[] = [];
  for (const node of list.children ?? []) {
    const [source, type] = [valueAt(node, 'source'), valueAt(node, 'cell_type')?.value];
    if (!source) return undefined;
    const text = (source.children ?? [source]).map(({ value }) => String(value ?? '')).join('');
    const language = type === 'code' ? kernel : type === 'markdown' ? type : 'raw';
    cells.push({ node, source, language, text: text.replaceAll('\r\n', '\n') });
  }
  return { list, cells };
}

export function shownCells(text: string): ShownCell[] {
  const headings = [...text.matchAll(HEADING)];
  return headings.map(({ 0: heading, 1: number, 2: language = '', index }, position) => {
    const start = Math.min(text.length, index + heading.length + 1);
    const end = start + text.slice(start, headings[position + 1]?.index).trimEnd().length;
    return {
      number: number ? Number(number) : undefined,
      language,
      heading: { start: index, end: index + heading.length },
      content: { start, end },
    };
  });
}
