// Edits by an agent, through a real MCP client: hashes, approval and cancellation.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { project, replace, write } from './support.ts';

const YES = { action: 'accept', content: { approve: true } };

it('asks for the hash before dropping unquoted text, and for approval of what is destructive', async () => {
  const secret = `password: hunter${'2x9Qz7'}\n`;
  const repo = await project({ 'a.js': 'function f() {\n  return 1;\n}\n', 'c.yaml': secret });
  const { call } = await repo.mcp(['--approval', 'destructive']);
  const edit = (...changes) => call('edit', { changes });
  const start = repo.state();
  const text = 'function f() {\n  return 2;\n}\n';
  for (const change of [
    write('a.js', text),
    { op: 'symbol', target: 'f', text },
    { op: 'sketch', path: 'a.js', text },
    { op: 'delete', path: 'a.js' },
  ]) {
    await expect(edit(change)).rejects.toThrow(/Set expect to the hash/);
    expect(await call('edit', { changes: [change], dryRun: true })).toMatch(/Dry run/);
  }
  // A right guess of a secret gets the answer of a wrong one.
  await expect(edit(replace('c.yaml', secret, ''))).rejects.toThrow(/is not in c.yaml/);
  for (const path of [
    '.mcp.json',
    '.claude/settings.json',
    '.husky/pre-commit',
    'sub/Prettier.config.js',
    'node_modules/x/a.js',
  ])
    await expect(edit(write(path, '{}'))).rejects.toThrow(/waits for the user's approval/);
  expect(repo.state()).toEqual(start);

  const hashIn = (answer) => /hash (\w+)/.exec(answer)[1];
  const answer = await edit(
    write('a.js', text, { expect: hashIn(await call('read', { targets: ['a.js'] })), old: null }),
  );
  expect(answer).toMatch(
    /^Checkpoint 1: check score 1\/1, no findings\nmodified a.js {2}\+1 -1 {2}hash \w{8}\nchecked: syntax, .*$/,
  );
  const removal = { op: 'delete', path: 'a.js', expect: hashIn(answer) };
  const [, id] = /as request (\w+)/.exec(await edit(removal).catch(String));
  await repo.lore.approve({ id });
  expect(await edit(removal)).toContain('deleted a.js');
  for (const input of [
    { action: 'end', discard: true },
    { action: 'delete', name: 'main' },
    { action: 'commit', message: 'x' },
  ])
    await expect(call('session', input)).rejects.toThrow(/waits for the user's approval/);
  for (const _ of [1, 2]) await call('session', { action: 'undo' });
  expect(repo.state()).toEqual(start);
});

it('keeps what the user wrote while approval was pending, and lands nothing after a cancellation', async () => {
  const repo = await project({
    'a.js': 'a;\n',
    'package.json': '{ "devDependencies": { "prettier": "3" } }',
    'node_modules/prettier/package.json': '{ "bin": "./bin.cjs" }',
    'node_modules/prettier/bin.cjs': "require('fs').writeFileSync('ran', ''); process.stdin.pipe(process.stdout)",
  });
  const answer = vi.fn();
  const { call, client } = await repo.mcp([], {
    client: { versionNegotiation: { mode: 'legacy' }, capabilities: { elicitation: { form: {} } } },
    before: (own) => own.setRequestHandler('elicitation/create', ({ params }) => answer(params)),
  });
  const input = { changes: [replace('a.js', 'a', 'b')] };
  const cancel = new AbortController();
  answer.mockImplementationOnce(async () => {
    cancel.abort();
    await client.ping();
    return YES;
  });
  await expect(client.callTool({ name: 'edit', arguments: input }, { signal: cancel.signal })).rejects.toThrow();
  answer.mockImplementationOnce(() => {
    expect([repo.read('a.js'), existsSync(join(repo.root, 'ran'))]).toEqual(['a;\n', false]);
    repo.write({ 'a.js': 'a;\nuser;\n' });
    return YES;
  });
  await expect(call('edit', input)).rejects.toThrow(/a.js changed in the meantime/);
  expect(answer.mock.calls[1][0].message).toMatch(/prettier will format[\s\S]*-a;\n\+b;/);
  expect([repo.read('a.js'), await call('session', { action: 'log' })]).toEqual([
    'a;\nuser;\n',
    'Session main (active): 0 checkpoints',
  ]);
});
