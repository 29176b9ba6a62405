// Finds the handler in `router.get('/orders', (request, response) => { … })`.
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { declaresRoute, defineHandler } from '../route-handlers.ts';

/** HTTP clients also take a path and a callback, but declare no route. */
const CLIENT = /^(?:\$|jQuery|axios|https?|rest|request|client|cy)$|Client$/;
const ROUTER = /^(?:app|server|fastify)$|[Rr]outer$/;
const TEST = /^(?:describe|it|test|before\w*)\b/;

const argumentsOf = (call: Node | undefined): readonly Node[] => call?.field('arguments')?.children ?? [];

/** The function itself, or the one in a wrapper such as `catchErrors(async () => {})`. */
function unwrapped(node: Node | undefined): Node | undefined {
  if (node?.type === 'call_expression') return unwrapped(argumentsOf(node).at(-1));
  return node?.type === 'arrow_function' || node?.type === 'function_expression' ? node : undefined;
}

/** A chained call such as `.route('/a').get(…).post(…)` uses the path from earlier in the chain. */
function pathOf(call: Node | undefined): Node | undefined {
  if (call?.type !== 'call_expression') return undefined;
  const [receiver, args] = [call.first?.first, argumentsOf(call)];
  const isNamed = args.length > 1 && receiver?.type === 'identifier' && ROUTER.test(receiver.text);
  return isNamed || /^["'`][/*]/.test(args[0]?.type.endsWith('string') ? args[0].text : '')
    ? args[0]
    : pathOf(receiver);
}

function isInTest(node: Node | undefined): boolean {
  const call = node?.within('call_expression');
  return !!call && (TEST.test(call.first?.text.slice(0, 20) ?? '') || isInTest(call));
}

export function defineRouteHandler(call: Node, out: Recorder): void {
  const callee = call.first;
  const called = callee?.type === 'member_expression' ? (callee.last?.text ?? '') : '';
  const handler = declaresRoute(called) ? unwrapped(argumentsOf(call).at(-1)) : undefined;
  const path = handler && pathOf(call);
  if (handler && path && !CLIENT.test(callee?.first?.text.slice(-30) ?? '') && !isInTest(call))
    defineHandler(called, path, handler, out);
}
