// Echo: groups of a server. A route's first function handles it, and middleware follows.
import type { Framework } from '../framework.ts';
import { GO } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';

const style: RouterStyle = {
  files: GO,
  applications: /^github\.com\/labstack\/echo(?:\/v\d+)?\.(?:New|Echo)$/,
  routers: /^github\.com\/labstack\/echo(?:\/v\d+)?\.Group$/,
  requiresPath: true,
  routes: { ...verbs('GET POST PUT PATCH DELETE HEAD OPTIONS'), Any: 'ANY', Add: 'ARGUMENT', Match: 'ARGUMENT' },
  handlerPosition: 'first',
  groups: ['Group'],
  mounts: ['Use'],
};

export const echo: Framework = {
  name: 'Echo',
  sign: { files: GO, identifiers: ['labstack'], pattern: /"github\.com\/labstack\/echo(?:\/v\d+)?"/ },
  routing: { precedence: 'specific', strictSlash: true, routes: (sources) => routerRoutes(sources, style) },
};
