// Spring's router functions, in Java's two forms and in Kotlin's. The calls around a route give its prefix.
import { type Code, type CodeOf, findAll, nameOf } from '../../../languages/code.ts';
import type { RouteDeclaration, Sources } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import type { Evaluation } from '../shared/evaluation/index.ts';
import { HTTP_METHODS, handlerOf } from '../shared/handlers.ts';
import { chainOf } from '../shared/statements.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';

/** The calls whose arguments contain the code, the innermost first. */
function callsAround(code: Code): CodeOf<'call'>[] {
  const { parent } = code;
  if (!parent) return [];
  return [...(parent.kind === 'call' && parent.callee !== code ? [parent] : []), ...callsAround(parent)];
}

/** The path in a text, or in a predicate such as `path("/a").and(accept(JSON))`. */
async function pathIn(evaluation: Evaluation, code: Code | undefined): Promise<string> {
  if (!code) return '';
  const named = chainOf(code).find((call) => nameOf(call) === 'path');
  if (named) return evaluation.text({ code: named.args[0] ?? named });
  const value = await evaluation.value({ code });
  if (value.kind === 'text') return value.text;
  // As in Kotlin's `("/a" and accept(JSON)).nest`.
  const literal = findAll(code, 'text').find(({ text }) => text.startsWith('/'))?.text;
  return literal ?? (value.kind === 'unknown' && code.kind === 'name' ? UNKNOWN_TEXT : '');
}

async function routeAt(call: CodeOf<'call'>, evaluation: Evaluation): Promise<RouteDeclaration[]> {
  const around = callsAround(call);
  const [holder] = around;
  // As in `route(GET("/a"), handler::list)`.
  const isPredicate = call.args.length === 1 && /^(?:route|andRoute|and|or)$/.test(nameOf(holder));
  const given = (isPredicate ? around.find(({ args }) => args.length > 1) : call)?.args.at(-1);
  if (!given || given.kind === 'text') return [];
  const parts = [isPredicate || call.args.length > 1 ? await pathIn(evaluation, call.args[0]) : ''];
  for (const outer of around.filter((one) => /^(?:nest|andNest|path)$/.test(nameOf(one)))) {
    const predicate = outer.args.length === 1 && outer.callee.kind === 'member' ? outer.callee.of : outer.args[0];
    parts.unshift(await pathIn(evaluation, predicate));
  }
  const handler = await handlerOf(evaluation, await evaluation.value({ code: given }));
  const declaredAt = { path: call.path, startLine: call.line, endLine: call.endLine };
  return [{ method: nameOf(call), path: joinPaths(...parts), handler: handler?.code, declaredAt }];
}

export async function functionalRoutes(sources: Sources): Promise<RouteDeclaration[]> {
  const files = await sources.filesWith(['springframework'], /web\.(?:reactive\.function\.server|servlet\.function)\b/);
  const calls = files
    .flatMap((file) => findAll(file, 'call'))
    .filter((call) => HTTP_METHODS.some((method) => method === nameOf(call)));
  return alternativesOfEach(sources, calls, routeAt);
}
