// Web frameworks that are recognised but whose routes are not read, so that an answer can say what it did not look at.
import type { Framework } from './framework.ts';

const recognised = (name: string, identifier: string, pattern: RegExp): Framework => ({
  name,
  sign: { identifiers: [identifier], pattern },
});

export const UNREAD_FRAMEWORKS: readonly Framework[] = [
  recognised('AdonisJS', 'adonisjs', /from ["']@adonisjs\/core\/services\/router/),
  recognised('aiohttp', 'aiohttp', /^from aiohttp import .*\bweb\b/m),
  recognised('Angular Router', 'angular', /\b(?:RouterModule\.for\w+|provideRouter)\(/),
  recognised('Elysia', 'elysia', /from ["']elysia["']/),
  recognised('Fiber', 'gofiber', /"github\.com\/gofiber\/fiber/),
  recognised('gorilla/mux', 'gorilla', /"github\.com\/gorilla\/mux"/),
  recognised('hapi', 'hapi', /["']@hapi\/hapi["']/),
  recognised('JAX-RS', 'ws', /import (?:javax|jakarta)\.ws\.rs\./),
  recognised('Ktor', 'ktor', /import io\.ktor\.(?:server\.)?routing/),
  recognised('Phoenix', 'router', /\buse (?:Phoenix\.Router|\w+, :router)/),
  recognised('React Router', 'router', /<Route\b[^>]*\bpath=|\bcreate(?:Browser|Hash)Router\(/),
  recognised('Remix', 'remix', /from ["']@remix-run\//),
  recognised('Sanic', 'sanic', /^from sanic import/m),
  recognised('Sinatra', 'sinatra', /require ["']sinatra|< Sinatra::/),
  recognised('Symfony', 'Symfony', /use Symfony\\Component\\Routing\\(?:Annotation|Attribute)\\Route/),
  recognised('Tornado', 'tornado', /\btornado\.web\b/),
  recognised('tRPC', 'trpc', /from ["']@trpc\/server/),
  recognised('Vapor', 'Vapor', /^import Vapor$/m),
  recognised('Vue Router', 'router', /\bcreateRouter\([^)]*\bhistory\b|new VueRouter\(/),
];
