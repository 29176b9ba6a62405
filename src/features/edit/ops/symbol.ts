// Replaces the lines that `read` shows for a symbol.
import type { Call } from '../../../core/call.ts';
import { definitionAt, type Span } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { type CodeReference, spanReference } from '../../../core/references.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import { findSymbols, referenceTo, suggestSymbols } from '../../../engine/indexer/symbols.ts';
import { locateReference, resolveTarget } from '../../../engine/reading/target.ts';
import type { Project } from '../../../project/project.ts';
import { type Document, refuseMasks } from '../text/document.ts';
import { indentOf, linesOf, type Splice, withLf } from '../text/lines.ts';

/** Finds the file of a bare name. */
export async function symbolReference(project: Project, target: string, call: Call): Promise<CodeReference> {
  const reference = await locateReference(project, target);
  if (reference.span || reference.symbol) return reference;
  const found = await resolveTarget(project, target, call);
  if (found.kind !== 'name')
    throw new LoreError('invalid-input', `${target} is no symbol. Name one, as in src/a.ts#Cache.flush, or use write.`);
  if (found.gaps[0])
    throw new LoreError('indexing', `Give the file too, as in src/a.ts#${target}. ${found.gaps[0].message}`);
  const [first] = found.symbols;
  if (first && found.symbols.every(({ file }) => file === first.file)) return { path: first.file.path, symbol: target };
  throw new LoreError('refused', `${target} is ambiguous. Name one of ${someOf(found.symbols.map(referenceTo), 8)}.`);
}

/** Search shows code without its common indent, and callers trim the first line. Both get the indent back. */
function indented(fresh: readonly string[], old: readonly string[]): readonly string[] {
  const indent = indentOf(old[0] ?? '');
  if (!indent || !/^\S/.test(fresh[0] ?? '')) return fresh;
  const depthOf = (lines: readonly string[]): number =>
    lines.slice(1).reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line).length) : least), 1e9);
  const isWhole = depthOf(fresh) < (old.length > 1 ? depthOf(old) : indent.length + 1);
  return fresh.map((line, index) => (index === 0 || (isWhole && line.trim()) ? indent + line : line));
}

/** A removed definition takes along the blank lines on one side, and leaves the wider gap between its neighbours. */
function withItsGap(lines: readonly string[], { startLine, endLine }: Span): Omit<Splice, 'lines'> {
  let [start, end] = [startLine - 1, endLine];
  while (lines[start - 1]?.trim() === '') start--;
  while (lines[end]?.trim() === '') end++;
  const [above, below] = [startLine - 1 - start, end - endLine];
  const depthAt = (index: number): number => indentOf(lines[index] ?? '').length;
  const depth = depthAt(startLine - 1);
  const isLast = end === lines.length || depthAt(end) < depth;
  const isFirst = start === 0 || depthAt(start - 1) < depth;
  return isLast || (!isFirst && above < below) ? { start, end: endLine } : { start: startLine - 1, end };
}

export async function symbolSplices(
  project: Project,
  document: Document,
  bytes: Buffer,
  { span, symbol = '' }: CodeReference,
  given: string,
): Promise<Splice[]> {
  const { path, lines } = document;
  const file = { path, facts: await indexOf(project).factsOf(path, bytes) };
  if (span && span.endLine > lines.length)
    throw new LoreError('not-found', `${path} has only ${count(lines.length, 'line')}. Read it again.`);
  const spans: Span[] = span
    ? [(span.startLine === span.endLine && definitionAt(file.facts.definitions, span.startLine)) || span]
    : findSymbols([file], symbol).map(({ definition }) => definition);
  const text = withLf(given);
  refuseMasks(document, linesOf(text));
  const linesIn = ({ startLine, endLine }: Span): string[] => lines.slice(startLine - 1, endLine);
  if (spans.some((each) => linesIn(each).join('').replace(/\n$/, '') === text)) return [];
  const [only] = spans;
  if (!only) {
    const hint = suggestSymbols([file], symbol) || ' Read it with `outline` to see what it has.';
    throw new LoreError('not-found', `${path} does not define ${symbol}.${hint}`);
  }
  if (spans.length > 1) {
    const choices = someOf(
      spans.map((each) => spanReference(path, each)),
      8,
    );
    throw new LoreError('refused', `${path} defines ${symbol} ${spans.length} times. Give one as target: ${choices}.`);
  }
  const old = linesIn(only);
  // A final newline in the text ends its last line, unless `read` showed one for a blank last line.
  const body = old.at(-1) === '\n' ? text : text.replace(/\n$/, '');
  const fresh = text ? linesOf(body + (old.at(-1)?.endsWith('\n') ? '\n' : '')) : [];
  const isLines = span && span.startLine !== span.endLine;
  if (!text && only !== span) return [{ ...withItsGap(lines, only), lines: [] }];
  return [{ start: only.startLine - 1, end: only.endLine, lines: isLines ? fresh : [...indented(fresh, old)] }];
}
