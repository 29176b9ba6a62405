// OAuth 2.1 for clients that sign in through a browser: discovery, registration, consent, tokens and revocation.
import { type Context, Hono } from 'hono';
import type { Access } from '../authenticate.ts';
import { formBody, jsonBody } from '../body.ts';
import { type Env, Refusal } from '../context.ts';
import { LIMITS } from '../limits.ts';
import { register } from './clients.ts';
import { createIssuer } from './issuer.ts';
import { consentPage, PAGE_POLICY, problemPage } from './pages.ts';
import { type AuthorizationRequest, authorizationRequest, required } from './request.ts';

const SCOPES = ['read', 'write'];

const resourceMetadata = (origin: string, path: string): object => ({
  resource: origin + path,
  resource_name: 'codelore',
  authorization_servers: [origin],
  scopes_supported: SCOPES,
  bearer_methods_supported: ['header'],
});

const serverMetadata = (origin: string): object => ({
  issuer: origin,
  authorization_endpoint: `${origin}/oauth/authorize`,
  token_endpoint: `${origin}/oauth/token`,
  registration_endpoint: `${origin}/oauth/register`,
  revocation_endpoint: `${origin}/oauth/revoke`,
  scopes_supported: SCOPES,
  response_types_supported: ['code'],
  grant_types_supported: ['authorization_code', 'refresh_token'],
  code_challenge_methods_supported: ['S256'],
  token_endpoint_auth_methods_supported: ['none'],
  revocation_endpoint_auth_methods_supported: ['none'],
  authorization_response_iss_parameter_supported: true,
});

const requestOf = (c: Context<Env>): AuthorizationRequest =>
  authorizationRequest(new URL(c.req.url).searchParams, c.var.origin);

function backToClient(c: Context, { redirect, state, audience }: AuthorizationRequest, answer: object): Response {
  const url = new URL(redirect);
  for (const [name, value] of Object.entries({ ...answer, state, iss: audience }))
    if (value) url.searchParams.set(name, value);
  return c.redirect(url.href, 303);
}

export function oauthRoutes({ folder, owner }: Access): Hono<Env> {
  const issuer = createIssuer(folder);
  const routes = new Hono<Env>().onError((error, c) => {
    // Anyone can reach these routes, so the cause, which may name a file, goes only to the terminal.
    if (!(error instanceof Refusal)) c.var.project.announce(error.message);
    const { status, code, message, headers } =
      error instanceof Refusal ? error : new Refusal(500, 'server_error', "See the server's terminal.");
    if (c.req.path === '/oauth/authorize') return c.html(problemPage(message), status, headers);
    return c.json({ error: code.includes('_') ? code : 'invalid_request', error_description: message }, status);
  });
  routes.get('/.well-known/oauth-protected-resource', (c) => c.json(resourceMetadata(c.var.origin, '')));
  routes.get('/.well-known/oauth-protected-resource/mcp', (c) => c.json(resourceMetadata(c.var.origin, '/mcp')));
  routes.get('/.well-known/oauth-authorization-server', (c) => c.json(serverMetadata(c.var.origin)));
  // Clients try several addresses in turn, and go on only after a 404.
  routes.get('/.well-known/*', (c) => c.notFound());
  routes.post('/oauth/register', async (c) => c.json(register(await jsonBody(c, LIMITS.openBodyBytes)), 201));

  routes.use('/oauth/authorize', (c, next) => {
    c.env.outgoing.setHeader('Content-Security-Policy', PAGE_POLICY);
    return next();
  });
  routes.get('/oauth/authorize', (c) => {
    const request = requestOf(c);
    return c.html(consentPage(request, !request.wantsWrite));
  });
  routes.post('/oauth/authorize', async (c) => {
    const [request, form] = [requestOf(c), await formBody(c)];
    if (form.get('decision') === 'deny') return backToClient(c, request, { error: 'access_denied' });
    const readOnly = !request.wantsWrite || form.get('access') !== 'write';
    try {
      owner.checkPassword(form.get('password') ?? '');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return c.html(consentPage(request, readOnly, error.message), error.status, error.headers);
    }
    return backToClient(c, request, { code: issuer.issueCode(request, readOnly) });
  });

  routes.post('/oauth/token', async (c) => c.json(await issuer.exchange(await formBody(c), c.var.origin)));
  routes.post('/oauth/revoke', async (c) => {
    await issuer.revoke(required(await formBody(c), 'token'));
    return c.json({});
  });
  return routes;
}
