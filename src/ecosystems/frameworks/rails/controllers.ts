// Finds a controller's action by Rails' naming rules, and the filters that run before it.
import { squash } from '../../../core/words.ts';
import { type Code, type CodeOf, enclosing, findAll, nameOf } from '../../../languages/code.ts';
import { foldersAbove, joinPath } from '../../../languages/paths.ts';
import type { Location, Sources } from '../framework.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { wholeFile } from '../shared/file-routes.ts';
import { bindingsIn } from '../shared/scopes.ts';
import { textsOf } from '../shared/statements.ts';
import { argument, argumentsOf, positional } from '../shared/values.ts';

interface Filter {
  /** The names of methods. */
  methods: string[];
  isSkip: boolean;
  only?: string[];
  except: string[];
}

export interface Controller {
  /** The action's method, or else the template that Rails renders in its place. */
  handlerOf(action: string): Promise<Location | undefined>;
  filtersBefore(action: string): Code[];
}

const FILTER = /^(?:(skip)_|prepend_|append_)?(?:before|around)_(?:action|filter)$/;

async function filtersIn(sources: Sources, type: CodeOf<'class'>): Promise<Filter[]> {
  const filters: Filter[] = [];
  for (const call of findAll(type, 'call')) {
    const match = FILTER.exec(nameOf(call));
    // A class method that adds a filter does so only for the controllers that call it.
    if (!match || enclosing(call, 'function')?.name) continue;
    const args = argumentsOf(call);
    const only = argument(args, undefined, 'only');
    filters.push({
      methods: await textsOf(sources, ...positional(args)),
      isSkip: !!match[1],
      only: only && (await textsOf(sources, only)),
      except: await textsOf(sources, argument(args, undefined, 'except')),
    });
  }
  return filters;
}

/** `name` is as in `admin/users`. A repository may hold several applications, so the one around `from` is preferred. */
export async function controllerNamed(sources: Sources, name: string, from: string): Promise<Controller | undefined> {
  const ending = `app/controllers/${name}_controller.rb`;
  const near = foldersAbove(from).map((folder) => joinPath(folder, ending));
  let file: Code | undefined;
  for (const path of [...near, ...sources.paths.filter((one) => one.endsWith(`/${ending}`))])
    file ??= await sources.file(path);
  const wanted = squash(`${name.replace(/.*\//, '')}controller`);
  const code = file && findAll(file, 'class').find((one) => squash(one.name) === wanted);
  if (!code) return undefined;
  const lineage = await new Evaluation(sources).lineage({ kind: 'class', code });
  const types = lineage.flatMap((type) => (type.kind === 'class' ? [type.code] : []));
  const methodNamed = (method: string): Code | undefined =>
    types.flatMap((type) => bindingsIn(type, method).findLast(({ kind }) => kind === 'function') ?? [])[0];
  const filters: Filter[] = [];
  for (const type of types.toReversed()) filters.push(...(await filtersIn(sources, type)));
  return {
    async handlerOf(action) {
      const method = methodNamed(action);
      if (method) return method;
      const start = `${code.path.slice(0, -ending.length)}app/views/${name}/${action}.`;
      const template = sources.paths.find((one) => one.startsWith(start));
      return template === undefined ? undefined : wholeFile(sources, template);
    },
    filtersBefore(action) {
      const names = new Set<string>();
      for (const { methods, isSkip, only, except } of filters)
        if ((!only || only.includes(action)) && !except.includes(action))
          for (const method of methods) names[isSkip ? 'delete' : 'add'](method);
      return [...names].flatMap((method) => methodNamed(method) ?? []);
    },
  };
}
