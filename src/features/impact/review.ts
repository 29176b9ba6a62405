// What a reviewer needs beside the impact: the diff, and the definitions that its new lines call.

import { definitionAt, qualifiedName } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';
import { edgesOutOf } from '../../engine/graph/edges.ts';
import { type Place, refOf, type Sym } from '../../engine/graph/symbol.ts';
import { isTestCode } from '../../engine/graph/test-cases.ts';
import type { Hunk } from '../../platform/git/diff.ts';
import type { Purpose } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { shownDiff } from '../history/shown-diff.ts';
import type { Change } from './change.ts';
import type { ImpactResult, ReviewedFile } from './result.ts';

const MAX_DEFINITIONS = 12;
/** A longer callee shows only its start. */
const CALLEE_LINES = 12;
const TARGET_LINES = 400;
const WEIGHTS: Record<Purpose, number> = {
  source: 8,
  migration: 8,
  template: 4,
  test: 3,
  settings: 2,
  example: 1,
  docs: 1,
  log: 1,
  translation: 0,
  generated: 0,
  vendored: 0,
  data: 0,
};

/** The number that each line of the hunk has afterwards; a removed line has that of the line above. */
function numbersOf({ newStart, lines }: Hunk): number[] {
  let line = newStart - 1;
  return lines.map((text) => (text[0] === '-' ? line : ++line));
}

function calledBy({ graph, touched }: Change, files: readonly ReviewedFile[]): Sym[] {
  const changed = new Set<Place>(touched.map(({ place }) => place));
  return files.flatMap(({ path, hunks }) => {
    const file = graph.snapshot.file(path);
    if (!file?.language.linking || isTestCode(graph, file)) return [];
    const added = new Set(
      hunks.flatMap((hunk) => numbersOf(hunk).filter((_, index) => hunk.lines[index]?.[0] === '+')),
    );
    const removed = new Set(
      hunks.flatMap(({ lines }) => lines.filter((text) => text[0] === '-').flatMap((text) => text.split(/[^\w$#]+/))),
    );
    return edgesOutOf(graph, file, false)
      .filter(
        ({ kind, line, to, certainty }) =>
          kind === 'call' && certainty !== 'possible' && added.has(line) && !changed.has(to),
      )
      .map(({ to }) => to as Sym)
      .filter(({ definition: { name, kind } }) => !removed.has(name) && (kind === 'function' || kind === 'method'));
  });
}

export async function reviewOf(
  project: Project,
  change: Change,
): Promise<{ review: NonNullable<ImpactResult['review']>; gaps: Gap[] }> {
  const { graph, comparison, touched } = change;
  const shown = comparison
    ? await shownDiff(project, await comparison.diff(3), !comparison.to)
    : { files: [], gaps: [] };
  const files = shown.files
    .map((file): ReviewedFile => {
      const indexed = graph.snapshot.file(file.path);
      const definitions = indexed?.facts.definitions ?? [];
      const within = file.hunks.map((hunk) => {
        const marks = hunk.lines.map((text) => text[0]);
        const holder = definitionAt(definitions, numbersOf(hunk)[marks.indexOf(marks.includes('+') ? '+' : '-')] ?? 0);
        return holder && file.status !== 'added' ? qualifiedName(definitions, holder) : undefined;
      });
      // What a deleted file held matters less than who still uses it.
      return { ...file, within, weight: indexed && !indexed.facts.summary.generated ? WEIGHTS[indexed.purpose] : 0 };
    })
    .sort((a, b) => b.weight - a.weight);
  const targets = touched.flatMap(({ place }) => ('definition' in place ? place : []));
  const symbols = [...new Set(comparison ? calledBy(change, files) : targets)].slice(0, MAX_DEFINITIONS);
  const sources = await graph.snapshot.sources(symbols.map(({ file }) => file));
  const code = symbols.map((symbol) => {
    const { line, endLine } = symbol.definition;
    const last = Math.min(endLine, line - 1 + (comparison ? CALLEE_LINES : TARGET_LINES));
    return {
      ref: refOf(symbol),
      startLine: line,
      endLine,
      lines: sources.get(symbol.file)?.lines.slice(line - 1, last) ?? [],
    };
  });
  return { review: { files, code }, gaps: shown.gaps };
}
