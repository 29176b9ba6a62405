// chi: `Route` passes a router below a prefix to a callback, and `Mount` attaches another.
import type { Framework } from '../framework.ts';
import { GO } from '../shared/file-types.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import type { RouterStyle } from '../shared/routers.ts';
import { libraryName } from '../shared/values.ts';

const style: RouterStyle = {
  files: GO,
  applications: /^github\.com\/go-chi\/chi(?:\/v\d+)?\.(?:NewRouter|NewMux|Mux)$/,
  routers: /^github\.com\/go-chi\/chi(?:\/v\d+)?\.Router$/,
  requiresPath: true,
  routes: {
    ...verbs('Get Post Put Patch Delete Head Options'),
    Handle: 'ANY',
    HandleFunc: 'ANY',
    Method: 'ARGUMENT',
    MethodFunc: 'ARGUMENT',
  },
  groups: ['Route', 'Group', 'With'],
  mounts: ['Mount', 'Use'],
  special: {
    // The router to mount is often wrapped in a struct that serves requests.
    async Mount({ evaluation, args }, usual) {
      const [found, given] = [await usual(), await evaluation.value(args[1])];
      return found.length > 0 || libraryName(given) ? found : [{ kind: 'unknownMount', path: '' }];
    },
  },
};

export const chi: Framework = {
  name: 'chi',
  sign: { files: GO, identifiers: ['chi'], pattern: /"github\.com\/go-chi\/chi(?:\/v\d+)?"/ },
  routing: { precedence: 'specific', routes: (sources) => routerRoutes(sources, style) },
};
