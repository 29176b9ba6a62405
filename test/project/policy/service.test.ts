// Which tools a server offers, grants for single requests, and what is recorded.
import { appendFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createServer } from '../../../src/interfaces/mcp/server.ts';
import { createService } from '../../../src/interfaces/mcp/service.ts';
import { NAMED } from '../../../src/operations/registry.ts';
import { dataFolder } from '../../../src/project/data-folder.ts';
import { onAction, recentActions } from '../../../src/project/policy/activity.ts';
import { readAuditLog } from '../../../src/project/policy/audit-log.ts';
import { audited } from '../../../src/project/policy/audited.ts';
import { answerRequest, pendingRequests } from '../../../src/project/policy/requests.ts';
import { createRepo, writeFiles } from '../../support/repo.ts';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;
const repo = createRepo({ 'a.js': '' });

function serve(options = {}) {
  const service = createService({ root: repo.root, ...options });
  onTestFinished(() => service.close());
  return service;
}

async function clientOf(service, grant = { id: 'test' }) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await createServer(service, grant).connect(far);
  await client.connect(near);
  onTestFinished(() => client.close());
  return {
    resources: async () => (await client.listResources()).resources.length,
    tools: async () =>
      Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool.annotations])),
    call: async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text,
  };
}

const namesOf = async (options) => Object.keys(await (await clientOf(serve(options))).tools());

it('offers what the permission allows, and the work tools only with a forge', async () => {
  const inSets = (...sets) =>
    NAMED.filter(({ operation }) => sets.includes(operation.tool?.set.replace('edit', 'change'))).map(
      ({ tool }) => tool,
    );
  expect(await namesOf()).toEqual(inSets('know', 'change'));
  const hosted = createRepo();
  hosted.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
  expect(await namesOf({ root: hosted.root })).toEqual(inSets('know', 'change', 'work'));
  const changing = ['edit', 'remember', 'run'];
  expect(await namesOf({ permission: 'read' })).toEqual(
    inSets('know', 'change').filter((name) => !changing.includes(name)),
  );
  expect((await namesOf({ permission: 'write' })).sort()).toEqual([...changing, 'session']);
  expect(await (await clientOf(serve({ permission: 'write' }))).call('read', { targets: ['a.js'] })).toMatch(
    /^refused/,
  );
  const resourcesWith = async (permission) => (await clientOf(serve({ permission }))).resources();
  expect([await resourcesWith('read'), await resourcesWith('write')]).toEqual([3, 0]);
  const { search, run } = await (await clientOf(serve())).tools();
  expect([search, run]).toEqual([{ readOnlyHint: true, openWorldHint: false }, { readOnlyHint: false }]);
});

it('holds each request to its own grant, and records the calls', async () => {
  const service = serve({ approval: 'never' });
  const [reader, writer] = [
    await clientOf(service, { id: '1', name: 'Phone', readOnly: true }),
    await clientOf(service, { id: '2' }),
  ];
  const heard = vi.fn();
  const stop = onAction(await service.project(), heard);
  expect(await reader.tools()).not.toHaveProperty('run');
  expect(await reader.call('run', { command: 'node a.js' })).toMatch(/^read-only/);
  expect(await reader.call('session', { action: 'start', name: 'x' })).toMatch(/^read-only/);
  stop();
  expect(await writer.call('run', { command: 'node a.js', args: [TOKEN] })).toContain('exit 0');
  expect(heard.mock.calls.map(([{ client, error }]) => `${client} ${error}`)).toEqual([
    'Phone read-only',
    'Phone read-only',
  ]);
  const [last, ...later] = await recentActions(await service.project(), 2);
  expect([last.client, last.input, last.tokens > 0, later]).toEqual([
    'test',
    'command: node a.js · args: [masked]',
    true,
    [],
  ]);
});

it('lets a waiting call go on when its request is answered elsewhere, and drops a cancelled one', async () => {
  const project = await serve().project();
  const ask = (_, withdrawn) => new Promise((done) => withdrawn.addEventListener('abort', () => done('unanswered')));
  const work = vi.fn(async () => 'written');
  const propose = async (signal) => {
    const call = {
      via: 'rest',
      signal,
      progress() {},
      caller: { id: '1', name: 'Script', asker: { way: 'terminal', ask } },
    };
    const detail = `+key = "${TOKEN}"\r\n+\x1b[2Ka\u202eb`;
    const outcome = audited(project, call, { title: 'Edit\n1 file', detail, destructive: false }, work).catch(
      (error) => error,
    );
    return { outcome, request: await vi.waitUntil(async () => (await pendingRequests(project))[0], 10_000) };
  };
  const first = await propose(project.signal);
  expect(first.request).toMatchObject({ title: 'Edit 1 file', detail: '+key = "[masked]"\n+\\u{1b}[2Ka\\u{202e}b' });
  await answerRequest(project, first.request.id, 'approved');
  expect(await first.outcome).toBe('written');
  const cancel = new AbortController();
  const second = await propose(cancel.signal);
  cancel.abort();
  expect(await second.outcome).toBe(cancel.signal.reason);
  expect([await pendingRequests(project), work.mock.calls.length]).toEqual([[], 1]);
  expect((await readAuditLog(project)).map(({ outcome }) => outcome)).toEqual(['cancelled', 'done']);
});

it('logs failures, expires old months, and changes nothing that it cannot log', async () => {
  const project = await serve().project();
  const call = { via: 'library', signal: project.signal };
  const change = (work) => audited(project, call, { title: 'Edit', detail: '', destructive: false }, work);
  const folder = join(await dataFolder(project), 'audit');
  writeFileSync(folder, '');
  const work = vi.fn();
  await expect(change(work)).rejects.toThrow();
  expect(work).not.toHaveBeenCalled();

  rmSync(folder);
  writeFiles(folder, { '2001-01.jsonl': '' });
  await expect(change(() => Promise.reject(new Error('Disk full')))).rejects.toThrow('Disk full');
  const [month, ...others] = readdirSync(folder);
  appendFileSync(join(folder, month), '{"torn\n');
  expect(others).toEqual([]);
  expect(await readAuditLog(project)).toMatchObject([{ client: 'user', outcome: 'failed', note: 'Disk full' }]);
  appendFileSync(join(folder, month), '{"version":2}\n');
  await expect(readAuditLog(project)).rejects.toThrow('newer codelore');
});
