// The reasons to refuse a rename that need no second graph, and the warnings where no reason is certain.
import { isData, isTitle, isType } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { contextOf } from '../../../engine/graph/explain-text.ts';
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, containerOf, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { refOf, type Sym } from '../../../engine/graph/symbol.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import { SITE } from '../../../engine/indexer/links.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import { rulesOf } from './context.ts';
import { implementsMember, isMember, shareScope } from './family.ts';
import type { Renaming, Sorted } from './rename-uses.ts';

export const refusal = ({ from, to }: Renaming, reason: string, next = 'Choose another name.'): LoreError =>
  new LoreError('refused', `${from} was not renamed to ${to}: ${reason}. ${next}`);

export const placeOf = ({ file, definition }: Sym): string => `${file.path}:${definition.line}`;

const BY_HAND = 'If you are sure, use replace.';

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
  const isMethod = isMember(target) && (kind === 'method' || !rules.embedsTypes);
  if (isMethod && rules.libraryMembers?.test(from))
    throw refusal(renaming, 'the runtime or a library finds this member by its name', BY_HAND);
  const isOnlyDeclared = [...family].every(({ file }) => deadCodeRulesOf(file).declarationFiles?.test(file.path));
  if (isOnlyDeclared && !isType(kind) && !isMember(target))
    throw refusal(renaming, `${target.file.path} only declares it, and its code is elsewhere`, BY_HAND);
  const clash = symbolsNamed(graph, to).find(
    (other) =>
      !isTitle(other.definition.kind) &&
      (!rules.separatesFields || isData(other.definition.kind) === isData(kind)) &&
      [...family].some((member) => shareScope(graph, member, other)),
  );
  if (clash) throw refusal(renaming, `${placeOf(clash)} already defines ${nameOf(clash)}`);
}

/** A file cannot hold two top-level things of one name, even if it never uses the other. */
export function refuseTakenImport(renaming: Renaming, { replacements }: Sorted): void {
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

/** The name of a base from outside the project that may have this member too, or an empty string if it is not known. */
function outsideBaseOf(graph: Graph, member: Sym, isDuckTyped = false): string | undefined {
  const type = containerOf(graph, member);
  const { overriding = 'exported' } = deadCodeRulesOf(member.file);
  const isHidden = overriding === 'exported' && !hasTrait(graph, member, 'exported');
  const canOverride = isDuckTyped || (member.definition.kind === 'method' && !hasTrait(graph, member, 'static'));
  if (!type || overriding === 'marked' || isHidden || !canOverride) return undefined;
  const base = [type, ...supertypesOf(graph, type)]
    .flatMap((one) => basesOf(graph, one))
    .find((values) => values.every(({ kind }) => kind === 'foreign'));
  return base && (base[0]?.kind === 'foreign' ? base[0].name : '');
}

/** Refuses a member that a library declares or calls. Gives warnings where that is possible but not likely. */
export async function guardLibraryUse(renaming: Renaming, { replacements, doubts, unchanged }: Sorted): Promise<Gap[]> {
  const { graph, family, target, from, rules } = renaming;
  const members = [...family];
  for (const {
    source: { file },
    kind,
    node,
  } of replacements) {
    const member =
      kind === 'definition' && members.find((one) => one.file === file && one.definition.line === node?.startLine);
    if (!member || !node || !(await rulesOf(file)).rename.isOverride?.(node)) continue;
    if (!members.some((other) => implementsMember(graph, member, other)))
      throw refusal(renaming, `${placeOf(member)} overrides a member from outside the project`, BY_HAND);
  }
  const superCall = unchanged.find(
    (one) =>
      /\b(?:super(?:\([^()]*\))?\.|base\.|parent::)$/.test(contextOf(one).before) &&
      one.kind !== 'other-definition' &&
      members.some(
        ({ file, definition }) => file === one.file && definition.line <= one.line && one.line <= definition.endLine,
      ),
  );
  if (superCall)
    throw refusal(
      renaming,
      `${superCall.file.path}:${superCall.line} shows that it overrides a member from outside the project`,
      BY_HAND,
    );

  const isUsed = replacements.some(({ kind }) => kind === 'use');
  const base = members
    .map((member) => outsideBaseOf(graph, member, rules.isDuckTyped))
    .find((name) => name !== undefined);
  const { hostNames, protocolMembers } = deadCodeRulesOf(target.file);
  const isInLiteral =
    target.definition.kind === 'method' &&
    members.every((member) => !containerOf(graph, member) && hasTrait(graph, member, 'hooked'));
  const hasKnownName = isMember(target)
    ? !linkingOf(target.file).structural && protocolMembers?.test(from)
    : hostNames?.test(from) && hasTrait(graph, target, 'exported');
  const isTest = hasTrait(graph, target, 'test') || hasTrait(graph, target, 'provider');
  if (
    !isUsed &&
    !isTest &&
    (base !== undefined || isInLiteral || hasKnownName) &&
    !(doubts.length > 0 && base === undefined && !isInLiteral)
  )
    throw refusal(renaming, 'no code here is known to use it, and a library may do so by its name', BY_HAND);

  const warnings = [
    base !== undefined &&
      `${from} belongs to a type with a base from outside the project${base && `, ${base}`}. Check that this base has no ${from}.`,
    !isTest &&
      hasTrait(graph, target, 'hooked') &&
      (!isUsed || (rules.isDuckTyped && !isMember(target))) &&
      `A decorator or a framework may know ${from} by its name.`,
  ].flatMap((message) => (message ? { code: 'known-by-name', message } : []));
  const isStored =
    target.definition.kind === 'field' &&
    (hasTrait(graph, target, 'exported') || deadCodeRulesOf(target.file).reflects === 'all');
  const stored = {
    code: 'stored-name',
    message: `Data that is serialized or stored with the key ${from} was not changed.`,
  };
  return isStored ? [...warnings, stored] : warnings;
}
