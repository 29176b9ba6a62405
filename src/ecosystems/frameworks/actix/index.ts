// Actix Web: scopes and resources nest inside `service`, and `configure` passes the router to a function.
import { decoratorOf, nameOf } from '../../../languages/code.ts';
import type { Framework, Sources } from '../framework.ts';
import { RUST } from '../shared/file-types.ts';
import { HTTP_METHODS, handlersIn, methodOf } from '../shared/handlers.ts';
import { routerRoutes } from '../shared/router-calls.ts';
import { type Registration, type RouterStyle, routerOf } from '../shared/routers.ts';
import { argument, argumentsOf, calledName, receiverOf, type Value } from '../shared/values.ts';

const MACROS = [...HTTP_METHODS.map((method) => method.toLowerCase()), 'route'];

const style: RouterStyle = {
  files: RUST,
  applications: /^(?:actix_web\.)?App(?:\.new)?$/,
  routers: /^(?:actix_web\.)?(?:web\.)?(?:scope|resource|Scope(?:\.new)?|ServiceConfig)$/,
  prefixArgument: true,
  routes: { to: 'ANY', get: 'GET', post: 'POST', put: 'PUT', patch: 'PATCH', delete: 'DELETE' },
  special: {
    async service({ evaluation, args }) {
      const found: Registration[] = [];
      for (const item of await evaluation.items(args[0])) {
        const value = await evaluation.value(item);
        const child = await routerOf(evaluation, style, value);
        if (child) found.push({ kind: 'mount', path: '', child });
        const macro = value.kind === 'function' ? decoratorOf(value.code, ...MACROS) : undefined;
        if (!macro || value.kind !== 'function') continue;
        const stated = argument(argumentsOf(macro), undefined, 'method');
        const method = stated ? await methodOf(evaluation, stated) : nameOf(macro).toUpperCase();
        found.push({ kind: 'route', method, path: await evaluation.text(argumentsOf(macro)[0]), handler: value.code });
      }
      return found;
    },
    async route({ evaluation, args }) {
      const route = await evaluation.value(args.at(-1));
      const [handler] = route.kind === 'result' ? await handlersIn(evaluation, route.args) : [];
      let method: string | undefined;
      for (let link: Value | undefined = route; link; link = receiverOf(link))
        method ??= HTTP_METHODS.find((one) => one === calledName(link as Value).toUpperCase());
      return [{ kind: 'route', method: method ?? 'ANY', path: await evaluation.text(args.at(-2)), handler }];
    },
  },
};

export const actix: Framework = {
  name: 'Actix Web',
  sign: { files: RUST, identifiers: ['actix_web'], pattern: /\bactix_web::/ },
  routing: { precedence: 'declared', routes: (sources: Sources) => routerRoutes(sources, style) },
};
