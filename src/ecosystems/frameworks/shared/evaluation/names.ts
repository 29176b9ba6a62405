// What a name stands for: a variable, a parameter, or a definition in another file.
import { type CodeOf, nameOf } from '../../../../languages/code.ts';
import { bindingsAt, isImport, scopeOf } from '../scopes.ts';
import { argument, argumentsOf, type BoundCode, type Frame, UNKNOWN, type Value } from '../values.ts';
import { boundValue } from './branches.ts';
import { folderOf } from './builtins.ts';
import { assignmentsElsewhere, callsOf } from './callers.ts';
import type { Evaluation } from './index.ts';
import { elementOf } from './lists.ts';

export async function assignedValue(
  evaluation: Evaluation,
  code: CodeOf<'assign'>,
  frame: Frame | undefined,
): Promise<Value> {
  // A package that imports its own submodule binds a name to itself.
  if (evaluation.openAssignments.has(code) && !frame) return UNKNOWN;
  evaluation.openAssignments.add(code);
  const isData = code.parent?.kind === 'class' && !evaluation.options.followsFields;
  const values = code.value ? [code.value] : isData ? [] : await assignmentsElsewhere(evaluation.sources, code);
  const value = (await boundValue(evaluation, code, values, frame)) ?? UNKNOWN;
  evaluation.openAssignments.delete(code);
  return value.kind === 'unknown' && code.type
    ? { kind: 'unknown', type: await evaluation.value({ code: code.type }) }
    : value;
}

export async function linkedValue(evaluation: Evaluation, use: CodeOf<'name' | 'member'>): Promise<Value | undefined> {
  const definition = await evaluation.sources.definitionOf(use);
  if (definition?.kind !== 'assign' || definition.parent?.kind === 'class')
    return definition && evaluation.value({ code: definition });
  // Another file sees the value that a variable has after its own file has run.
  const last = bindingsAt(scopeOf(definition), nameOf(definition));
  return boundValue(evaluation, definition, last.length > 0 ? last : [definition], undefined);
}

export async function nameValue(evaluation: Evaluation, use: CodeOf<'name'>, frame: Frame | undefined): Promise<Value> {
  if (use.name === '__dirname') return folderOf(use);
  for (let scope = scopeOf(use); ; scope = scopeOf(scope)) {
    // Languages differ on whether a method sees its class's members by a bare name, so the linker decides.
    const bindings = scope.kind === 'class' && scopeOf(use) !== scope ? [] : bindingsAt(scope, use.name, use);
    const imported = bindings.some(isImport) ? await linkedValue(evaluation, use) : undefined;
    const found = imported ?? (await boundValue(evaluation, use, bindings, frame));
    if (found) return found;
    const index = scope.kind === 'function' ? scope.parameters.findIndex(({ name }) => name === use.name) : -1;
    if (scope.kind === 'function' && index >= 0) return parameterValue(evaluation, scope, index, frame);
    if (!scope.parent) return (await linkedValue(evaluation, use)) ?? { kind: 'library', name: use.name };
  }
}

async function parameterValue(
  evaluation: Evaluation,
  owner: CodeOf<'function'>,
  index: number,
  given: Frame | undefined,
): Promise<Value> {
  const { name = '', type, fallback } = owner.parameters[index] ?? {};
  const passed = async (args: readonly BoundCode[]): Promise<Value> =>
    evaluation.value(argument(args, index, name) ?? (fallback && { code: fallback }));
  let frame = given;
  while (frame && frame.function !== owner) frame = frame.outer;
  const caller =
    frame || !evaluation.options.followsCallers
      ? undefined
      : evaluation.choose(owner, await callsOf(evaluation.sources, owner));
  if (caller) evaluation.chosenCallers.set(owner, caller.call);
  const value =
    caller?.role === 'argument'
      ? await callbackParameterValue(evaluation, caller.call, index, given)
      : await passed(frame?.args ?? argumentsOf(caller?.call));
  return value.kind === 'unknown' && type ? { kind: 'unknown', type: await evaluation.value({ code: type }) } : value;
}

async function callbackParameterValue(
  evaluation: Evaluation,
  code: CodeOf<'call'>,
  index: number,
  frame: Frame | undefined,
): Promise<Value> {
  const callee = await evaluation.value({ code: code.callee, frame });
  if (callee.kind !== 'library') return UNKNOWN;
  // A list's method, such as `forEach`, passes each element to its callback.
  if (callee.of?.kind === 'list') return index === 0 ? elementOf(evaluation, code, callee.of) : UNKNOWN;
  return { kind: 'callbackParameter', call: { kind: 'result', callee, code, args: argumentsOf(code, frame) }, index };
}
