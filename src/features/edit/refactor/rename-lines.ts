// `rename` with `lines`: changes the word at the places that the caller chose from an earlier rename's leftovers.
import { LoreError } from '../../../core/errors.ts';
import { count } from '../../../core/phrases.ts';
import type { TextEdit } from '../../../languages/refactor-rules.ts';
import { draftedGraph, type RefactorContext, rulesOf } from './context.ts';
import { wordColumns } from './leftovers.ts';
import { type SourceText, sourceReader, writeEdits } from './source-text.ts';

export async function renameLines(
  context: RefactorContext,
  target: string,
  to: string,
  places: readonly string[],
): Promise<void> {
  const from = /(?:(?<=^|[.#])#|[$@]*)[\p{L}\p{N}_$]+[?!]?$/u.exec(target.replace(/^[^#]+#/, ''))?.[0];
  if (!from || /:\d+$/.test(target))
    throw new LoreError('invalid-input', 'With lines, give the old name as the target.');
  const graph = await draftedGraph(context);
  const read = sourceReader(graph);
  const edits = new Map<SourceText, TextEdit[]>();
  for (const place of places) {
    const [, path, line, given] = /^(.+?):(\d+)(?::(\d+))?$/.exec(place) ?? [];
    const file = path && graph.snapshot.file(context.draft.locate(path));
    if (!file)
      throw new LoreError(
        'not-found',
        `${place} is not a line of an indexed file. Give path:line, as the leftovers do.`,
      );
    const [source, { rename: rules }] = [await read(file), await rulesOf(file)];
    if (!rules.isValidName(to, true))
      throw new LoreError('invalid-input', `${to} is not a valid name. Choose another.`);
    const text = source.lines()[Number(line) - 1] ?? '';
    const inMarkup = file.language.host && !text.includes(from) ? rules.markupSpelling : undefined;
    const [old = from, fresh = to] = inMarkup ? [from, to].map(inMarkup) : [];
    const columns = wordColumns(text, old).filter((column) => !given || column + 1 === Number(given));
    const [column] = columns;
    if (column === undefined) throw new LoreError('conflict', `${place} does not hold ${from}. Search for it again.`);
    if (columns.length > 1)
      throw new LoreError(
        'refused',
        `${place} holds ${from} more than once. Choose among ${columns.map((one) => `${place}:${one + 1}`).join(', ')}.`,
      );
    const node = await source.nodeAt({ line: Number(line), column }, old);
    // In a shorthand such as `{ total }` only the key can be in doubt, since the value is a variable. So the key is
    // renamed.
    const expanded = rules.shorthandAt?.(node)?.expand(fresh, old);
    const own = expanded
      ? [expanded]
      : [node, ...(rules.linkedNames?.(node) ?? [])].map(({ start, end }) => ({ start, end, text: fresh }));
    edits.set(source, [...(edits.get(source) ?? []), ...own]);
  }
  for (const [source, own] of edits) writeEdits(context.draft, source.file.path, source, own);
  context.reports.push({ summary: `Renamed ${from} to ${to} at ${count(places.length, 'chosen place')}.`, doubts: [] });
}
