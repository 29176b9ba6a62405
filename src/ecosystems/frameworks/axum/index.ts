// axum: `route` takes a chain such as `get(list).post(create)`, and `nest` and `merge` attach other routers.
import type { Framework } from '../framework.ts';
import { RUST } from '../shared/file-types.ts';
import { handlersIn, methodOf } from '../shared/handlers.ts';
import { routerRoutes } from '../shared/router-calls.ts';
import type { Registration, RouterStyle } from '../shared/routers.ts';
import { calledName, receiverOf, type Value } from '../shared/values.ts';

const style: RouterStyle = {
  files: RUST,
  applications: /^(?:axum\.(?:routing\.)?)?Router(?:\.(?:new|default))?$/,
  routes: {},
  mounts: ['nest', 'merge'],
  special: {
    async route({ evaluation, args }) {
      const path = await evaluation.text(args[0]);
      const routes: Registration[] = [];
      let link: Value | undefined = await evaluation.value(args[1]);
      for (; link?.kind === 'result'; link = receiverOf(link)) {
        const name = calledName(link);
        if (!/^(?:get|post|put|patch|delete|head|options|any|on)$/.test(name)) continue;
        const stated = name === 'on' ? await methodOf(evaluation, link.args[0]) : name.toUpperCase();
        const [handler] = await handlersIn(evaluation, link.args.slice(-1));
        routes.unshift({ kind: 'route', method: stated, path, handler });
      }
      return routes;
    },
  },
};

export const axum: Framework = {
  name: 'axum',
  sign: { files: RUST, identifiers: ['axum'], pattern: /\baxum::/ },
  routing: { precedence: 'specific', routes: (sources) => routerRoutes(sources, style) },
};
