// The tests that a change may break, by name.
import { isTitle } from '../../core/definitions.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { pathToStart, type Reach, reachOf } from '../../engine/graph/reach.ts';
import { fileOf, type Place, refOf } from '../../engine/graph/symbol.ts';
import { holdersOf } from '../../engine/graph/test-cases.ts';
import { type RankedTest, rankTests, withContents } from '../../engine/graph/tests.ts';
import { flawGaps } from '../../engine/indexer/coverage.ts';
import type { Change } from './change.ts';
import type { NamedTest } from './result.ts';

const CUT: Gap = {
  code: 'too-many',
  message: 'The change reaches too much code to follow it all. The nearest was followed, so more tests may reach it.',
};

const unknownUrls = (requests: number): Gap => ({
  code: 'unknown-urls',
  message: `Tests make ${count(requests, 'request')} whose URL could not be worked out, so they may reach the change unseen.`,
});

export function namedTest({ test, way }: RankedTest): NamedTest {
  const { name, line, startLine, endLine } = test.definition;
  const isNamed = (place: Place): boolean =>
    'definition' in place && !isTitle(place.definition.kind) && place.file !== test.file;
  const via = pathToStart(way.previous).find(({ place, previous }) => previous && isNamed(place))?.place;
  return {
    path: test.file.path,
    name,
    line,
    startLine,
    endLine,
    suites: holdersOf(test)
      .reverse()
      .map(({ definition }) => definition.name),
    reaches: refOf(way.start),
    ...(via && { via: refOf(via) }),
    certainty: way.certainty,
    depth: way.depth,
  };
}

/** Follows a change to all the code that it reaches, and ranks the tests among that code. */
export async function follow(change: Change): Promise<{ reach: Reach; ranked: RankedTest[]; gaps: Gap[] }> {
  const { graph, stack, touched, broken } = change;
  const edited = touched.filter(({ change }) => change !== 'target');
  const starts = [
    ...broken.map(({ from }) => from).filter((place) => 'definition' in place),
    ...edited.map(({ place }) => place),
    ...withContents(touched.filter(({ change }) => change === 'target').map(({ place }) => place)),
    ...broken.map(({ from }) => from),
  ];
  const reach = reachOf(graph, [...new Set(starts)], { stack });
  const ranked = await rankTests(graph, reach, new Map(touched.map(({ place, text }) => [place, text])));
  const code = starts.map(fileOf).filter(({ language }) => language.role === 'code' || language.role === 'template');
  const mayBeUnseen = stack.unknownRequests > 0 && code.length > 0 && ranked.length === 0;
  return {
    reach,
    ranked,
    gaps: [
      ...graph.snapshot.gaps,
      ...change.gaps,
      ...stack.gaps,
      ...(mayBeUnseen ? [unknownUrls(stack.unknownRequests)] : []),
      ...flawGaps(code),
      ...(reach.cut ? [CUT] : []),
    ],
  };
}
