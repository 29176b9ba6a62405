// The gaps that a report inherits from the graph.

import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import { skipGaps } from '../../engine/indexer/coverage.ts';
import { languageNameOf } from '../../languages/names.ts';
import type { PathFilter } from '../../platform/workspace/path-filter.ts';
import type { Report } from './report.ts';

/** A report about what is absent, such as uses, cannot be given until every file is indexed. */
export function whileIndexing({ snapshot }: Graph): Report<never> | undefined {
  if (snapshot.pending.length === 0) return undefined;
  return { summary: 'Not known until every file is indexed.', findings: [], gaps: [...snapshot.gaps] };
}

export function graphGaps({ snapshot }: Graph, inScope: PathFilter): Gap[] {
  const unlinked = snapshot.files
    .filter(({ path, purpose, language, facts }) => {
      const isCode =
        language.linking !== undefined || (language.role === 'unknown' && languageNameOf(path) !== undefined);
      return isCode && purpose === 'source' && !facts.summary.namespaces && inScope(path);
    })
    .map(({ path }) => path);
  const message = `The graph lacks ${count(unlinked.length, 'file')} of code that cannot be parsed or linked: ${someOf(unlinked, 2)}.`;
  return [
    ...snapshot.gaps,
    ...skipGaps(snapshot.skipped),
    ...(unlinked.length > 0 ? [{ code: 'not-linked', message }] : []),
  ];
}

/** For a report with nothing in its scope, which must not read as a clean result. */
export function nothingToReport(path: string | undefined, gaps: Gap[]): Report<never> {
  const where = path ? `matches ${path}` : 'was found';
  return {
    summary: `No source file in a linked language ${where}; tests and examples do not count.`,
    findings: [],
    gaps,
  };
}
