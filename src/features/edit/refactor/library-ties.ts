// Finds what ties a member's name to a library, which a rename cannot change:
// - its type, or a subtype, has a base from a library;
// - a library's value stands where the member's interface is expected;
// - a value that has the member is handed to a library.
// Each is first judged without the library, and what is still open is judged again with its installed source.
import { type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { basesOf, containerOf, ownMembers, subtypesOf, supertypesOf } from '../../../engine/graph/hierarchy.ts';
import { contents, membersOf, typeMember } from '../../../engine/graph/members.ts';
import { namespaceOf } from '../../../engine/graph/namespaces.ts';
import { parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import type { Foreign, Value, Values } from '../../../engine/graph/value.ts';
import { deadCodeRulesOf, isVague } from '../../../engine/graph/visibility.ts';
import type { Links } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { NOTHING, OP } from '../../../languages/expression.ts';
import type { Project } from '../../../project/project.ts';
import { isMember } from './family.ts';
import { filesNear, flowsIn, type LinkedFlow } from './flows.ts';
import { isInLibrary, LibraryGraph } from './library-graph.ts';
import type { Renaming } from './rename-uses.ts';
import type { SourceText } from './source-text.ts';

/** `certain`: the library has the member. `unread`: only its source could tell. `possible`: nothing would tell. */
export type Strength = 'certain' | 'unread' | 'possible';

interface Verdict {
  strength: Strength;
  reason: string;
}

export interface Tie extends Verdict {
  source: SourceText;
  offset: number;
}

const isCertain = (verdict: Verdict | undefined): boolean => verdict?.strength === 'certain';
const strongest = (verdicts: readonly (Verdict | undefined)[]): Verdict | undefined =>
  verdicts.find(isCertain) ?? verdicts.find(Boolean);

const comesFromLibrary = (value: Value): boolean =>
  'symbol' in value ? isInLibrary(value.symbol.file) : value.kind === 'shape' && isInLibrary(value.file);

function hasInLibrary(graph: Graph, values: Values, name: string): boolean {
  // The members of an object type without a name are no definitions.
  const objects = values.filter(
    (value) =>
      value.kind === 'shape' && comesFromLibrary(value) && graph.links(value.file).op(value.expressionId) === OP.object,
  );
  return membersOf(graph, values, name).some(comesFromLibrary) || membersOf(graph, objects, name).length > 0;
}

/** A base may also call a member that it leaves to its subclasses to define. */
function knowsMember(graph: Graph, type: Sym, name: string): boolean {
  const { line, endLine } = type.definition;
  const usesIt = (): boolean =>
    graph
      .links(type.file)
      .sites(name)
      .some(
        (site) =>
          line <= site.line && site.line <= endLine && graph.evaluate(type.file, site.expressionId).length === 0,
      );
  return ownMembers(graph, type, name).length > 0 || (!!deadCodeRulesOf(type.file).untypedVariables && usesIt());
}

function baseVerdict(graph: Graph, { from, rules, target }: Renaming, type: Sym): Verdict | undefined {
  const line = [type, ...supertypesOf(graph, type)];
  const has = (base: string): Verdict => ({
    strength: 'certain',
    reason: `${base}, a library's base of it, has ${from}`,
  });
  const owner = line.find((one) => isInLibrary(one.file) && knowsMember(graph, one, from));
  if (owner) return has(owner.definition.name);
  const unread = line
    .flatMap((one) => basesOf(graph, one))
    .filter((base) => !base.some(({ kind }) => kind === 'instance'));
  return strongest(
    unread.map(([base]) => {
      if (base && base.kind !== 'foreign' && !comesFromLibrary(base)) return undefined;
      const name = base?.kind === 'foreign' ? base.name : '';
      const isStandard = rules.standardTypeHas?.(name, from);
      if (isStandard !== undefined) return isStandard ? has(name) : undefined;
      // A field is seldom both set for a library and used by the project.
      const strength: Strength = target.definition.kind === 'method' ? 'unread' : 'possible';
      return { strength, reason: `its base ${name && `${name} `}could not be read, and may have ${from}` };
    }),
  );
}

const elementsOf = (values: Values): Values =>
  values.flatMap((value) => (value.kind === 'foreign' && !value.isMember ? (value.holds.at(-1) ?? []) : []));

/** A library's type that says something about its values. */
const isTelling = (value: Value): value is Foreign =>
  value.kind === 'foreign' && value.holds.length === 0 && !isVague(value) && value.name !== NOTHING.label;

class FlowJudge {
  readonly #graph: Graph;
  /** `isUsed`: the project itself uses the member. */
  readonly #renaming: Renaming & { isUsed: boolean };
  readonly #linked: LinkedFlow;

  constructor(graph: Graph, renaming: Renaming & { isUsed: boolean }, linked: LinkedFlow) {
    this.#graph = graph;
    this.#renaming = renaming;
    this.#linked = linked;
  }

  /** A collection stands for its elements. */
  verdict(): Verdict | undefined {
    const values = this.#evaluate('value');
    const isOwn = this.#hasMember(values) || this.#hasMember(elementsOf(values));
    // What is expected is looked up last, since that may lead into a library.
    if (!isOwn && values.length > 0 && values.every((one) => one.kind === 'shape' && !comesFromLibrary(one)))
      return undefined;
    const expected = this.#evaluate('expected');
    if (isOwn) return this.#handedOver([...expected, ...elementsOf(expected)]);
    return this.#standsIn(values, expected) ?? this.#standsIn(elementsOf(values), elementsOf(expected));
  }

  #evaluate(part: 'value' | 'expected' | 'callee' | 'maker'): Values {
    return contents(this.#graph, this.#graph.evaluate(this.#linked.source.file, this.#linked[part]));
  }

  #membersIn(values: Values): Sym[] {
    const { from, family } = this.#renaming;
    const own = values.filter((value) => value.kind !== 'foreign' && !comesFromLibrary(value));
    return membersOf(this.#graph, own, from).flatMap((one) =>
      one.kind === 'symbol' && family.has(one.symbol) ? one.symbol : [],
    );
  }

  #hasMember(values: Values): boolean {
    return this.#membersIn(values).length > 0;
  }

  /** Whether a value may have the member's type without naming it. */
  #isStructural(member: Sym): boolean {
    const holder = containerOf(this.#graph, member);
    if (holder?.definition.kind !== 'class') return /^(?:interface|type)$/.test(holder?.definition.kind ?? '');
    const { structuralBases } = this.#renaming.rules;
    return basesOf(this.#graph, holder)
      .flat()
      .some((base) =>
        structuralBases?.test('symbol' in base ? base.symbol.definition.name : 'name' in base ? base.name : ''),
      );
  }

  #standsIn(values: Values, expected: Values): Verdict | undefined {
    const [graph, { from, rules, target }] = [this.#graph, this.#renaming];
    const member = this.#membersIn(expected).find((one) => this.#isStructural(one));
    // With a union, the value may be meant for another of its types.
    if (!member || expected.some((type) => isTelling(type) && type.name !== '')) return undefined;
    const used = `a library's value is used as ${containerOf(graph, member)?.definition.name}`;
    const mayHave = { strength: 'possible', reason: `${used}, and may have its own ${from}` } as const;
    const { isCast, maker } = this.#linked.flow;
    if (hasInLibrary(graph, values, from)) return { strength: 'certain', reason: `${used}, and has its own ${from}` };
    const isOutside = (value: Value): boolean => value.kind === 'foreign' || comesFromLibrary(value);
    if (values.length === 0)
      return !rules.passesThrough?.test(maker?.text ?? '') && this.#evaluate('maker').some(isOutside)
        ? mayHave
        : undefined;
    const mayHaveIt = (value: Value): boolean =>
      value.kind === 'instance'
        ? typeMember(graph, value, from, value).open || (!!isCast && comesFromLibrary(value))
        : isTelling(value) && rules.standardTypeHas?.(value.name, from) !== false && (!!value.name || !!value.isClosed);
    const open = values.find(mayHaveIt);
    if (!open) return undefined;
    // A compiler has checked that the value has the member, and a library's value never has the project's methods.
    const isNamedType = open.kind === 'foreign' && !open.isMember;
    const mustHaveIt = linkingOf(target.file).structural || (isNamedType && target.definition.kind === 'method');
    return mustHaveIt && !isCast ? { ...mayHave, strength: 'unread' } : mayHave;
  }

  /** A function that takes any value may still look for the member: by using it, or by a test for an interface. */
  #looksForMember(callee: Sym): boolean {
    const [graph, { from }] = [this.#graph, this.#renaming];
    if (!linkingOf(callee.file).structural)
      return graph
        .links(callee.file)
        .sites(from)
        .some(({ expressionId }) => graph.evaluate(callee.file, expressionId).length === 0);
    return symbolsNamed(graph, from).some(
      (method) =>
        parentOf(method)?.definition.kind === 'interface' && namespaceOf(graph, method) === namespaceOf(graph, callee),
    );
  }

  #handedOver(expected: Values): Verdict | undefined {
    const [graph, { from, rules }] = [this.#graph, this.#renaming];
    const { calleeName } = this.#linked.flow;
    if (this.#hasMember(expected) || (calleeName && rules.passesThrough?.test(calleeName))) return undefined;
    const handed = calleeName ? `it is passed to ${calleeName}` : "it is used as a library's type";
    const types = expected.filter((type) => type.kind !== 'foreign' && type.kind !== 'variable');
    const expects = { strength: 'certain', reason: `${handed}, which expects ${from}` } as const;
    const mayExpect = { strength: 'possible', reason: `${handed}, which may expect ${from}` } as const;
    if (hasInLibrary(graph, expected, from)) return expects;
    const isOpen = types.some(
      (type) => type.kind === 'instance' && comesFromLibrary(type) && typeMember(graph, type, from, type).open,
    );
    if (types.length > 0) return isOpen ? mayExpect : undefined;
    const stated = expected.filter(isTelling).filter(({ isMember, name }) => !isMember && name);
    const standard = stated.map(({ name }) => rules.standardTypeHas?.(name, from));
    if (standard.length > 0)
      return standard.includes(true) ? expects : standard.includes(undefined) ? mayExpect : undefined;
    const mayLook = (callee: Value): boolean =>
      callee.kind === 'foreign' ||
      (callee.kind === 'symbol' &&
        comesFromLibrary(callee) &&
        (!this.#renaming.isUsed || this.#looksForMember(callee.symbol)));
    return this.#evaluate('callee').some(mayLook) ? mayExpect : undefined;
  }
}

/** Whether code outside the project could reach the member by its name. */
function isReachable({ graph, rules }: Renaming, member: Sym): boolean {
  const { overriding = 'exported' } = deadCodeRulesOf(member.file);
  const isVisible = overriding === 'any' || hasTrait(graph, member, 'exported') || hasTrait(graph, member, 'hooked');
  const isMethod = member.definition.kind === 'method' && !hasTrait(graph, member, 'static');
  const isDuckTyped = rules.isDuckTyped && (member.definition.kind === 'method' || member.definition.kind === 'field');
  return overriding !== 'marked' && isMember(member) && isVisible && (isMethod || !!isDuckTyped);
}

/** The types that have one of the members, each with that member. */
function holdersOf(renaming: Renaming): Map<Sym, Sym> {
  const { graph, family } = renaming;
  const members = [...family].filter((member) => isReachable(renaming, member));
  const own = members.flatMap((member) => {
    const holder = containerOf(graph, member) ?? parentOf(member);
    return holder ? [[holder, member] as const] : [];
  });
  const inherited = own.flatMap(([holder]) => subtypesOf(graph, holder).map((type) => [type, type] as const));
  return new Map([...inherited, ...own]);
}

export async function libraryTies(project: Project, renaming: Renaming, isUsed: boolean): Promise<Tie[]> {
  const { graph, read, rules } = renaming;
  const holders = holdersOf(renaming);
  const [flows, links] = [[] as LinkedFlow[], new Map<IndexedFile, Links>()];
  for (const file of rules.flowsAt ? filesNear(graph, [...holders.keys()]) : []) {
    const found = await flowsIn(await read(file));
    if (found) links.set(file, found.links);
    for (const flow of found?.flows ?? []) flows.push(flow);
  }
  const libraries = new LibraryGraph(project, graph, links);
  const questions = [
    ...[...holders].map(([type, { file, definition }]) => ({
      judge: (within: Graph) => baseVerdict(within, renaming, type),
      place: async () => {
        const source = await read(file);
        return { source, offset: source.offsetOf({ line: definition.line, column: 0 }) };
      },
    })),
    ...flows.map((linked) => ({
      judge: (within: Graph) => new FlowJudge(within, { ...renaming, isUsed }, linked).verdict(),
      place: async () => ({ source: linked.source, offset: linked.flow.value.start }),
    })),
  ];
  const withoutLibraries = libraries.current();
  const open = questions.filter(({ judge }) => judge(withoutLibraries));
  const verdicts = await libraries.ask(
    (within) => open.map(({ judge }) => judge(within)),
    (all) => all.some(isCertain),
  );
  const ties: Tie[] = [];
  for (const [index, { place }] of open.entries()) {
    const verdict = verdicts[index];
    if (verdict) ties.push({ ...verdict, ...(await place()) });
  }
  return ties;
}
