// `POST /api/<operation>`: an agent gets the tools that MCP offers, under the same policy; the owner gets maintenance too.
import { Hono } from 'hono';
import { accepts } from 'hono/accepts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { answerText, parseInput, perform } from '../../operations/perform.ts';
import { NAMED, type Named } from '../../operations/registry.ts';
import type { Service } from '../mcp/service.ts';
import { jsonBody } from './body.ts';
import { callOf, type Env, Refusal } from './context.ts';
import { openApiOf } from './openapi.ts';

/** Operations that take no project act on the whole machine, so only the command line offers them. */
const FOR_OWNER = NAMED.filter(({ operation }) => !operation.rootless);

function operationNamed(name: string, offered: readonly Named[]): Named {
  const found = offered.find(({ tool, command, method }) => [tool, command, method].includes(name));
  if (found) return found;
  const names = offered.map(({ tool }) => tool);
  const hint = didYouMean(nearest(name, names));
  throw new Refusal(404, 'not-found', `No operation "${name}" is offered here.${hint} /openapi.json lists them.`);
}

export function restRoutes(service: Service): Hono<Env> {
  const routes = new Hono<Env>();
  routes.get('/openapi.json', async (c) => {
    const { agent, origin } = c.var;
    return c.json(openApiOf(agent ? await service.tools(agent) : FOR_OWNER, origin));
  });
  routes.all('/api/:name', async (c) => {
    const { agent, project } = c.var;
    const named = operationNamed(c.req.param('name').slice(0, 80), agent ? await service.offered() : FOR_OWNER);
    if (c.req.method !== 'POST') throw new Refusal(405, 'wrong-method', 'Use POST.', { Allow: 'POST' });
    const raw = await jsonBody(c);
    const supports = ['application/json', 'text/plain'];
    const asText = accepts(c, { header: 'Accept', supports, default: 'application/json' }) === 'text/plain';
    if (agent) {
      const { result, text } = await service.call(named, raw, agent, callOf(c));
      return asText ? c.text(text) : c.json(result);
    }
    const input = parseInput(named.operation, raw);
    const result = await perform(project, named.operation, input, callOf(c));
    return asText ? c.text(answerText(named.operation, input, result)) : c.json(result);
  });
  return routes;
}
