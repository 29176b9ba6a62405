// Looks up a name in a value: a module, a type and its bases, or an object.

import { isData, isType } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { NOTHING, OP } from '../../languages/expression.ts';
import type { Module } from '../../languages/language.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { Links } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { declarationOf, type Graph, hasTrait, linkingOf } from './graph.ts';
import { basesOf, containerOf, isSubtype, ownMembers } from './hierarchy.ts';
import { deeper, isSpent, type LookupBudget, newBudget } from './lookup-budget.ts';
import { knownNamespaces, namespaceMembers } from './namespaces.ts';
import { declaredBy } from './prototypes.ts';
import type { Sym } from './symbol.ts';
import {
  type Bindings,
  distinct,
  type Instance,
  type Named,
  NONE,
  named,
  outside,
  RECEIVER,
  type Shape,
  substitute,
  through,
  type Value,
  type Values,
} from './value.ts';

export const isVariable = ({ definition }: Sym): boolean => isData(definition.kind);

function bindingsOf(graph: Graph, { symbol, holds }: Instance): Map<string, Values> {
  const names = holds.length > 0 ? (declarationOf(graph, symbol).typeParameters ?? []) : [];
  return new Map(names.flatMap((name, index) => (holds[index]?.length ? [[name, holds[index]] as const] : [])));
}

/** The target of an alias, or the call signature of a type. */
export function underlying(graph: Graph, value: Instance): Values {
  const { symbol } = value;
  return substitute(graph.evaluate(symbol.file, declarationOf(graph, symbol).value), bindingsOf(graph, value));
}

export function partOf(graph: Graph, { file, expressionId, bindings }: Shape, index: number): Values {
  return substitute(graph.evaluate(file, graph.links(file).operands(expressionId)[index]), bindings);
}

/** Replaces each variable and property by what it holds. */
export function contents(graph: Graph, values: Values, budget = newBudget()): Values {
  const isGetter = ({ symbol, isAccessor }: Named): boolean => !!isAccessor || hasTrait(graph, symbol, 'getter');
  return through(
    prefer(values, (value) => value.kind !== 'symbol' || value.symbol.definition.kind !== 'method' || isGetter(value)),
    (value) => {
      if (value.kind !== 'symbol' || !(isVariable(value.symbol) || isGetter(value))) return [value];
      const { symbol, bindings, assigned = NONE } = value;
      const stated = substitute(graph.evaluate(symbol.file, declarationOf(graph, symbol).value), bindings);
      const held = isVariable(symbol)
        ? stated
        : through(stated, (getter) => (getter.kind === 'shape' ? partOf(graph, getter, 0) : NONE));
      return isSpent(budget) ? NONE : contents(graph, distinct([...assigned, ...held]), deeper(budget));
    },
  );
}

const exportsIn = memoizeWeak((links: Links) => {
  const expressionIds = new Map<string, number[]>();
  for (const [name, expressionId] of links.stored.exports)
    if (!expressionIds.get(name)?.push(expressionId)) expressionIds.set(name, [expressionId]);
  return {
    expressionIds,
    wildcards: links.stored.imports.filter(({ wildcard }) => wildcard && wildcard !== 'imported'),
  };
});

function exportNamed(graph: Graph, file: IndexedFile, name: string, seen: Set<IndexedFile>): Values | undefined {
  if (seen.has(file)) return undefined;
  seen.add(file);
  const { expressionIds, wildcards } = exportsIn(graph.links(file));
  const own = expressionIds.get(name);
  if (own) return distinct(own.flatMap((expressionId) => graph.evaluate(file, expressionId)));
  for (const { expressionId } of name === 'default' ? [] : wildcards) {
    // A module may have one file for each configuration.
    const found = graph.evaluate(file, expressionId).flatMap((value) => {
      const [first] = value.kind === 'module' ? filesOf(graph, value.module) : [];
      const exported = first && exportNamed(graph, first, name, seen);
      return exported ? [exported] : [];
    });
    if (found.length > 0) return distinct(found.flat());
  }
  return undefined;
}

export function filesOf({ snapshot }: Graph, module: Module): IndexedFile[] {
  return module.files?.flatMap((path) => snapshot.file(path) ?? []) ?? [];
}

/** Returns undefined if the module has no such member. */
export function moduleMember(graph: Graph, module: Module, name: string, from: IndexedFile): Values | undefined {
  if (module.namespace !== undefined) {
    const symbols = namespaceMembers(graph, module.namespace, name, from);
    if (symbols.length > 0) return named(symbols);
    if (linkingOf(from).fileClass?.test(name))
      return [{ kind: 'module', module: { namespace: module.namespace }, from }];
    const namespace = module.namespace ? `${module.namespace}.${name}` : name;
    return knownNamespaces(graph, linkingOf(from).family).has(namespace)
      ? [{ kind: 'module', module: { namespace }, from }]
      : undefined;
  }
  const seen = new Set<IndexedFile>();
  const exported = filesOf(graph, module)
    .map((file) => exportNamed(graph, file, name, seen))
    .find(Boolean);
  if (exported?.length) return exported;
  const below = module.below && graph.resolve(module.below(name), from);
  return below ? [{ kind: 'module', module: below, from }] : exported;
}

/** Returns undefined if the value is not a module of files, or if that has no default export. */
export function defaultExportOf(graph: Graph, value: Value): Values | undefined {
  if (value.kind !== 'module' || !value.module.files) return undefined;
  return moduleMember(graph, { files: value.module.files }, 'default', value.from);
}

/** Among overloads, a prototype is replaced only by its own definition. */
function withoutPrototypes(graph: Graph, members: readonly Sym[]): readonly Sym[] {
  const defined = prefer(members, (member) => !hasTrait(graph, member, 'prototype'));
  if (defined.length === members.length || !linkingOf((members[0] as Sym).file).overloads) return defined;
  return members.filter((member) => defined.includes(member) || declaredBy(graph, member, defined).length === 0);
}

/** The field whose generated getter or setter has that name. */
function accessedFields(graph: Graph, type: Sym, name: string): readonly Sym[] {
  const names = linkingOf(type.file).accessors?.fieldsOf(name) ?? [];
  return names
    .flatMap((field) => ownMembers(graph, type, field))
    .filter((field) => hasTrait(graph, field, 'accessors'));
}

/** `found` is empty if the type has no such member. `open` is set if an external base may have it. */
export function typeMember(
  graph: Graph,
  type: Instance,
  name: string,
  receiver: Instance | undefined,
  budget = newBudget(),
): { found: Values; open: boolean } {
  const { symbol } = type;
  const bindings: Bindings = receiver
    ? bindingsOf(graph, type).set(RECEIVER, [receiver.origin === 'super' ? { ...receiver, origin: 'self' } : receiver])
    : bindingsOf(graph, type);
  const skipsOwn = type.origin === 'super';
  const { separateStatics } = linkingOf(symbol.file);
  const members = prefer(
    withoutPrototypes(graph, skipsOwn ? [] : ownMembers(graph, symbol, name)),
    (member) => !separateStatics || hasTrait(graph, member, 'static') === !receiver,
  );
  const fields = skipsOwn ? NONE : graph.evaluate(symbol.file, declarationOf(graph, symbol).fields);
  const assigned = members.every(isVariable)
    ? through(substitute(fields, bindings), (shape) =>
        shape.kind === 'shape' ? objectMember(graph, shape, name, budget) : NONE,
      )
    : NONE;
  const isAccessor = members.length === 0 && !skipsOwn;
  const own = (isAccessor ? accessedFields(graph, symbol, name) : members).map(
    (member): Named => ({ kind: 'symbol', symbol: member, receiver, bindings, assigned, isAccessor }),
  );
  const here = own.length > 0 ? own : assigned;
  const hasOverloads =
    linkingOf(symbol.file).overloads &&
    members.some((member) => member.definition.kind === 'method' && !hasTrait(graph, member, 'getter'));
  const isOnlyAssigned = members.length > 0 && members.every((member) => hasTrait(graph, member, 'assigned'));
  if ((here.length > 0 && !hasOverloads && !isOnlyAssigned) || isSpent(budget)) return { found: here, open: false };

  let open = false;
  const inherited = [...basesOf(graph, symbol).map((base) => substitute(base, bindings)), underlying(graph, type)].map(
    (bases) =>
      through(bases, (base) => {
        open ||= base.kind === 'foreign';
        if (base.kind === 'foreign' && symbol.definition.kind !== 'type') return NONE;
        if (base.kind !== 'instance') return membersOf(graph, [base], name, deeper(budget));
        const outer = typeMember(
          graph,
          base,
          name,
          symbol.definition.kind === 'type' ? base : receiver,
          deeper(budget),
        );
        open ||= outer.open;
        return outer.found;
      }),
  );
  const offered = nearest(graph, inherited, linkingOf(symbol.file).overloads !== undefined);
  if (!isOnlyAssigned) return { found: distinct([...here, ...offered]), open };
  // Assigning to a field that a base has makes no new field, though it may hold a narrower type.
  const declared = offered.flatMap((base) => (base.kind === 'symbol' ? { ...base, assigned: here } : []));
  return { found: declared.length > 0 ? declared : here, open: false };
}

/** Of the members that several bases supply, picks the first that no other one overrides. */
function nearest(graph: Graph, offers: readonly Values[], keepAll: boolean): Values {
  const given = prefer(
    offers.filter((values) => values.length > 0),
    (values) => values.some(({ kind }) => kind !== 'foreign'),
  );
  if (given.length < 2 || keepAll) return given.flat();
  const holders = given.map(([first]) => (first?.kind === 'symbol' ? containerOf(graph, first.symbol) : undefined));
  const isOverridden = (holder: Sym | undefined): boolean =>
    !!holder && holders.some((other) => other && other !== holder && isSubtype(graph, other, holder));
  return given[holders.findIndex((holder) => !isOverridden(holder))] ?? NONE;
}

function objectMember(
  graph: Graph,
  { file, expressionId, bindings }: Shape,
  name: string,
  budget: LookupBudget,
): Values {
  const links = graph.links(file);
  if (links.op(expressionId) !== OP.object) return outside(name);
  for (const property of links.operands(expressionId).reverse()) {
    const key = links.name(property);
    if (key !== name && key !== '') continue;
    const [given = 0] = links.operands(property);
    // `{ port: options.port }` copies the field's value. The property is not that field.
    const value = through(substitute(graph.evaluate(file, given), bindings), (one) =>
      one.kind === 'symbol' && one.symbol.definition.kind === 'field' && links.op(given) !== OP.definition
        ? contents(graph, [one], deeper(budget))
        : [one],
    );
    const found = key ? value : membersOf(graph, value, name, deeper(budget));
    if (key || found.some(({ kind }) => kind !== 'foreign')) return found;
  }
  return NONE;
}

export function membersOf(graph: Graph, values: Values, name: string, budget = newBudget()): Values {
  if (isSpent(budget)) return NONE;
  const ofType = (type: Instance, receiver?: Instance): Values => {
    const { found, open } = typeMember(graph, type, name, receiver, budget);
    // In a statically typed language, a static member that is not found must come from outside the project.
    const isClosed = !receiver && linkingOf(type.symbol.file).overloads;
    if (found.length > 0) return found;
    // What a library's base supplies may be an object of the project, as a view's `self.object` is.
    if (open) return [{ kind: 'foreign', name, path: name, holds: [], isMember: !!receiver }];
    return isClosed ? outside(name) : NONE;
  };
  // If a class has a companion, the bare name means the companion.
  const holders = prefer(values, (value) => value.kind === 'symbol' && hasTrait(graph, value.symbol, 'singleton'));
  const members = through(holders, (value) => {
    switch (value.kind) {
      case 'instance':
        return ofType(value, value);
      case 'shape':
        return objectMember(graph, value, name, budget);
      case 'variable':
        return membersOf(graph, value.bound, name, deeper(budget));
      case 'foreign':
        // Null has no members, so a value known only as null must have been assigned something else somewhere.
        if (value.name === NOTHING.label && !value.isMember) return NONE;
        return [
          {
            kind: 'foreign',
            name,
            path: value.path && `${value.path}.${name}`,
            holds: value.isMember ? [] : value.holds,
            isMember: true,
            isClosed: value.isClosed,
          },
        ];
      case 'module': {
        const found = moduleMember(graph, value.module, name, value.from);
        if (found || value.module.namespace !== undefined) return found ?? outside(name);
        // CommonJS has a single export, which may be imported as the default or as the module.
        if (name === 'default') return [value];
        return membersOf(graph, moduleMember(graph, value.module, 'default', value.from) ?? NONE, name, deeper(budget));
      }
      case 'symbol': {
        const { symbol } = value;
        if (isType(symbol.definition.kind) || symbol.definition.kind === 'module')
          return ofType({ kind: 'instance', symbol, holds: [] });
        const attached = ownMembers(graph, symbol, name);
        if (attached.length > 0) return named(attached);
        const held = contents(graph, [value]);
        return held[0] === value || (held[0]?.kind === 'symbol' && held[0].symbol === symbol)
          ? outside(name)
          : membersOf(graph, held, name, deeper(budget));
      }
    }
  });
  return prefer(members, ({ kind }) => kind !== 'foreign');
}
