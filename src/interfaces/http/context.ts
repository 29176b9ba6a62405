// What every route can reach, and the one error type that carries an HTTP status.
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Call } from '../../core/call.ts';
import type { Project } from '../../project/project.ts';
import type { Grant } from '../mcp/service.ts';

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    project: Project;
    /** The address under which OAuth knows this server. */
    origin: string;
    /** The agent whose token the request carries. Absent for the owner's session. */
    agent?: Grant;
  };
}

export class Refusal extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string;
  readonly headers: Record<string, string>;

  constructor(status: ContentfulStatusCode, code: string, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }
}

/** How long a call waits for the index. After that it answers with a gap, before a proxy would time out. */
const MAX_WAIT_MS = 25_000;

/** For the owner's session it is the user's own call, which needs no approval. It ends if the client goes away. */
export function callOf(c: Context<Env>): Call {
  return {
    via: c.var.agent ? 'rest' : 'dashboard',
    connection: c.req.header('codelore-connection'),
    signal: c.req.raw.signal,
    maxWaitMs: MAX_WAIT_MS,
    progress: () => {},
  };
}
