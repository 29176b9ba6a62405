// Koa, with its router package.
import type { Framework } from '../framework.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';

const style: RouterStyle = {
  files: SCRIPTS,
  applications: /^(?:@koa\/router|koa-router)(?:\.Router)?$/,
  prefixOption: 'prefix',
  routes: { ...verbs('get post put patch delete head options'), del: 'DELETE', all: 'ANY' },
  mounts: ['use'],
};

export const koa: Framework = {
  name: 'Koa',
  sign: { files: SCRIPTS, identifiers: ['koa'], pattern: /(?:from|require\()\s*["'](?:@koa\/router|koa-router)["']/ },
  routing: { precedence: 'declared', ignoresCase: true, routes: (sources) => routerRoutes(sources, style) },
};
