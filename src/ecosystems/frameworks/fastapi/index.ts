// FastAPI: decorated functions on routers that include each other. The first matching route wins.
import type { Framework } from '../framework.ts';
import { PYTHON } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';

const style: RouterStyle = {
  files: PYTHON,
  applications: /^fastapi(?:\.applications)?\.FastAPI$/,
  routers: /^fastapi(?:\.routing)?\.APIRouter$/,
  prefixOption: 'prefix',
  routes: {
    ...verbs('get post put patch delete head options'),
    api_route: 'GET',
    add_api_route: 'GET',
    add_route: 'GET',
    websocket: 'GET',
  },
  decorators: /^(?!add_)/,
  mounts: ['include_router', 'mount'],
};

export const fastapi: Framework = {
  name: 'FastAPI',
  sign: { files: PYTHON, identifiers: ['fastapi'], pattern: /^\s*(?:from|import) fastapi\b/m },
  routing: { precedence: 'declared', strictSlash: true, routes: (sources) => routerRoutes(sources, style) },
};
