// Rocket: functions with a route attribute, listed by `routes![…]` and mounted below a base.
import { type Code, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Framework, RouteDeclaration, Sources } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import type { Evaluation } from '../shared/evaluation/index.ts';
import { RUST } from '../shared/file-types.ts';
import { HTTP_METHODS } from '../shared/handlers.ts';
import { argument, argumentsOf, type BoundCode } from '../shared/values.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';

const ATTRIBUTES = HTTP_METHODS.map((method) => method.toLowerCase());

async function listed(evaluation: Evaluation, bound: BoundCode | undefined): Promise<Code[]> {
  const value = await evaluation.value(bound);
  if (value.kind === 'function') return [value.code];
  const found: Code[] = [];
  for (const item of value.kind === 'list' ? value.items : []) found.push(...(await listed(evaluation, item)));
  return found;
}

async function routeOf(evaluation: Evaluation, base: string, handler: Code): Promise<RouteDeclaration[]> {
  const attribute = decoratorOf(handler, ...ATTRIBUTES);
  if (!attribute) return [];
  const args = argumentsOf(attribute);
  const path = joinPaths(base, (await evaluation.text(args[0])).replace(/\?.*/, ''));
  // A route that states no rank is tried before all that do.
  const rank = Number(await evaluation.text(argument(args, undefined, 'rank')));
  return [{ method: nameOf(attribute).toUpperCase(), path, handler, declaredAt: attribute, rank: rank || undefined }];
}

async function routes(sources: Sources): Promise<RouteDeclaration[]> {
  const mounts = (await sources.filesWith(['mount'], /\.mount\s*\(/))
    .flatMap((file) => findAll(file, 'call'))
    .filter((call) => nameOf(call) === 'mount');
  const mounted = await alternativesOfEach(sources, mounts, async (call, evaluation) => {
    const [base, list] = argumentsOf(call);
    const prefix = await evaluation.text(base);
    return (await listed(evaluation, list)).map((handler) => ({ prefix, handler }));
  });
  const others = (await sources.filesWith(ATTRIBUTES, /#\[(?:rocket::)?(?:get|post|put|patch|delete)\("/))
    .flatMap((file) => findAll(file, 'function'))
    .filter((code) => !mounted.some(({ handler }) => handler === code))
    .map((handler) => ({ prefix: UNKNOWN_TEXT, handler }));
  return alternativesOfEach(sources, [...mounted, ...others], ({ prefix, handler }, evaluation) =>
    routeOf(evaluation, prefix, handler),
  );
}

export const rocket: Framework = {
  name: 'Rocket',
  sign: { files: RUST, identifiers: ['rocket'], pattern: /\brocket::|extern crate rocket\b/ },
  routing: { precedence: 'specific', routes },
};
