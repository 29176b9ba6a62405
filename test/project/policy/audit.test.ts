// Whom an approval is for, and what the audit log says of each request.
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createService } from '../../../src/interfaces/mcp/service.ts';
import { dataFolder } from '../../../src/project/data-folder.ts';
import { logEntry, readAuditLog } from '../../../src/project/policy/audit-log.ts';
import { startServer } from '../../interfaces/http/server.ts';
import { projectAt } from '../../support/project.ts';
import { createRepo } from '../../support/repo.ts';

const write = (...paths) => ({ changes: paths.map((path) => ({ op: 'write', path, text: 'line\n'.repeat(2000) })) });
const idIn = (message) => /as request (\w+)/.exec(message)?.[1];
const asked = (calling) =>
  calling.then(
    () => 'went through',
    ({ message }) => idIn(message) ?? message,
  );
const outcomes = async (lore) => (await lore.approve({ log: true })).log.map(({ outcome }) => outcome);

async function serverWithTokens(repo, ...names) {
  const server = await startServer(repo.root);
  onTestFinished(server.stop);
  const lore = await repo.open();
  const tokens = [];
  for (const name of names) tokens.push((await lore.access({ action: 'create', name })).token);
  return { server, lore, tokens };
}

it('holds for the client that asked, also after its restart, and not for another window of it', async () => {
  const repo = createRepo();
  const [one, two, lore] = await Promise.all([repo.mcp(), repo.mcp(), repo.open()]);
  const id = await asked(one.call('edit', write('a.txt')));
  await lore.approve({ id });
  expect(await asked(two.call('edit', write('a.txt')))).toMatch(new RegExp(`^(?!${id})[0-9a-f]{8}$`));
  await one.client.close();
  expect(await asked((await repo.mcp()).call('edit', write('a.txt')))).toBe('went through');
  expect(await outcomes(lore)).toEqual(['pending', 'done']);
});

it('holds for one token, ends with it, and cannot follow a denial', async () => {
  const repo = createRepo();
  const { server, lore, tokens } = await serverWithTokens(repo, 'alice', 'bob');
  const [alice, bob] = tokens.map(
    (token) => async () => idIn((await server.api('edit', write('a.txt'), token)).json.error.message),
  );
  const [firstTab, secondTab] = [await server.signIn(), await server.signIn()];
  const id = await alice();
  await server.api('approve', { id }, firstTab);
  const other = await bob();
  expect(other).not.toBe(id);

  await server.api('approve', { id: other, deny: true }, firstTab);
  expect((await server.api('approve', { id: other }, secondTab)).json.error.message).toContain('already denied');
  expect((await server.api('edit', write('a.txt'), tokens[1])).status).toBe(403);
  await lore.access({ action: 'revoke', name: 'alice' });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await lore.approve({ log: true })).log).toMatchObject([
    { client: 'bob', outcome: 'denied', paths: ['a.txt'] },
    { client: 'alice', outcome: 'cancelled', note: "the client's access was revoked" },
  ]);
});

it('does nothing for a client that was revoked while the question was open', async () => {
  const repo = createRepo();
  let isRevoked = false;
  const ask = async () => {
    isRevoked = true;
    return 'yes';
  };
  const service = createService({ root: repo.root, terminal: { way: 'terminal', ask } });
  onTestFinished(service.close);
  const tool = (await service.offered()).find(({ tool }) => tool === 'remember');
  const call = { via: 'rest', signal: new AbortController().signal, maxWaitMs: 0, progress() {} };
  const calling = service.call(tool, { text: 'Ours', scope: 'team' }, { id: 'a', isRevoked: () => isRevoked }, call);
  await expect(calling).rejects.toThrow('access was revoked');
  expect([repo.git('status', '--porcelain'), await outcomes(await repo.open())]).toEqual(['', ['cancelled']]);
});

it('keeps one entry for a request, with its state at each step and every path', async () => {
  const repo = createRepo();
  const [{ call }, lore] = await Promise.all([repo.mcp(), repo.open()]);
  const paths = Array.from({ length: 12 }, (_, index) => `docs/${index}.txt`);
  const id = await asked(call('edit', write(...paths)));
  await asked(call('edit', write(...paths)));
  expect(await outcomes(lore)).toEqual(['pending']);
  await lore.approve({ id });
  expect(await outcomes(lore)).toEqual(['approved']);
  await call('edit', write(...paths));
  const { log } = await lore.approve({ log: true, path: 'docs/9.txt' });
  expect(log).toMatchObject([
    { client: 'test', outcome: 'done', approval: 'request', paths: expect.arrayContaining(paths) },
  ]);

  await asked(call('edit', write('never.txt')));
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 16 * 60_000);
  onTestFinished(() => vi.restoreAllMocks());
  expect((await readAuditLog(await projectAt(repo.root))).map(({ outcome }) => outcome)).toEqual(['expired', 'done']);
});

it('finds the changes to a file in the whole log, whichever root made them', async () => {
  const repo = createRepo({ 'web/a.ts': '' });
  const [top, web] = [await projectAt(repo.root), await projectAt(join(repo.root, 'web'))];
  const log = (project, title, path) =>
    logEntry(project, { via: 'cli', client: 'user', title, detail: '', paths: [path], outcome: 'done' });
  await log(web, 'First', 'a.ts');
  const folder = join(await dataFolder(top), 'audit');
  appendFileSync(join(folder, readdirSync(folder)[0]), '{"version":1,"id":"cut sho');
  await log(top, 'Second', 'web/a.ts');
  for (let index = 0; index < 600; index++) await log(top, 'Other', 'web/a.tsx');

  const titles = (entries) => entries.map(({ title }) => title);
  expect(titles(await readAuditLog(web, 5, { path: './a.ts' }))).toEqual(['Second', 'First']);
  expect(await readAuditLog(top, 1000, { path: 'web/' })).toHaveLength(602);
  const { server } = await serverWithTokens(repo);
  const token = await server.signIn();
  expect(titles((await server.api('approve', { log: true, path: 'web/a.ts' }, token)).json.log)).toEqual([
    'Second',
    'First',
  ]);
  expect(titles((await server.api('approve', { log: true, match: 'FIRST' }, token)).json.log)).toEqual(['First']);
  expect(titles((await server.send('/owner/audit.json?path=web/a.ts', { token })).json)).toEqual(['Second', 'First']);
});
