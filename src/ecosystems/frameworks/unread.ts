// Web frameworks that are recognised but whose routes are not read, so that an answer can say what it did not look at.
import type { Framework } from './framework.ts';
import { GO, JVM, PYTHON, SCRIPTS } from './shared/file-types.ts';

const recognised = (name: string, files: RegExp, identifier: string, pattern: RegExp): Framework => ({
  name,
  sign: { files, identifiers: [identifier], pattern },
});

export const UNREAD_FRAMEWORKS: readonly Framework[] = [
  recognised('AdonisJS', SCRIPTS, 'adonisjs', /from ["']@adonisjs\/core\/services\/router/),
  recognised('aiohttp', PYTHON, 'aiohttp', /^from aiohttp import .*\bweb\b/m),
  recognised('Angular Router', SCRIPTS, 'angular', /\b(?:RouterModule\.for\w+|provideRouter)\(/),
  recognised('Elysia', SCRIPTS, 'elysia', /from ["']elysia["']/),
  recognised('Fiber', GO, 'gofiber', /"github\.com\/gofiber\/fiber/),
  recognised('hapi', SCRIPTS, 'hapi', /["']@hapi\/hapi["']/),
  recognised('JAX-RS', JVM, 'ws', /import (?:javax|jakarta)\.ws\.rs\./),
  recognised('Ktor', JVM, 'ktor', /import io\.ktor\.(?:server\.)?routing/),
  recognised('Phoenix', /\.ex$/, 'router', /\buse (?:Phoenix\.Router|\w+, :router)/),
  recognised('React Router', SCRIPTS, 'router', /<Route\b[^>]*\bpath=|\bcreate(?:Browser|Hash)Router\(/),
  recognised('Remix', SCRIPTS, 'remix', /from ["']@remix-run\//),
  recognised('Sanic', PYTHON, 'sanic', /^from sanic import/m),
  recognised('Sinatra', /\.rb$/, 'sinatra', /require ["']sinatra|< Sinatra::/),
  recognised('Symfony', /\.php$/, 'Symfony', /use Symfony\\Component\\Routing\\(?:Annotation|Attribute)\\Route/),
  recognised('Tornado', PYTHON, 'tornado', /\btornado\.web\b/),
  recognised('tRPC', SCRIPTS, 'trpc', /from ["']@trpc\/server/),
  recognised('Vapor', /\.swift$/, 'Vapor', /^import Vapor$/m),
  recognised('Vue Router', SCRIPTS, 'router', /\bcreateRouter\([^)]*\bhistory\b|new VueRouter\(/),
];
