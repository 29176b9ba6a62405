// Django REST framework: the routes that a router makes for each viewset that is registered with it.
import { type Code, decoratorOf, findAll, nameOf } from '../../../languages/code.ts';
import type { RouteDeclaration } from '../framework.ts';
import { alternativesOfEach } from '../shared/evaluation/alternatives.ts';
import type { Evaluation } from '../shared/evaluation/index.ts';
import { methodOf } from '../shared/handlers.ts';
import { argument, argumentsOf, type BoundCode, libraryName, type Result, type Value } from '../shared/values.ts';
import { pathOfRegex } from '../url-pattern.ts';
import type { Place } from './place.ts';

/** Each standard action with its method, whether it is about one object, and the library's classes that supply it. */
const ACTIONS = [
  ['list', 'GET', false, /ListModelMixin|ModelViewSet/],
  ['create', 'POST', false, /CreateModelMixin|(?<!ReadOnly)ModelViewSet/],
  ['retrieve', 'GET', true, /RetrieveModelMixin|ModelViewSet/],
  ['update', 'PUT', true, /UpdateModelMixin|(?<!ReadOnly)ModelViewSet/],
  ['partial_update', 'PATCH', true, /UpdateModelMixin|(?<!ReadOnly)ModelViewSet/],
  ['destroy', 'DELETE', true, /DestroyModelMixin|(?<!ReadOnly)ModelViewSet/],
] as const;

/** For `ViewSet.as_view({'get': 'list'})`: each method with what handles it. */
export async function actionRoutes(
  evaluation: Evaluation,
  view: Value | undefined,
  map: BoundCode | undefined,
): Promise<[string, Code][]> {
  const found: [string, Code][] = [];
  const pairs = map?.code.kind === 'pair' ? [] : await evaluation.items(map);
  for (const { code, frame } of pairs) {
    if (code.kind !== 'pair' || view?.kind !== 'class') continue;
    const action = await evaluation.member(view, await evaluation.text({ code: code.value, frame }));
    found.push([nameOf(code).toUpperCase(), action?.kind === 'function' ? action.code : view.code]);
  }
  return found;
}

/** Without a base name, routes are named after the model of the viewset's `queryset`. */
async function modelNameOf(evaluation: Evaluation, view: Value): Promise<string> {
  const value = await evaluation.member(view, 'queryset');
  const manager = value?.kind === 'result' && findAll(value.code, 'member').find(({ name }) => name === 'objects');
  return manager ? nameOf(manager.of).toLowerCase() : '';
}

/** `DefaultRouter` also serves each path with a format at its end, as in `orders.json`. */
const withFormat = (route: RouteDeclaration): RouteDeclaration[] => [
  route,
  { ...route, path: `${route.path.replace(/\/$/, '')}.{format:[a-z0-9]+}`, name: undefined, isAlias: true },
];

async function viewSetRoutes(
  evaluation: Evaluation,
  router: Result,
  call: Code,
  place: Place,
): Promise<RouteDeclaration[]> {
  const args = argumentsOf(call);
  const view = await evaluation.value(argument(args, 1, 'viewset'));
  if (view.kind !== 'class') return [];
  const textOf = async (name: string): Promise<string | undefined> => {
    const value = await evaluation.member(view, name);
    return value?.kind === 'text' ? value.text : undefined;
  };
  const prefix = pathOfRegex(await evaluation.text(argument(args, 0, 'prefix')));
  const key = `{${(await textOf('lookup_url_kwarg')) ?? (await textOf('lookup_field')) ?? 'pk'}:${(await textOf('lookup_value_regex')) ?? '[^/.]+'}}`;
  const slash = (await evaluation.text(argument(router.args, undefined, 'trailing_slash'))) === 'False' ? '' : '/';
  const basename = (await evaluation.text(argument(args, 2, 'basename'))) || (await modelNameOf(evaluation, view));
  const route = (method: string, isDetail: boolean, suffix: string, name: string, handler: Code): RouteDeclaration => {
    const own = [prefix, isDetail ? key : '', suffix].filter(Boolean).join('/');
    const path = place.prefix + own + (own && slash);
    return {
      method,
      path,
      handler,
      declaredAt: call,
      name: basename ? `${place.namespace}${basename}-${name}` : undefined,
    };
  };
  const lineage = await evaluation.lineage(view);
  // Extra actions go first, since `archived/` would otherwise be matched as a primary key.
  const methods = lineage.flatMap((type) => (type.kind === 'class' ? findAll(type.code, 'function') : []));
  const found = await alternativesOfEach(evaluation.sources, methods, async (handler, inner) => {
    const action = decoratorOf(handler, 'action');
    if (!action) return [];
    const option = (name: string): BoundCode | undefined => argument(argumentsOf(action), undefined, name);
    const method = option('methods') ? await methodOf(inner, option('methods')) : 'GET';
    const suffix = pathOfRegex(await inner.text(option('url_path'))) || handler.name;
    const name = (await inner.text(option('url_name'))) || handler.name.replaceAll('_', '-');
    return [route(method, (await inner.text(option('detail'))) === 'True', suffix, name, handler)];
  });
  for (const [name, method, isDetail, suppliers] of ACTIONS) {
    const own = await evaluation.member(view, name);
    if (own?.kind === 'function' || lineage.some((type) => suppliers.test(libraryName(type))))
      found.push(
        route(method, isDetail, '', isDetail ? 'detail' : 'list', own?.kind === 'function' ? own.code : view.code),
      );
  }
  return (await evaluation.isKindOf(router.callee, /\bDefaultRouter$/)) ? found.flatMap(withFormat) : found;
}

/** The routes behind `router.urls`. */
export async function routerRoutes(
  evaluation: Evaluation,
  router: Value | undefined,
  place: Place,
): Promise<RouteDeclaration[]> {
  if (router?.kind !== 'result') return [];
  const { sources } = evaluation;
  const calls = (await sources.filesWith(['register'], /\.register\(\s*(?:prefix=)?r?["']/))
    .flatMap((file) => findAll(file, 'call'))
    .filter((call) => nameOf(call) === 'register');
  return alternativesOfEach(sources, calls, async (call, inner) => {
    const receiver = call.callee.kind === 'member' ? await inner.value({ code: call.callee.of }) : undefined;
    return receiver?.kind === 'result' && receiver.code === router.code
      ? viewSetRoutes(inner, router, call, place)
      : [];
  });
}
