// MCP over Streamable HTTP, for the protocol's 2025 and 2026 versions. The only state is the calls that still run.
import { randomUUID } from 'node:crypto';
import { createMcpHandler, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Context } from 'hono';
import { z } from 'zod';
import { createServer } from '../mcp/server.ts';
import type { Grant, Service } from '../mcp/service.ts';
import { jsonBody } from './body.ts';
import { type Env, Refusal } from './context.ts';

export interface McpEndpoint {
  answer(c: Context<Env>): Promise<Response>;
  close(): Promise<void>;
}

const MAX_IN_BATCH = 16;

const requestId = z.union([z.string(), z.number()]);
const message = z.object({
  method: z.string(),
  id: requestId.optional(),
  params: z.object({ requestId: requestId.optional() }).optional(),
});

export function mcpEndpoint(service: Service): McpEndpoint {
  // Whoever holds a token could answer an elicitation, so over HTTP it cannot count as the user's approval.
  const withoutElicitation: Service = {
    ...service,
    call: (tool, input, grant, call) => service.call(tool, input, grant, call),
  };
  const handler = createMcpHandler(({ authInfo }) => createServer(withoutElicitation, authInfo?.extra?.agent as Grant));
  const running = new Map<string, AbortController>();

  async function answer(c: Context<Env>): Promise<Response> {
    const { agent } = c.var;
    if (!agent) throw new Refusal(403, 'refused', "The owner's session is for the dashboard. MCP takes a token.");
    let parsedBody: unknown;
    try {
      if (c.req.method === 'POST') parsedBody = await jsonBody(c);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const code = error.status === 400 ? ProtocolErrorCode.ParseError : ProtocolErrorCode.InvalidRequest;
      return c.json({ jsonrpc: '2.0', id: null, error: { code, message: error.message } }, error.status);
    }
    // One request would otherwise be any number of calls. The protocol dropped batches in 2025-06-18.
    if (Array.isArray(parsedBody) && parsedBody.length > MAX_IN_BATCH) {
      const error = {
        code: ProtocolErrorCode.InvalidRequest,
        message: `A batch takes at most ${MAX_IN_BATCH} messages.`,
      };
      return c.json({ jsonrpc: '2.0', id: null, error }, 400);
    }

    // A client of a 2025 version cancels in a separate request. Clients that share a token may use the same request
    // ids, so each gets a session id that tells them apart, here and in edit sessions.
    const { method, id, params } = message.safeParse(parsedBody).data ?? {};
    const session = c.req.header('mcp-session-id');
    const key = JSON.stringify([agent.id, session, id ?? params?.requestId]);
    if (session && method === 'notifications/cancelled') running.get(key)?.abort();
    const ended = new AbortController();
    if (session && method === 'tools/call') running.set(key, ended);
    const { outgoing } = c.env;
    outgoing.once('close', () => {
      if (running.get(key) === ended) running.delete(key);
      if (!outgoing.writableFinished) ended.abort();
    });
    if (method === 'initialize') outgoing.setHeader('Mcp-Session-Id', randomUUID());

    const request = new Request(c.req.url, { method: c.req.method, headers: c.req.header(), signal: ended.signal });
    const authInfo = { token: '', clientId: agent.id, scopes: [], extra: { agent: { ...agent, connection: session } } };
    return handler.fetch(request, { parsedBody, authInfo });
  }
  return { answer, close: handler.close };
}
