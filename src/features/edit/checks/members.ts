// Finds uses of members that a project type or module does not have. A type is checked only if all its members are
// known.
import { isType } from '../../../core/definitions.ts';
import { declarationOf, filesUsing, type Graph, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, ownMembers, subtypesOf, typeOf } from '../../../engine/graph/hierarchy.ts';
import { contents, filesOf, isVariable, underlying } from '../../../engine/graph/members.ts';
import { childrenNamed, type Sym } from '../../../engine/graph/symbol.ts';
import type { Value, Values } from '../../../engine/graph/value.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import type { MemberRules } from '../../../languages/check-rules.ts';
import { OP, type Op } from '../../../languages/expression.ts';
import type { Node } from '../../../languages/node.ts';
import type { Finding } from '../result.ts';
import type { Comparison } from './comparison.ts';
import { moduleLacks } from './imports.ts';
import { unreadSibling } from './names.ts';
import { nodeOf, type ParsedFile, type SyntaxTrees } from './syntax-trees.ts';
import { isResolved, someHolder, type Use } from './uses.ts';

/** One use of a member, and what is needed to look for it. */
interface Search {
  graph: Graph;
  trees: SyntaxTrees;
  rules: MemberRules;
  use: Node;
  /** The types that were looked at. */
  seen: Set<Sym>;
}

const STATED: readonly Op[] = [OP.self, OP.selfType, OP.instance];
/** A type with more bases and subtypes than this is not checked. */
const MAX_TYPES = 40;

async function every<Item>(items: readonly Item[], test: (item: Item) => Promise<boolean>): Promise<boolean> {
  for (const item of items) if (!(await test(item))) return false;
  return true;
}

function hasProperty(graph: Graph, file: IndexedFile, object: number, name: string): boolean {
  const links = graph.links(file);
  return links.operands(object).some((property) => [name, ''].includes(links.name(property)));
}

/** Whether the type and its bases surely lack the member. A subtype is only asked what it declares or inherits. */
async function typeLacks(search: Search, type: Sym, isSubtype = false): Promise<boolean> {
  const { graph, trees, rules, use, seen } = search;
  if (seen.has(type)) return true;
  const { kind, name } = type.definition;
  if (seen.add(type).size > MAX_TYPES || !isType(kind) || ownMembers(graph, type, use.text).length > 0) return false;
  if (hasProperty(graph, type.file, declarationOf(graph, type).fields ?? 0, use.text)) return false;
  // Declarations of one name may be merged, or be written for different platforms.
  const namesakes = symbolsNamed(graph, name);
  const isPart = (other: Sym): boolean => other.definition.kind === 'impl' && typeOf(graph, other) === type;
  const mayMerge = (other: Sym): boolean =>
    other.file === type.file ||
    other.definition.parent >= 0 ||
    (other.definition.kind === 'impl' && !typeOf(graph, other)) ||
    linkingOf(other.file).visibility === 'namespace';
  const hasMember = (other: Sym): boolean =>
    childrenNamed(other, use.text).length > 0 || ownMembers(graph, other, use.text).length > 0;
  if (namesakes.some((other) => mayMerge(other) && hasMember(other))) return false;
  const isClosed = await every(isSubtype ? [] : [type, ...namesakes.filter(isPart)], async (block) => {
    const declaration = await trees.declarationOf(graph, block);
    return !!declaration && !rules.isOpen(declaration, use);
  });
  const aliased = kind === 'type' ? [underlying(graph, { kind: 'instance', symbol: type, holds: [] })] : [];
  const baseLacks = async (base: Value): Promise<boolean> => {
    if (base.guessed) return false;
    if (base.kind === 'foreign') return kind !== 'type' && !!rules.addsNothing?.(base.name, use);
    if (base.kind !== 'shape') return base.kind === 'instance' && typeLacks(search, base.symbol, isSubtype);
    const isObject = graph.links(base.file).op(base.expressionId) === OP.object;
    return isObject && !hasProperty(graph, base.file, base.expressionId, use.text);
  };
  return (
    isClosed &&
    every([...basesOf(graph, type), ...aliased], async (bases) => bases.length > 0 && (await every(bases, baseLacks)))
  );
}

/** The project's types that the values surely are, or are instances of. Empty if one of them may be anything else. */
function typesOf(graph: Graph, holders: Values): Sym[] {
  const types = holders.flatMap((holder) => {
    const held = contents(graph, [holder]);
    return held.length === 0
      ? undefined
      : held.map((value) => {
          if (value.guessed || !('symbol' in value)) return undefined;
          // An interface or a type alias is not a value, so here the name must refer to something else.
          const isValue =
            value.kind === 'instance' || ['class', 'struct', 'enum'].includes(value.symbol.definition.kind);
          return isValue ? value.symbol : undefined;
        });
  });
  return types.every((type) => type !== undefined) ? types : [];
}

/** Whether the code states the holder's type, so that nothing had to be inferred. */
function isStated(graph: Graph, file: IndexedFile, holder: number): boolean {
  const isDeclared = (value: Value): boolean => {
    if (value.kind !== 'symbol') return false;
    const { symbol } = value;
    const own = graph.links(symbol.file);
    const declared = declarationOf(graph, symbol).value ?? 0;
    const type = own.op(declared) === OP.function ? (own.operands(declared)[0] ?? 0) : declared;
    return isType(symbol.definition.kind) || own.op(type) === OP.instance;
  };
  const links = graph.links(file);
  const op = links.op(holder);
  if (op === OP.call) return graph.evaluate(file, links.operands(holder)[0]).every(isDeclared);
  return (
    STATED.includes(op) || (op !== OP.either && op !== OP.element && graph.evaluate(file, holder).every(isDeclared))
  );
}

/** Whether one of the values is a variable whose declared type may not be its real one. */
async function isMisstated({ snapshot }: Graph, rules: MemberRules, holders: Values): Promise<boolean> {
  const variables = holders.flatMap((value) =>
    value.kind === 'symbol' && isVariable(value.symbol) ? value.symbol : [],
  );
  const sources = await snapshot.sources(variables.map(({ file }) => file));
  return variables.some(({ file, definition: { line, endLine } }) =>
    sources
      .get(file)
      ?.lines.slice(line - 1, endLine)
      .some((text) => rules.misstatesType?.(text)),
  );
}

/** The name of the type or module that surely lacks the member. */
async function holderThatLacks(
  root: string,
  comparison: Comparison,
  trees: SyntaxTrees,
  parsed: ParsedFile,
  use: Use,
): Promise<string | undefined> {
  const { before, after: graph } = comparison;
  const {
    file,
    rules: { members: rules, isIgnored },
    lines,
  } = parsed;
  const { name } = use;
  const [holder = 0] = graph.links(file).operands(use.named);
  const holders = graph.evaluate(file, holder);
  const modules = holders.flatMap((value) => (value.kind === 'module' && !value.guessed ? value.module : []));
  const types = typesOf(graph, holders);
  const isModule = modules.length > 0 && modules.length === holders.length;
  const node = isModule || types.length > 0 ? nodeOf(parsed, use) : undefined;
  if (!node || rules.builtIn?.test(name) || !rules.needsDefinition(node) || isIgnored?.(lines, use.line, 'members'))
    return undefined;

  const homes = isModule ? modules.flatMap((module) => filesOf(graph, module)) : types.map((type) => type.file);
  if (isModule) {
    const isOwnLanguage = homes.every((home) => linkingOf(home).family === linkingOf(file).family);
    if (!isOwnLanguage || !(await moduleLacks(root, graph, homes, name))) return undefined;
  } else {
    // An inferred type may be wrong, so the name must then be one that the project has never used.
    const isTrusted = rules.hasExactInference || isStated(graph, file, holder);
    if (!isTrusted && filesUsing(before, name).length + symbolsNamed(graph, name).length > 0) return undefined;
    if (rules.misstatesType && (await isMisstated(graph, rules, holders))) return undefined;
    const search: Search = { graph, trees, rules, use: node, seen: new Set() };
    const subtypes = rules.isDynamic ? types.flatMap((type) => subtypesOf(graph, type)) : [];
    const lacks = (type: Sym): Promise<boolean> => typeLacks(search, type, !types.includes(type));
    if (!(await every([...types, ...subtypes], lacks))) return undefined;
  }
  const pattern = rules.addedBy?.(name);
  if (pattern && (await someHolder(graph, name, graph.files, ({ text }) => pattern.test(text)))) return undefined;
  if (homes.some((home) => unreadSibling(root, comparison, home))) return undefined;
  return isModule ? node.parent?.first?.text : types.map(({ definition }) => definition.name).join(' or ');
}

export async function unknownMembers(
  root: string,
  comparison: Comparison,
  trees: SyntaxTrees,
  parsed: ParsedFile,
  uses: readonly Use[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const use of uses.filter((one) => one.isMember && !isResolved(comparison.after, parsed.file, one))) {
    const holder = await holderThatLacks(root, comparison, trees, parsed, use);
    const ref = `${parsed.file.path}:${use.line}`;
    if (holder) findings.push({ check: 'members', ref, text: `uses ${use.name}, which ${holder} does not have` });
  }
  return findings;
}
