// The routes that Devise's `devise_for` draws. Its own controllers handle them unless the project names others.
import pluralize from 'pluralize';
import type { Sources } from '../framework.ts';
import { entriesOf, textsOf } from '../shared/statements.ts';
import { joinPaths } from '../url-pattern.ts';
import { optionText, type Statement } from './options.ts';
import type { DrawnRoute, Scope } from './scope.ts';

/** By controller: the module that a model must list, then `method action path` for each route. */
const CONTROLLERS = {
  sessions: ['database_authenticatable', 'GET new sign_in', 'POST create sign_in', 'DELETE destroy sign_out'],
  passwords: ['recoverable', 'GET new password/new', 'GET edit password/edit', 'PATCH update password'].concat(
    'PUT update password',
    'POST create password',
  ),
  registrations: ['registerable', 'GET cancel cancel', 'GET new sign_up', 'GET edit edit', 'PATCH update'].concat(
    'PUT update',
    'DELETE destroy',
    'POST create',
  ),
  confirmations: ['confirmable', 'GET new confirmation/new', 'GET show confirmation', 'POST create confirmation'],
  unlocks: ['lockable', 'GET new unlock/new', 'GET show unlock', 'POST create unlock'],
};

export async function deviseRoutes(
  sources: Sources,
  model: string,
  statement: Statement,
  scope: Scope,
): Promise<DrawnRoute[]> {
  const { options, code } = statement;
  const base = joinPaths(scope.path, (await optionText(sources, statement, 'path')) ?? model);
  const [skipped, only] = [await textsOf(sources, options.get('skip')), await textsOf(sources, options.get('only'))];
  const own = await entriesOf(sources, options.get('controllers'));
  const renamed = await entriesOf(sources, options.get('path_names'));
  const found: DrawnRoute[] = [];
  for (const [group, [module = '', ...routes]] of Object.entries(CONTROLLERS)) {
    const isWanted = !skipped.includes(group) && !skipped.includes('all') && (!only.length || only.includes(group));
    if (!isWanted || (await sources.filesWith([module], new RegExp(`^[^#\\n]*:${module}\\b`, 'm'))).length === 0)
      continue;
    const [controller] = await textsOf(sources, own.get(group));
    for (const [method = '', action = '', path = ''] of routes.map((route) => route.split(' '))) {
      const [first = '', ...rest] = path.split('/');
      const [segment = first] = await textsOf(sources, renamed.get(first));
      const prefix = /^(?:new|edit|cancel)$/.test(action) || path === 'sign_out' ? `${action}_` : '';
      const name = `${prefix}${pluralize.singular(model)}_${pluralize.singular(group)}`;
      found.push({ method, path: joinPaths(base, segment, ...rest), constraints: {}, name, controller, action, code });
    }
  }
  return found;
}
