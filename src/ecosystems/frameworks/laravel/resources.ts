// The routes that `Route::resource` and its relatives stand for, and those of `Auth::routes`.
import pluralize from 'pluralize';
import { type CodeOf, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { entriesOf, textsOf } from '../shared/statements.ts';
import { argumentsOf, type BoundCode } from '../shared/values.ts';
import { joinPaths } from '../url-pattern.ts';

export interface GeneratedRoute {
  methods: string[];
  path: string;
  action: string;
  name: string;
}

/** Each action with its methods, whether its path holds the id, and the segment after that. */
const ACTIONS = [
  ['index', 'GET', false, ''],
  ['create', 'GET', false, 'create'],
  ['store', 'POST', false, ''],
  ['show', 'GET', true, ''],
  ['edit', 'GET', true, 'edit'],
  ['update', 'PUT PATCH', true, ''],
  ['destroy', 'DELETE', true, ''],
] as const;

/** `kind` is the method that was called, and `written` the resource's name, as in `admin/photos.comments`. */
export async function resourceRoutes(
  sources: Sources,
  kind: string,
  written: string,
  array: BoundCode | undefined,
  calls: readonly CodeOf<'call'>[],
): Promise<GeneratedRoute[]> {
  const options = new Map([...(await entriesOf(sources, array))].map(([name, given]) => [name, [given]]));
  for (const call of calls) options.set(nameOf(call), argumentsOf(call));
  const texts = (name: string): Promise<string[]> => textsOf(sources, ...(options.get(name) ?? []));
  const entry = async (option: string, key: string): Promise<string | undefined> =>
    (await textsOf(sources, (await entriesOf(sources, options.get(option)?.[0])).get(key)))[0];
  const [only, except] = [await texts('only'), await texts('except')];
  const isSingleton = /singleton/i.test(kind);
  if (kind.startsWith('api')) except.push('create', 'edit');
  if (isSingleton) except.push('index');
  if (isSingleton && !options.has('creatable'))
    except.push('create', 'store', ...(options.has('destroyable') ? [] : ['destroy']));

  const name = written.replace(/.*\//, '');
  const prefix = written.slice(0, -name.length);
  const segments: string[] = [];
  for (const part of name.split('.'))
    segments.push(part, `{${((await entry('parameters', part)) ?? pluralize.singular(part)).replaceAll('-', '_')}}`);
  const id = segments.pop() ?? '';
  const [baseName] = options.get('names')?.[0]?.code.kind === 'list' ? [] : await texts('names');
  const [namePrefix] = await texts('as');
  const routes: GeneratedRoute[] = [];
  for (const [action, methods, hasId, segment] of ACTIONS) {
    if (except.includes(action) || (only.length > 0 && !only.includes(action))) continue;
    const isShallow = hasId && options.has('shallow');
    const own = [namePrefix, baseName ?? (isShallow ? segments.at(-1) : name), action].filter(Boolean).join('.');
    routes.push({
      methods: methods.split(' '),
      path: joinPaths(prefix, ...segments.slice(isShallow ? -1 : 0), hasId && !isSingleton ? id : '', segment),
      action,
      name: (await entry('names', action)) ?? own,
    });
  }
  return routes;
}

/** Each route's method, path, action and name, grouped by the option of `Auth::routes` that turns it off. */
export const AUTH_ROUTES = {
  login: ['GET login LoginController@showLoginForm login', 'POST login LoginController@login'],
  logout: ['POST logout LoginController@logout logout'],
  register: [
    'GET register RegisterController@showRegistrationForm register',
    'POST register RegisterController@register',
  ],
  reset: [
    'GET password/reset ForgotPasswordController@showLinkRequestForm password.request',
    'POST password/email ForgotPasswordController@sendResetLinkEmail password.email',
    'GET password/reset/{token} ResetPasswordController@showResetForm password.reset',
    'POST password/reset ResetPasswordController@reset password.update',
  ],
};
