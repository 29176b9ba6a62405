// Nests a file's definitions and gives each the lines that lead into it.
import type { Definition, Kind, Span } from '../core/definitions.ts';
import type { Language } from '../languages/language.ts';
import type { Captured, Place, Syntax } from './syntax.ts';

/** Why a file's definitions may be missing. */
export type Flaw = 'syntax-error' | 'no-grammar' | 'not-parsed';

export interface Outline {
  /** In source order, each parent before its children. */
  definitions: Definition[];
  comments: Span[];
  flaw?: Flaw;
}

const MAX_PARSED_CHARACTERS = 2_000_000;
const HAS_METHODS: ReadonlySet<Kind> = new Set(['class', 'interface', 'struct', 'enum', 'impl']);

/** Minified and generated text: its names are noise, and its trees are huge. */
export function isMinified(text: string, lines: readonly string[]): boolean {
  return text.length > 5000 && text.length / lines.length > 400;
}

function standsAlone({ start }: Place, text: string): boolean {
  let before = start - 1;
  while (text[before] === ' ' || text[before] === '\t') before--;
  return before < 0 || text[before] === '\n';
}

/** Overloads are declared one after another, and are one thing to a reader. */
function continues(previous: Definition, next: Definition, lines: readonly string[]): boolean {
  const same = previous.name === next.name && previous.kind === next.kind && previous.owner === next.owner;
  const adjacent = (): boolean => lines.slice(previous.endLine, next.startLine - 1).every((line) => !line.trim());
  return same && next.kind === 'function' && adjacent();
}

function nest(syntax: Syntax, text: string, lines: readonly string[]): Definition[] {
  const wrappers = new Map(syntax.wrappers.toReversed().map((wrapper) => [wrapper.end, wrapper]));
  const leading = [...syntax.comments, ...syntax.attributes].filter((place) => standsAlone(place, text));
  const leadingByEnd = new Map(leading.map((place) => [place.endLine, place]));
  const definitions: Definition[] = [];
  const open: { captured: Captured; index: number }[] = [];
  const lastChild = new Map<number, number>();

  for (const captured of syntax.definitions.sort((a, b) => a.start - b.start || b.end - a.end)) {
    // Names declared together, as in `const a = 1, b = 2`, share a node and are siblings.
    const holds = (outer: Captured): boolean =>
      outer.end > captured.start && (outer.start !== captured.start || outer.end !== captured.end);
    open.length = open.findLastIndex((outer) => holds(outer.captured)) + 1;
    const outer = open.at(-1);
    const parent = outer?.index ?? -1;
    const wrapper = wrappers.get(captured.end);
    const wrapped = wrapper && wrapper.start > (outer?.captured.start ?? -1);
    let startLine = wrapped ? Math.min(wrapper.startLine, captured.startLine) : captured.startLine;
    if (startLine > (outer?.captured.line ?? 0)) {
      for (let lead = leadingByEnd.get(startLine - 1); lead; lead = leadingByEnd.get(startLine - 1)) {
        startLine = lead.startLine;
      }
    }
    const { name, line, endLine, owner } = captured;
    const isMethod = captured.kind === 'function' && outer && HAS_METHODS.has(outer.captured.kind);
    const kind = isMethod ? 'method' : captured.kind;
    const definition: Definition = { name, kind, line, startLine, endLine, parent, ...(owner && { owner }) };

    const previous = definitions[lastChild.get(parent) ?? -1];
    if (previous && continues(previous, definition, lines)) previous.endLine = endLine;
    else lastChild.set(parent, definitions.push(definition) - 1);
    open.push({ captured, index: lastChild.get(parent) ?? -1 });
  }
  return definitions;
}

export async function outlineOf(language: Language, text: string, lines: readonly string[]): Promise<Outline> {
  if (!language.grammar) {
    const definitions = language.scan?.(lines) ?? [];
    return { definitions, comments: [], ...(language.role === 'unknown' && { flaw: 'no-grammar' }) };
  }
  const parsable = text.length <= MAX_PARSED_CHARACTERS && !isMinified(text, lines);
  const syntax = parsable ? await (await import('./syntax.ts')).parse(language.grammar, text) : undefined;
  if (!syntax) return { definitions: [], comments: [], flaw: 'not-parsed' };
  const definitions = nest(syntax, text, lines);
  return { definitions, comments: syntax.comments, ...(syntax.hasError && { flaw: 'syntax-error' }) };
}
