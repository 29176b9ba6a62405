// The server as real clients start and use it: without a usable folder, and with their ways of filling in a prompt.
import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished } from 'vitest';
import { serverLogFiles } from '../../../src/project/server-log.ts';
import { CLI, createRepo } from '../../support/repo.ts';

const repo = createRepo({ 'a.ts': 'export const classified = 1;\n' }, { name: 'my shop' });
// biome-ignore lint/suspicious/noTemplateCurlyInString: the client failed to fill it in.
const VARIABLE = '${workspaceFolder}';
const TOP = parse(repo.root).root;

async function connect({ name = 'test', args = [], cwd = repo.root, mode = 'legacy', roots }) {
  const client = new Client(
    { name, version: '1' },
    { versionNegotiation: { mode }, capabilities: roots && { roots: {} } },
  );
  if (roots)
    client.setRequestHandler('roots/list', () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
  const start = { command: process.execPath, args: [CLI, 'serve', ...args], cwd, env: process.env };
  await client.connect(new StdioClientTransport(start));
  onTestFinished(() => client.close());
  return client;
}
const read = async (client, target = 'a.ts') =>
  (await client.callTool({ name: 'read', arguments: { targets: [target] } })).content[0].text;

it.each([
  ['in /', { cwd: TOP, roots: [TOP, repo.root] }],
  ['in /, under the later protocol', { cwd: TOP, roots: [repo.root], mode: { pin: '2026-07-28' } }],
  ['with an unfilled variable, in another folder', { args: [VARIABLE], cwd: process.cwd(), roots: [repo.root] }],
  ['with an unfilled variable, by a client without roots', { args: [VARIABLE] }],
  ['in the project, whatever the roots are', { roots: [process.cwd()] }],
])('finds the project when started %s', async (_, options) => {
  expect(await read(await connect(options))).toContain('classified');
});

it('logs calls and errors without their text, also where it finds no project', async () => {
  const client = await connect({});
  await read(client);
  await read(client, 'missing.ts');
  const log = readFileSync(serverLogFiles(repo.root)[0], 'utf8');
  expect(log).toMatch(/ test read \d+ ms, \d+ tokens\n.* test read \d+ ms, error not-found: /);
  expect(log).not.toContain('classified');
  expect(await read(await connect({ cwd: TOP, roots: [] }))).toMatch(/^bad-root/);
  expect(readFileSync(serverLogFiles(undefined)[0], 'utf8')).toContain('error bad-root');
});

it.each([
  // It pairs words with arguments.
  ['claude-code', (listed, words) => words.slice(0, listed.length).map((word, index) => [listed[index].name, word])],
  // It gives all words to the one required argument.
  [
    'gemini-cli-mcp-client',
    (listed, words) => listed.filter((one) => one.required).map(({ name }) => [name, words.join(' ')]),
  ],
])('a prompt gets its whole request in %s', async (name, fill) => {
  const client = await connect({ name });
  const { prompts } = await client.listPrompts();
  for (const [prompt, typed] of Object.entries({
    workflow: 'add retry to the cache',
    launch: '--version 1.2.3 --dry-run',
  })) {
    const given = fill(prompts.find((one) => one.name === prompt).arguments, typed.split(' '));
    const { messages } = await client.getPrompt({ name: prompt, arguments: Object.fromEntries(given) });
    expect(messages[0].content.text).toContain(`: ${typed}`);
  }
});

it('gives a coding client edit and session, and asks for the main tools to be loaded at once', async () => {
  const { tools } = await (await connect({ args: ['--tools', 'know,edit'] })).listTools();
  const names = tools.map(({ name }) => name);
  expect(['edit', 'session', 'run'].map((name) => names.includes(name))).toEqual([true, true, false]);
  const loaded = tools.filter(({ _meta }) => _meta?.['anthropic/alwaysLoad']).map(({ name }) => name);
  expect(loaded.sort()).toEqual(['edit', 'impact', 'read', 'search', 'trace']);
});
