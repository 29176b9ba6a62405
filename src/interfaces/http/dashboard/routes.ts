// What the dashboard needs beyond the operations. These routes are mounted at /owner, behind the owner's session.
import { Hono } from 'hono';
import { treeAt } from '../../../platform/workspace/commit-tree.ts';
import { recentActions } from '../../../project/policy/activity.ts';
import { readAuditLog } from '../../../project/policy/audit-log.ts';
import { callOf, type Env } from '../context.ts';
import { csvOf } from './csv.ts';
import { fileView } from './file.ts';
import { movedTo } from './moved.ts';
import { nextAction, pulseOf } from './pulse.ts';

const ACTION_COLUMNS = ['time', 'client', 'via', 'tool', 'input', 'milliseconds', 'tokens', 'error'] as const;
const AUDIT_COLUMNS = ['time', 'client', 'via', 'title', 'outcome', 'approval', 'note', 'detail', 'paths'] as const;
const MAX_EXPORTED = 10_000;
const CSV = { 'Content-Type': 'text/csv; charset=utf-8' };

export const ownerRoutes = new Hono<Env>()
  .get('/pulse', async (c) => {
    const after = Number(c.req.query('after')) || 0;
    if (c.req.query('wait')) await nextAction(c.var.project, after);
    return c.json(await pulseOf(c.var.project, after));
  })
  .get('/paths', async (c) => c.json((await treeAt(c.var.project)).files.map(({ path }) => path)))
  .get('/file', async (c) => c.json(await fileView(c.var.project, c.req.query('path') ?? '')))
  .get('/moved', async (c) => c.json(await movedTo(c.var.project, c.req.query('path') ?? '')))
  .get('/route', async (c) => {
    const { routeFlow } = await import('./route-flow.ts');
    return c.json(await routeFlow(c.var.project, c.req.query('ref') ?? '', c.req.query('handler'), callOf(c)));
  })
  .get('/discussion', async (c) => {
    const { discussionView } = await import('./discussion.ts');
    return c.json(await discussionView(c.var.project, c.req.query('ref') ?? '', callOf(c)));
  })
  .get('/synced', async (c) => {
    const { readStoreOrGap } = await import('../../../features/discussions/store.ts');
    return c.json((await readStoreOrGap(c.var.project, () => true)).found ?? false);
  })
  .get('/calls.json', async (c) => c.json(await recentActions(c.var.project)))
  .get('/calls.csv', async (c) => c.body(csvOf(await recentActions(c.var.project), ACTION_COLUMNS), 200, CSV))
  .get('/audit.json', async (c) => c.json(await readAuditLog(c.var.project, MAX_EXPORTED, c.req.query())))
  .get('/audit.csv', async (c) =>
    c.body(csvOf(await readAuditLog(c.var.project, MAX_EXPORTED, c.req.query()), AUDIT_COLUMNS), 200, CSV),
  );
