// Each connection has its own active session and its own last edit, whichever way it comes in.
import { expect, it, onTestFinished } from 'vitest';
import { startServer, TOKEN } from '../../interfaces/http/server.ts';
import { createRepo } from '../../support/repo.ts';
import { project, write } from './support.ts';

const FLAGS = ['--approval', 'never'];

async function serve(root) {
  const server = await startServer(root, FLAGS);
  onTestFinished(() => server.stop());
  return server;
}

/** Each gives a function that opens a connection. A connection's calls give text, and throw an error's. */
const WAYS = {
  stdio: (repo) => async () => (await repo.mcp(FLAGS)).call,
  library: (repo) => async () => {
    const lore = await repo.open();
    return async (tool, input) => JSON.stringify(await lore[tool](input));
  },
  async 'HTTP MCP'(repo) {
    const server = await serve(repo.root);
    return async () => {
      const client = await server.mcp();
      return async (name, input) => {
        const { content, isError } = await client.callTool({ name, arguments: input });
        if (isError) throw new Error(content[0].text);
        return content[0].text;
      };
    };
  },
  async REST(repo) {
    const server = await serve(repo.root);
    return (name) => async (tool, json) => {
      const { status, text } = await server.send(`/api/${tool}`, {
        json,
        token: TOKEN,
        headers: { 'codelore-connection': name },
      });
      if (status !== 200) throw new Error(text);
      return text;
    };
  },
  'named commands': (repo) => (name) => async (tool, input) => {
    const options = { input: JSON.stringify(input), env: { CODELORE_CONNECTION: name } };
    const { status, stdout, stderr } = await repo.cli([tool, '--input', '-'], options);
    if (status !== 0) throw new Error(stderr);
    return stdout;
  },
};

it.each(Object.keys(WAYS))('keeps two agents apart over %s', async (way) => {
  const repo = createRepo();
  const connect = await WAYS[way](repo);
  const [a, b] = [await connect('a'), await connect('b')];
  const add = (agent, path) => agent('edit', { changes: [write(path, 'x\n')] });
  const files = () => repo.git('ls-files', '--others').split('\n').join(' ');
  await add(a, 'a1');
  await add(b, 'b1');
  await a('session', { action: 'undo' });
  await expect(a('session', { action: 'undo' })).rejects.toThrow(/no edit left.*checkpoint 2/);
  await a('session', { action: 'start', name: 'of-a' });
  await b('session', { action: 'start', name: 'of-b' });
  expect([await add(a, 'a2'), await add(b, 'b2')]).toEqual([
    expect.stringContaining('of-a'),
    expect.stringContaining('of-b'),
  ]);
  await a('session', { action: 'switch', name: 'main' });
  expect(files()).toBe('b1 b2');
});

it("lets an agent discard only its own edits in the shared session, and the user undo anyone's", async () => {
  const repo = await project({});
  const [a, b] = [await repo.mcp(FLAGS), await repo.mcp(FLAGS)];
  await a.call('edit', { changes: [write('a', 'x\n')] });
  await b.call('edit', { changes: [write('b', 'x\n')] });
  await expect(repo.session('undo')).rejects.toThrow(/checkpoint 2 \(test\)/);
  expect(await a.call('session', { action: 'end', discard: true })).toContain('stays open for the others');
  expect(Object.keys(repo.state())).toEqual(['b']);
  expect((await repo.cli(['undo'])).stdout).toContain('Undid checkpoint 2 (by test)');
});

it("carries the user's session and last edit from one command, or one closed library handle, to the next", async () => {
  const repo = await project({});
  await repo.cli(['session', 'start', 'mine']);
  await repo.session('start', { name: 'script' });
  expect((await repo.cli(['edit', JSON.stringify(write('user', 'x'))])).stdout).toContain('in session mine');
  await repo.edit(write('script', 'x'));
  await repo.cli(['undo']);
  expect(Object.keys(repo.state())).toEqual(['script']);
  await repo.lore.close();
  const next = await repo.open();
  expect((await next.session({})).session.name).toBe('script');
  await next.session({ action: 'undo' });
  expect(repo.state()).toEqual({});
});
