// The `symbol` change: finds the definition or the lines that a reference means, and replaces them.
import type { Call } from '../../../core/call.ts';
import { type Definition, definitionAt, type Span } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { type CodeReference, spanReference } from '../../../core/references.ts';
import { clip } from '../../../core/text.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import type { Snapshot } from '../../../engine/indexer/snapshot.ts';
import { findSymbols, referenceTo, suggestSymbols } from '../../../engine/indexer/symbols.ts';
import { locateReference, resolveTarget } from '../../../engine/reading/target.ts';
import type { Project } from '../../../project/project.ts';
import { type Document, refuseMasks } from '../text/document.ts';
import { indentOf, linesOf, type Splice, spliced, withLf } from '../text/lines.ts';
import { namesNeighbours, replaceLines, replaceWithin, sharesLines } from './definition.ts';
import type { Merged } from './lead.ts';
import { Outline } from './outline.ts';

/** Finds the file of a bare name. */
export async function symbolReference(context: SymbolContext, target: string, call: Call): Promise<CodeReference> {
  const { project } = context;
  const reference = await locateReference(project, target);
  if (reference.span || reference.symbol) return reference;
  // One snapshot serves all plain names of an edit. A name that it cannot resolve with certainty gets the full lookup.
  const snapshot = await context.snapshot();
  const [path, ...others] = new Set(findSymbols(snapshot.files, target).map(({ file }) => file.path));
  if (path && others.length === 0 && snapshot.gaps.length === 0 && !snapshot.file(target))
    return { path, symbol: target };
  const found = await resolveTarget(project, target, call);
  if (found.kind !== 'name')
    throw new LoreError(
      'invalid-input',
      `${target} is not a symbol. Name one, as in src/a.ts#Cache.flush, or use write.`,
    );
  if (found.gaps[0])
    throw new LoreError('indexing', `Give the file too, as in src/a.ts#${target}. ${found.gaps[0].message}`);
  const [first] = found.symbols;
  if (first && found.symbols.every(({ file }) => file === first.file)) return { path: first.file.path, symbol: target };
  throw new LoreError('refused', `${target} is ambiguous. Name one of ${someOf(found.symbols.map(referenceTo), 8)}.`);
}

/**
 * Search shows code without its common indent, and callers trim the first line. This restores the indent in both cases.
 */
function indented(fresh: readonly string[], old: readonly string[]): readonly string[] {
  const indent = indentOf(old[0] ?? '');
  if (!indent || !/^\S/.test(fresh[0] ?? '')) return fresh;
  const depthOf = (lines: readonly string[]): number =>
    lines.slice(1).reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line).length) : least), 1e9);
  const isWhole = depthOf(fresh) < (old.length > 1 ? depthOf(old) : indent.length + 1);
  return fresh.map((line, index) => (index === 0 || (isWhole && line.trim()) ? indent + line : line));
}

/**
 * Extends a removed definition over the blank lines on one side, so that the wider gap stays between its neighbours.
 */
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

/** What the `symbol` changes of one edit share. */
export interface SymbolContext {
  project: Project;
  snapshot: () => Promise<Snapshot>;
  /** By path. */
  outlines: Map<string, Outline>;
  gaps: Gap[];
}

interface Found {
  outline: Outline;
  /** Each with the lines that it has now. */
  matches: { definition: Definition; span: Span }[];
}

/** Parses the file again only if the earlier parse no longer leads to exactly one untouched definition. */
async function find(
  { project, outlines }: SymbolContext,
  { path, lines }: Document,
  bytes: Buffer,
  { span, symbol = '' }: CodeReference,
): Promise<Found> {
  const search = (outline: Outline): Found => {
    const line = span && outline.originalLine(span.startLine);
    const atLine = line && definitionAt(outline.facts.definitions, line);
    const definitions = span
      ? atLine
        ? [atLine]
        : []
      : findSymbols([outline], symbol).map(({ definition }) => definition);
    const matches = definitions.flatMap((definition) => {
      const now = outline.follow(definition);
      return now ? { definition, span: now } : [];
    });
    return { outline, matches: matches.length === definitions.length ? matches : [] };
  };
  const known = outlines.get(path);
  known?.catchUp(lines);
  const found = known && search(known);
  if (found && (found.matches.length === 1 || found.outline.isFresh)) return found;
  const outline = new Outline(path, await indexOf(project).factsOf(path, bytes), lines);
  outlines.set(path, outline);
  return search(outline);
}

const textOf = (lines: readonly string[], { startLine, endLine }: Span): string =>
  lines.slice(startLine - 1, endLine).join('');

function lineSplice(lines: readonly string[], span: Span, text: string): Splice {
  const old = lines.slice(span.startLine - 1, span.endLine);
  // A final newline in the text ends its last line, unless `read` showed one for a blank last line.
  const body = old.at(-1) === '\n' ? text : text.replace(/\n$/, '');
  const fresh = text ? linesOf(body + (old.at(-1)?.endsWith('\n') ? '\n' : '')) : [];
  return { start: span.startLine - 1, end: span.endLine, lines: old.length > 1 ? fresh : [...indented(fresh, old)] };
}

function leadGaps(reference: string, { kept, dropped }: Merged): Gap[] {
  const list = (items: string[]): string => someOf(items.map((item) => clip(item.replace(/\s+/g, ' '), 60)));
  return [
    ...(kept.length > 0
      ? [`${reference} keeps ${list(kept)}, which the new text left out. Use replace to remove a decorator.`]
      : []),
    ...(dropped.length > 0 ? [`${reference} no longer has ${list(dropped)}.`] : []),
  ].map((message) => ({ code: 'decorators', message }));
}

async function definitionSplice(
  context: SymbolContext,
  { path, lines }: Document,
  outline: Outline,
  { definition, span }: Found['matches'][number],
  text: string,
): Promise<Splice> {
  const whole = textOf(lines, span);
  // A section includes the blank lines before the next heading, and those are kept.
  const old = whole.replace(/(?<!\s)[ \t]*(?:\n\s*)?$/, '');
  const spliceOf = (fresh: string): Splice => ({
    start: span.startLine - 1,
    end: span.endLine,
    lines: linesOf(fresh + whole.slice(old.length).replace(/^[ \t]+/, '')),
  });
  const extent = await outline.extentOf(definition);
  const isShared = sharesLines(old, definition, extent);
  if (!text && !isShared) return { ...withItsGap(lines, span), lines: [] };
  const fresh = indented(linesOf(text.trimEnd()), linesOf(old)).join('');
  const reference = `${path}#${definition.name}`;
  const keepsNeighbours = async (): Promise<boolean> => {
    const { definitions } = await indexOf(context.project).factsOf(
      path,
      Buffer.from(spliced(lines, [spliceOf(fresh)]).join('')),
    );
    const names = definitions
      .filter(({ line }) => line >= span.startLine && line < span.startLine + linesOf(fresh).length)
      .map(({ name }) => name);
    return extent.neighbours.every((name) => names.includes(name));
  };
  const merged =
    !isShared || (namesNeighbours(fresh, extent) && (await keepsNeighbours()))
      ? replaceLines(old, fresh, definition, extent)
      : replaceWithin(old, fresh, definition, extent, reference);
  context.gaps.push(...leadGaps(reference, merged));
  return spliceOf(merged.text);
}

export async function symbolSplices(
  context: SymbolContext,
  document: Document,
  bytes: Buffer,
  reference: CodeReference,
  given: string,
): Promise<Splice[]> {
  const { path, lines } = document;
  const { span, symbol = '' } = reference;
  if (span && span.endLine > lines.length)
    throw new LoreError('not-found', `${path} has only ${count(lines.length, 'line')}. Read it again.`);
  const text = withLf(given);
  refuseMasks(document, linesOf(text));
  const isAsItIs = (each: Span): boolean => textOf(lines, each).replace(/\n$/, '') === text;
  if (span && span.startLine !== span.endLine) return isAsItIs(span) ? [] : [lineSplice(lines, span, text)];

  const { outline, matches } = await find(context, document, bytes, reference);
  const [only] = matches;
  if (matches.some((match) => isAsItIs(match.span))) return [];
  if (!only && span) return isAsItIs(span) ? [] : [lineSplice(lines, span, text)];
  if (!only) {
    const hint = suggestSymbols([outline], symbol) || ' Read it with `outline` to see what it has.';
    throw new LoreError('not-found', `${path} does not define ${symbol}.${hint}`);
  }
  if (matches.length > 1) {
    const choices = matches.map((match) => spanReference(path, match.span));
    throw new LoreError(
      'refused',
      `${path} defines ${symbol} ${matches.length} times. Give one as target: ${someOf(choices, 8)}.`,
    );
  }
  // New text for a notebook's cell stays in that cell, whether or not it repeats the heading.
  const isHeading = (line = ''): boolean => !!document.viewOf?.view.isHeading(line);
  const first = lines[only.span.startLine - 1];
  const heading = text && isHeading(first) && !isHeading(linesOf(text)[0]) ? first : '';
  const splice = await definitionSplice(context, document, outline, only, heading + text);
  outline.record(splice);
  return [splice];
}
