// gorilla/mux: a route is a chain of calls in any order, as in `r.PathPrefix("/a").Handler(h).Methods("GET")`.
import type { Code } from '../../../languages/code.ts';
import type { Framework } from '../framework.ts';
import { GO } from '../shared/file-types.ts';
import { methodOf } from '../shared/handlers.ts';
import { routerRoutes } from '../shared/router-calls.ts';
import { type Registration, type RouterCall, type RouterStyle, routerOf } from '../shared/routers.ts';
import { calledName, type Result, receiverOf, type Value } from '../shared/values.ts';

function endOfChain(code: Code): Code {
  const call = code.parent?.kind === 'member' ? code.parent.parent : undefined;
  return call?.kind === 'call' && call.callee === code.parent ? endOfChain(call) : code;
}

/** The chained calls that produced the value, the last one first. */
const callsBehind = (value: Value | undefined): Result[] =>
  value?.kind === 'result' ? [value, ...callsBehind(receiverOf(value))] : [];

async function handle(call: RouterCall, usual: () => Promise<Registration[]>): Promise<Registration[]> {
  const { evaluation, code, args } = call;
  const last = await evaluation.value(args.at(-1));
  const strips = last.kind === 'result' && calledName(last) === 'StripPrefix' ? last.args : [];
  // Another router sees the whole path, unless a prefix is stripped.
  const child = await routerOf(evaluation, style, strips[1] ? await evaluation.value(strips[1]) : last);
  if (child?.origin)
    return strips[1] ? [{ kind: 'mount', path: args.length > 1 ? await evaluation.text(strips[0]) : '', child }] : [];
  const calls = callsBehind(await evaluation.value({ code: endOfChain(code) }));
  const methods: string[] = [];
  for (const arg of calls.find((one) => calledName(one) === 'Methods')?.args ?? [])
    methods.push(await methodOf(evaluation, arg));
  const matcher = calls.map(calledName).find((name) => /^(?:Path|PathPrefix|Subrouter|Handle|HandleFunc)$/.test(name));
  const isOpen = matcher === 'PathPrefix' && !call.router.groupPrefix.endsWith('.*}');
  return (await usual()).flatMap((route) =>
    (methods.length > 0 ? methods : ['ANY']).map((method) => ({ ...route, method, path: isOpen ? '*' : route.path })),
  );
}

const HANDLERS = ['Handle', 'HandleFunc', 'Handler', 'HandlerFunc'];

const style: RouterStyle = {
  files: GO,
  applications: /^github\.com\/gorilla\/mux\.NewRouter$/,
  routers: /^github\.com\/gorilla\/mux\.Router$/,
  routes: Object.fromEntries(HANDLERS.map((name) => [name, 'ANY'])),
  groups: ['PathPrefix', 'Path'],
  mounts: ['Use'],
  special: Object.fromEntries(HANDLERS.map((name) => [name, handle])),
};

export const gorilla: Framework = {
  name: 'gorilla/mux',
  sign: { files: GO, identifiers: ['gorilla'], pattern: /"github\.com\/gorilla\/mux"/ },
  routing: { precedence: 'declared', strictSlash: true, routes: (sources) => routerRoutes(sources, style) },
};
