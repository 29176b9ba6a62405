// Express: routers that are mounted with `use`. The first matching route wins.
import type { Framework } from '../framework.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';

const style: RouterStyle = {
  files: SCRIPTS,
  applications: /^express(?:\.(?:Express|Application))?$/,
  routers: /^express\.I?Router$|^express-promise-router$/,
  parameterNames: /^(?:app|router|server)$/,
  routes: { ...verbs('get post put patch delete head options'), all: 'ANY' },
  groups: ['route'],
  mounts: ['use'],
};

export const express: Framework = {
  name: 'Express',
  sign: { files: SCRIPTS, identifiers: ['express'], pattern: /(?:from|require\()\s*["']express["']/ },
  routing: { precedence: 'declared', ignoresCase: true, routes: (sources) => routerRoutes(sources, style) },
};
