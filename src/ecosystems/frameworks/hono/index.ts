// Hono: applications that are mounted on each other with `route`.
import type { Framework } from '../framework.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { handlersIn, methodOf } from '../shared/handlers.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';

const style: RouterStyle = {
  files: SCRIPTS,
  applications: /^hono(?:\/\w+)?\.Hono$|^@hono\/zod-openapi\.OpenAPIHono$/,
  routes: { ...verbs('get post put patch delete options'), all: 'ANY', on: 'ARGUMENT' },
  groups: ['basePath'],
  mounts: ['route', 'use'],
  repeatsPath: true,
  special: {
    /** Its argument is the result of `createRoute({ method, path })`. */
    async openapi({ evaluation, args }) {
      const made = await evaluation.value(args[0]);
      const options = made.kind === 'result' ? made.args : args.slice(0, 1);
      const path = await evaluation.option(options, 'path');
      const method = await methodOf(evaluation, await evaluation.option(options, 'method'));
      const [handler] = await handlersIn(evaluation, args.slice(1, 2));
      const middleware = await handlersIn(evaluation, [(await evaluation.option(options, 'middleware')) ?? []].flat());
      return [{ kind: 'route', method, path: path ? await evaluation.text(path) : UNKNOWN_TEXT, handler, middleware }];
    },
  },
};

export const hono: Framework = {
  name: 'Hono',
  sign: { files: SCRIPTS, identifiers: ['hono'], pattern: /from\s*["'](?:hono(?:\/\w+)?|@hono\/zod-openapi)["']/ },
  routing: { precedence: 'declared', routes: (sources) => routerRoutes(sources, style) },
};
