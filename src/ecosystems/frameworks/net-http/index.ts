// Go's net/http: patterns such as `GET /items/{id}`, where a trailing slash matches all paths below.
import type { Framework } from '../framework.ts';
import { GO } from '../shared/file-types.ts';
import { routerRoutes } from '../shared/router-calls.ts';
import { type Registration, type RouterCall, type RouterStyle, routerOf } from '../shared/routers.ts';
import { calledName } from '../shared/values.ts';

/** A handler that is another mux, perhaps inside middleware, is mounted. Only `StripPrefix` adds to its paths. */
async function mountOf({ evaluation, args }: RouterCall): Promise<Registration | undefined> {
  let [value, path] = [await evaluation.value(args[1]), ''];
  for (let depth = 0; depth < 5; depth++) {
    const child = await routerOf(evaluation, style, value);
    if (child?.origin) return { kind: 'mount', path, child };
    if (value.kind !== 'result') break;
    if (calledName(value) === 'StripPrefix') path += await evaluation.text(value.args[0]);
    value = await evaluation.value(value.args.at(-1));
  }
  return undefined;
}

async function handle(call: RouterCall, usual: () => Promise<Registration[]>): Promise<Registration[]> {
  const mount = await mountOf(call);
  if (mount) return [mount];
  return (await usual()).map((route) => {
    const [, method = 'ANY', path = route.path] = /^(?:([A-Z]+)\s+)?[\w.:-]*(\/.*)$/.exec(route.path) ?? [];
    return { ...route, method, path: path.replace(/\/$/, '/*').replace('{$}', '') };
  });
}

const style: RouterStyle = {
  files: GO,
  applications: /^net\/http\.(?:NewServeMux|ServeMux)$/,
  defaultRouter: /^net\/http(?:\.DefaultServeMux)?$/,
  routes: { Handle: 'ANY', HandleFunc: 'ANY' },
  special: { Handle: handle, HandleFunc: handle },
};

export const netHttp: Framework = {
  name: 'net/http',
  sign: {
    files: GO,
    identifiers: ['HandleFunc', 'NewServeMux', 'ServeMux'],
    pattern: /\bhttp\.(?:Handle(?:Func)?\(|(?:New)?ServeMux\b)/,
  },
  routing: { precedence: 'specific', strictSlash: true, routes: (sources) => routerRoutes(sources, style) },
};
