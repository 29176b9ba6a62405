// Every route, in the order in which a request meets them. All that follows `authenticate` needs a token.
//
// The dashboard's files are served from dist/dashboard/ under a policy that allows no inline script or style and no
// other origin. It routes by fragment, since any other path needs a token.
// - Signing in: `POST /login` with `{ password }`, or with `{ code }` from the `/#login=<code>` that `codelore ui` opens,
//   gives `{ session, expires }`. The page keeps it in localStorage and sends `Authorization: Bearer <session>`; there is
//   no cookie, so streams and downloads go through `fetch`. A 401 means sign in again; `POST /logout` ends the session.
// - With that session, `POST /api/<operation>` is the user's own call, maintenance such as `approve` included.
// - `ownerRoutes` are at `/owner/...`. They have `c.var.project`, `callOf(c)` (context.ts) and `jsonBody(c)` (body.ts).
//   What they throw becomes a status and `{ error: { code, message } }`.
// - Tests start a server with `startServer` of test/interfaces/http/server.ts.
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { z } from 'zod';
import { assetPath } from '../../platform/config/assets.ts';
import type { Project } from '../../project/project.ts';
import type { Service } from '../mcp/service.ts';
import { type Address, checkedOrigin } from './address.ts';
import { type Access, authenticate, bearerOf, ownerOnly } from './authenticate.ts';
import { discardBody, jsonBody } from './body.ts';
import { type Env, Refusal } from './context.ts';
import { ownerRoutes } from './dashboard/routes.ts';
import { failure } from './failure.ts';
import { LIMITS } from './limits.ts';
import type { McpEndpoint } from './mcp.ts';
import { oauthRoutes } from './oauth/routes.ts';
import { restRoutes } from './rest.ts';
import { useLoginCode } from './running-server.ts';

interface Parts {
  project: Project;
  service: Service;
  mcp: McpEndpoint;
  address: Address;
  access: Access;
}

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  // With `no-referrer`, a browser would post the consent form with `Origin: null`.
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

const login = z.union([z.object({ password: z.string() }), z.object({ code: z.string() })]);

export function createApp({ project, service, mcp, address, access }: Parts): Hono<Env> {
  const { owner, folder } = access;
  const app = new Hono<Env>().onError(failure);
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.env.outgoing.setHeader(name, value);
    c.set('origin', checkedOrigin(address, c.req.header('host'), c.req.header('origin')));
    c.set('project', project);
    await next();
    if (c.res.status >= 400) await discardBody(c.env.incoming);
  });

  app.get('/health', (c) => c.json({ status: 'ok' }));
  app.post('/login', async (c) => {
    const { data } = login.safeParse(await jsonBody(c, LIMITS.openBodyBytes));
    if (!data) throw new Refusal(400, 'invalid-input', 'Send { "password": "..." }.');
    if ('password' in data) owner.checkPassword(data.password);
    else if (!useLoginCode(folder, data.code))
      throw new Refusal(401, 'wrong-code', 'This link was used or has expired. Run `codelore ui` again.');
    return c.json(owner.startSession());
  });
  app.route('/', oauthRoutes(access));
  app.get('*', serveStatic({ root: assetPath('dashboard') }));

  app.use(authenticate(access));
  app.all('/mcp', mcp.answer);
  app.route('/', restRoutes(service));
  app.post('/logout', ownerOnly, (c) => {
    owner.endSession(bearerOf(c));
    return c.json({});
  });
  app.use('/owner/*', ownerOnly).route('/owner', ownerRoutes);
  return app.notFound((c) => failure(new Refusal(404, 'not-found', 'No such route. /openapi.json lists them.'), c));
}
