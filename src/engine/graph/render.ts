// A trace as text: each edge with its line, under the file that it is written in.

import type { Budget } from '../../core/budget.ts';
import { numbered } from '../../core/listing.ts';
import { renderPage } from '../../core/pages.ts';
import { nameIn } from '../../core/references.ts';
import { renderAccount } from './render-account.ts';
import { type Direction, LISTED_TEXT, type TraceEdge, type TraceRequest, type TraceResult } from './trace-result.ts';

const TITLES: Record<Direction, string> = {
  callers: 'Callers of',
  callees: 'Calls made by',
  references: 'References to',
  implementations: 'Implementations of',
  imports: 'Imports of',
  importers: 'Importers of',
  tests: 'Tests that reach',
};
/** Only some guesses are shown, unless the caller pages to them. */
const GUESSES_SHOWN = 5;
/** Beside direct callers, only this many of those of a base or an interface are shown. Their own trace lists all. */
const INHERITED_SHOWN = 10;
const TESTS_SHOWN = 20;

const isGuess = ({ certainty, through, via }: TraceEdge): boolean => certainty === 'possible' && !through && !via;

function groupOf({ certainty, through, via, depth }: TraceEdge, isOrdered: boolean): string {
  if (isOrdered) return '';
  if (certainty !== 'possible') return depth > 1 ? `${depth} steps away:` : '';
  if (via) return 'Possible, by a route or an event:';
  if (through) return 'Possible, through a base or interface:';
  return depth > 1 ? `Possible, ${depth} steps away:` : 'Possible, by name alone:';
}

/** How many of the edges, which are ordered by certainty, a first page shows. */
function mostShown(edges: readonly TraceEdge[]): number {
  const inherited = edges.filter(({ certainty, through }) => certainty === 'possible' && through);
  const firstLeftOut = edges[0]?.certainty === 'possible' ? undefined : inherited[INHERITED_SHOWN];
  const guesses = edges.filter(isGuess);
  return firstLeftOut ? edges.indexOf(firstLeftOut) : edges.length - Math.max(0, guesses.length - GUESSES_SHOWN);
}

function edgeBlock(
  edge: TraceEdge,
  previous: TraceEdge | undefined,
  { direction, to }: TraceRequest,
  targets: readonly string[],
): string {
  const { site, from, through, certainty } = edge;
  const isChain = to !== undefined;
  // A chain and a ranking are not grouped by certainty, so each line states its own.
  const isOrdered = isChain || direction === 'tests';
  const group = groupOf(edge, isOrdered);
  const startsGroup = group !== (previous ? groupOf(previous, isOrdered) : '');
  const startsFile = startsGroup || previous?.site.path !== site.path;
  const isOutward = isChain || direction === 'callees' || direction === 'imports';
  const showsFrom =
    from.includes('#') && (startsFile || previous.from !== from) && (isChain || !targets.includes(from) || !isOutward);
  const far = edge.to.startsWith(`${site.path}#`) || !isOutward ? nameIn(edge.to) : edge.to;
  const isNameUnique = targets.filter((target) => nameIn(target) === nameIn(edge.to)).length === 1;
  const notes = [
    ...(showsFrom && edge.kind !== 'implements' ? [`in ${nameIn(from)}`] : []),
    ...(edge.kind === 'implements' ? [nameIn(from)] : []),
    ...(isOutward || edge.depth > 1 || !targets.includes(edge.to)
      ? [`→ ${far}`]
      : targets.length > 1
        ? [`→ ${isNameUnique ? nameIn(edge.to) : edge.to}`]
        : []),
    ...(through ? [`via ${nameIn(through)}`] : []),
    ...(edge.via && edge.via !== previous?.via ? [`via ${edge.via}`] : []),
    ...(certainty === 'likely' || (isOrdered && certainty === 'possible') ? [certainty] : []),
  ];
  const line = `${numbered(site.line, site.text, 110)}${notes.length > 0 ? `  | ${notes.join(', ')}` : ''}`;
  return [...(startsGroup && group ? ['', group] : []), ...(startsFile ? [site.path] : []), line].join('\n');
}

export function renderTrace(result: TraceResult, request: TraceRequest, budget: Budget): string {
  const { targets, candidates, edges, remarks, total, possible, gaps } = result;
  if (candidates) {
    const heading = `${request.target} could mean any of these; name one:`;
    budget.charge(heading);
    return `${heading}\n${renderPage(candidates, result, budget, 'definition')}`;
  }
  const subject = targets.join(', ');
  const heading =
    request.to === undefined ? `${TITLES[request.direction]} ${subject}` : `Path from ${subject} to ${request.to}`;
  budget.charge([heading, ...remarks, ` (all ${total} sure ones are above; ${possible} only possible)`].join('\n'));
  const account = request.cursor ? [] : renderAccount(result, request, budget);
  if (total === 0) {
    const isPartial = gaps.some(({ code }) => code === 'indexing' || code === 'not-linked' || code === 'too-many');
    const hasLeads =
      result.otherUses.length > 0 || result.mentions.some(({ reason }) => !Object.values(LISTED_TEXT).includes(reason));
    const verdict = isPartial
      ? 'not known; see the note.'
      : hasLeads
        ? 'no call is linked, but see below.'
        : 'none found.';
    return [
      `${heading}: ${verdict.replace('call', request.direction === 'callers' ? 'call' : 'use')}`,
      ...remarks,
      ...(result.otherUses.length > 0 ? ['Where it is passed on as a value, it may be called by another name.'] : []),
      ...account,
    ].join('\n');
  }
  const isTests = request.direction === 'tests' && request.to === undefined;
  const most = isTests ? TESTS_SHOWN : mostShown(edges);
  const shown = request.cursor || request.limit ? edges : edges.slice(0, most);
  const blocks = shown.map((edge, index) => edgeBlock(edge, shown[index - 1], request, targets));
  const page = renderPage(blocks, result, budget, isTests ? 'test' : request.to === undefined ? 'place' : 'step');
  // The sure edges come first, so a page that is cut among the guesses has them all.
  const lastSure = isTests || request.cursor ? undefined : blocks[total - possible - 1];
  const complete =
    lastSure && shown.length < total && page.includes(lastSure.trim())
      ? `all ${total - possible} sure ones are above; `
      : '';
  return [
    `${heading}:`,
    `${page}${possible > 0 ? ` (${complete}${possible} only possible)` : ''}`,
    ...remarks,
    ...account,
  ].join('\n');
}
