// An outline that gets past a syntax error, so that one bad spot does not unsettle every memory of a file.
import { type Definition, qualifiedName } from '../core/definitions.ts';
import { type Outline, outlineOf } from '../indexer/outline.ts';
import type { Source } from '../indexer/source.ts';
import type { Language } from '../languages/language.ts';

/** Adds the definitions that appear when each top-level block, an unindented line after a blank one, is parsed alone. */
export async function outlineAround(language: Language, { text, lines }: Source): Promise<Outline> {
  const outline = await outlineOf(language, text, lines);
  if (outline.flaw !== 'syntax-error') return outline;
  const starts = lines.flatMap((line, index) =>
    index === 0 || (/^[^\s)\]}]/.test(line) && !lines[index - 1]?.trim()) ? index : [],
  );
  const definitions: Definition[] = [];
  for (const [position, start] of starts.entries()) {
    const block = lines.slice(start, starts[position + 1]);
    const alone = await outlineOf(language, block.join('\n'), block);
    const base = definitions.length;
    for (const { line, startLine, endLine, parent, ...rest } of alone.definitions) {
      const lineNumbers = { line: line + start, startLine: startLine + start, endLine: endLine + start };
      definitions.push({ ...rest, ...lineNumbers, parent: parent < 0 ? parent : parent + base });
    }
  }
  const known = new Set(outline.definitions.map((definition) => qualifiedName(outline.definitions, definition)));
  const all = [...outline.definitions];
  for (const definition of definitions) {
    // Its parent may be among the known ones, so its name carries what encloses it.
    const name = qualifiedName(definitions, definition);
    const owner = name.slice(0, -definition.name.length - 1) || undefined;
    if (!known.has(name)) all.push({ ...definition, parent: -1, owner });
  }
  return { ...outline, definitions: all };
}
