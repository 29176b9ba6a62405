// The frameworks. Each is a folder that knows its conventions, built from the parts in `shared/`:
// `router-calls.ts` for routers that are built by calls, `file-routes.ts` for routes that are files, and
// `evaluation/` for anything else. The graph's `application/` folder runs them.
import { actix } from './actix/index.ts';
import { aspnet } from './aspnet/index.ts';
import { axum } from './axum/index.ts';
import { chi } from './chi/index.ts';
import { django } from './django/index.ts';
import { echo } from './echo/index.ts';
import { express } from './express/index.ts';
import { fastapi } from './fastapi/index.ts';
import { fastify } from './fastify/index.ts';
import { flask } from './flask/index.ts';
import type { Framework } from './framework.ts';
import { gin } from './gin/index.ts';
import { gorilla } from './gorilla/index.ts';
import { hono } from './hono/index.ts';
import { koa } from './koa/index.ts';
import { laravel } from './laravel/index.ts';
import { MESSAGING } from './messaging/index.ts';
import { nestjs } from './nestjs/index.ts';
import { netHttp } from './net-http/index.ts';
import { nextjs } from './nextjs/index.ts';
import { nuxt } from './nuxt/index.ts';
import { openapi } from './openapi/index.ts';
import { rails } from './rails/index.ts';
import { rocket } from './rocket/index.ts';
import { spring } from './spring/index.ts';
import { sveltekit } from './sveltekit/index.ts';
import { UNREAD_FRAMEWORKS } from './unread.ts';

export { ORMS } from './orms/index.ts';

export const FRAMEWORKS: readonly Framework[] = [
  actix,
  aspnet,
  axum,
  chi,
  django,
  echo,
  express,
  fastapi,
  fastify,
  flask,
  gin,
  gorilla,
  hono,
  koa,
  laravel,
  nestjs,
  netHttp,
  nextjs,
  nuxt,
  openapi,
  rails,
  rocket,
  spring,
  sveltekit,
  ...MESSAGING,
  ...UNREAD_FRAMEWORKS,
];
