// The arguments of a call in a routes file, and what its options do to the scope.
import type { CodeOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { entriesOf, evaluated, textsOf } from '../shared/statements.ts';
import { argumentsOf, type BoundCode, type Frame } from '../shared/values.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';
import type { Scope } from './scope.ts';

export interface Statement {
  code: CodeOf<'call'>;
  frame?: Frame;
  /** The arguments that are neither options nor the block. */
  args: BoundCode[];
  options: Map<string, BoundCode>;
  block?: CodeOf<'function'>;
}

export async function statementOf(sources: Sources, code: CodeOf<'call'>, frame?: Frame): Promise<Statement> {
  const last = code.args.at(-1);
  const block = last?.kind === 'function' ? last : undefined;
  const given = argumentsOf(code, frame).filter((arg) => arg.code !== block);
  const args: BoundCode[] = [];
  for (const arg of given) if ((await entriesOf(sources, arg)).size === 0) args.push(arg);
  return { code, frame, args, block, options: await entriesOf(sources, ...given) };
}

/** `nil` and `false` give an empty text. */
export async function optionText(sources: Sources, { options }: Statement, name: string): Promise<string | undefined> {
  const given = options.get(name);
  if (given?.code.kind === 'name' && given.code.name === 'nil') return '';
  return (await textsOf(sources, given))[0]?.replace(/^false$/, '');
}

/** A regular expression constrains the parameter that its option is named after. */
async function constraintsOf(sources: Sources, { options }: Statement): Promise<Record<string, string>> {
  const constraints: Record<string, string> = {};
  const stated = await entriesOf(sources, options.get('constraints'));
  for (const [name, given] of [...options, ...stated]) {
    const value = await evaluated(sources, given);
    if (value.kind === 'text' && (value.isRegex || stated.has(name))) constraints[name] = value.text;
    else if (stated.has(name)) constraints[name] = '[^/]+';
  }
  return constraints;
}

/** Applies the options that mean the same on a scope, a resource and a route. */
export async function withOptions(sources: Sources, scope: Scope, statement: Statement): Promise<Scope> {
  const { options } = statement;
  const text = (name: string): Promise<string | undefined> => optionText(sources, statement, name);
  const list = (name: string): Promise<string[]> | undefined =>
    options.has(name) ? textsOf(sources, options.get(name)) : undefined;
  const pathNames = { ...scope.pathNames };
  for (const [name, given] of await entriesOf(sources, options.get('path_names')))
    pathNames[name] = (await textsOf(sources, given))[0] ?? name;
  const [shallow, shallowPath, shallowName] = [
    await text('shallow'),
    await text('shallow_path'),
    await text('shallow_prefix'),
  ];
  const limitsActions = options.has('only') || options.has('except');
  return {
    ...scope,
    ...(limitsActions && { only: await list('only'), except: await list('except') }),
    module: [scope.module, await text('module')].filter(Boolean).join('/'),
    controller: (await text('controller')) ?? scope.controller,
    action: (await text('action')) ?? scope.action,
    to: (await text('to')) ?? scope.to,
    via: (await list('via')) ?? scope.via,
    constraints: { ...scope.constraints, ...(await constraintsOf(sources, statement)) },
    pathNames,
    isShallow: shallow === undefined ? scope.isShallow : shallow !== '',
    shallow: {
      path: joinPaths(scope.shallow.path, shallowPath ?? ''),
      names: [...scope.shallow.names, shallowName ?? ''],
    },
  };
}

/** Adds to the path and the names, as `scope` and `namespace` do. */
export function below(scope: Scope, path: string, name: string): Scope {
  const extended = (outer: Scope['shallow']): Scope['shallow'] => ({
    path: joinPaths(outer.path, path),
    names: [...outer.names, name.includes(UNKNOWN_TEXT) ? '' : name],
  });
  return { ...scope, ...extended(scope), shallow: scope.level === 'nested' ? scope.shallow : extended(scope.shallow) };
}
