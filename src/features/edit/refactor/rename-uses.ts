// Decides for each occurrence of the old name whether it changes, is listed as a doubt, or means something else.
import { isData, isType } from '../../../core/definitions.ts';
import { groupBy } from '../../../core/group-by.ts';
import { accountOf, type ExplainedOccurrence } from '../../../engine/graph/account.ts';
import { filesUsing, type Graph, hasTrait, linkingOf } from '../../../engine/graph/graph.ts';
import { contextOf } from '../../../engine/graph/line-context.ts';
import { defaultExportOf } from '../../../engine/graph/members.ts';
import { findOccurrences } from '../../../engine/graph/occurrences.ts';
import { namedBy, resolveSite } from '../../../engine/graph/sites.ts';
import { refOf, type Sym } from '../../../engine/graph/symbol.ts';
import { exportsGlobal, SITE, type Site } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { WORD_ROLE } from '../../../engine/indexer/word-roles.ts';
import { isGlobalName, OP } from '../../../languages/expression.ts';
import type { Node } from '../../../languages/node.ts';
import type { RenameRules, TextEdit } from '../../../languages/refactor-rules.ts';
import { rulesOf } from './context.ts';
import { isMember } from './family.ts';
import type { Doubt } from './leftovers.ts';
import { commentMatcher } from './rename-comments.ts';
import { doubtAbout, otherDoubts, partialNameDoubts, quotedCode } from './rename-doubts.ts';
import type { SourceText } from './source-text.ts';

export interface Renaming {
  graph: Graph;
  target: Sym;
  family: ReadonlySet<Sym>;
  from: string;
  to: string;
  /** The rules of the target's language. */
  rules: RenameRules;
  read(file: IndexedFile): Promise<SourceText>;
}

/** One occurrence that changes, with the words that change along with it. */
export interface Replacement {
  source: SourceText;
  kind: 'definition' | 'use' | 'comment';
  node?: Node;
  /** The uses that must lead to the same definitions afterwards. */
  sites: readonly Site[];
  edits: TextEdit[];
}

export interface ClassifiedUses {
  replacements: Replacement[];
  doubts: Doubt[];
  /** The occurrences that stay, doubts included. */
  unchanged: ExplainedOccurrence[];
  /** Every name under which the definitions are used before or after. */
  names: string[];
}

/** Matches what may come between the start of a site and its name: a quote or a sign, and qualifiers. */
const SITE_PREFIX = /^\W?(?:[\w$-]+[.[:])*$/;

/** Maps each old spelling of the name to its new one. */
function spellingsOf({ graph, target, from, to, rules }: Renaming): Map<string, string> {
  const accessors = hasTrait(graph, target, 'accessors') ? linkingOf(target.file).accessors : undefined;
  const spell = (name: string): string[] => [
    rules.markupSpelling?.(name) ?? name,
    ...(accessors?.namesOf(name) ?? []),
    name,
  ];
  const fresh = spell(to);
  return new Map(spell(from).map((old, index) => [old, fresh[index] ?? to]));
}

/** The symbols that the site's name itself refers to, without the functions that they may hold. */
function namedAt(graph: Graph, file: IndexedFile, site: Site): Sym[] {
  return graph
    .evaluate(file, namedBy(graph, file, site))
    .flatMap((value) => (value.kind === 'symbol' ? value.symbol : []));
}

function meansFamily({ graph, family, rules, from }: Renaming, file: IndexedFile, site: Site): boolean {
  // A tag that some file registers keeps the name that it was registered under.
  const registers = (other: IndexedFile): boolean => ![...family].some((symbol) => symbol.file === other);
  if (isGlobalName(site.name) && filesUsing(graph, exportsGlobal(site.name)).some(registers)) return false;
  const { targets } = resolveSite(graph, file, site);
  if (targets.length === 0 && rules.embedsTypes && site.name === from)
    return graph
      .evaluate(file, namedBy(graph, file, site))
      .some((value) => value.kind === 'instance' && isType(value.symbol.definition.kind) && family.has(value.symbol));
  if (!targets.some(({ symbol }) => family.has(symbol))) return false;
  const named = namedAt(graph, file, site);
  return named.some((symbol) => family.has(symbol)) || !named.some(({ definition }) => isData(definition.kind));
}

/** Another definition that the same use may mean, as on a value of a union type. */
function otherTargetAt({ graph, family }: Renaming, file: IndexedFile, site: Site): Sym | undefined {
  const named = namedAt(graph, file, site);
  return resolveSite(graph, file, site).targets.find(
    ({ symbol }) => !family.has(symbol) && symbol.definition.kind !== 'impl' && named.includes(symbol),
  )?.symbol;
}

/** The linker cannot tell a macro from a function of the same name, or see that a macro turns a word into a member. */
function mixesUpMacro(
  { graph, family, target, rules }: Renaming,
  occurrence: ExplainedOccurrence,
  sites: readonly Site[],
): boolean {
  if (!rules.macroCall) return false;
  const isCall = rules.macroCall.test(contextOf(occurrence).after);
  return sites
    .filter(({ kind }) => kind !== SITE.import)
    .flatMap((site) => resolveSite(graph, occurrence.file, site).targets)
    .some(
      ({ symbol }) =>
        (symbol.definition.kind === 'macro') !== isCall && (family.has(symbol) || (!isCall && isMember(target))),
    );
}

function importsFamily({ graph, family }: Renaming, { file, line }: ExplainedOccurrence): boolean {
  return graph
    .links(file)
    .stored.imports.filter((imported) => imported.line === line)
    .some(({ expressionId }) =>
      graph
        .evaluate(file, expressionId)
        .flatMap((value) => defaultExportOf(graph, value) ?? value)
        .some((value) => value.kind === 'symbol' && family.has(value.symbol)),
    );
}

async function replacementOf(
  renaming: Renaming,
  occurrence: ExplainedOccurrence,
  fresh: string,
  sites: readonly Site[],
  defines: boolean,
): Promise<Replacement> {
  const { file, name } = occurrence;
  const [source, { rename: rules }] = [await renaming.read(file), await rulesOf(file)];
  const node = await source.nodeAt(occurrence, name);
  const plain = ({ start, end }: Node): TextEdit => ({ start, end, text: fresh });
  const shorthand = sites.some(({ kind }) => kind === SITE.import) ? undefined : rules.shorthandAt?.(node);
  const isKey = (site: Site): boolean =>
    shorthand?.isPattern || renaming.graph.links(file).op(site.expressionId) === OP.key;
  const [key, value] = [sites.some(isKey), defines || !sites.every(isKey)];
  const own = shorthand && key !== value ? shorthand.expand(key ? fresh : name, value ? fresh : name) : plain(node);
  const linked = (rules.linkedNames?.(node) ?? []).map(
    (other) => rules.shorthandAt?.(other)?.expand(name, fresh) ?? plain(other),
  );
  return { source, kind: defines ? 'definition' : 'use', node, sites, edits: [own, ...linked] };
}

/** The occurrences of the name, of its accessors and, in markup, of its other spelling. */
async function occurrencesOf(
  renaming: Renaming,
  spellings: ReadonlyMap<string, string>,
): Promise<{ all: ExplainedOccurrence[]; names: string[] }> {
  const { graph, family, from, rules } = renaming;
  const { names, occurrences } = await accountOf(graph, [...family]);
  const spelled = rules.markupSpelling?.(from) ?? from;
  const isMarkup = (path: string): boolean => !!graph.snapshot.file(path)?.language.host;
  const inMarkup = names.includes(spelled) ? [] : await findOccurrences(graph, [spelled], isMarkup);
  const others = inMarkup.flatMap((one): ExplainedOccurrence | [] => {
    const [before, after] = [one.text.slice(0, one.column), one.text.slice(one.column + spelled.length)];
    if (after.startsWith('-') || one.role === WORD_ROLE.string || one.role === WORD_ROLE.comment) return [];
    const isAttribute =
      renaming.target.definition.kind === 'field' && /(?:^|[\s:@])$/.test(before) && /^(?:=|\s|\/?>|$)/.test(after);
    const isNamed = spelled.includes('-') && (isAttribute || before.endsWith('<'));
    return isNamed || before.endsWith('<')
      ? { ...one, kind: isNamed ? 'mention' : 'text', reason: 'markup may use this spelling of it' }
      : [];
  });
  return { all: [...occurrences.filter(({ name }) => spellings.has(name)), ...others], names };
}

function sitesAt({ name, column, text }: ExplainedOccurrence, onLine: readonly Site[]): Site[] {
  const exact = onLine.filter((site) => site.column === column);
  if (exact.length > 0) return exact;
  return onLine.filter(
    (site) => site.name === name && site.column < column && SITE_PREFIX.test(text.slice(site.column, column)),
  );
}

/** An occurrence that is not renamed. It has a reason if it may still refer to the definition. */
interface KeptOccurrence {
  occurrence: ExplainedOccurrence;
  reason: string | undefined;
}

/** Leaves out the occurrences that change along with another, as a closing tag does. */
async function doubtsAmong(
  { read }: Renaming,
  kept: readonly KeptOccurrence[],
  replacements: readonly Replacement[],
  all: readonly ExplainedOccurrence[],
): Promise<Doubt[]> {
  const editsIn = groupBy(replacements, ({ source }) => source);
  const doubts: Doubt[] = [];
  const changed = all.filter(({ kind }) => kind === 'definition' || kind === 'call' || kind === 'reference');
  for (const { occurrence, reason = quotedCode(occurrence, changed) } of kept) {
    if (!reason) continue;
    const source = await read(occurrence.file);
    const offset = source.offsetOf(occurrence);
    const isLinked = editsIn
      .get(source)
      ?.some(({ edits }) => edits.some(({ start, end }) => start <= offset && offset < end));
    if (!isLinked) doubts.push({ source, offset, reason, word: occurrence.name });
  }
  return doubts;
}

export async function classifyOccurrences(renaming: Renaming): Promise<ClassifiedUses> {
  const { graph, family, from, to, read } = renaming;
  const spellings = spellingsOf(renaming);
  const { all, names } = await occurrencesOf(renaming, spellings);
  const isReference = commentMatcher(renaming, all);
  const replacements: Replacement[] = [];
  const kept: KeptOccurrence[] = [];
  for (const [file, inFile] of groupBy(all, (occurrence) => occurrence.file)) {
    const sitesByLine = groupBy(file.facts.summary.namespaces ? graph.links(file).sites() : [], ({ line }) => line);
    const definedLines = new Set(inFile.filter(({ kind }) => kind === 'definition').map(({ line }) => line));
    for (const occurrence of inFile) {
      const { name, line, column, text, role, kind } = occurrence;
      const fresh = spellings.get(name) ?? to;
      const sites = sitesAt(occurrence, sitesByLine.get(line) ?? []);
      const own = text[column + name.length] === '$' ? [] : sites.filter((site) => meansFamily(renaming, file, site));
      if (kind !== 'definition' && mixesUpMacro(renaming, occurrence, sites)) {
        kept.push({ occurrence, reason: 'a macro and something else have this name' });
        continue;
      }
      const otherTarget = own.map((site) => otherTargetAt(renaming, file, site)).find(Boolean);
      // In `export const { total } = cart`, the same word both defines a name and uses a member.
      const definesInPattern =
        !definedLines.has(line) &&
        own.length === 0 &&
        sites.length > 0 &&
        [...family].some(
          (one) =>
            one.file === file &&
            one.definition.line === line &&
            !hasTrait(graph, one, 'assigned') &&
            one.definition.kind !== 'component',
        );
      const defines = name === from && (kind === 'definition' || definesInPattern);
      const isAlias =
        role === WORD_ROLE.label &&
        name === from &&
        importsFamily(renaming, occurrence) &&
        (await rulesOf(file)).rename.isImportAlias?.(await (await read(file)).nodeAt(occurrence, name));
      if (defines) definedLines.add(line);
      if (otherTarget && !defines) kept.push({ occurrence, reason: `it may also be ${refOf(otherTarget)}` });
      else if (own.length > 0 || defines || isAlias)
        replacements.push(await replacementOf(renaming, occurrence, fresh, own, defines));
      else if (name === from && isReference(occurrence)) {
        const source = await read(file);
        const start = source.offsetOf(occurrence);
        replacements.push({
          source,
          kind: 'comment',
          sites: [],
          edits: [{ start, end: start + name.length, text: to }],
        });
      } else kept.push({ occurrence, reason: await doubtAbout(renaming, occurrence, sites) });
    }
  }
  return {
    replacements,
    doubts: [
      ...(await doubtsAmong(renaming, kept, replacements, all)),
      ...(await otherDoubts(renaming)),
      ...(await partialNameDoubts(renaming, all)),
    ],
    unchanged: kept.map(({ occurrence }) => occurrence),
    names: [...new Set([...names, ...spellings.keys(), ...spellings.values()])],
  };
}
