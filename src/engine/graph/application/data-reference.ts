// What `table:orders` and `env:DATABASE_URL` point at, for `read`, `trace` and `impact`.
import { distance } from 'fastest-levenshtein';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { numbered } from '../../../core/listing.ts';
import { count, someOf } from '../../../core/phrases.ts';
import type { DataReference } from '../../../core/references.ts';
import type { Item } from '../../reading/item.ts';
import type { Edge } from '../edges.ts';
import type { Graph } from '../graph.ts';
import { isSymbol, type Place, refOf } from '../symbol.ts';
import { type DataUse, ROLES } from './data-use.ts';
import { environmentOf, usesOfVariables } from './environment.ts';
import { placeFor } from './locations.ts';
import { usesOfTable } from './table-uses.ts';
import { tablesOf } from './tables.ts';

export interface Data {
  ref: string;
  uses: DataUse[];
  /** A sentence that says what was not searched. */
  limit: string;
  gaps: Gap[];
}

export const LIMITS = {
  table:
    'Not seen: SQL whose table name is computed, rows reached through relations, changes that a session saves by itself, and code that is generic over models.',
  env: 'Not seen: names that code puts together, and withheld files such as .env.',
};

/** Limits on the kinds of use whose lists are long and seldom wanted. */
const MAX_SHOWN: Partial<Record<DataUse['role'], number>> = {
  uses: 8,
  migration: 6,
  test: 3,
  mentions: 8,
  documents: 5,
};

function notFound({ kind, name }: DataReference, known: readonly string[], gaps: readonly Gap[]): LoreError {
  const wanted = name.toLowerCase();
  const apart = (other: string): number =>
    other.toLowerCase().includes(wanted) ? 0 : distance(other.toLowerCase(), wanted);
  const nearest = known.toSorted((a, b) => apart(a) - apart(b)).slice(0, 5);
  const start = kind === 'table' ? `No table ${name} was found.` : `No indexed file names ${name}.`;
  const hint =
    nearest.length > 0
      ? `The nearest: ${nearest.join(', ')}.`
      : 'None of that kind was found. Use `search` with mode "text".';
  return new LoreError(
    gaps[0] ? 'indexing' : 'not-found',
    [start, hint, ...gaps.map(({ message }) => message)].join(' '),
  );
}

export async function findData(graph: Graph, reference: DataReference): Promise<Data> {
  const { kind, name } = reference;
  const gaps = [...graph.snapshot.gaps];
  if (kind === 'env') {
    const uses = (await usesOfVariables(graph, [name])).get(name) ?? [];
    if (uses.length === 0) throw notFound(reference, [...(await environmentOf(graph)).keys()], gaps);
    return { ref: `env:${name}`, uses, limit: LIMITS.env, gaps };
  }
  const tables = await tablesOf(graph);
  const isWanted = (other: string | undefined): boolean => other?.toLowerCase() === name.toLowerCase();
  const table = tables.find((one) => isWanted(one.table)) ?? tables.find(({ model }) => isWanted(model));
  if (!table)
    throw notFound(
      reference,
      tables.map((one) => one.table),
      gaps,
    );
  return { ref: `table:${table.table}`, uses: await usesOfTable(graph, table), limit: LIMITS.table, gaps };
}

const placeOfUse = (graph: Graph, { file, line }: DataUse): Place =>
  placeFor(graph, { path: file.path, startLine: line, endLine: line }) ?? file;

/** An edge from each place in the code that uses it to where it is declared, or first named. */
export function edgesTo(graph: Graph, { ref, uses }: Data): Edge[] {
  const to = placeOfUse(graph, uses[0] as DataUse);
  return uses
    .filter(({ role }) => ['reads', 'writes', 'uses', 'test'].includes(role))
    .map((use) => ({
      from: placeOfUse(graph, use),
      to,
      file: use.file,
      line: use.line,
      kind: 'reference',
      certainty: 'likely',
      via: ref,
    }));
}

export function itemOf(graph: Graph, { ref, uses, limit }: Data): Item {
  const groups = Object.entries(ROLES).flatMap(([role, title]) => {
    const all = uses.filter((use) => use.role === role);
    const shown = all.slice(0, MAX_SHOWN[role as DataUse['role']]);
    const lines = shown.flatMap((use, index) => {
      const place = placeOfUse(graph, use);
      const holder =
        isSymbol(place) && place.definition.line !== use.line ? `  | in ${refOf(place).replace(/^[^#]*#/, '')}` : '';
      return [
        ...(shown[index - 1]?.file === use.file ? [] : [use.file.path]),
        numbered(use.line, use.text.trim(), 110) + holder,
      ];
    });
    const others = [...new Set(all.slice(shown.length).map(({ file }) => file.path))];
    const more =
      others.length > 0 ? [`and ${count(all.length - shown.length, 'more line')} in ${someOf(others, 2)}`] : [];
    return all.length > 0 ? [`${title} (${all.length}):`, ...lines, ...more] : [];
  });
  const listed = uses.map(({ role, file, line, text }) => ({
    role,
    path: file.path,
    line,
    text: text.trim().slice(0, 200),
  }));
  return { ref, kind: 'uses', text: groups.join('\n'), uses: listed, notes: [limit] };
}
