// A handler that is written inside the call that declares its route has no name. It is defined under the route's method
// and path, so that answers can be about it and not about its whole file.
import type { Node } from './node.ts';
import type { Recorder } from './recorder.ts';

const VERB = /^(?:Map)?(?:(get|post|put|patch|delete|head|options)|all|any|Handle(?:Func)?)$/i;

export const declaresRoute = (called: string): boolean => VERB.test(called);

/** `called` is the router's method, and `path` its first argument. */
export function defineHandler(called: string, path: Node, handler: Node, out: Recorder): void {
  const written = path.text.replace(/^[$@]?["'`]|["'`]$/g, '');
  const method = VERB.exec(called)?.[1]?.toUpperCase() ?? 'ANY';
  // In Go, the route pattern may already start with the method.
  const name = /^[A-Z]+ /.test(written) ? written : `${method} ${written || '/'}`;
  out.define(handler, handler, 'function', { name, unbound: true, traits: ['usedImplicitly'] });
}
