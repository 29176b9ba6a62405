// Decides whether a library has a member of a given name, and how certain that is.
import type { Graph } from '../../../engine/graph/graph.ts';
import { basesOf, ownMembers, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { membersOf } from '../../../engine/graph/members.ts';
import { namedBy } from '../../../engine/graph/sites.ts';
import type { Sym } from '../../../engine/graph/symbol.ts';
import type { Value, Values } from '../../../engine/graph/value.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { Site } from '../../../engine/indexer/links.ts';
import { OP } from '../../../languages/expression.ts';
import { isInLibrary } from './library-graph.ts';
import type { Renaming } from './rename-uses.ts';

export interface Verdict {
  /**
   * `certain`: the library has the member. `unread`: it probably has, but its source is missing. `possible`: it may
   * have.
   */
  strength: 'certain' | 'unread' | 'possible';
  reason: string;
}

export const isCertain = (verdict: Verdict | undefined): boolean => verdict?.strength === 'certain';

export const comesFromLibrary = (value: Value): boolean =>
  'symbol' in value ? isInLibrary(value.symbol.file) : value.kind === 'shape' && isInLibrary(value.file);

export function hasInLibrary(graph: Graph, values: Values, name: string): boolean {
  // The members of an anonymous object type are not definitions, so they are looked up separately.
  const objects = values.filter(
    (value) =>
      value.kind === 'shape' && comesFromLibrary(value) && graph.links(value.file).op(value.expressionId) === OP.object,
  );
  return membersOf(graph, values, name).some(comesFromLibrary) || membersOf(graph, objects, name).length > 0;
}

/** In a duck-typed language, a base may also call a member that only its subclasses define. */
function knowsMember(graph: Graph, type: Sym, name: string): boolean {
  const { line, endLine } = type.definition;
  if (ownMembers(graph, type, name).length > 0) return true;
  const links = graph.links(type.file);
  const isOnItself = (site: Site): boolean =>
    links.op(links.operands(namedBy(graph, type.file, site))[0] ?? 0) === OP.self;
  return (
    !!deadCodeRulesOf(type.file).duckTyped &&
    links.sites(name).some((site) => line <= site.line && site.line <= endLine && isOnItself(site))
  );
}

/** Whether one of the type's bases from outside the project has a member of that name. */
export function judgeBases(graph: Graph, { rules, target }: Renaming, type: Sym, name: string): Verdict | undefined {
  const line = [type, ...supertypesOf(graph, type)];
  const has = (base: string): Verdict => ({
    strength: 'certain',
    reason: `${base}, its base from a library, has ${name}`,
  });
  const owner = line.find((one) => isInLibrary(one.file) && knowsMember(graph, one, name));
  if (owner) return has(owner.definition.name);
  const verdicts = line
    .flatMap((one) => basesOf(graph, one).map((values) => ({ values, isOwn: !isInLibrary(one.file) })))
    .filter(({ values }) =>
      values.every((base) => base.kind === 'foreign' || (base.kind !== 'instance' && comesFromLibrary(base))),
    )
    .map(({ values: [base], isOwn }): Verdict | undefined => {
      const known = base?.kind === 'foreign' ? base.name : '';
      const isStandard = rules.standardTypeHas?.(known, name);
      if (isStandard !== undefined) return isStandard ? has(known) : undefined;
      // A field is seldom both set for a library and used by the project.
      // A base that the project makes at run time, as an ORM's `db.Model`, has few members to override.
      const isMadeAtRunTime = isOwn && !base;
      const strength = target.definition.kind === 'method' && !isMadeAtRunTime ? 'unread' : 'possible';
      return { strength, reason: `its base ${known && `${known} `}could not be read, and may have ${name}` };
    });
  return verdicts.find(isCertain) ?? verdicts.find(Boolean);
}
