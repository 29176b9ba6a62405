// For routers that are built by calls: finds which router a value is, and the prefix of the groups around it.
import type { Code, CodeOf } from '../../../languages/code.ts';
import { joinPaths, pathOfRegex, UNKNOWN_TEXT } from '../url-pattern.ts';
import type { Evaluation } from './evaluation/index.ts';
import { argument, type BoundCode, calledName, libraryName, type Result, receiverOf, type Value } from './values.ts';

export interface Router {
  /** The call that created it. Absent for a library's default router, or if that call was not found. */
  origin?: Code;
  /** The prefix that it was created with. */
  ownPrefix: string;
  groupPrefix: string;
  /** The calls that made it and its groups, outermost first. */
  made: readonly Result[];
  /** It serves nothing until it is mounted on another. */
  needsMount: boolean;
}

/** A call of a router's method. */
export interface RouterCall {
  evaluation: Evaluation;
  name: string;
  code: CodeOf<'call'>;
  args: readonly BoundCode[];
  router: Router;
}

export type Registration =
  | { kind: 'route'; method: string; path: string; handler?: Code; middleware?: Code[]; name?: string; rank?: number }
  | { kind: 'mount'; path: string; child: Router; replacesPrefix?: boolean; middleware?: Code[] }
  /** The project mounts something here that could not be traced to its router. */
  | { kind: 'unknownMount'; path: string; middleware?: undefined }
  | { kind: 'middleware'; path: string; middleware: Code[] };

/** Describes one library's router API. Library names are matched in the form that `libraryName` returns. */
export interface RouterStyle {
  /** The files that may build a router. */
  files: RegExp;
  /** Matches the constructor or type of a router that serves at the root unless it is mounted. */
  applications: RegExp;
  /** Matches the constructor or type of a router that must be mounted. */
  routers?: RegExp;
  /** Matches a constructor that adds its routes to the router that it is given, below its `prefix`. */
  extensions?: RegExp;
  /** A library whose own functions register routes on a router that it keeps. */
  defaultRouter?: RegExp;
  /** The usual names of a router, for a parameter whose callers and type are not known. */
  parameterNames?: RegExp;
  /** The option that gives a router or a mount its prefix. */
  prefixOption?: string;
  /** A router is made with its prefix as the first argument. */
  prefixArgument?: boolean;
  /** Methods that add a route, with the HTTP method: `ANY`, or `ARGUMENT` if the first argument names it. */
  routes: Readonly<Record<string, string>>;
  /** Matches the methods in `routes` that add a route only when used as a decorator. */
  decorators?: RegExp;
  /** Which of the functions that a route is given handles it. The others are middleware. */
  handlerPosition?: 'first' | 'last';
  /** A route's first argument is its path even in a group, so one that cannot be worked out is unknown and not absent. */
  requiresPath?: boolean;
  /** A route without a path has that of the one before it, as in `app.get(path, show).post(save)`. */
  repeatsPath?: boolean;
  /** Methods that give a router below a prefix, or pass one to a callback. */
  groups?: readonly string[];
  /** Methods that attach another router, or middleware. */
  mounts?: readonly string[];
  /** Returns the name by which code asks for a route's URL, given the declared name or else the handler's. */
  routeName?(call: RouterCall, name: string): Promise<string>;
  /** Methods that the framework's folder reads itself. `usual` returns what the call would otherwise mean. */
  special?: Readonly<
    Record<string, (call: RouterCall, usual: () => Promise<Registration[]>) => Promise<Registration[]>>
  >;
}

/** The path that a call is given, if its first argument is one. */
export async function pathArgument(evaluation: Evaluation, args: readonly BoundCode[]): Promise<string | undefined> {
  const first = argument(args, 0, 'path', 'rule', 'pattern');
  const value = await evaluation.value(first);
  if (value.kind === 'text') return value.isRegex ? pathOfRegex(value.text) : value.text;
  const isTexts = value.kind === 'list' && (await evaluation.value(value.items[0])).kind === 'text';
  return isTexts ? evaluation.text(first) : undefined;
}

export async function prefixOf(
  evaluation: Evaluation,
  style: RouterStyle,
  args: readonly BoundCode[],
): Promise<string | undefined> {
  const option = style.prefixOption && (await evaluation.option(args, style.prefixOption));
  if (option) return evaluation.text(option);
  const path = await pathArgument(evaluation, args);
  if (path !== undefined) return path;
  // A setting or a parameter in the place of a path, as in `app.use(config.base, api)`.
  const first = await evaluation.value(args[0]);
  const isSetting = first.kind === 'unknown' || (first.kind === 'library' && !!first.of);
  return isSetting && args.length > 1 && args[1]?.code.kind !== 'pair' ? UNKNOWN_TEXT : undefined;
}

export async function routerOf(
  evaluation: Evaluation,
  style: RouterStyle,
  value: Value | undefined,
): Promise<Router | undefined> {
  if (!value) return undefined;
  const blank = { ownPrefix: '', groupPrefix: '', made: [] };
  if (value.kind === 'library')
    return style.defaultRouter?.test(libraryName(value)) ? { ...blank, needsMount: false } : undefined;
  if (value.kind === 'callbackParameter')
    return value.index === 0 ? routerOf(evaluation, style, value.call) : undefined;
  const type = value.kind === 'result' ? value.callee : value.kind === 'unknown' ? value.type : undefined;
  if (value.kind === 'result' && style.extensions && (await evaluation.isKindOf(type, style.extensions))) {
    const extended = await routerOf(evaluation, style, await evaluation.value(argument(value.args, 0, 'app')));
    const groupPrefix = await evaluation.text(argument(value.args, undefined, 'prefix'));
    if (extended) return { ...extended, groupPrefix };
  }
  const needsMount = !!style.routers && (await evaluation.isKindOf(type, style.routers));
  if (needsMount || (await evaluation.isKindOf(type, style.applications))) {
    if (value.kind !== 'result') return { ...blank, needsMount };
    const option = style.prefixOption ? await evaluation.option(value.args, style.prefixOption) : undefined;
    const ownPrefix = await evaluation.text(style.prefixArgument ? value.args[0] : option);
    return { ...blank, origin: value.code, ownPrefix, made: [value], needsMount };
  }
  if (value.kind !== 'result') return undefined;
  // Any other method of a router returns the router, so that calls can be chained.
  const outer = await routerOf(evaluation, style, receiverOf(value));
  if (!outer || !style.groups?.includes(calledName(value))) return outer;
  const given = await prefixOf(evaluation, style, value.args);
  const isUnknown = value.args.length === 1 && (await evaluation.value(value.args[0])).kind === 'unknown';
  const prefix = given ?? (isUnknown ? UNKNOWN_TEXT : '');
  return {
    ...outer,
    groupPrefix: joinPaths(outer.groupPrefix, prefix).replace(/^\/$/, ''),
    made: [...outer.made, value],
  };
}
