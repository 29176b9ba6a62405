// Sets and removes one table in a TOML file, and touches no line outside it.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { cutBlock, putBlock, type Range } from './blocks.ts';
import { type Draft, unusable } from './draft.ts';

type Table = Record<string, unknown>;
export type TablePath = readonly [group: string, name: string];

const HEADER = /^[ \t]*\[([^\]\n]+)\]/;

function tablesOf({ file, text }: Draft): Table {
  try {
    return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    // The parser's own message quotes the nearby lines, which may hold another server's key.
    throw unusable(
      file,
      `it is not valid TOML${error instanceof TomlError ? ` (line ${error.line})` : ''}. Correct it.`,
    );
  }
}

export function getToml(draft: Draft, [group, name]: TablePath): unknown {
  return (tablesOf(draft)[group] as Table | undefined)?.[name];
}

function others(draft: Draft, [group, name]: TablePath): Table {
  const all = tablesOf(draft);
  return { ...all, [group]: { ...(all[group] as Table | undefined), [name]: undefined } };
}

/**
 * The ranges of the table and its subtables, each from its header to its last value. A later comment belongs to the
 * next table.
 */
function rangesOf(text: string, path: TablePath): Range[] {
  const ranges: Range[] = [];
  let open: Range | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const header = HEADER.exec(line)?.[1]?.replace(/[\s"']/g, '');
    if (header) open = `${header}.`.startsWith(`${path.join('.')}.`) ? { start: index, end: index } : undefined;
    if (header && open) ranges.push(open);
    if (open && !/^\s*(?:#|$)/.test(line)) open.end = index + line.length;
  }
  return ranges;
}

/** Without a value, the table is removed. */
export function setToml(draft: Draft, path: TablePath, value: Table | undefined): void {
  const holds = (edited: Draft): boolean => isDeepStrictEqual(getToml(edited, path), value);
  if (holds(draft)) return;
  const ranges = rangesOf(draft.text, path);
  const cut = ranges.slice(value ? 1 : 0).reduceRight(cutBlock, draft.text);
  const text = value ? putBlock(cut, stringify({ [path[0]]: { [path[1]]: value } }).trim(), ranges[0]) : cut;
  const isExact = (edited: Draft): boolean => {
    try {
      return holds(edited) && isDeepStrictEqual(others(edited, path), others(draft, path));
    } catch {
      return false;
    }
  };
  if (!isExact({ ...draft, text }))
    throw unusable(draft.file, `give each of ${path[0]} a table of its own, as in [${path.join('.')}].`);
  draft.text = text;
}
