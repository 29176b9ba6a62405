// Gin: groups of an engine. A route's last function handles it.
import type { Framework } from '../framework.ts';
import { GO } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';

const style: RouterStyle = {
  files: GO,
  applications: /^github\.com\/gin-gonic\/gin\.(?:New|Default|Engine)$/,
  routers: /^github\.com\/gin-gonic\/gin\.(?:RouterGroup|IRouter|IRoutes)$/,
  requiresPath: true,
  routes: { ...verbs('GET POST PUT PATCH DELETE HEAD OPTIONS'), Any: 'ANY', Handle: 'ARGUMENT', Match: 'ARGUMENT' },
  groups: ['Group'],
  mounts: ['Use'],
};

export const gin: Framework = {
  name: 'Gin',
  sign: { files: GO, identifiers: ['gonic'], pattern: /"github\.com\/gin-gonic\/gin"/ },
  routing: { precedence: 'specific', strictSlash: true, routes: (sources) => routerRoutes(sources, style) },
};
