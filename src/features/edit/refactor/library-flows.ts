// Decides whether a value that is passed, assigned or returned makes a library depend on a member's name.
import { isData } from '../../../core/definitions.ts';
import { declarationOf, type Graph, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, containerOf } from '../../../engine/graph/hierarchy.ts';
import { contents, membersOf, typeMember } from '../../../engine/graph/members.ts';
import { namespaceOf } from '../../../engine/graph/namespaces.ts';
import { namedBy } from '../../../engine/graph/sites.ts';
import { parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import type { Foreign, Value, Values } from '../../../engine/graph/value.ts';
import { isVague } from '../../../engine/graph/visibility.ts';
import type { Links } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { NOTHING, OP, type Op } from '../../../languages/expression.ts';
import type { LinkedFlow } from './flows.ts';
import { comesFromLibrary, hasInLibrary, type Verdict } from './library-members.ts';
import type { Renaming } from './rename-uses.ts';

export interface FlowQuestion extends Renaming {
  flow: LinkedFlow;
  /** Whether the project itself uses the member. If not, it probably exists for a library. */
  isUsed: boolean;
}

const MAX_STEPS_BACK = 6;
const PASSING_OPS: readonly Op[] = [OP.item, OP.element, OP.guess, OP.union, OP.either];

const isOutside = (value: Value): boolean => value.kind === 'foreign' || comesFromLibrary(value);

/** Whether the value has a specific type of a library that was not read. */
const isSpecificLibraryType = (value: Value): value is Foreign =>
  value.kind === 'foreign' && value.holds.length === 0 && !isVague(value) && value.name !== NOTHING.label;

const elementsOf = (values: Values): Values =>
  values.flatMap((value) => (value.kind === 'foreign' && !value.isMember ? (value.holds.at(-1) ?? []) : []));

const valuesOf = ({ graph, flow }: FlowQuestion, expressionId: number): Values =>
  contents(graph, graph.evaluate(flow.source.file, expressionId));

/** Returns the renamed members that the values have. */
function renamedMembersOf({ graph, from, family }: FlowQuestion, values: Values): Sym[] {
  return membersOf(
    graph,
    values.filter((value) => !isOutside(value)),
    from,
  ).flatMap((one) => (one.kind === 'symbol' && family.has(one.symbol) ? one.symbol : []));
}

/** Whether a value may have the type without naming it. */
function isStructural({ graph, rules }: FlowQuestion, type: Sym): boolean {
  if (type.definition.kind !== 'class') return type.definition.kind === 'interface' || type.definition.kind === 'type';
  return basesOf(graph, type)
    .flat()
    .some((base) =>
      rules.structuralBases?.test('symbol' in base ? base.symbol.definition.name : 'name' in base ? base.name : ''),
    );
}

function spellingOf(links: Links, expressionId: number): string {
  const op = links.op(expressionId);
  if (op === OP.member) return `${spellingOf(links, links.operands(expressionId)[0] ?? 0)}.${links.name(expressionId)}`;
  return op === OP.free ? links.name(expressionId) : '';
}

/** Whether a value of unknown type is the result of a library's function, perhaps through variables and fields. */
function isLibraryResult(question: FlowQuestion, file: IndexedFile, expressionId: number, steps = 0): boolean {
  const { graph, rules } = question;
  const links = graph.links(file);
  const [op, operands] = [links.op(expressionId), links.operands(expressionId)];
  if (steps > MAX_STEPS_BACK) return false;
  if (PASSING_OPS.includes(op)) return operands.some((one) => isLibraryResult(question, file, one, steps + 1));
  if (op === OP.call) {
    const [callee = 0] = operands;
    const written = spellingOf(links, callee);
    const keepsType = [written, written.replace(/^\./, '')].some((name) => rules.passesThrough?.test(name));
    const holder = links.op(callee) === OP.member ? links.operands(callee)[0] : undefined;
    const callees = graph.evaluate(file, callee);
    if (callees.length === 0 && holder) return !keepsType && isLibraryResult(question, file, holder, steps + 1);
    return !keepsType && callees.some(isOutside);
  }
  return graph
    .evaluate(file, expressionId)
    .flatMap((value) => (value.kind === 'symbol' && isData(value.symbol.definition.kind) ? value.symbol : []))
    .some((held) => isLibraryResult(question, held.file, declarationOf(graph, held).value ?? 0, steps + 1));
}

/** Checks the case where a library's value is used as one of the project's interfaces. */
function judgeIncoming(question: FlowQuestion, values: Values, expected: Values): Verdict | undefined {
  const { graph, from, rules, target, flow } = question;
  const type = renamedMembersOf(question, expected)
    .flatMap((member) => containerOf(graph, member) ?? [])
    .find((holder) => isStructural(question, holder));
  // With a union, the value may be meant for another of its types.
  if (!type || expected.some((other) => isSpecificLibraryType(other) && other.name !== '')) return undefined;
  const used = `a library's value is used as ${type.definition.name}`;
  if (hasInLibrary(graph, values, from)) return { strength: 'certain', reason: `${used}, and has its own ${from}` };
  const mayHave: Verdict = { strength: 'possible', reason: `${used}, and may have its own ${from}` };
  if (values.length === 0) return isLibraryResult(question, flow.source.file, flow.value) ? mayHave : undefined;
  const isChecked = !!linkingOf(target.file).structural;
  const open = values.find((value) => {
    if (comesFromLibrary(value) && (flow.isCast || isChecked)) return true;
    if (value.kind === 'instance') return typeMember(graph, value, from, value).open;
    return (
      isSpecificLibraryType(value) &&
      rules.standardTypeHas?.(value.name, from) !== false &&
      (!!value.name || value.isClosed)
    );
  });
  // The value must have the member if a compiler has checked that, or if it is a method that will be called.
  const mustHave = isChecked || (open?.kind === 'foreign' && !open.isMember && target.definition.kind === 'method');
  return open && (mustHave && !flow.isCast ? { ...mayHave, strength: 'unread' } : mayHave);
}

/** A function that takes any value may still look for the member: by using it, or by a test for an interface. */
function looksForMember(graph: Graph, callee: Sym, name: string): boolean {
  const { file } = callee;
  if (linkingOf(file).structural)
    return symbolsNamed(graph, name).some(
      (method) =>
        parentOf(method)?.definition.kind === 'interface' && namespaceOf(graph, method) === namespaceOf(graph, callee),
    );
  const links = graph.links(file);
  return links.sites(name).some((site) => links.op(namedBy(graph, file, site)) === OP.member);
}

/** Checks the case where a value that has the member is passed to a library, or is used as one of its types. */
function judgeOutgoing(question: FlowQuestion, expected: Values): Verdict | undefined {
  const { graph, from, rules, flow, isUsed } = question;
  const { calleeName } = flow;
  if (renamedMembersOf(question, expected).length > 0 || (calleeName && rules.passesThrough?.test(calleeName)))
    return undefined;
  const passed = calleeName ? `it is passed to ${calleeName}` : "it is used as a library's type";
  const expects: Verdict = { strength: 'certain', reason: `${passed}, which expects ${from}` };
  const mayExpect: Verdict = { strength: 'possible', reason: `${passed}, which may expect ${from}` };
  if (hasInLibrary(graph, expected, from)) return expects;
  const read = expected.filter(({ kind }) => kind !== 'foreign' && kind !== 'variable');
  const hasUnreadBase = (type: Value): boolean =>
    type.kind === 'instance' && comesFromLibrary(type) && typeMember(graph, type, from, type).open;
  if (read.length > 0) return read.some(hasUnreadBase) ? mayExpect : undefined;
  const standard = expected
    .filter(isSpecificLibraryType)
    .filter(({ isMember, name }) => !isMember && name)
    .map(({ name }) => rules.standardTypeHas?.(name, from));
  if (standard.includes(true)) return expects;
  if (standard.length > 0) return standard.includes(undefined) ? mayExpect : undefined;
  // A method of a collection or a query only stores or compares the project's values.
  const holdsOurs = (callee: Value): boolean =>
    callee.kind === 'foreign' && callee.holds.flat().some((held) => !isOutside(held));
  const mayLook = (callee: Value): boolean =>
    isOutside(callee) &&
    !holdsOurs(callee) &&
    (callee.kind !== 'symbol' || !isUsed || looksForMember(graph, callee.symbol, from));
  return valuesOf(question, flow.callee).some(mayLook) ? mayExpect : undefined;
}

/** A collection is checked by its elements too. */
export function judgeFlow(question: FlowQuestion): Verdict | undefined {
  const values = valuesOf(question, question.flow.value);
  const expected = valuesOf(question, question.flow.expected);
  if (renamedMembersOf(question, [...values, ...elementsOf(values)]).length > 0)
    return judgeOutgoing(question, [...expected, ...elementsOf(expected)]);
  const isCollection = elementsOf(expected).length > 0 && (values.length === 0 || elementsOf(values).length > 0);
  return (
    judgeIncoming(question, values, expected) ??
    (isCollection ? judgeIncoming(question, elementsOf(values), elementsOf(expected)) : undefined)
  );
}
