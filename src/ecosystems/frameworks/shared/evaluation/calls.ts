// Evaluates calls and imports.
import { posix } from 'node:path';
import { type CodeOf, DEFAULT_EXPORT, findAll, rootOf } from '../../../../languages/code.ts';
import { parentOf } from '../../../../languages/paths.ts';
import { scopeOf } from '../scopes.ts';
import { argumentsOf, type BoundCode, type Frame, UNKNOWN, type Value } from '../values.ts';
import { oneOf } from './branches.ts';
import { BUILTIN, builtinResult, projectPath } from './builtins.ts';
import type { Evaluation } from './index.ts';
import { spreadOut } from './lists.ts';

/** What a function of the project returns. */
export async function resultOf(evaluation: Evaluation, callee: Value, args: readonly BoundCode[] = []): Promise<Value> {
  if (callee.kind !== 'function') return UNKNOWN;
  const { code, self, frame: outer } = callee;
  const frame = { function: code, args, self, outer };
  const returns = findAll(code, 'return').filter((one) => scopeOf(one) === code);
  return oneOf(evaluation, code.body, returns, ({ value }) => evaluation.value({ code: value, frame }));
}

export async function moduleValue(evaluation: Evaluation, code: CodeOf<'module'>): Promise<Value> {
  const path = evaluation.sources.modulePath(code.specifier, code.path);
  if (path === undefined) return { kind: 'library', name: code.specifier.replaceAll('::', '.') };
  const file = await evaluation.sources.file(path);
  if (!file) return UNKNOWN;
  const module: Value = { kind: 'file', code: rootOf(file) };
  return code.parent?.kind === 'member' ? module : ((await evaluation.member(module, DEFAULT_EXPORT)) ?? module);
}

async function builtinValue(
  evaluation: Evaluation,
  code: CodeOf<'call'>,
  callee: Value,
  args: readonly BoundCode[],
): Promise<Value | undefined> {
  if (callee.kind !== 'library') return undefined;
  if (!callee.of && /^(?:require|import)$/.test(callee.name)) {
    const path = projectPath(await evaluation.text(args[0]), parentOf(code.path));
    const specifier = `./${posix.relative(`/${parentOf(code.path)}`, `/${path}`)}`;
    const module = await moduleValue(evaluation, { ...code, kind: 'module', specifier });
    return module.kind === 'library' ? undefined : module;
  }
  if (!BUILTIN.test(callee.name)) return undefined;
  const values: Value[] = [];
  for (const arg of args) values.push(await evaluation.value(arg));
  return builtinResult(evaluation.sources, code, callee, values);
}

export async function callValue(
  evaluation: Evaluation,
  code: CodeOf<'call'>,
  frame: Frame | undefined,
): Promise<Value> {
  const callee = await evaluation.value({ code: code.callee, frame });
  const args = await spreadOut(evaluation, argumentsOf(code, frame));
  const returned = (await builtinValue(evaluation, code, callee, args)) ?? (await evaluation.result(callee, args));
  return returned.kind === 'unknown' ? { kind: 'result', callee, code, args } : returned;
}
