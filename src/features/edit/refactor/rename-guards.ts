// The checks that can refuse a rename before it is tried, and the warnings for risks that are not certain.
import { isData, isTitle, isType } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, containerOf, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { contextOf } from '../../../engine/graph/line-context.ts';
import { parentOf, refOf, type Sym } from '../../../engine/graph/symbol.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import { SITE } from '../../../engine/indexer/links.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import { OP } from '../../../languages/expression.ts';
import type { Project } from '../../../project/project.ts';
import { rulesOf } from './context.ts';
import { implementsMember, isMember, shareScope } from './family.ts';
import type { Doubt } from './leftovers.ts';
import { libraryClash, libraryDependencies } from './library-dependencies.ts';
import { isInLibrary } from './library-graph.ts';
import type { ClassifiedUses, Renaming } from './rename-uses.ts';

export const refusal = (
  { from, to }: Pick<Renaming, 'from' | 'to'>,
  reason: string,
  next = 'Choose another name.',
): LoreError => new LoreError('refused', `${from} was not renamed to ${to}: ${reason}. ${next}`);

export const placeOf = ({ file, definition }: Sym): string => `${file.path}:${definition.line}`;

export const FORCE = 'If you are sure, set force.';

export function refuseBadName(renaming: Renaming): void {
  const { graph, family, target, from, to, rules } = renaming;
  const { kind } = target.definition;
  if (isTitle(kind) || !rules.isValidName(from, isMember(target)) || hasTrait(graph, target, 'constructor'))
    throw refusal(
      renaming,
      `${refOf(target)} has no name of its own that code uses`,
      'Name another definition, or use replace.',
    );
  if (!rules.isValidName(to, isMember(target)) || /^[#@]*/.exec(from)?.[0] !== /^[#@]*/.exec(to)?.[0])
    throw new LoreError(
      'invalid-input',
      `${to} is not a valid name for ${from} in ${target.file.language.name}. Choose another.`,
    );
  const isOnlyDeclared = [...family].every(({ file }) => deadCodeRulesOf(file).declarationFiles?.test(file.path));
  if (isOnlyDeclared && !isType(kind) && !isMember(target))
    throw refusal(
      renaming,
      `${target.file.path} only declares it, and its code is elsewhere`,
      'If you are sure, use replace.',
    );
  const clash = symbolsNamed(graph, to).find(
    (other) =>
      !isTitle(other.definition.kind) &&
      (!rules.separatesFields || isData(other.definition.kind) === isData(kind)) &&
      [...family].some((member) => shareScope(graph, member, other)),
  );
  if (clash) throw refusal(renaming, `${placeOf(clash)} already defines ${nameOf(clash)}`);
}

/** A file cannot hold two top-level things of one name, even if it never uses the other. */
export function refuseTakenImport(renaming: Renaming, { replacements }: ClassifiedUses): void {
  const { graph, target, to } = renaming;
  if (isMember(target) || target.definition.parent >= 0) return;
  for (const {
    source: { file },
    kind,
    sites,
  } of replacements) {
    if (kind !== 'definition' && !sites.some((site) => site.kind === SITE.import)) continue;
    const { imports, aliases } = graph.links(file).stored;
    const isTaken =
      aliases.some(([, alias]) => alias === to) ||
      (imports.some(({ text }) => `.${text}`.endsWith(`.${to}`)) && !aliases.some(([name]) => name === to)) ||
      file.facts.definitions.some(
        ({ name, parent, owner, kind }) => name === to && parent < 0 && !owner && !isTitle(kind),
      );
    if (isTaken) throw refusal(renaming, `${file.path} already imports or defines ${to}`);
  }
}

/** A base from outside the project may find members by a pattern of names, as `do_GET` is found. */
function hasOutsideBase(graph: Graph, member: Sym): boolean {
  const type = containerOf(graph, member);
  const { overriding = 'exported', reflects } = deadCodeRulesOf(member.file);
  const isHidden = overriding === 'exported' && !hasTrait(graph, member, 'exported');
  const isPlainField = member.definition.kind !== 'method' && !deadCodeRulesOf(member.file).duckTyped;
  if (!type || overriding === 'marked' || reflects === 'nothing' || isHidden || isPlainField) return false;
  return [type, ...supertypesOf(graph, type)]
    .flatMap((one) => basesOf(graph, one))
    .some((values) => values.every(({ kind }) => kind === 'foreign'));
}

const isRunAsTest = (graph: Graph, symbol: Sym): boolean =>
  hasTrait(graph, symbol, 'test') || hasTrait(graph, symbol, 'provider');

const isUsed = ({ replacements }: ClassifiedUses): boolean => replacements.some(({ kind }) => kind === 'use');

/** Looks in the project's own code for evidence that a library declares the member or calls it. */
async function evidenceOfLibrary(renaming: Renaming, sorted: ClassifiedUses): Promise<string | undefined> {
  const { graph, family, target, from, rules } = renaming;
  const members = [...family];
  const isMethod = isMember(target) && (target.definition.kind === 'method' || !rules.embedsTypes);
  if (isMethod && rules.libraryMembers?.test(from)) return 'the runtime or a library finds this member by its name';
  const vendored = !isInLibrary(target.file) && members.find(({ file }) => isInLibrary(file));
  if (vendored) return `${placeOf(vendored)}, in a vendored library, must have the same name`;
  for (const { source, kind, node } of sorted.replacements) {
    const { file } = source;
    const member =
      kind === 'definition' && members.find((one) => one.file === file && one.definition.line === node?.startLine);
    if (!member || !node || !(await rulesOf(file)).rename.isOverride?.(node)) continue;
    if (!members.some((other) => implementsMember(graph, member, other)))
      return `${placeOf(member)} overrides a member from outside the project`;
  }
  const superCall = sorted.unchanged.find(
    (one) =>
      /\b(?:super(?:\([^()]*\))?\.|base\.|parent::)$/.test(contextOf(one).before) &&
      one.kind !== 'other-definition' &&
      members.some(
        ({ file, definition }) => file === one.file && definition.line <= one.line && one.line <= definition.endLine,
      ),
  );
  if (superCall)
    return `${superCall.file.path}:${superCall.line} shows that it overrides a member from outside the project`;
  if (isUsed(sorted) || isRunAsTest(graph, target)) return undefined;
  const { hostNames, protocolMembers } = deadCodeRulesOf(target.file);
  const isInLiteral =
    target.definition.kind === 'method' &&
    members.every((member) => !containerOf(graph, member) && hasTrait(graph, member, 'usedImplicitly'));
  const hasKnownName = isMember(target)
    ? !linkingOf(target.file).structural && protocolMembers?.test(from)
    : hostNames?.test(from) && hasTrait(graph, target, 'exported');
  const mayBeFound = isInLiteral || members.some((member) => hasOutsideBase(graph, member));
  return mayBeFound || (hasKnownName && sorted.doubts.length === 0)
    ? 'no code here is known to use it, and a library may do so by its name'
    : undefined;
}

/**
 * A method that the project calls but never implements must come from outside, even if no flow showed how, as with a
 * cast. Any doubt may be the missing implementation, so then this does not apply.
 */
function lacksImplementation(
  { graph, family, target, rules }: Renaming,
  { replacements, doubts }: ClassifiedUses,
): boolean {
  if (!rules.flowsAt || target.definition.kind !== 'method' || doubts.length > 0) return false;
  const isInInterface = (member: Sym): boolean => /^(?:interface|type)$/.test(parentOf(member)?.definition.kind ?? '');
  const kinds = replacements.flatMap(({ source, sites }) =>
    sites.map(({ expressionId }) => graph.links(source.file).op(expressionId)),
  );
  return [...family].every(isInInterface) && kinds.includes(OP.call) && !kinds.includes(OP.key);
}

/**
 * Refuses to rename a member that a library declares or calls. Returns the places where that is possible but not
 * likely.
 */
export async function guardLibraryUse(
  project: Project,
  renaming: Renaming,
  sorted: ClassifiedUses,
  force: boolean,
): Promise<Doubt[]> {
  const evidence = force ? undefined : await evidenceOfLibrary(renaming, sorted);
  if (evidence) throw refusal(renaming, evidence, FORCE);
  const dependencies = await libraryDependencies(project, renaming, isUsed(sorted));
  const [strongest] = ['certain', 'unread'].flatMap((wanted) =>
    dependencies.filter(({ strength }) => strength === wanted),
  );
  if (strongest && !force) {
    const { source, offset, reason, strength } = strongest;
    const next = strength === 'unread' ? `With the project's packages installed, this can be checked. ${FORCE}` : FORCE;
    throw refusal(renaming, `at ${source.file.path}:${source.positionOf(offset).line}, ${reason}`, next);
  }
  if (!force && lacksImplementation(renaming, sorted))
    throw refusal(renaming, 'nothing in the project implements it, so a value from outside does', FORCE);
  const clash = force ? undefined : await libraryClash(project, renaming);
  if (clash) throw refusal(renaming, clash);
  // One place for each reason is enough for the user to check the library.
  return [...groupBy(dependencies, ({ reason }) => reason).values()].flatMap((same) => same.slice(0, 1));
}

/** Warns of users of the name outside the project's code: frameworks and stored data. */
export function unseenUsers({ graph, target, from, rules }: Renaming, sorted: ClassifiedUses): Gap[] {
  const isUsedImplicitly =
    !isRunAsTest(graph, target) &&
    hasTrait(graph, target, 'usedImplicitly') &&
    (!isUsed(sorted) || (rules.isDuckTyped && !isMember(target)));
  const isStored =
    target.definition.kind === 'field' &&
    (hasTrait(graph, target, 'exported') || deadCodeRulesOf(target.file).reflects === 'all');
  return [
    isUsedImplicitly && { code: 'known-by-name', message: `A decorator or a framework may know ${from} by its name.` },
    isStored && {
      code: 'stored-name',
      message: `Data that is serialized or stored with the key ${from} was not changed.`,
    },
  ].flatMap((gap) => gap || []);
}
