// The members of objects, classes and modules, and what `this` stands for.
import { type Code, type CodeOf, DEFAULT_EXPORT, enclosing, findAll, nameOf } from '../../../../languages/code.ts';
import { bindingsAt } from '../scopes.ts';
import { argument, type Frame, UNKNOWN, type Value } from '../values.ts';
import { boundValue } from './branches.ts';
import { callsOf, subclassesOf } from './callers.ts';
import type { Evaluation } from './index.ts';
import { linkedValue } from './names.ts';

const isDefined = (binding: Code): boolean => binding.kind !== 'assign' || binding.value !== undefined;

/** Returns undefined if the project does not define the member. */
export async function memberOf(evaluation: Evaluation, of: Value, name: string): Promise<Value | undefined> {
  if (of.kind === 'list') {
    const property = argument(of.items, /^\d+$/.test(name) ? Number(name) : undefined, name);
    return property && evaluation.value(property);
  }
  if (of.kind === 'file') return boundValue(evaluation, of.code, bindingsAt(of.code, name), undefined);
  const type = of.kind === 'result' ? of.callee : of.kind === 'unknown' ? of.type : of;
  if (type?.kind !== 'class') return undefined;
  for (const owner of await evaluation.lineage(type)) {
    if (owner.kind !== 'class') continue;
    const isField = ({ target }: CodeOf<'assign'>): boolean =>
      target.kind === 'member' && target.of.kind === 'self' && target.name === name;
    const assigned = findAll(owner.code, 'assign').findLast(isField);
    const found = await boundValue(
      evaluation,
      owner.code,
      assigned ? [assigned] : bindingsAt(owner.code, name),
      undefined,
    );
    if (found) return found.kind === 'function' ? { ...found, self: of } : found;
  }
  return undefined;
}

export async function selfValue(evaluation: Evaluation, use: Code, frame: Frame | undefined): Promise<Value> {
  for (let outer = frame; outer; outer = outer.outer) if (outer.self) return outer.self;
  const owner = enclosing(use, 'function');
  // In an extension method, `this` is the first parameter, which receives the value that the method is called on.
  const isExtension = owner && use.parent?.kind === 'assign' && use.parent.type;
  if (!isExtension) {
    const own = enclosing(use, 'class');
    // A base class may use a member that only its subclasses define, such as an API client's path.
    const name = use.parent?.kind === 'member' ? use.parent.name : '';
    const isLeft =
      own &&
      !bindingsAt(own, name).some(isDefined) &&
      !findAll(own, 'assign').some((one) => nameOf(one) === name && one.value);
    const subclasses = isLeft ? await subclassesOf(evaluation.sources, own) : [];
    const code =
      (own &&
        evaluation.choose(
          own,
          subclasses.filter((one) => bindingsAt(one, name).some(isDefined)),
        )) ??
      own;
    return code ? { kind: 'unknown', type: { kind: 'class', code } } : UNKNOWN;
  }
  const callee = evaluation.choose(owner, await callsOf(evaluation.sources, owner))?.call.callee;
  return callee?.kind === 'member' ? evaluation.value({ code: callee.of }) : UNKNOWN;
}

export async function memberValue(
  evaluation: Evaluation,
  use: CodeOf<'member'>,
  frame: Frame | undefined,
): Promise<Value> {
  const of = await evaluation.value({ code: use.of, frame });
  const found = (await evaluation.member(of, use.name)) ?? (await linkedValue(evaluation, use));
  // A field that starts empty is filled before it is used, as the id of a record is.
  if (
    of.kind === 'unknown' &&
    use.of.kind !== 'self' &&
    found?.kind === 'text' &&
    !found.text &&
    !evaluation.options.followsCallers
  )
    return UNKNOWN;
  if (found) return found.kind === 'function' && !found.self && of.kind !== 'file' ? { ...found, self: of } : found;
  return use.name === DEFAULT_EXPORT ? of : { kind: 'library', name: use.name, of };
}
