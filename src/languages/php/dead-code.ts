// The ways in which PHP code is used implicitly.
import { anyOf, CAUTIOUS_RULES, type DeadCodeRules } from '../dead-code-rules.ts';
import { foldersAbove, joinPath } from '../paths.ts';

/** Laravel calls the public methods of these classes by the name of a route, an ability or an event. */
const DISPATCHED = /(?:Controller|Policy|Observer|Listener|Subscriber)\.php$|\/(?:Policies|Observers|Listeners)\//;

/**
 * Methods that Laravel calls on jobs, middleware, events, exceptions, models and their traits, whether or not they
 * extend a Laravel class.
 */
const CALLED_BY_LARAVEL = String.raw`handle terminate failed middleware retryUntil backoff tries unique(?:Id|For|Via)
  displayName tags compose create subscribe render report context (?:boot|initialize|routeNotificationFor|broadcast|via)\w*
  scope[A-Z]\w* [gs]et\w+Attribute`;

export const deadCode: DeadCodeRules = {
  ...CAUTIOUS_RULES,
  overriding: 'exported',
  computesAnyName: true,
  protocolMembers: anyOf(CALLED_BY_LARAVEL),
  hooksMustBeExported: true,
  accessorPrefix: /^(?:get|set|is|has)(?=[A-Z])/,
  mixinsSeePrivate: true,
  isInProgram({ path }, hasFile) {
    const has = (folder: string, name: string): boolean => hasFile(joinPath(folder, name));
    const root = foldersAbove(path).find((folder) => has(folder, 'composer.json'));
    // Other folders may hold patched copies of libraries, which the rest of each library calls.
    return root !== undefined && has(root, 'artisan') && path.startsWith(`${joinPath(root, 'app')}/`);
  },
  isUsedImplicitly: ({ path, isExported }) => isExported && DISPATCHED.test(path),
};
