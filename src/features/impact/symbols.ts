// Maps the lines that a diff changes in one file to the definitions that they belong to.
import { type Definition, isData, isDefinedInMethod, qualifiedName } from '../../core/definitions.ts';
import { type Place, symbolsIn } from '../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import type { Hunk } from '../../platform/git/diff.ts';
import { bareParameters, onlyGainedOptional, parametersStart, textAfterName } from './parameters.ts';
import type { ChangedSymbol } from './result.ts';

export interface Side {
  definitions: readonly Definition[];
  lines: readonly string[];
  docstrings?: ReadonlySet<number>;
}

export interface Touched {
  place: Place;
  change: ChangedSymbol['change'];
  /** The removed and added lines. */
  text: string;
  /** Set if the parameters changed in a way that breaks no call. */
  keepsCalls?: boolean;
}

/** Errs towards code: `#include`, `#[derive]`, `#private` and `*pointer` are not taken for comments. */
const COMMENT_LINE = /^\s*(?:$|\/\/(?!go:)|#(?:\s|$)|\/\*(?!.*\*\/\s*\S))/;
/** A top-level line that calls, assigns or exports, as opposed to part of an import. */
const STATEMENT = /^(?!.*\b(?:import|require)\b).*(?:[(=]|\bexport\b)/;
const MAX_HEADER_LINES = 40;

function isCommentOrBlank({ lines, docstrings }: Side, line: number): boolean {
  if (docstrings?.has(line) || COMMENT_LINE.test(lines[line - 1] ?? '')) return true;
  let top = line - 1;
  while (top >= line - 200 && /^\s*\*(?:\s|$|\/\s*$)/.test(lines[top] ?? '')) top--;
  return top < line - 1 && /^\s*\/\*/.test(lines[top] ?? '');
}

/** Keys that identify each definition in both versions of its file. */
function keysOf(definitions: readonly Definition[]): string[] {
  const seen = new Map<string, number>();
  return definitions.map((definition) => {
    const name = qualifiedName(definitions, definition);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
}

/** For each line, the position of the innermost definition that holds it, or -1. */
function holdersIn({ definitions, lines }: Side): Int32Array {
  const holders = new Int32Array(lines.length + 2).fill(-1);
  for (const [index, definition] of definitions.entries()) {
    const { startLine, endLine, line, parent } = definition;
    if (holders[line] === parent || !isDefinedInMethod(definitions, definition))
      holders.fill(index, startLine, endLine + 1);
  }
  return holders;
}

/** Maps each definition to its own lines, without comments and blank lines. */
function ownText(side: Side, holders: Int32Array): Map<number, string> {
  const texts = new Map<number, string>();
  for (const [index, text] of side.lines.entries()) {
    const holder = holders[index + 1] ?? -1;
    if (!isCommentOrBlank(side, index + 1)) texts.set(holder, `${texts.get(holder) ?? ''}${text.trimEnd()}\n`);
  }
  return texts;
}

/** The parameter list, without what a formatter changes. */
function parametersOf({ lines }: Side, { name, line, endLine, kind }: Definition): string | undefined {
  if (kind !== 'function' && kind !== 'method') return undefined;
  const header = lines.slice(line - 1, Math.min(endLine, line + MAX_HEADER_LINES)).join('\n');
  const text = textAfterName(header, name);
  const start = parametersStart(text);
  if (start === undefined) return bareParameters(text);
  for (let index = start, depth = 0; index < text.length; index++) {
    depth += Number(text[index] === '(') - Number(text[index] === ')');
    if (depth === 0)
      return text
        .slice(start + 1, index)
        .replace(/\s+/g, '')
        .replace(/,$/, '')
        .replaceAll("'", '"');
  }
  return undefined;
}

/** The hunks have no unchanged lines. `deleted` holds positions in `before`. */
export function touchedIn(
  file: IndexedFile | undefined,
  before: Side,
  after: Side,
  hunks: readonly Hunk[],
): { touched: Touched[]; deleted: number[] } {
  const [oldKeys, newKeys] = [keysOf(before.definitions), keysOf(after.definitions)];
  const oldAt = new Map(oldKeys.map((key, index) => [key, index]));
  const newAt = new Map(newKeys.map((key, index) => [key, index]));
  const [oldHolders, newHolders] = [holdersIn(before), holdersIn(after)];
  const texts = new Map<number, string[]>();
  const shrunk = new Set<number>();
  const note = (index: number, text = ''): unknown => texts.get(index)?.push(text) ?? texts.set(index, [text]);
  for (const { oldStart, oldCount, newStart, newCount } of hunks) {
    for (let line = newStart; line < newStart + newCount; line++)
      if (!isCommentOrBlank(after, line)) note(newHolders[line] ?? -1, after.lines[line - 1]);
    for (let line = oldStart; line < oldStart + oldCount; line++) {
      if (isCommentOrBlank(before, line)) continue;
      let holder = oldHolders[line] ?? -1;
      // A function changes when a nested one is removed, but a type does not when it loses a method.
      const isGone = (): boolean => holder >= 0 && !newAt.has(oldKeys[holder] ?? '');
      const wasWhole = isGone() && !isData(before.definitions[holder]?.kind ?? 'function');
      while (isGone()) holder = before.definitions[holder]?.parent ?? -1;
      const kind = before.definitions[holder]?.kind;
      if (wasWhole ? kind !== 'function' && kind !== 'method' : holder < 0 && holder !== oldHolders[line]) continue;
      const index = newAt.get(oldKeys[holder] ?? '') ?? -1;
      note(index, before.lines[line - 1]);
      if (holder !== oldHolders[line]) shrunk.add(index);
    }
  }
  // Git also reports changed line endings and moved definitions, so the texts are compared.
  const [oldTexts, newTexts] = [ownText(before, oldHolders), ownText(after, newHolders)];
  const differs = (index: number): boolean =>
    oldTexts.get(index < 0 ? -1 : (oldAt.get(newKeys[index] ?? '') ?? -2)) !== newTexts.get(index);
  const changed = [...texts].filter(([index]) => shrunk.has(index) || differs(index));
  const touched = changed
    // Changed imports are assumed to serve the changed definitions below them.
    .filter(([index, lines]) => index >= 0 || changed.length === 1 || lines.some((line) => STATEMENT.test(line)))
    .sort(([a], [b]) => a - b)
    .flatMap(([index, lines]): Touched[] => {
      if (!file) return [];
      const [symbol, text] = [symbolsIn(file)[index], lines.join('\n')];
      if (!symbol) return [{ place: file, change: before.lines.length > 0 ? 'modified' : 'added', text }];
      const old = before.definitions[oldAt.get(newKeys[index] ?? '') ?? -1];
      if (!old) return [{ place: symbol, change: 'added', text }];
      const [was, now] = [parametersOf(before, old), parametersOf(after, symbol.definition)];
      if (was === now) return [{ place: symbol, change: 'modified', text }];
      const keepsCalls = was !== undefined && now !== undefined && onlyGainedOptional(was, now);
      return [{ place: symbol, change: 'signature', text, keepsCalls }];
    });
  return { touched, deleted: [...oldKeys.keys()].filter((index) => !newAt.has(oldKeys[index] ?? '')) };
}
