// The server over standard input and output: both protocol eras, errors, and its end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, createRepo, tempFolder, writeFiles } from '../../support/repo.ts';
import { manyFiles, SHOP } from '../../support/shop.ts';

const repo = createRepo(SHOP);
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const HELLO = line({
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
});

function start(args, options) {
  const child = spawn(process.execPath, args, options);
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

it.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', { pin: '2026-07-28' }],
])('serves the official client under protocol %s', async (version, mode) => {
  const { client, call } = await repo.mcp([], { client: { versionNegotiation: { mode } } });
  expect(client.getNegotiatedProtocolVersion()).toBe(version);
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'search')).toMatchObject({
    annotations: { readOnlyHint: true },
    inputSchema: { type: 'object', required: ['query'] },
  });
  expect(JSON.stringify(tools)).not.toMatch(/anyOf|\$ref|"null"/);
  const result = await client.callTool({ name: 'search', arguments: { query: 'withRetry', path: null } });
  expect(result.structuredContent).toBeUndefined();
  expect(result.content).toEqual([
    { type: 'text', text: expect.stringMatching(/^src\/retry.ts#withRetry {2}lines 5-15\n/) },
  ]);
  expect(await call('read', { targets: 'Cache.flush' })).toContain('5      this.size = 0;');
  await expect(call('search', { qery: 'x' })).rejects.toThrow(/^invalid-input: .*Did you mean query\?/);
  await expect(call('serch')).rejects.toThrow('Did you mean search?');
});

it('lists its tools despite broken settings, says why calls fail, and recovers', async () => {
  const own = createRepo({ ...SHOP, 'codelore.json': '{' });
  const { client, call } = await own.mcp();
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('read');
  await expect(call('read', { targets: ['src'] })).rejects.toThrow(/^bad-config: /);
  own.remove('codelore.json');
  expect(await call('read', { targets: ['src'] })).toContain('cache.ts');
});

it('reports progress during a first index, and survives a cancelled call', async () => {
  const { client, call } = await createRepo(manyFiles(200)).mcp();
  const cancel = new AbortController();
  const onprogress = ({ message }) => cancel.abort(new Error(message));
  const asking = client.callTool(
    { name: 'search', arguments: { query: 'step7x3' } },
    { onprogress, signal: cancel.signal },
  );
  await expect(asking).rejects.toThrow(/Indexing: \d+ of 200/);
  expect(await call('search', { query: 'step7x3' })).toMatch(/^src\/m7.ts#step7x3/);
});

it('keeps logs and bad lines off standard output, and exits when its input closes during indexing', async () => {
  const folder = tempFolder();
  writeFiles(folder, {
    'noisy.cjs': "setInterval(() => process.stdin.listenerCount('data') && console.log('noise'), 20).unref();",
  });
  const child = start(['--require', join(folder, 'noisy.cjs'), CLI, 'serve', createRepo(manyFiles(200)).root]);
  const output = [];
  createInterface(child.stdout).on('line', (text) => {
    output.push(text);
    if (text.includes('progress') || text.includes('"id":2')) child.stdin.end();
  });
  let logged = '';
  child.stderr.on('data', (part) => {
    logged += part;
  });
  const params = { name: 'search', arguments: { query: 'step' }, _meta: { progressToken: 1 } };
  child.stdin.write(`not json\n${HELLO}${line({ id: 2, method: 'tools/call', params })}`);
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(logged).toContain('noise');
  expect(new Set(output.map((text) => JSON.parse(text).jsonrpc))).toEqual(new Set(['2.0']));
});

it.skipIf(process.platform === 'win32')('exits when its parent dies while its input stays open', async () => {
  // Node closes a dead child's input, so the server's comes from another process.
  const holder = start(['-e', 'process.stdin.pipe(process.stdout)']);
  const launch = "require('child_process').spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit' })";
  const parent = start(['-e', launch, CLI, 'serve', repo.root], { stdio: [holder.stdout, 'pipe', 'ignore'] });
  holder.stdin.write(HELLO);
  await once(parent.stdout, 'data');
  parent.kill('SIGKILL');
  // The pipe ends only once the server, its last writer, has gone.
  await once(parent.stdout.resume(), 'end');
  expect(holder.exitCode).toBeNull();
});
