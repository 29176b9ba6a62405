// How risky a change is, and why. Each reason states a fact that the rest of the answer shows.

import { isData } from '../../core/definitions.ts';
import { count, someOf } from '../../core/phrases.ts';
import { squash } from '../../core/words.ts';
import { affectsBuild } from '../../ecosystems/manifests.ts';
import { type Edge, edgesInto } from '../../engine/graph/edges.ts';
import { type Reach, type Reached, reachOf } from '../../engine/graph/reach.ts';
import { fileOf, isSymbol, type Place, parentOf, type Sym } from '../../engine/graph/symbol.ts';
import { isTest, isTestCode } from '../../engine/graph/test-cases.ts';
import type { RankedTest } from '../../engine/graph/tests.ts';
import { nameOf } from '../../engine/indexer/symbols.ts';
import type { Change } from './change.ts';
import type { Mentioned } from './mentions.ts';
import type { Risk } from './result.ts';

const LEVELS = ['none', 'low', 'medium', 'high'] as const;
/** A change counts as wide if at least this many files depend on it. */
const WIDE = 4;
const MAX_CHECKED = 20;

/** The changed code that no test is known to run. */
function untested({ graph, stack, touched }: Change, reach: Reach, ranked: readonly RankedTest[]): Sym[] {
  const tested = new Set(ranked.filter(({ way }) => way.previous && !way.isNamesake).map(({ way }) => way.start));
  const code = touched
    .map(({ place }) => place)
    .filter(isSymbol)
    .filter((symbol) => /^(?:function|method)$/.test(symbol.definition.kind) && !isTestCode(graph, symbol));
  // A test is credited to one start only, so the others need a walk of their own.
  const isReached = (symbol: Sym): boolean => {
    const own =
      touched.length === 1 ? reach : reachOf(graph, [symbol], { stack, wanted: (place) => isTest(graph, place) });
    return own.cut || own.reached.some(({ place }) => isTest(graph, place));
  };
  return code
    .filter((symbol) => !tested.has(symbol))
    .slice(0, MAX_CHECKED)
    .filter((symbol) => !isReached(symbol));
}

/** The calls of a changed signature that lie in code which the change leaves as it was. */
function unchangedCalls({ graph, touched }: Change): Edge[] {
  const changed = new Set<Place | undefined>(touched.map(({ place }) => place));
  return touched
    .flatMap(({ place, change, keepsCalls }) => (change === 'signature' && !keepsCalls && isSymbol(place) ? place : []))
    .slice(0, MAX_CHECKED)
    .flatMap((symbol) => edgesInto(graph, symbol))
    .filter(({ kind, certainty, through }) => kind === 'call' && (certainty !== 'possible' || through))
    .filter(
      ({ from }) =>
        !changed.has(from) && !(isSymbol(from) && isData(from.definition.kind) && changed.has(parentOf(from))),
    );
}

export function riskOf(
  change: Change,
  reach: Reach,
  dependents: readonly Reached[],
  ranked: readonly RankedTest[],
  mentioned: readonly Mentioned[],
): Risk {
  const { graph, broken, stillMentioned, paths, touched, deleted, comparison } = change;
  const found: [Risk['level'], string][] = [];
  if (broken.length > 0) found.push(['high', `what was deleted is still used in ${count(broken.length, 'place')}`]);
  const left = stillMentioned.filter(({ isLikely }) => isLikely).length;
  if (left > 0) found.push(['high', `what was deleted is still named in ${count(left, 'line')} that no edge links`]);
  const unlinked = mentioned.length - left;
  if (unlinked > 0) found.push(['low', `${count(unlinked, 'line')} that no edge links may use it`]);
  const calls = unchangedCalls(change);
  if (calls.length > 0) {
    const names = [...new Set(calls.map(({ to }) => nameOf(to as Sym)))];
    const where = someOf([...new Set(calls.map(({ file, line }) => `${file.path}:${line}`))], 2);
    found.push(['medium', `the parameters of ${someOf(names)} changed, but not the calls at ${where}`]);
  }
  const near = dependents.filter(({ certainty, depth }) => certainty !== 'possible' && depth <= 2);
  const files = new Set(near.map(({ place }) => fileOf(place))).size;
  // A wide change is not high risk by itself, and a pure addition changes nothing for its dependents.
  const width = files >= WIDE && touched.some(({ change }) => change !== 'added') ? 'medium' : 'low';
  if (files > 0) found.push([width, `code in ${count(files, 'file')} depends on it within two steps`]);
  const isPartial = graph.snapshot.gaps.length > 0 || change.gaps.some(({ code }) => code === 'diff-cut');
  if (isPartial) found.push(['medium', 'not all of it could be followed']);
  const unreached = isPartial ? [] : untested(change, reach, ranked);
  // A test may run a handler through a request or a command line, which no call shows.
  const isNamedByTest = (symbol: Sym): boolean =>
    ranked.some(
      ({ test, way }) => way.start === symbol || squash(test.definition.name).includes(squash(symbol.definition.name)),
    );
  const [byNameOnly, bare] = [unreached.filter(isNamedByTest), unreached.filter((symbol) => !isNamedByTest(symbol))];
  if (byNameOnly.length > 0)
    found.push([
      'low',
      `the tests for ${someOf(byNameOnly.map(nameOf))} were chosen by name, so check that one runs the change`,
    ]);
  if (bare.length > 0)
    found.push([width === 'low' ? 'medium' : 'high', `no test was found to reach ${someOf(bare.map(nameOf))}`]);
  const builds = paths.filter(affectsBuild);
  if (builds.length > 0) found.push(['medium', `${someOf(builds, 2)} can affect any test`]);
  const isCode = (place: Place): boolean =>
    /^(?:code|template)$/.test(fileOf(place).language.role) && !isTestCode(graph, place);
  const unseen = touched
    .map(({ place }) => fileOf(place))
    .filter(
      (file) =>
        file.purpose !== 'docs' && file.purpose !== 'log' && !file.language.linking && !builds.includes(file.path),
    );
  if (unseen.length > 0)
    found.push([
      'low',
      `what reads ${someOf(
        unseen.map(({ path }) => path),
        2,
      )} is not known`,
    ]);
  if (found.length === 0 && paths.length > 0) {
    const hasCode = deleted.length > 0 || touched.some(({ place }) => isCode(place));
    const verb = comparison ? 'changed' : 'was named';
    found.push([
      'low',
      !hasCode
        ? `no code outside tests ${verb}`
        : dependents.length > 0
          ? 'other code depends on it only possibly'
          : 'no other code was found to depend on it',
    ]);
  }
  found.sort(([a], [b]) => LEVELS.indexOf(b) - LEVELS.indexOf(a));
  return { level: found[0]?.[0] ?? 'none', reasons: found.map(([, reason]) => reason) };
}
