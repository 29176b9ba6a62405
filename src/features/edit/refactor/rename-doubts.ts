// Finds doubts: occurrences that a rename leaves unchanged but that may still refer to the definition. This is more
// cautious than `trace`, where an unlikely mention is only noise. Here a missed one breaks code.
import { isData, isType } from '../../../core/definitions.ts';
import type { ExplainedOccurrence } from '../../../engine/graph/account.ts';
import { edgesInto } from '../../../engine/graph/edges.ts';
import { KEY_REASON } from '../../../engine/graph/explanation.ts';
import { linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { importsOf } from '../../../engine/graph/imports.ts';
import { contextOf } from '../../../engine/graph/line-context.ts';
import { partialNameMentions } from '../../../engine/graph/partial-names.ts';
import { namedBy, resolveSite } from '../../../engine/graph/sites.ts';
import { childrenOf, parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import { canSee, deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import { SITE, type Site } from '../../../engine/indexer/links.ts';
import { WORD_ROLE } from '../../../engine/indexer/word-roles.ts';
import { OP } from '../../../languages/expression.ts';
import { batchesOf } from '../../../platform/workspace/tree.ts';
import { rulesOf } from './context.ts';
import { isMember } from './family.ts';
import { type Doubt, wordColumns } from './leftovers.ts';
import type { Renaming } from './rename-uses.ts';

const BATCH_BYTES = 500_000;
const UNKNOWN_TYPE = 'the type of the value is not known';

function inString({ graph, target }: Renaming, occurrence: ExplainedOccurrence): string | undefined {
  const { file } = occurrence;
  const { before, after } = contextOf(occurrence);
  if (isData(target.definition.kind) && /[{.]$/.test(before) && /\{[\w. ]*$/.test(before) && /^ *[}:.]/.test(after))
    return 'in a format string';
  const isWhole = /["'`](?:[\w.]+[.:#$])?$/.test(before) && /^\\?["'`]/.test(after);
  const isInType =
    isType(target.definition.kind) &&
    /(?:[:[]|->) *["'][\w.,|[\] ]*$/.test(before) &&
    /^[\w.,|[\] ]*["']/.test(after) &&
    /[[|.]/.test(after.split(/["']/)[0] + (before.split(/["']/).at(-1) ?? ''));
  if (!isWhole && !isInType) return undefined;
  const isNear = file === target.file || importsOf(graph, file).some(({ files }) => files.includes(target.file));
  const { reflects } = deadCodeRulesOf(target.file);
  return reflects === 'all' || isMember(target) || (reflects !== 'nothing' && isNear)
    ? 'a string that may name it'
    : undefined;
}

/** A test may look for a line of a source file that it serves or reads. */
export function quotedCode(
  occurrence: ExplainedOccurrence,
  changed: readonly ExplainedOccurrence[],
): string | undefined {
  if (occurrence.role !== WORD_ROLE.string) return undefined;
  const { before, after } = contextOf(occurrence);
  const quoted = `${before.split(/["'`]/).at(-1)}${occurrence.name}${after.split(/["'`\\]/)[0]}`.trim();
  const holdsIt = ({ text, column }: ExplainedOccurrence): boolean =>
    text.startsWith(quoted, column - quoted.indexOf(occurrence.name)) && text !== occurrence.text;
  return quoted.includes(' ') && changed.some(holdsIt) ? 'a string that quotes this code' : undefined;
}

async function isOpenShorthand(
  renaming: Renaming,
  occurrence: ExplainedOccurrence,
  sites: readonly Site[],
): Promise<boolean> {
  const { graph, read } = renaming;
  const { file, name } = occurrence;
  const { before, after } = contextOf(occurrence);
  if (!/(?:^|[{,])\s*$/.test(before) || !/^\s*(?:[,}/]|$)/.test(after)) return false;
  const isKnown = (site: Site): boolean =>
    graph.links(file).op(site.expressionId) === OP.key && resolveSite(graph, file, site).targets.length > 0;
  if (sites.some(isKnown)) return false;
  return (
    (await rulesOf(file)).rename.shorthandAt?.(await (await read(file)).nodeAt(occurrence, name))?.isPattern === false
  );
}

export async function doubtAbout(
  renaming: Renaming,
  occurrence: ExplainedOccurrence,
  sites: readonly Site[],
): Promise<string | undefined> {
  const { graph, family, target, rules, read } = renaming;
  const { file, kind, role, line, edge, reason } = occurrence;
  const { before, after } = contextOf(occurrence);
  const isMacro = target.definition.kind === 'macro';
  const mayBeImport = sites.some((site) => site.kind === SITE.import);
  if (rules.macroCall && rules.macroCall.test(after) !== isMacro && !mayBeImport) return undefined;
  const isInDashedName = /\w-$/.test(before) || /^-[a-z]/.test(after);
  if (isInDashedName && (role === WORD_ROLE.string || role === WORD_ROLE.label)) return undefined;
  // A local variable keeps its name, whatever it holds.
  const isLocal = role === WORD_ROLE.local && !!linkingOf(file).refactorRules;
  if (kind === 'mention' && !isLocal) return reason;
  // A call through a field of another name or type is only a possible call of the function.
  if (kind === 'possible') return edge?.through && !family.has(edge.through) ? undefined : UNKNOWN_TYPE;
  // To the linker, a global from a declaration file looks like a library's name.
  const isAmbient = deadCodeRulesOf(target.file).declarationFiles?.test(target.file.path);
  if (isAmbient && (kind === 'library' || kind === 'other-code')) return 'it may be this global declaration';
  if (!file.facts.summary.namespaces || ![...family].some((symbol) => canSee(graph, file, symbol))) return undefined;
  if (role === WORD_ROLE.string) return inString(renaming, occurrence);
  if (role === WORD_ROLE.comment) {
    const { isDocExample } = (await rulesOf(file)).rename;
    return isDocExample?.((await read(file)).lines(), line - 1) ? 'in an example that tests run' : undefined;
  }
  if (!isMember(target) && !(rules.embedsTypes && isType(target.definition.kind))) return undefined;
  const links = graph.links(file);
  const isUnknown = (site: Site): boolean => {
    const named = namedBy(graph, file, site);
    return (links.op(named) === OP.member || links.op(named) === OP.key) && graph.evaluate(file, named).length === 0;
  };
  if (sites.some(isUnknown)) return UNKNOWN_TYPE;
  if (!isMember(target)) return undefined;
  if (kind === 'key' && role !== WORD_ROLE.keyword) return KEY_REASON;
  if (rules.isDuckTyped && (await isOpenShorthand(renaming, occurrence, sites))) return KEY_REASON;
  // A component's template has its props as variables.
  const mayBeProp = role === WORD_ROLE.local && file.language.host && target.definition.kind === 'field';
  return mayBeProp && file === target.file ? 'a variable that may be this prop' : undefined;
}

/**
 * Whether the other member's object or type shares so many members with ours that one may be passed in place of the
 * other.
 */
function mayStandIn(other: Sym, family: ReadonlySet<Sym>): boolean {
  const namesBeside = (member: Sym): string[] => {
    const holder = parentOf(member);
    return holder ? childrenOf(holder).map(({ definition }) => definition.name) : [];
  };
  const holder = parentOf(other);
  if (!holder || !isType(holder.definition.kind)) return true;
  const theirs = new Set(namesBeside(other));
  return [...family].some((member) => {
    const ours = new Set(namesBeside(member));
    return [...ours].filter((name) => theirs.has(name)).length * 2 >= Math.min(ours.size, theirs.size);
  });
}

/** Finds the doubts that are not plain occurrences: similar types, and longer words that contain a field's name. */
export async function otherDoubts({ graph, family, target, from, rules, read }: Renaming): Promise<Doubt[]> {
  if (!rules.isDuckTyped || !isMember(target)) return [];
  const doubts: Doubt[] = [];
  const isRelated = ({ file }: Pick<Sym, 'file'>): boolean =>
    linkingOf(file).family === linkingOf(target.file).family && canSee(graph, file, target);
  for (const other of symbolsNamed(graph, from)) {
    if (family.has(other) || !isMember(other) || !isRelated(other) || !mayStandIn(other, family)) continue;
    const [source, { line }] = [await read(other.file), other.definition];
    const [column = 0] = wordColumns(source.lines()[line - 1] ?? '', from);
    doubts.push({
      source,
      offset: source.offsetOf({ line, column }),
      word: from,
      reason: 'a similar object, which may be passed in its place',
    });
  }
  const inWord = target.definition.kind === 'field' ? rules.fieldInWord?.(from) : undefined;
  for (const batch of inWord
    ? batchesOf(
        graph.files.filter((file) => isRelated({ file })),
        BATCH_BYTES,
      )
    : [])
    for (const [file, { text }] of await graph.snapshot.sources(batch))
      for (const { index } of inWord ? text.matchAll(inWord) : [])
        doubts.push({
          source: await read(file),
          offset: index,
          reason: 'a longer name that may stand for it; use replace',
        });
  return doubts;
}

/** Finds the strings that hold only a part of the name, such as a form's field for a setter. */
export async function partialNameDoubts(
  { graph, family, read }: Renaming,
  mentions: readonly ExplainedOccurrence[],
): Promise<Doubt[]> {
  const edges = [...family].flatMap((member) => edgesInto(graph, member));
  const doubts: Doubt[] = [];
  for (const occurrence of await partialNameMentions(graph, [...family], { edges, mentions })) {
    const source = await read(occurrence.file);
    doubts.push({ source, offset: source.offsetOf(occurrence), reason: `${occurrence.reason}; use replace` });
  }
  return doubts;
}
