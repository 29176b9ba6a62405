// The dashboard's own routes. They are mounted at /owner, behind the owner's session.
import { Hono } from 'hono';
import type { Env } from '../context.ts';

export const ownerRoutes = new Hono<Env>();
