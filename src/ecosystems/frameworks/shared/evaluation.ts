// Works out constants, lists and objects from the `Code` tree, following names and calls across files.
//
// Code may stand for several things: a loop variable, the branches of a condition, a parameter of a function with
// several callers. One `Evaluation` takes one option at each such place and keeps to it, so that a path and its handler
// come from the same turn of a loop. `alternatives` repeats the work until every combination was taken.
import { posix } from 'node:path';
import { type Code, type CodeOf, DEFAULT_EXPORT, enclosing, findAll, nameOf, rootOf } from '../../../languages/code.ts';
import { parentOf } from '../../../languages/paths.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Sources } from '../framework.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';
import { BUILTIN, builtinResult, folderOf, projectPath } from './builtins.ts';
import { assignmentsElsewhere, callsOf, subclassesOf } from './callers.ts';
import { bindingsAt, isImport, scopeOf } from './scopes.ts';
import { argument, argumentsOf, type Bound, type Frame, libraryName, UNKNOWN, type Value } from './values.ts';

/** Work is counted, so that code that leads back to itself ends, and an answer never depends on the machine. */
const MAX_DEPTH = 120;
const MAX_STEPS = 5000;
const MAX_ALTERNATIVES = 300;
/** Most calls that are looked at are no routes, whichever options are taken. */
const MAX_FRUITLESS_ALTERNATIVES = 12;
const MAX_PROJECT_STEPS = 1_500_000;
/** After this many steps, other requests to the process get a turn. */
const STEPS_PER_TURN = 2000;

const workOn = memoizeWeak((_: Sources) => ({ steps: 0 }));

/** Whether the project needed more work than is allowed, so that some values stayed unknown. */
export const ranOutOfSteps = (sources: Sources): boolean => workOn(sources).steps > MAX_PROJECT_STEPS;

const isDefined = (binding: Code): boolean => binding.kind !== 'assign' || binding.value !== undefined;

const isKnown = (value: Value): boolean =>
  value.kind === 'text' ? !value.text.includes(UNKNOWN_TEXT) : value.kind !== 'unknown' && value.kind !== 'library';

interface Options {
  /** Whether a parameter stands for what the function's callers pass. */
  followsCallers?: boolean;
}

export class Evaluation {
  readonly sources: Sources;
  /** The option taken at each place that had several, in the order in which they were met. */
  readonly choices: { taken: number; count: number }[];
  readonly #chosen = new Map<object, number>();
  readonly #callers = new Map<Code, Code>();
  /** The assignments that are being evaluated. */
  readonly #open = new Set<Code>();
  readonly #followsCallers: boolean;
  #depth = 0;
  #steps = 0;

  constructor(sources: Sources, choices: Evaluation['choices'] = [], { followsCallers = true }: Options = {}) {
    this.#followsCallers = followsCallers;
    this.sources = sources;
    this.choices = choices;
  }

  choose<Option>(place: object, options: readonly Option[]): Option | undefined {
    if (options.length < 2) return options[0];
    if (!this.#chosen.has(place)) {
      this.choices[this.#chosen.size] ??= { taken: 0, count: options.length };
      this.#chosen.set(place, this.choices[this.#chosen.size]?.taken ?? 0);
    }
    return options[this.#chosen.get(place) ?? 0];
  }

  /** The lines of the calls that were taken to lead to the code, then its own. They tell what runs first. */
  position(code: Code, depth = 0): number[] {
    const caller = depth < 10 ? this.#callerAround(code) : undefined;
    return [...(caller ? this.position(caller, depth + 1) : []), code.line];
  }

  /** The first of the calls that were taken to lead to the code, or else the code itself. */
  outermostCaller(code: Code, depth = 0): Code {
    const caller = depth < 10 ? this.#callerAround(code) : undefined;
    return caller ? this.outermostCaller(caller, depth + 1) : code;
  }

  #callerAround(code: Code): Code | undefined {
    const owner = enclosing(code, 'function');
    return owner && (this.#callers.get(owner) ?? this.#callerAround(owner));
  }

  async value(bound: Bound | undefined): Promise<Value> {
    if (!bound || this.#depth >= MAX_DEPTH || ++this.#steps > MAX_STEPS) return UNKNOWN;
    if (++workOn(this.sources).steps % STEPS_PER_TURN === 0) await new Promise(setImmediate);
    if (ranOutOfSteps(this.sources)) return UNKNOWN;
    this.#depth++;
    try {
      return await this.#compute(bound.code, bound.frame);
    } finally {
      this.#depth--;
    }
  }

  /** Of a list, one of its items. Empty if nothing was given. */
  async text(bound: Bound | undefined): Promise<string> {
    if (!bound) return '';
    const value = await this.value(bound);
    if (value.kind === 'list') return this.text(this.choose(bound.code, value.items));
    return value.kind === 'text' ? value.text : UNKNOWN_TEXT;
  }

  /** The items of a list or the pairs of an object. Anything else counts as a list of one. */
  async items(bound: Bound | undefined): Promise<readonly Bound[]> {
    const value = await this.value(bound);
    return value.kind === 'list' ? value.items : bound ? [bound] : [];
  }

  /** A named argument, or a property of an object that is passed as an argument. */
  async option(args: readonly Bound[], ...names: string[]): Promise<Bound | undefined> {
    const last = args.at(-1);
    const isObject = last && last.code.kind !== 'pair' && last.code.kind !== 'function';
    return argument(isObject ? await this.items(last) : args, undefined, ...names);
  }

  /** Nothing if the project does not define it. */
  async member(of: Value, name: string): Promise<Value | undefined> {
    if (of.kind === 'list') {
      const property = argument(of.items, /^\d+$/.test(name) ? Number(name) : undefined, name);
      return property && this.value(property);
    }
    if (of.kind === 'file') return this.#bound(of.code, bindingsAt(of.code, name), undefined);
    const type = of.kind === 'result' ? of.callee : of.kind === 'unknown' ? of.type : of;
    if (type?.kind !== 'class') return undefined;
    for (const owner of await this.lineage(type)) {
      if (owner.kind !== 'class') continue;
      const isField = ({ target }: CodeOf<'assign'>): boolean =>
        target.kind === 'member' && target.of.kind === 'self' && target.name === name;
      const assigned = findAll(owner.code, 'assign').findLast(isField);
      const found = await this.#bound(owner.code, assigned ? [assigned] : bindingsAt(owner.code, name), undefined);
      if (found) return found.kind === 'function' ? { ...found, self: of } : found;
    }
    return undefined;
  }

  /** A class and then its bases, those of libraries included. */
  async lineage(type: Value, seen = new Set<Code>()): Promise<Value[]> {
    if (type.kind !== 'class') return [type];
    if (seen.has(type.code)) return [];
    seen.add(type.code);
    const all: Value[] = [type];
    for (const code of type.code.bases) all.push(...(await this.lineage(await this.value({ code }), seen)));
    return all;
  }

  /** Whether it is a library's class or function whose name matches, or a class that extends one. */
  async isKindOf(type: Value | undefined, pattern: RegExp): Promise<boolean> {
    return !!type && (await this.lineage(type)).some((one) => pattern.test(libraryName(one)));
  }

  /** What a function of the project returns. */
  async result(callee: Value, args: readonly Bound[] = []): Promise<Value> {
    if (callee.kind !== 'function') return UNKNOWN;
    const { code, self, frame: outer } = callee;
    const frame = { function: code, args, self, outer };
    const returns = findAll(code, 'return').filter((one) => scopeOf(one) === code);
    return this.#oneOf(code.body, returns, ({ value }) => this.value({ code: value, frame }));
  }

  /** Options that are known go before those that are not, so `configured || '/api'` is its default. */
  async #oneOf<Option>(
    place: object,
    options: readonly Option[],
    of: (option: Option) => Promise<Value>,
  ): Promise<Value> {
    const values: Value[] = [];
    for (const option of options) values.push(await of(option));
    const known = values.filter(isKnown);
    const plain = known.filter(({ kind }) => kind === 'text' || kind === 'list');
    return this.choose(place, plain.length > 0 ? plain : known) ?? values.at(-1) ?? UNKNOWN;
  }

  async #compute(code: Code, frame: Frame | undefined): Promise<Value> {
    switch (code.kind) {
      case 'text':
        return code;
      case 'function':
        return { kind: 'function', code, frame };
      case 'class':
        return { kind: 'class', code };
      case 'name':
        return this.#name(code, frame);
      case 'self':
        return this.#self(code, frame);
      case 'member':
        return this.#member(code, frame);
      case 'module':
        return this.#module(code);
      case 'call':
        return this.#call(code, frame);
      case 'concat':
        return this.#concat(code.parts, frame);
      case 'list':
        return { kind: 'list', items: await this.#spread(code.items.map((item) => ({ code: item, frame }))) };
      case 'choice':
        return this.#oneOf(code, code.options, (option) => this.value({ code: option, frame }));
      case 'element':
        return this.#element(code, await this.value({ code: code.of, frame }));
      case 'assign':
        return this.#assigned(code, frame);
      default:
        return UNKNOWN;
    }
  }

  async #spread(given: readonly Bound[]): Promise<Bound[]> {
    const items: Bound[] = [];
    for (const { code, frame } of given)
      items.push(...(code.kind === 'spread' ? await this.items({ code: code.of, frame }) : [{ code, frame }]));
    return items;
  }

  async #element(place: Code, list: Value): Promise<Value> {
    return list.kind === 'list' ? this.value(this.choose(place, list.items)) : UNKNOWN;
  }

  async #concat(parts: readonly Code[], frame: Frame | undefined): Promise<Value> {
    const values: Value[] = [];
    for (const code of parts) values.push(await this.value({ code, frame }));
    if (values.some(({ kind }) => kind === 'list')) {
      const items = values.flatMap((value, at) =>
        value.kind === 'list' ? value.items : { code: parts[at] as Code, frame },
      );
      return { kind: 'list', items };
    }
    return { kind: 'text', text: values.map((value) => (value.kind === 'text' ? value.text : UNKNOWN_TEXT)).join('') };
  }

  async #bound(place: object, bindings: readonly Code[], frame: Frame | undefined): Promise<Value | undefined> {
    return bindings.length > 0
      ? this.#oneOf(bindings[0] ?? place, bindings, (code) => this.value({ code, frame }))
      : undefined;
  }

  async #assigned(code: CodeOf<'assign'>, frame: Frame | undefined): Promise<Value> {
    // A package that imports its own submodule binds a name to itself.
    if (this.#open.has(code) && !frame) return UNKNOWN;
    this.#open.add(code);
    const values = code.value ? [code.value] : await assignmentsElsewhere(this.sources, code);
    const value = (await this.#bound(code, values, frame)) ?? UNKNOWN;
    this.#open.delete(code);
    return value.kind === 'unknown' && code.type
      ? { kind: 'unknown', type: await this.value({ code: code.type }) }
      : value;
  }

  async #linked(use: CodeOf<'name' | 'member'>): Promise<Value | undefined> {
    const definition = await this.sources.definitionOf(use);
    if (definition?.kind !== 'assign' || definition.parent?.kind === 'class')
      return definition && this.value({ code: definition });
    // Another file sees a variable as it is once its own file has run.
    const last = bindingsAt(scopeOf(definition), nameOf(definition));
    return this.#bound(definition, last.length > 0 ? last : [definition], undefined);
  }

  async #name(use: CodeOf<'name'>, frame: Frame | undefined): Promise<Value> {
    if (use.name === '__dirname') return folderOf(use);
    for (let scope = scopeOf(use); ; scope = scopeOf(scope)) {
      // A method's body does not see the members of its class by a bare name in every language; the linker knows.
      const bindings = scope.kind === 'class' && scopeOf(use) !== scope ? [] : bindingsAt(scope, use.name, use);
      const imported = bindings.some(isImport) ? await this.#linked(use) : undefined;
      const found = imported ?? (await this.#bound(use, bindings, frame));
      if (found) return found;
      const index = scope.kind === 'function' ? scope.parameters.findIndex(({ name }) => name === use.name) : -1;
      if (scope.kind === 'function' && index >= 0) return this.#parameter(scope, index, frame);
      if (!scope.parent) return (await this.#linked(use)) ?? { kind: 'library', name: use.name };
    }
  }

  async #parameter(owner: CodeOf<'function'>, index: number, given: Frame | undefined): Promise<Value> {
    const { name = '', type, fallback } = owner.parameters[index] ?? {};
    const passed = async (args: readonly Bound[]): Promise<Value> =>
      this.value(argument(args, index, name) ?? (fallback && { code: fallback }));
    let frame = given;
    while (frame && frame.function !== owner) frame = frame.outer;
    const caller = frame || !this.#followsCallers ? undefined : this.choose(owner, await callsOf(this.sources, owner));
    if (caller) this.#callers.set(owner, caller.call);
    const value =
      caller?.role === 'argument'
        ? await this.#callbackParameter(caller.call, index, given)
        : await passed(frame?.args ?? argumentsOf(caller?.call));
    return value.kind === 'unknown' && type ? { kind: 'unknown', type: await this.value({ code: type }) } : value;
  }

  async #callbackParameter(code: CodeOf<'call'>, index: number, frame: Frame | undefined): Promise<Value> {
    const callee = await this.value({ code: code.callee, frame });
    if (callee.kind !== 'library') return UNKNOWN;
    // As with `forEach`.
    if (callee.of?.kind === 'list') return index === 0 ? this.#element(code, callee.of) : UNKNOWN;
    return { kind: 'callbackParameter', call: { kind: 'result', callee, code, args: argumentsOf(code, frame) }, index };
  }

  async #self(use: Code, frame: Frame | undefined): Promise<Value> {
    for (let outer = frame; outer; outer = outer.outer) if (outer.self) return outer.self;
    const owner = enclosing(use, 'function');
    // A function that stands for its first parameter, as an extension method does, is given what it is called on.
    const isExtension = owner && use.parent?.kind === 'assign' && use.parent.type;
    if (!isExtension) {
      const own = enclosing(use, 'class');
      // A base class leaves members to the classes that extend it, as a client leaves its path.
      const name = use.parent?.kind === 'member' ? use.parent.name : '';
      const isLeft =
        own &&
        !bindingsAt(own, name).some(isDefined) &&
        !findAll(own, 'assign').some((one) => nameOf(one) === name && one.value);
      const subclasses = isLeft ? await subclassesOf(this.sources, own) : [];
      const code =
        (own &&
          this.choose(
            own,
            subclasses.filter((one) => bindingsAt(one, name).some(isDefined)),
          )) ??
        own;
      return code ? { kind: 'unknown', type: { kind: 'class', code } } : UNKNOWN;
    }
    const callee = this.choose(owner, await callsOf(this.sources, owner))?.call.callee;
    return callee?.kind === 'member' ? this.value({ code: callee.of }) : UNKNOWN;
  }

  async #member(use: CodeOf<'member'>, frame: Frame | undefined): Promise<Value> {
    const of = await this.value({ code: use.of, frame });
    const found = (await this.member(of, use.name)) ?? (await this.#linked(use));
    // A field that starts empty is filled before it is used, as the id of a record is.
    if (
      of.kind === 'unknown' &&
      use.of.kind !== 'self' &&
      found?.kind === 'text' &&
      !found.text &&
      !this.#followsCallers
    )
      return UNKNOWN;
    if (found) return found.kind === 'function' && !found.self && of.kind !== 'file' ? { ...found, self: of } : found;
    return use.name === DEFAULT_EXPORT ? of : { kind: 'library', name: use.name, of };
  }

  async #module(code: CodeOf<'module'>): Promise<Value> {
    const path = this.sources.modulePath(code.specifier, code.path);
    if (path === undefined) return { kind: 'library', name: code.specifier.replaceAll('::', '.') };
    const file = await this.sources.file(path);
    if (!file) return UNKNOWN;
    const module: Value = { kind: 'file', code: rootOf(file) };
    return code.parent?.kind === 'member' ? module : ((await this.member(module, DEFAULT_EXPORT)) ?? module);
  }

  async #builtin(code: CodeOf<'call'>, callee: Value, args: readonly Bound[]): Promise<Value | undefined> {
    if (callee.kind !== 'library') return undefined;
    if (!callee.of && /^(?:require|import)$/.test(callee.name)) {
      const path = projectPath(await this.text(args[0]), parentOf(code.path));
      const specifier = `./${posix.relative(`/${parentOf(code.path)}`, `/${path}`)}`;
      const module = await this.#module({ ...code, kind: 'module', specifier });
      return module.kind === 'library' ? undefined : module;
    }
    if (!BUILTIN.test(callee.name)) return undefined;
    const values: Value[] = [];
    for (const arg of args) values.push(await this.value(arg));
    return builtinResult(this.sources, code, callee, values);
  }

  async #call(code: CodeOf<'call'>, frame: Frame | undefined): Promise<Value> {
    const callee = await this.value({ code: code.callee, frame });
    const args = await this.#spread(argumentsOf(code, frame));
    const returned = (await this.#builtin(code, callee, args)) ?? (await this.result(callee, args));
    return returned.kind === 'unknown' ? { kind: 'result', callee, code, args } : returned;
  }
}

/** What the work gives for each combination of options. */
export async function alternatives<Found>(
  sources: Sources,
  work: (evaluation: Evaluation) => Promise<readonly Found[]>,
  options?: Options,
): Promise<Found[]> {
  const found: Found[] = [];
  const choices: Evaluation['choices'] = [];
  for (let round = 0; round < (found.length > 0 ? MAX_ALTERNATIVES : MAX_FRUITLESS_ALTERNATIVES); round++) {
    found.push(...(await work(new Evaluation(sources, choices, options))));
    const last = choices.findLastIndex(({ taken, count }) => taken + 1 < count);
    if (last < 0) break;
    choices.length = last + 1;
    (choices[last] as { taken: number }).taken++;
  }
  return found;
}

/** As `alternatives`, for each of the items in turn. */
export async function alternativesOfEach<Item, Found>(
  sources: Sources,
  items: Iterable<Item>,
  work: (item: Item, evaluation: Evaluation) => Promise<readonly Found[]>,
): Promise<Found[]> {
  const found: Found[] = [];
  for (const item of items) found.push(...(await alternatives(sources, (evaluation) => work(item, evaluation))));
  return found;
}
