// Flask: decorated views on an application or on blueprints, and the resources of Flask-RESTful and Flask-RESTX.
import type { Framework } from '../framework.ts';
import { PYTHON } from '../shared/file-types.ts';
import { handlerOf, methodHandlers } from '../shared/handlers.ts';
import { routerRoutes, verbs } from '../shared/router-calls.ts';
import { type RouterStyle, routerOf } from '../shared/routers.ts';
import { argument, positional } from '../shared/values.ts';
import { withHooks } from './hooks.ts';

const style: RouterStyle = {
  files: PYTHON,
  applications: /^(?:flask\.Flask|quart\.Quart|flask_rest(?:ful|x|plus)\.Api)$/,
  routers: /^(?:flask|quart|flask_smorest)\.Blueprint$|^flask_rest(?:x|plus)\.Namespace$/,
  extensions: /^flask_rest(?:ful|x|plus)\.Api$/,
  prefixOption: 'url_prefix',
  routes: { ...verbs('get post put patch delete'), route: 'GET', add_url_rule: 'GET' },
  decorators: /^(?!add_)/,
  mounts: ['register_blueprint'],
  async routeName({ evaluation, router }, name) {
    const blueprint = router.needsMount ? await evaluation.text(router.made[0]?.args[0]) : '';
    return blueprint ? `${blueprint}.${name}` : name;
  },
  special: {
    // A prefix that is given here replaces the blueprint's own.
    async register_blueprint({ args }, usual) {
      const replacesPrefix = argument(args, undefined, 'url_prefix') !== undefined;
      return (await usual()).map((mount) => ({ ...mount, replacesPrefix }));
    },
    // A namespace's path is its name, unless one is given.
    async add_namespace({ evaluation, args }) {
      const child = await routerOf(evaluation, style, await evaluation.value(args[0]));
      const made = child?.made[0]?.args ?? [];
      const path = argument(args, 1, 'path') ?? argument(made, 2, 'path') ?? argument(made, 0, 'name');
      return child ? [{ kind: 'mount', path: await evaluation.text(path), child }] : [];
    },
    async add_resource({ evaluation, args }) {
      const [resource, ...paths] = positional(args);
      const path = await evaluation.text(evaluation.choose(args[0]?.code ?? args, paths));
      const handlers = await methodHandlers(evaluation, await handlerOf(evaluation, await evaluation.value(resource)));
      return handlers.map(([method, handler]) => ({ kind: 'route', method, path, handler }));
    },
  },
};

export const flask: Framework = {
  name: 'Flask',
  sign: { files: PYTHON, identifiers: ['flask', 'quart'], pattern: /^\s*(?:from|import) (?:flask|quart)\b/m },
  routing: {
    precedence: 'specific',
    strictSlash: true,
    namedRoutes: { identifiers: ['url_for'], pattern: /\burl_for\(\s*["']([\w.]+)["']/ },
    routes: async (sources) => withHooks(sources, style, await routerRoutes(sources, style)),
  },
};
