// Finds the matches of patterns, depth first. Each condition is tested as soon as its variables are bound.
import { fileOf, type Place } from '../../../engine/graph/symbol.ts';
import type { PathFilter } from '../../../platform/workspace/path-filter.ts';
import type { Pass } from '../pass.ts';
import { isLocal, nodesWhere } from './anchors.ts';
import { type Relationship, type Relationships, relationshipsOf } from './relationships.ts';
import { type Expression, type Pattern, type PatternStep, RELATIONS, variablesOf } from './syntax.ts';
import { compare, type Element, hasLabel, isRelationship, propertyOf, type Value } from './values.ts';

export type Row = Map<string, Element>;
/** Returns true to end the search. */
type Visit = () => Promise<boolean>;

interface Move {
  /** Absent where the node is picked from `among`. */
  along?: { step: PatternStep; from: string; usedRelationships: string[] };
  node: string;
  among?: Place[];
  conditions: Expression[];
}

const REVERSED = { in: 'out', out: 'in', both: 'both' } as const;

export class Matcher {
  readonly #pass: Pass;
  readonly #relationships: Relationships;
  readonly #tests = new Map<Pattern, Move[]>();

  constructor(pass: Pass) {
    this.#pass = pass;
    this.#relationships = relationshipsOf(pass);
  }

  /** `inScope` narrows the first node of the query. */
  async each(matches: Pattern[][], where: Expression[], inScope: PathFilter, row: Row, visit: Visit): Promise<void> {
    const scope = { node: matches[0]?.[0]?.nodes[0], inScope };
    const moves = await this.#plan(matches, where, new Set(), scope);
    const isInScope = (): boolean => inScope(fileOf(row.get(scope.node ?? '') as Place).path);
    await this.#run(moves, 0, row, async () => isInScope() && visit());
  }

  async evaluate(expression: Expression, row: Row): Promise<Value> {
    const { graph } = this.#pass;
    if (expression.kind === 'literal') return expression.value;
    if (expression.kind === 'exists') {
      const { pattern } = expression;
      const moves = this.#tests.get(pattern) ?? (await this.#plan([[pattern]], [], new Set(variablesOf(expression))));
      this.#tests.set(pattern, moves);
      return this.#run(moves, 0, new Map(row), async () => true);
    }
    if ('variable' in expression) {
      const element = row.get(expression.variable) as Element;
      if (expression.kind === 'label')
        return expression.labels.some((label) => hasLabel(graph, element as Place, label));
      return expression.kind === 'property' ? propertyOf(graph, element, expression.name) : element;
    }
    const values: Value[] = [];
    for (const operand of expression.operands) {
      values.push(await this.evaluate(operand, row));
      if (expression.kind === (values.at(-1) === true ? 'or' : values.at(-1) === false && 'and'))
        return values.at(-1) ?? null;
    }
    const [first = null, second = null] = values;
    switch (expression.kind) {
      case 'and':
      case 'or':
        return values.every((value) => typeof value === 'boolean') ? first : null;
      case 'not':
        return typeof first === 'boolean' ? !first : null;
      case 'null':
        return first === null;
      case 'compare':
        return compare(expression.operator, first, second);
      case 'in':
        return first === null ? null : expression.values.some((value) => value === first);
      case 'type':
        return isRelationship(first) ? first.type : null;
      default:
        if (typeof first !== 'string') return null;
        return expression.kind === 'size'
          ? first.length
          : expression.kind === 'toLower'
            ? first.toLowerCase()
            : first.toUpperCase();
    }
  }

  async #holds(conditions: readonly Expression[], row: Row): Promise<boolean> {
    for (const condition of conditions) if ((await this.evaluate(condition, row)) !== true) return false;
    return true;
  }

  async #plan(
    matches: Pattern[][],
    where: Expression[],
    bound: Set<string>,
    scope?: { node?: string; inScope: PathFilter },
  ): Promise<Move[]> {
    const all = [...matches.flat().flatMap(({ conditions }) => conditions), ...where];
    const waiting = new Set([...all.filter(isLocal), ...all]);
    const moves: Move[] = [];
    const add = (move: Omit<Move, 'conditions'>): void => {
      bound.add(move.node).add(move.along?.step.variable ?? move.node);
      const due = [...waiting].filter(
        (one) => variablesOf(one).every((name) => bound.has(name)) && waiting.delete(one),
      );
      moves.push({ ...move, conditions: due });
    };
    const candidates = (node: string): Promise<Place[]> => {
      const own = all.filter((one) => isLocal(one) && variablesOf(one).every((name) => name === node));
      const row: Row = new Map();
      const test = async (place: Place): Promise<boolean> =>
        (node !== scope?.node || scope.inScope(fileOf(place).path)) && this.#holds(own, row.set(node, place));
      return nodesWhere(this.#pass, test, own);
    };
    for (const patterns of matches) {
      // Within one MATCH, no relationship is used twice.
      const taken: string[] = [];
      for (const { nodes, steps } of patterns) {
        let start = nodes.findIndex((node) => bound.has(node));
        let among: Place[] | undefined;
        for (const [index, node] of start < 0 ? nodes.entries() : []) {
          const found = await candidates(node);
          // Going forwards is cheaper, so a later node must be much rarer to be the start.
          if (!among || found.length * 4 < among.length) [start, among] = [index, found];
        }
        add({ node: nodes[start] ?? '', among });
        const walk = (step: PatternStep, from: number, to: number): void => {
          add({ node: nodes[to] ?? '', along: { step, from: nodes[from] ?? '', usedRelationships: [...taken] } });
          if (!step.hops) taken.push(step.variable);
        };
        for (const [index, step] of steps.entries()) if (index >= start) walk(step, index, index + 1);
        for (const [index, step] of [...steps.entries()].slice(0, start).reverse())
          walk({ ...step, direction: REVERSED[step.direction] }, index + 1, index);
      }
    }
    return moves;
  }

  async #neighbours(node: Place, { relations, direction }: PatternStep): Promise<[Place, Relationship][]> {
    const found: [Place, Relationship][] = [];
    for (const type of new Set(relations.length > 0 ? relations : RELATIONS)) {
      if (direction !== 'in')
        for (const one of await this.#relationships(node, type, 'from')) found.push([one.to, one]);
      if (direction === 'out') continue;
      for (const one of await this.#relationships(node, type, 'to'))
        if (direction === 'in' || one.from !== node) found.push([one.from, one]);
    }
    return found;
  }

  /** Each reachable node is returned once, since the number of paths to it can grow without bound. */
  async #reached(
    start: Place,
    step: PatternStep,
    { least, most }: NonNullable<PatternStep['hops']>,
  ): Promise<[Place][]> {
    const reached = new Set(least === 0 ? [start] : []);
    let level = new Set([start]);
    for (let hop = 1; hop <= most; hop++) {
      const next = new Set<Place>();
      for (const node of level) {
        for (const [other] of await this.#neighbours(node, step))
          if (!reached.has(other) && (step.direction !== 'both' || other !== start)) next.add(other);
        await this.#pass.pace();
      }
      if (hop >= least) for (const node of next) reached.add(node);
      level = next;
    }
    return [...reached].map((node) => [node]);
  }

  async #run(moves: readonly Move[], at: number, row: Row, visit: Visit): Promise<boolean> {
    const move = moves[at];
    if (!move) return visit();
    const { node, along, among, conditions } = move;
    const fixed = row.get(node) as Place | undefined;
    const from = along && (row.get(along.from) as Place);
    const hops = along?.step.hops;
    const options: Iterable<Place | [Place, Relationship?]> =
      along && from
        ? await (hops ? this.#reached(from, along.step, hops) : this.#neighbours(from, along.step))
        : (among ?? [fixed as Place]);
    for (const option of options) {
      await this.#pass.pace();
      const [place, relationship] = Array.isArray(option) ? option : [option];
      if (fixed && place !== fixed) continue;
      if (along && relationship) {
        if (along.usedRelationships.some((rival) => compare('=', row.get(rival) ?? null, relationship))) continue;
        row.set(along.step.variable, relationship);
      }
      row.set(node, place);
      if ((await this.#holds(conditions, row)) && (await this.#run(moves, at + 1, row, visit))) return true;
    }
    if (!fixed) row.delete(node);
    return false;
  }
}
