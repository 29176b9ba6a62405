// Fastify: a plugin is a function that `register` calls with a router below the prefix.
import type { Framework } from '../framework.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { handlersIn, methodOf } from '../shared/handlers.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';
import { autoloaded } from './autoload.ts';

const style: RouterStyle = {
  files: SCRIPTS,
  applications: /^fastify(?:\.fastify)?$/,
  routers: /^fastify\.FastifyInstance$/,
  parameterNames: /^(?:fastify|app|server|instance)$/,
  prefixOption: 'prefix',
  routes: { ...verbs('get post put patch delete head options'), all: 'ANY' },
  groups: ['register'],
  special: {
    async route({ evaluation, args }) {
      const [handler] = await handlersIn(evaluation, [(await evaluation.option(args, 'handler')) ?? []].flat());
      const method = await methodOf(evaluation, await evaluation.option(args, 'method'));
      const url = await evaluation.option(args, 'url', 'path');
      return url ? [{ kind: 'route', method, path: await evaluation.text(url), handler }] : [];
    },
  },
};

export const fastify: Framework = {
  name: 'Fastify',
  sign: {
    files: SCRIPTS,
    identifiers: ['fastify'],
    pattern: /(?:from|require\()\s*["'](?:fastify|fastify-plugin|@fastify\/autoload)["']/,
  },
  routing: {
    precedence: 'specific',
    routes: async (sources) => routerRoutes(sources, style, await autoloaded(sources)),
  },
};
