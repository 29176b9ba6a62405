// `impact`: what a change touches, what depends on that, how risky it is, and which tests cover it.
// comparison.ts picks the two states to compare, and change.ts maps their diff to definitions (symbols.ts), with the uses
// of deleted ones (dangling-uses.ts, mentions.ts). tests.ts follows the change to its tests, runners.ts gives their
// commands, and risk.ts sets the level. review.ts adds the diff, and render.ts prints the result.

import type { Call } from '../../core/call.ts';
import type { Edge } from '../../engine/graph/edges.ts';
import type { Graph } from '../../engine/graph/graph.ts';
import type { Reach, Reached } from '../../engine/graph/reach.ts';
import { fileOf, isSymbol, type Place, parentOf, refOf, type Sym } from '../../engine/graph/symbol.ts';
import { isTestCode } from '../../engine/graph/test-cases.ts';
import { withContents } from '../../engine/graph/tests.ts';
import { describeMention, unsearchedGaps } from '../../engine/graph/trace-account.ts';
import { describeEdges } from '../../engine/graph/trace-edges.ts';
import { purposeOf } from '../../engine/indexer/purpose.ts';
import { type Classifier, classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { companionsOf } from '../history/companions.ts';
import { type Change, changeOf } from './change.ts';
import { mentionsOf } from './mentions.ts';
import type { ChangedSymbol, ImpactRequest, ImpactResult, Use } from './result.ts';
import { reviewOf } from './review.ts';
import { riskOf } from './risk.ts';
import { testCommands } from './runners.ts';
import { follow, namedTest } from './tests.ts';

const DEFAULT_LIMIT = 10;
/**
 * Code that the walk reaches more weakly than this still leads to tests, but is too doubtful to list as a dependent.
 */
const WEAKEST_DEPENDENT = 0.2;
const MAX_COMPANIONS = 5;
const MAX_ACCOUNTED = 20;
const ORDER: ChangedSymbol['change'][] = ['deleted', 'signature', 'modified', 'added', 'target'];

/** Lists the most certain and nearest first. Among equals, the one with most dependents of its own comes first. */
function dependentsIn(graph: Graph, { reached }: Reach): Reached[] {
  const carried = new Map<Reached | undefined, number>();
  for (const step of reached.toReversed())
    carried.set(step.previous, (carried.get(step.previous) ?? 0) + 1 + (carried.get(step) ?? 0));
  const isAside = ({ place }: Reached): number => Number(fileOf(place).purpose !== 'source');
  return reached
    .filter(({ edge, place, strength }) => edge && strength >= WEAKEST_DEPENDENT && !isTestCode(graph, place))
    .sort(
      (a, b) => isAside(a) - isAside(b) || b.strength - a.strength || (carried.get(b) ?? 0) - (carried.get(a) ?? 0),
    );
}

async function usesOf(graph: Graph, edges: readonly (Edge & { depth: number })[]): Promise<Use[]> {
  const described = await describeEdges(graph, edges);
  return described.map(({ from, to, site, certainty, depth }) => ({ ref: from, uses: to, site, certainty, depth }));
}

function changedIn({ graph, touched, deleted }: Change, classifier: Classifier): ChangedSymbol[] {
  const added = new Set<Place | undefined>(
    touched.filter(({ change }) => change === 'added').map(({ place }) => place),
  );
  const isAside = (path: string): boolean => purposeOf(classifier, path) !== 'source';
  const gone = deleted.map((ref) => ({ ref, change: 'deleted' as const, aside: isAside(ref.split('#', 1)[0] ?? ref) }));
  const present = touched
    // What a new definition holds is new too.
    .filter(({ place }) => !('definition' in place && added.has(parentOf(place))))
    .map(({ place, change }) => ({
      ref: refOf(place),
      change,
      aside: isTestCode(graph, place) || isAside(fileOf(place).path),
    }));
  return [...gone, ...present]
    .sort((a, b) => Number(a.aside) - Number(b.aside) || ORDER.indexOf(a.change) - ORDER.indexOf(b.change))
    .map(({ ref, change }) => ({ ref, change }));
}

/** The definitions whose mentions are searched for. New definitions are skipped, since nothing can mention them yet. */
function accountedIn({ graph, touched }: Change): Sym[] {
  return touched
    .filter(({ change }) => change !== 'added')
    .flatMap(({ place, change }) => (change === 'target' && !isSymbol(place) ? withContents([place]) : place))
    .filter(isSymbol)
    .filter((symbol) => !isTestCode(graph, symbol));
}

/** The lines that ask for a handler's URL. They depend on it but do not run it, so the walk does not follow them. */
function linksTo({ graph, stack }: Change, symbols: readonly Sym[]): (Edge & { depth: number })[] {
  return symbols
    .flatMap((symbol) => stack.into(symbol))
    .filter(({ kind, from }) => kind !== 'call' && !isTestCode(graph, from))
    .map((edge) => ({ ...edge, depth: 1 }));
}

export async function impact(project: Project, request: ImpactRequest, call: Call): Promise<ImpactResult> {
  const { limit = DEFAULT_LIMIT } = request;
  const change = await changeOf(project, request, call);
  const { graph, subject, broken, paths } = change;
  const [history, { reach, ranked, gaps }, reviewed] = await Promise.all([
    paths.length > 0 ? companionsOf(project, paths, call) : { files: [], people: [], gaps: [] },
    follow(change),
    request.review ? reviewOf(project, change) : undefined,
  ]);
  const [changed, dependents] = [changedIn(change, classifierOf(project)), dependentsIn(graph, reach)];
  const accounted = accountedIn(change);
  const mentioned = [
    ...change.stillMentioned,
    ...(await mentionsOf(graph, change.stack, accounted.slice(0, MAX_ACCOUNTED))),
  ];
  const tests = ranked.slice(0, limit).map(namedTest);
  const runners = await testCommands(
    project,
    graph,
    ranked.slice(0, limit).map(({ test }) => test),
  );
  const edges = [
    ...dependents.map(({ edge, certainty, depth }) => ({ ...(edge as Edge), certainty, depth })),
    ...linksTo(change, accounted),
  ];
  const unaccounted = {
    code: 'mentions-cut',
    message: `Templates, strings and settings were searched for only ${MAX_ACCOUNTED} of the ${accounted.length} definitions.`,
  };
  return {
    subject,
    changed: changed.slice(0, 3 * limit),
    broken: await usesOf(
      graph,
      broken.slice(0, limit).map((edge) => ({ ...edge, depth: 1 })),
    ),
    mentions: mentioned.slice(0, limit).map(({ occurrence }) => describeMention(occurrence)),
    dependents: await usesOf(graph, edges.slice(0, limit)),
    risk: riskOf(change, reach, dependents, ranked, mentioned),
    tests,
    commands: runners.commands,
    totals: {
      changed: changed.length,
      broken: broken.length,
      mentions: mentioned.length,
      dependents: edges.length,
      tests: ranked.length,
    },
    companions: history.files.slice(0, MAX_COMPANIONS),
    people: history.people,
    ...(reviewed && { review: reviewed.review }),
    gaps: [
      ...gaps,
      ...runners.gaps,
      ...unsearchedGaps(project, graph, () => true),
      ...(accounted.length > MAX_ACCOUNTED ? [unaccounted] : []),
      ...history.gaps,
      ...(reviewed?.gaps ?? []),
    ],
  };
}
