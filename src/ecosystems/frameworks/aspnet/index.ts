// ASP.NET Core: controllers, Razor Pages and minimal APIs.
import type { Framework } from '../framework.ts';
import { CSHARP } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';
import { controllerRoutes } from './controllers.ts';
import { pageRoutes } from './pages.ts';

const minimalApi: RouterStyle = {
  files: CSHARP,
  applications: /^WebApplication(?:\.Create|\.Create\w*Builder\(\)\.Build)?$|^IEndpointRouteBuilder$|\.UseEndpoints$/,
  routers: /^RouteGroupBuilder$/,
  routes: verbs('MapGet MapPost MapPut MapPatch MapDelete', 'Map'),
  groups: ['MapGroup'],
};

export const aspnet: Framework = {
  name: 'ASP.NET Core',
  sign: {
    files: CSHARP,
    identifiers: ['AspNetCore', 'WebApplication'],
    pattern: /using Microsoft\.AspNetCore\b|WebApplication\.Create/,
  },
  routing: {
    precedence: 'specific',
    ignoresCase: true,
    routes: async (sources) => [
      ...(await routerRoutes(sources, minimalApi)),
      ...(await controllerRoutes(sources)),
      ...(await pageRoutes(sources)),
    ],
  },
};
