// Finds the HTTP requests that pages and tests make. Clients differ, and most applications wrap theirs, so a request is
// recognised by its form: a call named like an HTTP method or `fetch`, whose argument evaluates to a path.
import { type Code, type CodeOf, findAll, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { UNKNOWN_TEXT } from '../url-pattern.ts';
import { alternatives } from './evaluation/alternatives.ts';
import type { Evaluation } from './evaluation/index.ts';
import { HTTP_METHODS, methodOf } from './handlers.ts';
import { argument, argumentsOf, type BoundCode, positional } from './values.ts';

export interface Request {
  /** Absent if it could not be determined. */
  method?: string;
  /** Without its origin. It may be relative to a base that the client adds, and have unknown parts. */
  url: string;
  /** The call that supplies the URL. */
  at: { path: string; line: number };
}

const VERB =
  /^(?:\$|http|api|use|do)?(get|post|put|patch|del|delete|head)(?:_?json|FromJson|AsJson|For(?:Object|Entity))?(?:Async)?$/i;
/** These functions take the HTTP method as an argument or an option. */
const GENERAL =
  /^(?:\$?fetch|use(?:Lazy)?Fetch|useSWR|ofetch|axios|ky|_*request|ajax|open|inject|NewRequest(?:WithContext)?)$/;
/** Of those functions, these send a GET by default. */
const GETS = /fetch|SWR|axios|ky|ajax/i;
/** Their clients have `get` and `del` too, and their keys may look like paths. */
const STORE = /^[$_]*(?:redis|valkey|memcached?|etcd|kv|cache|s3)(?:_?client)?$/i;
const IDENTIFIERS = [...HTTP_METHODS, 'del', 'fetch', 'ofetch', 'axios', 'request', 'ajax', 'inject', 'swr'];

const NAMES = '(?:get|post|put|patch|del|delete|head|fetch|SWR|axios|request|ajax|inject|open)\\w*';
/** Avoids parsing the many files whose only `get` is a map's. */
const LIKELY_REQUEST = new RegExp(
  [
    `${NAMES}\\s*(?:<[^()]*>)?\\(\\s*(?:[^()\\n]*,\\s*)?(?:\\{\\s*[^{}]*\\burl\\b|[f$]?["'\`](?:/|https?:|\\$?\\{)|[\\w.]*(?:url|uri|route|path|endpoint))`,
    `(?:fetch|axios|client|http|api|requests?)\\)?\\s*(?:\\.\\$?${NAMES})?\\s*(?:<[^()]*>)?\\(`,
  ].join('|'),
  'i',
);

/** What a file holds if it may send a request. */
export const REQUEST_SIGN = { identifiers: IDENTIFIERS, pattern: LIKELY_REQUEST };

const lineOf = ({ path, line }: Code): Request['at'] => ({ path, line });

/** Whether the value, or one that it is a member of, is named like a store of keys, as in `redis.client`. */
const isStore = (code: Code): boolean => STORE.test(nameOf(code)) || (code.kind === 'member' && isStore(code.of));

const isClientCall = (call: CodeOf<'call'>): boolean =>
  call.callee.kind !== 'call' &&
  (VERB.test(nameOf(call)) || GENERAL.test(nameOf(call))) &&
  !(call.callee.kind === 'member' && isStore(call.callee.of));

async function urlOf(evaluation: Evaluation, bound: BoundCode | undefined, depth = 0): Promise<string | undefined> {
  const value = await evaluation.value(bound);
  // A function that could not be followed, given a path, most likely adds a base or a query to it.
  if (value.kind === 'result' && depth < 2) return urlOf(evaluation, positional(value.args)[0], depth + 1);
  if (value.kind !== 'text') return undefined;
  const url = value.text
    .replace(/^https?:\/\/(?:localhost|127\.0\.0\.1|testserver|test)\b[^/]*/, '')
    .replace(/\?.*/s, '');
  return /^[\w/\u2026][^\s]*$/.test(url) && !url.includes('://') ? url : undefined;
}

async function requestAt(call: CodeOf<'call'>, evaluation: Evaluation): Promise<Request[]> {
  const [name, args] = [nameOf(call), argumentsOf(call)];
  const verb = VERB.exec(name)?.[1]?.toUpperCase().replace(/^DEL$/, 'DELETE');
  let [given, method] = [argument(args, 0, 'url', 'path'), verb];
  if (!verb) {
    const leading = positional(args).slice(Number(name.endsWith('WithContext')));
    const first = await methodOf(evaluation, leading[0]);
    const isLeading = first !== 'ANY' && leading.length > 1 && !(await urlOf(evaluation, leading[0]))?.includes('/');
    const stated = await evaluation.option(args, 'method', 'type');
    const hasOptions = args.length > 1 && (await evaluation.value(args.at(-1))).kind !== 'list';
    given = isLeading ? leading[1] : ((await evaluation.option(args, 'url')) ?? given);
    method = isLeading
      ? first
      : stated
        ? await methodOf(evaluation, stated)
        : GETS.test(name) && !hasOptions
          ? 'GET'
          : undefined;
    if (name === 'open' && !method) return [];
  }
  const url = await urlOf(evaluation, given);
  // Without a slash it may as well be the key of a map, unless the receiver is named like a client.
  const receiver = call.callee.kind === 'member' ? nameOf(call.callee.of) : name;
  const isPath = url && /[a-z]|^\/$/i.test(url) && (url.includes('/') || /axios|client|http|api|fetch/i.test(receiver));
  // A client's request is kept even without a URL, which a test often takes from an earlier response.
  if (!isPath && !(verb && given && /client$/i.test(receiver))) return [];
  return [{ method: method === 'ANY' ? undefined : method, url: isPath ? url : UNKNOWN_TEXT, at: lineOf(call) }];
}

async function requestsAt(sources: Sources, call: CodeOf<'call'>): Promise<Request[]> {
  // A field in a URL is a record's id or name. Following every assignment to it would read much of the project.
  const options = { followsFields: false };
  const own = await alternatives(sources, (evaluation) => requestAt(call, evaluation), {
    ...options,
    followsCallers: false,
  });
  const isWrapper = own.every(({ url }) => url.endsWith(UNKNOWN_TEXT) && !url.endsWith(`/${UNKNOWN_TEXT}`));
  const receiver = call.callee.kind === 'member' ? nameOf(call.callee.of) : '';
  const isSending =
    /fetch|axios|client|http|api|request/i.test(`${nameOf(call)} ${receiver}`) ||
    /path|url|endpoint/i.test(nameOf(call.args[0]));
  if (!isWrapper || !isSending) return own;
  // A wrapper gets its path from its callers, and each of those makes a request of its own.
  const byCallers = async (evaluation: Evaluation): Promise<Request[]> =>
    (await requestAt(call, evaluation)).map((request) => ({
      ...request,
      at: lineOf(evaluation.outermostCaller(call)),
    }));
  const passed = await alternatives(sources, byCallers, options);
  return passed.length > 0 ? passed : own;
}

/**
 * Returns the requests that the file sends. The calls on `routeLines` look the same but declare routes, and are
 * skipped.
 */
export async function requestsIn(sources: Sources, path: string, routeLines: readonly number[]): Promise<Request[]> {
  const [file, requests] = [await sources.file(path), [] as Request[]];
  for (const call of file ? findAll(file, 'call') : [])
    if (isClientCall(call) && !routeLines.includes(call.line)) requests.push(...(await requestsAt(sources, call)));
  return requests;
}
