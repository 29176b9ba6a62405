// An operation is defined once: each gives the same answer through the library, the command line, REST and MCP.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { open } from '../../dist/js/index.js';
import { NAMED } from '../../src/operations/registry.ts';
import { startServer, TOKEN } from '../interfaces/http/server.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { SHOP } from '../support/shop.ts';

const archive = join(tempFolder(), 'shop.json');

/**
 * A call that can be repeated. `fails` is the error's code where it needs a forge or a model, which their own tests
 * stand in for. `varies` names fields that differ from call to call. With `settles`, only the first call
 * changes something. Each new operation needs a row.
 */
const CALLS = {
  search: { input: { query: 'withRetry' } },
  read: { input: { targets: ['Cache.flush'] } },
  analyze: { input: { report: 'cycles' } },
  index: { input: { vectors: false }, varies: ['bytes'] },
  status: { varies: ['bytes'] },
  brief: { input: { section: 'stack' } },
  handoff: { input: { dryRun: true } },
  trace: { input: { target: 'sleep' } },
  impact: { input: { targets: ['withRetry'] } },
  importScip: { input: { clear: true } },
  why: { input: { target: 'withRetry' } },
  git: { input: { action: 'log' } },
  remember: { input: { text: 'Retries are capped at five' }, settles: true },
  memory: {},
  edit: { input: { changes: [{ op: 'replace', path: 'src/retry.ts', old: '= 5', text: '= 6' }], dryRun: true } },
  session: { input: { action: 'list' } },
  undo: { fails: 'not-found' },
  run: { input: { command: 'node', args: ['hello.js'] }, varies: ['seconds'] },
  approve: {},
  sync: { fails: 'not-found' },
  enrich: { input: { dryRun: true }, fails: 'not-found' },
  credentials: {},
  setup: { input: { dryRun: true, client: ['codex'] } },
  doctor: {},
  init: { input: { dryRun: true } },
  config: { input: { action: 'get', key: 'offline' } },
  tokens: {},
  export: { input: { to: archive } },
  publish: { input: { to: join(tempFolder(), 'team') } },
  join: { input: { from: archive, merge: true }, settles: true },
  attach: { input: {} },
  purge: { input: { all: true, dryRun: true } },
  access: {},
  tasks: { fails: 'not-found' },
  updateTask: { input: { action: 'comment', number: 7, text: 'Seen.' }, fails: 'not-found' },
  gates: { varies: ['seconds'] },
  release: { input: { dryRun: true }, varies: ['seconds'] },
  start: { input: { provider: 'anthropic', dryRun: true }, varies: ['started', 'pid'] },
  launches: {},
  prompt: { input: { name: 'build' } },
};

let [lore, server, client, owner] = [];
beforeAll(async () => {
  const { root, git, commit } = createRepo({ ...SHOP, 'hello.js': "console.log('hello');\n" });
  git('switch', '--quiet', '--create', 'develop');
  commit('Prepare a release');
  const flags = [
    '--approval',
    'never',
    '--tools',
    'know,change,work',
    '--allow-sync',
    '--allow-enrich',
    '--allow-release',
  ];
  [lore, server] = await Promise.all([open(root), startServer(root, flags)]);
  [client, owner] = await Promise.all([server.mcp(), server.signIn(), lore.index({ vectors: false })]);
});
afterAll(() => Promise.all([lore.close(), server.stop()]));

it('has a call for every operation, and MCP lists those that are tools', async () => {
  expect(Object.keys(CALLS).sort()).toEqual(NAMED.map(({ method }) => method).sort());
  const tools = NAMED.filter(({ operation }) => operation.tool).map(({ tool }) => tool);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(tools);
});

it.each(NAMED.filter(({ method }) => method in CALLS))('$command', async ({ method, command, tool, operation }) => {
  process.env.CODELORE_HOME = server.home;
  const { input = {}, fails, settles, varies = [] } = CALLS[method];
  const steady = (result) => JSON.parse(JSON.stringify(result, (key, value) => (varies.includes(key) ? null : value)));
  const inLibrary = () => lore[method](input).catch(({ code, message }) => ({ error: { code, message } }));
  if (settles) await inLibrary();
  const expected = steady(await inLibrary());
  expect(expected.error?.code, expected.error?.message).toBe(fails);

  const { stdout } = await server.cli(['--json', command, '--input', '-'], { input: JSON.stringify(input) });
  expect(steady(JSON.parse(stdout))).toEqual(expected);
  if (!operation.tool) {
    expect((await server.api(tool, input)).status).toBe(404);
    await expect(client.callTool({ name: tool, arguments: input })).rejects.toThrow('There is no tool');
    if (!operation.rootless) expect(steady((await server.api(tool, input, owner)).json)).toEqual(expected);
    return;
  }
  expect(steady((await server.api(tool, input)).json)).toEqual(expected);
  const { text } = await server.send(`/api/${tool}`, { json: input, token: TOKEN, headers: { accept: 'text/plain' } });
  const { content, isError = false } = await client.callTool({ name: tool, arguments: input });
  const timeless = (answer) => (varies.length > 0 ? answer.replace(/[\d.]+ m?s\b/g, '') : answer);
  expect([isError, timeless(content[0].text)]).toEqual(
    fails ? [true, `${fails}: ${expected.error.message}`] : [false, timeless(text)],
  );
});
