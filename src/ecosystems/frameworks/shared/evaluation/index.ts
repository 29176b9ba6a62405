// Works out constants, lists and objects from the `Code` tree, following names and calls across files.
//
// Some code has several possible values: a loop variable, the branches of a condition, a parameter of a function with
// several callers. One `Evaluation` chooses one option at each such place and keeps it, so that a path and its handler
// come from the same iteration of a loop. `alternatives.ts` repeats the work until every combination has been tried.
//
// Each kind of code has its file: `names.ts`, `members.ts`, `calls.ts`, `lists.ts` and `branches.ts`.
import { type Code, enclosing } from '../../../../languages/code.ts';
import type { Sources } from '../../framework.ts';
import { UNKNOWN_TEXT } from '../../url-pattern.ts';
import { argument, type BoundCode, type Frame, libraryName, UNKNOWN, type Value } from '../values.ts';
import { oneOf } from './branches.ts';
import { takeStep } from './budget.ts';
import { callValue, moduleValue, resultOf } from './calls.ts';
import { elementOf, joined, spreadOut } from './lists.ts';
import { memberOf, memberValue, selfValue } from './members.ts';
import { assignedValue, nameValue } from './names.ts';

/** These limits end the evaluation of recursive code. */
const MAX_DEPTH = 120;
const MAX_STEPS = 5000;

export interface Options {
  /** Whether a parameter stands for what the function's callers pass. */
  followsCallers: boolean;
  /** Whether a field that is declared without a value stands for what other code puts in it. */
  followsFields: boolean;
}

async function compute(evaluation: Evaluation, code: Code, frame: Frame | undefined): Promise<Value> {
  switch (code.kind) {
    case 'text':
      return code;
    case 'function':
      return { kind: 'function', code, frame };
    case 'class':
      return { kind: 'class', code };
    case 'name':
      return nameValue(evaluation, code, frame);
    case 'self':
      return selfValue(evaluation, code, frame);
    case 'member':
      return memberValue(evaluation, code, frame);
    case 'module':
      return moduleValue(evaluation, code);
    case 'call':
      return callValue(evaluation, code, frame);
    case 'concat':
      return joined(evaluation, code.parts, frame);
    case 'list':
      return {
        kind: 'list',
        items: await spreadOut(
          evaluation,
          code.items.map((item) => ({ code: item, frame })),
        ),
      };
    case 'choice':
      return oneOf(evaluation, code, code.options, (option) => evaluation.value({ code: option, frame }));
    case 'element':
      return elementOf(evaluation, code, await evaluation.value({ code: code.of, frame }));
    case 'assign':
      return assignedValue(evaluation, code, frame);
    default:
      return UNKNOWN;
  }
}

export class Evaluation {
  readonly sources: Sources;
  /** The option taken at each place that had several, in the order in which they were met. */
  readonly choices: { taken: number; count: number }[];
  readonly options: Options;
  /** For each function whose parameters were needed, the call that they were taken from. */
  readonly chosenCallers = new Map<Code, Code>();
  /** The assignments that are being evaluated. */
  readonly openAssignments = new Set<Code>();
  readonly #chosen = new Map<object, number>();
  #depth = 0;
  #steps = 0;

  constructor(sources: Sources, choices: Evaluation['choices'] = [], options?: Partial<Options>) {
    this.options = { followsCallers: true, followsFields: true, ...options };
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

  /** The lines of the chosen calls that lead to the code, then its own line. Comparing them shows what runs first. */
  position(code: Code, depth = 0): number[] {
    const caller = depth < 10 ? this.#callerAround(code) : undefined;
    return [...(caller ? this.position(caller, depth + 1) : []), code.line];
  }

  /** The outermost of the chosen calls that lead to the code, or else the code itself. */
  outermostCaller(code: Code, depth = 0): Code {
    const caller = depth < 10 ? this.#callerAround(code) : undefined;
    return caller ? this.outermostCaller(caller, depth + 1) : code;
  }

  #callerAround(code: Code): Code | undefined {
    const owner = enclosing(code, 'function');
    return owner && (this.chosenCallers.get(owner) ?? this.#callerAround(owner));
  }

  async value(bound: BoundCode | undefined): Promise<Value> {
    if (!bound || this.#depth >= MAX_DEPTH || ++this.#steps > MAX_STEPS) return UNKNOWN;
    if (!(await takeStep(this.sources))) return UNKNOWN;
    this.#depth++;
    try {
      return await compute(this, bound.code, bound.frame);
    } finally {
      this.#depth--;
    }
  }

  /** Evaluates the code as text. For a list it chooses one item, and for missing code it returns an empty string. */
  async text(bound: BoundCode | undefined): Promise<string> {
    if (!bound) return '';
    const value = await this.value(bound);
    if (value.kind === 'list') return this.text(this.choose(bound.code, value.items));
    return value.kind === 'text' ? value.text : UNKNOWN_TEXT;
  }

  /** The items of a list or the pairs of an object. Anything else counts as a list of one. */
  async items(bound: BoundCode | undefined): Promise<readonly BoundCode[]> {
    const value = await this.value(bound);
    return value.kind === 'list' ? value.items : bound ? [bound] : [];
  }

  /** A named argument, or a property of an object that is passed as an argument. */
  async option(args: readonly BoundCode[], ...names: string[]): Promise<BoundCode | undefined> {
    const last = args.at(-1);
    const isObject = last && last.code.kind !== 'pair' && last.code.kind !== 'function';
    return argument(isObject ? await this.items(last) : args, undefined, ...names);
  }

  /** Returns undefined if the project does not define the member. */
  member(of: Value, name: string): Promise<Value | undefined> {
    return memberOf(this, of, name);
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
  result(callee: Value, args: readonly BoundCode[] = []): Promise<Value> {
    return resultOf(this, callee, args);
  }
}
