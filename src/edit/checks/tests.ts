// The tests to run after an edit.
import { reachOf } from '../../graph/reach.ts';
import { rankTests } from '../../graph/tests.ts';
import { touchedIn } from '../../impact/symbols.ts';
import type { EditResult } from '../result.ts';
import { type Comparison, hunkRanges } from './comparison.ts';

const MOST_TESTS = 8;

export async function testsToRun({ after, edited }: Comparison): Promise<EditResult['tests']> {
  const touched = edited.flatMap(({ old, file, oldLines, lines, splices }) => {
    if (!file?.language.linking) return [];
    const before = { definitions: old?.facts.definitions ?? [], lines: oldLines };
    return touchedIn(file, before, { definitions: file.facts.definitions, lines }, hunkRanges(splices)).touched;
  });
  if (touched.length === 0) return [];
  const reach = reachOf(
    after,
    touched.map(({ place }) => place),
  );
  const ranked = await rankTests(after, reach, new Map(touched.map(({ place, text }) => [place, text])));
  return ranked.slice(0, MOST_TESTS).map(({ test }) => ({ path: test.file.path, name: test.definition.name }));
}
