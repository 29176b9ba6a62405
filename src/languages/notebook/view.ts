// Shows a notebook as its cells, and writes a change of that text back into its JSON.
import { createHash } from 'node:crypto';
import type { Node as JsonNode } from 'jsonc-parser';
import { LoreError } from '../../core/errors.ts';
import type { View } from '../language.ts';
import { headingOf, type StoredCell, shownCells, storedCells, valueAt } from './cells.ts';

const endOf = ({ offset, length }: JsonNode): number => offset + length;
const lineBreaksIn = (text: string): number => text.split('\n').length - 1;
const linesWithEnds = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/**
 * Jupyter saves each line of a cell on its own line of JSON, so every shown line keeps the number that git and other
 * tools use. In a notebook that was saved more compactly, the cells simply follow one another.
 */
function show(json: string): string | undefined {
  const cells = storedCells(json)?.cells;
  if (!cells) return undefined;
  let [shown, shownLines, offset, storedLines] = ['', 0, 0, 0];
  const padTo = (end: number): void => {
    storedLines += lineBreaksIn(json.slice(offset, end));
    offset = end;
    shown += '\n'.repeat(Math.max(0, storedLines - shownLines));
    shownLines = Math.max(storedLines, shownLines);
  };
  for (const [index, cell] of cells.entries()) {
    padTo(cell.source.offset);
    const text = `${`${headingOf(index, cell)}\n${cell.text}`.replace(/\n$/, '')}\n`;
    shown += text;
    shownLines += lineBreaksIn(text);
  }
  padTo(json.length);
  return shown;
}

/** The white space before a node if that starts a line, with the line break. */
function indentBefore(json: string, { offset }: JsonNode): string {
  return /\n[ \t]*$/.exec(json.slice(Math.max(0, offset - 200), offset))?.[0] ?? '';
}

/** A list laid out as Jupyter does, given the white space before its closing bracket and one level of indentation. */
function listText(items: readonly string[], indent: string, step: string): string {
  return items.length > 0 ? `[${items.map((item) => indent + step + item).join(',')}${indent}]` : '[]';
}

/** Returns the cell's JSON with a new source. Unchanged lines keep their exact escapes. */
function changedCell(json: string, { node, source }: StoredCell, text: string, step: string): string {
  const spelling = new Map(source.children?.map((line) => [line.value, json.slice(line.offset, endOf(line))]));
  const lines = linesWithEnds(text).map((line) => spelling.get(line) ?? JSON.stringify(line));
  const indent = indentBefore(json, source.parent ?? source);
  const value = source.type === 'string' ? JSON.stringify(text) : listText(lines, indent, indent && step);
  return json.slice(node.offset, source.offset) + value + json.slice(endOf(source), endOf(node));
}

function newCell(language: string, text: string, id: string | undefined, indent: string, step: string): string {
  const type = language === 'markdown' || language === 'raw' ? language : 'code';
  const [count, outputs] = type === 'code' ? [null, []] : [];
  const cell = { cell_type: type, execution_count: count, id, metadata: {}, outputs, source: linesWithEnds(text) };
  return JSON.stringify(cell, null, step).replaceAll('\n', indent);
}

function write(json: string, shown: string): string {
  const { list, cells = [] } = storedCells(json) ?? {};
  // The new text may be a whole notebook in JSON, which replaces this one.
  if (!list || shown.trimStart().startsWith('{')) return shown;
  const wanted = shownCells(shown);
  if (shown.slice(0, wanted[0]?.heading.start).trim())
    throw new LoreError(
      'refused',
      'Text in a notebook must lie in a cell. A line "# %% cell: python" starts a new one.',
    );
  if (cells.some(({ text }) => shownCells(text).length > 0))
    throw new LoreError(
      'refused',
      'A cell of this notebook holds a line that looks like a heading. Ask the user to change it.',
    );

  const indent = indentBefore(json, list.parent ?? list);
  const step = indent.slice(1);
  const hasIds = Number(valueAt(list.parent?.parent, 'nbformat_minor')?.value) >= 5;
  const unused = new Map(cells.map((cell, index) => [index + 1, cell]));
  const written = wanted.map(({ number = 0, language, content }, index) => {
    const [cell, text] = [unused.get(number), shown.slice(content.start, content.end)];
    unused.delete(number);
    if (cell?.language !== language) {
      // The id is derived from the content, so that the same edit always gives the same bytes.
      const id = hasIds
        ? createHash('sha1').update(`${index} ${json.length} ${text}`).digest('hex').slice(0, 8)
        : undefined;
      return newCell(language, text, id, indent + step, step);
    }
    return text === cell.text.trimEnd()
      ? json.slice(cell.node.offset, endOf(cell.node))
      : changedCell(json, cell, text, step);
  });
  const [first, second] = cells;
  const last = cells.at(-1);
  if (!first || !last || written.length === 0)
    return json.slice(0, list.offset) + listText(written, indent, step) + json.slice(endOf(list));
  const separator = second ? json.slice(endOf(first.node), second.node.offset) : `,${indentBefore(json, first.node)}`;
  return json.slice(0, first.node.offset) + written.join(separator) + json.slice(endOf(last.node));
}

export const view: View = {
  show,
  write,
  isHeading: (line) => shownCells(line).length > 0,
  omits: 'outputs and metadata',
};
