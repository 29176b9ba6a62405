// Explains a use of a name that the linker did not bind to the target: what is it instead, and is that certain?
import { isType } from '../../core/definitions.ts';
import { OP, type Op } from '../../languages/expression.ts';
import type { Links, Site } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { type Explanation, KEY_REASON, LIBRARY_REASON, mention } from './explanation.ts';
import { type Graph, hasTrait, linkingOf } from './graph.ts';
import { containerOf, isSubtype } from './hierarchy.ts';
import { importsOf } from './imports.ts';
import { contents, defaultExportOf } from './members.ts';
import { namedBy, resolveSite } from './sites.ts';
import { parentOf, type Sym } from './symbol.ts';
import type { Value } from './value.ts';
import { canSee, deadCodeRulesOf, isDistinctive, isPrivate, isVague, mayBypassPrivacy } from './visibility.ts';

const GLOBAL_REASON = 'it may be assigned to this name elsewhere';
const LIBRARY: Explanation = { kind: 'library' };
const OTHER_CODE: Explanation = { kind: 'other-code' };

/** The start of a chain of members such as `a.b.c`. */
function rootOf(links: Links, expressionId: number): number {
  let root = expressionId;
  while (links.op(root) === OP.member) root = links.operands(root)[0] ?? 0;
  return root;
}

/** Whether an unresolved import may refer to the project's own code, through an unknown alias or source root. */
function mayLeadTo(specifier: string, { path }: IndexedFile): boolean {
  const parts = specifier.split(/[/.:\\]+/).filter(Boolean);
  const own = path.replace(/\.\w+$/, '').split('/');
  return /^(?:[.~$#]|@\/)/.test(specifier) || own.includes(parts.at(-1) ?? '');
}

/** Whether the definition is assigned to a global object, as in `window.start = function () {}`. */
const isOnGlobalObject = ({ file, definition }: Sym): boolean =>
  !!deadCodeRulesOf(file).globalObjects?.test(definition.owner ?? '');

/** Whether it is added to a type from outside the project, as in `String.prototype.titled = function () {}`. */
const patchesOutsideType = (graph: Graph, symbol: Sym): boolean =>
  /^[A-Z]/.test(symbol.definition.owner ?? '') && !containerOf(graph, symbol);

function isMember(graph: Graph, symbol: Sym): boolean {
  const { kind } = symbol.definition;
  return kind === 'method' || kind === 'field' || (!isType(kind) && containerOf(graph, symbol) !== undefined);
}

/** Whether a value that lacks the member may still be an instance of the member's type, or forward calls to one. */
function mayStandIn(graph: Graph, value: Value, member: Sym): boolean {
  const type = containerOf(graph, member);
  // A value whose declared type is a base class may be an instance of the subclass that has the member.
  if (value.kind === 'instance') return !!type && type !== value.symbol && isSubtype(graph, type, value.symbol);
  // A CommonJS module is whatever object it exports, which may be of an unknown type or passed on from another module.
  if (value.kind === 'module')
    return !!defaultExportOf(graph, value)?.every(({ kind }) => kind === 'foreign' || kind === 'module');
  if (value.kind !== 'foreign') return false;
  // The value may be a project type whose import was not resolved, or a wrapper such as a smart pointer.
  const holdsType = value.holds
    .flat()
    .some((held) => held.kind === 'instance' && !!type && isSubtype(graph, type, held.symbol));
  return holdsType || value.name === nameOf(member).split('.').at(-2) || value.name === 'default';
}

function explainMemberAccess(graph: Graph, file: IndexedFile, access: number, symbol: Sym): Explanation {
  const links = graph.links(file);
  const { name } = symbol.definition;
  const holder = links.operands(access)[0] ?? 0;
  const receivers = contents(graph, graph.evaluate(file, holder));
  const isOutside = receivers.length > 0 && receivers.every(({ kind }) => kind === 'foreign');
  const isGlobalObject = (value: Value): boolean =>
    value.kind === 'foreign' && !!deadCodeRulesOf(file).globalObjects?.test(value.path ?? '');
  if (receivers.some(isGlobalObject) && (!isMember(graph, symbol) || isOnGlobalObject(symbol)))
    return mention(GLOBAL_REASON);
  if (!isMember(graph, symbol)) {
    // A function may be reached through its module, if a value of unknown type holds that module.
    const isImported = file === symbol.file || importsOf(graph, file).some(({ files }) => files.includes(symbol.file));
    const isOpen = receivers.length === 0 || receivers.some(isVague);
    const isInModule = receivers.some(
      (value) => value.kind === 'module' || (value.kind === 'symbol' && value.symbol.definition.kind === 'module'),
    );
    if (isInModule || (isOpen && (isImported || isDistinctive(name))))
      return mention('a member of a value that was not followed');
    return isOutside ? LIBRARY : OTHER_CODE;
  }
  if (patchesOutsideType(graph, symbol)) return mention('the value may be of the type that it is added to');
  // A decorator may replace a function by an object of any type.
  const isDecorated = (value: Value): boolean =>
    value.kind === 'symbol' && !isType(value.symbol.definition.kind) && hasTrait(graph, value.symbol, 'usedImplicitly');
  if (receivers.some((value) => isVague(value) || isDecorated(value) || mayStandIn(graph, value, symbol)))
    return mention('the type of the value is not known');
  // Compiled languages have few global variables. This one was declared where the parser does not look, as in a macro.
  const isUndeclared = links.op(holder) === OP.free && /^[a-z]/.test(links.name(holder));
  if (isOutside && isUndeclared && !deadCodeRulesOf(file).duckTyped)
    return mention('the type of the value is not known');
  // The value has the name of what the member is written in, as with a method that a block adds to an association.
  const [callee = holder] = links.op(holder) === OP.call ? links.operands(holder) : [];
  const isNamedAsParent = links.op(callee) === OP.member && links.name(callee) === parentOf(symbol)?.definition.name;
  if (isNamedAsParent && !containerOf(graph, symbol)) return mention('the type of the value is not certain');
  // The type lacks the member. Unless a compiler checks that, the value may be of another type than it seems.
  const isUncertain =
    isDistinctive(name) && (deadCodeRulesOf(file).duckTyped || receivers.some(({ guessed }) => guessed));
  if (!isOutside) return isUncertain ? mention('the type of the value is not certain') : OTHER_CODE;
  // A library seldom has a member with the same multi-word name, unless the project's member overrides it.
  const isRare = isDistinctive(name) && !hasTrait(graph, symbol, 'usedImplicitly');
  // A library may hand back one of the project's objects, as with `request.user.profile`. Where nothing
  // checks types, even an imported value may be one, as Flask-Login's `current_user` is.
  const isPath = ([OP.module, OP.free, OP.freeType] as Op[]).includes(links.op(rootOf(links, holder)));
  const isHandedBack =
    receivers.some((value) => value.kind === 'foreign' && value.isMember && !value.isClosed) &&
    (!isPath || !!deadCodeRulesOf(file).duckTyped);
  return isHandedBack || (isRare && !isPath) ? mention(LIBRARY_REASON) : LIBRARY;
}

/** A library may take the project's fields as keys or keyword arguments, as in `objects.filter(is_archived=True)`. */
function explainKey(graph: Graph, file: IndexedFile, key: number, symbol: Sym): Explanation {
  const holders = graph.evaluate(file, graph.links(file).operands(key)[0]);
  const isOtherType = holders.length > 0 && holders.every((value) => value.kind === 'instance' && !value.guessed);
  return symbol.definition.kind === 'field' && !isOtherType ? mention(KEY_REASON) : { kind: 'key' };
}

export function explainSite(graph: Graph, file: IndexedFile, site: Site, symbol: Sym): Explanation {
  const { targets } = resolveSite(graph, file, site);
  const sees = canSee(graph, file, symbol);
  const [target] = targets;
  // The assignment that defines a field is not a use of it, and so has no edge.
  if (targets.some((one) => one.symbol === symbol)) return { kind: 'definition' };
  if (target) {
    const isOverload = nameOf(target.symbol) === nameOf(symbol);
    const isUnsure = sees && isOverload && targets.every(({ certainty }) => certainty !== 'exact');
    return isUnsure
      ? mention('linked to another definition of this name, but not for certain')
      : { kind: 'other-definition', other: target.symbol };
  }
  const links = graph.links(file);
  const used = namedBy(graph, file, site);
  if (!sees) {
    if (links.op(used) === OP.member && mayBypassPrivacy(graph, file, symbol))
      return mention('a test may reach it though it is private');
    const isForeign = linkingOf(file).family !== linkingOf(symbol.file).family && !isPrivate(graph, symbol);
    return isForeign && isDistinctive(site.name) ? mention('in another language') : OTHER_CODE;
  }
  const exported = graph.evaluate(file, used).flatMap((value) => defaultExportOf(graph, value) ?? []);
  if (exported.some((value) => value.kind === 'symbol' && value.symbol === symbol))
    return mention('the module that exports it');
  if (links.op(used) === OP.key) return explainKey(graph, file, used, symbol);
  const root = rootOf(links, used);
  if (links.op(root) === OP.module && !graph.resolve(links.name(root), file)) {
    const specifier = links.name(root);
    if (mayLeadTo(specifier, symbol.file)) return mention(`the import of ${specifier} was not resolved`);
    if (!isMember(graph, symbol)) return LIBRARY;
  }
  if (links.op(used) === OP.member) return explainMemberAccess(graph, file, used, symbol);
  if (
    links.op(used) === OP.key ||
    links.op(used) === OP.module ||
    (links.op(used) === OP.freeType && !isType(symbol.definition.kind))
  )
    return OTHER_CODE;
  const isInClassBody =
    file === symbol.file && deadCodeRulesOf(file).classBodyScope && site.from === symbol.definition.parent;
  // In a template a bare name may be a member too, of a component or mixin that was not found.
  const mayBeMember =
    linkingOf(file).implicitSelf ||
    isInClassBody ||
    (file.language.host && (links.op(used) === OP.either || file === symbol.file));
  if (isOnGlobalObject(symbol)) return mention(GLOBAL_REASON);
  if (isMember(graph, symbol) && !mayBeMember) return LIBRARY;
  return mention('the name was not resolved here');
}
