// Finds the project function behind a handler argument, through wrappers, factories and classes.
import { type Code, type CodeOf, enclosing, findAll, nameOf } from '../../../languages/code.ts';
import { foldersAbove } from '../../../languages/paths.ts';
import type { Evaluation } from './evaluation/index.ts';
import { type BoundCode, positional, receiverOf, type Value } from './values.ts';

export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'] as const;

/** The method that a constant names, as `RequestMethod.GET`, `http.MethodGet` and `"get"` do. */
export async function methodOf(evaluation: Evaluation, bound: BoundCode | undefined): Promise<string> {
  const value = await evaluation.value(bound);
  if (bound && value.kind === 'list') return methodOf(evaluation, evaluation.choose(bound.code, value.items));
  const written = (value.kind === 'text' ? value.text : value.kind === 'library' ? value.name : '').toUpperCase();
  return HTTP_METHODS.find((method) => written.endsWith(method)) ?? 'ANY';
}

type Handler = Extract<Value, { kind: 'function' | 'class' }>;

/** A function that takes nothing but a handler wraps it. It may be passed beside the handler, but handles no route. */
const isMiddleware = ({ code }: Handler): boolean =>
  code.kind === 'function' && code.parameters.length === 1 && /Handler/.test(nameOf(code.parameters[0]?.type));

async function wrappedIn(
  evaluation: Evaluation,
  args: readonly BoundCode[],
  depth: number,
): Promise<Handler | undefined> {
  for (const arg of positional(args).toReversed()) {
    const value = await evaluation.value(arg);
    // An object that is passed to a factory, such as a database, is not the handler that it wraps.
    const isObject = value.kind === 'result' && value.callee.kind === 'class';
    const found = isObject ? undefined : await handlerOf(evaluation, value, depth + 1, true);
    if (found && !isMiddleware(found)) return found;
  }
  return undefined;
}

export async function handlerOf(
  evaluation: Evaluation,
  value: Value | undefined,
  depth = 0,
  isArgument = false,
): Promise<Handler | undefined> {
  if (!value || depth > 5) return undefined;
  if (value.kind === 'class') return value;
  if (value.kind === 'function') {
    // A function that a wrapper returns is resolved to the wrapper's argument that it uses.
    const { frame, code } = value;
    const used = new Set(findAll(code, 'name').map(({ name }) => name));
    const isInside = frame && enclosing(code, 'function') === frame.function;
    const args = isInside
      ? frame.args.filter((_, index) => used.has(frame.function.parameters[index]?.name ?? ''))
      : [];
    return (await wrappedIn(evaluation, args, depth)) ?? value;
  }
  if (value.kind !== 'result') return undefined;
  // The handler may be the receiver of the call, as in `View.as_view()` and `this.list.bind(this)`.
  const receiver = receiverOf(value);
  if (receiver?.kind === 'class' || receiver?.kind === 'function') return receiver;
  const wrapped = await wrappedIn(evaluation, value.args, depth);
  const { callee } = value;
  return wrapped ?? (!isArgument && (callee.kind === 'function' || callee.kind === 'class') ? callee : undefined);
}

const GENERATED = /^\/\/ Code generated .*DO NOT EDIT/m;

/** A generated handler, such as oapi-codegen's, only decodes the request for the project's method of the same name. */
export async function implementationOf(
  { sources }: Evaluation,
  handler: Handler | undefined,
): Promise<Handler | undefined> {
  const isGenerated = async ({ path }: Code): Promise<boolean> => GENERATED.test((await sources.text(path)) ?? '');
  if (!handler || !/^\w+$/.test(handler.code.name) || !(await isGenerated(handler.code))) return handler;
  const { name, path } = handler.code;
  const written: CodeOf<'function'>[] = [];
  for (const file of await sources.filesWith([name], new RegExp(`\\) ${name}\\(`)))
    if (!(await isGenerated(file))) written.push(...findAll(file, 'function').filter((one) => one.name === name));
  // A store or a service may have a method of that name too, but does not take the request.
  const takesRequest = ({ parameters }: CodeOf<'function'>): boolean =>
    parameters.some(
      ({ type }) =>
        /^(?:ResponseWriter|Ctx|\w+RequestObject)$/.test(nameOf(type)) ||
        /^(?:gin|echo)$/.test(type?.kind === 'member' ? nameOf(type.of) : ''),
    );
  for (const folder of foldersAbove(path)) {
    const [code, other] = written.filter((one) => takesRequest(one) && one.path.startsWith(folder && `${folder}/`));
    if (code) return other ? handler : { kind: 'function', code };
  }
  return handler;
}

/** The project's functions among the arguments, lists of them included. */
export async function handlersIn(evaluation: Evaluation, args: readonly BoundCode[]): Promise<Code[]> {
  const found: Code[] = [];
  for (const arg of args)
    for (const item of await evaluation.items(arg)) {
      const handler = await handlerOf(evaluation, await evaluation.value(item));
      if (handler) found.push(handler.code);
    }
  return found;
}

/** Returns the methods that a handler class defines for HTTP methods, such as `get` and `post`. */
export async function methodHandlers(evaluation: Evaluation, handler: Handler | undefined): Promise<[string, Code][]> {
  const found: [string, Code][] = [];
  for (const method of handler?.kind === 'class' ? HTTP_METHODS : []) {
    const member = handler && (await evaluation.member(handler, method.toLowerCase()));
    if (member?.kind === 'function') found.push([method, member.code]);
  }
  return found;
}
