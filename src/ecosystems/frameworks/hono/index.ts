// Hono: applications that are mounted on each other with `route`.
import type { Framework } from '../framework.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';

const style: RouterStyle = {
  applications: /^hono(?:\/\w+)?\.Hono$|^@hono\/zod-openapi\.OpenAPIHono$/,
  routes: { ...verbs('get post put patch delete options'), all: 'ANY', on: 'ARGUMENT' },
  groups: ['basePath'],
  mounts: ['route', 'use'],
};

export const hono: Framework = {
  name: 'Hono',
  sign: { files: SCRIPTS, identifiers: ['hono'], pattern: /from\s*["'](?:hono(?:\/\w+)?|@hono\/zod-openapi)["']/ },
  routing: { precedence: 'declared', routes: (sources) => routerRoutes(sources, style) },
};
