// How work reaches the main branch: from the work branch, past the guard, and through a pull request.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { setVariables } from '../../platform/forge/server.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';
import { useHome } from '../setup/home.ts';
import { FIX, shopOn } from './project.ts';

const SLOW = { timeout: 300_000 };

it('lets an agent start the work branch and commit named files, under approval', SLOW, async () => {
  const repo = createRepo({ 'a.js': '', 'deps.lock': '1\n' });
  repo.git('config', 'user.name', 'Test');
  repo.git('config', 'user.email', 'test@example.com');
  const [lore, { call }] = [await repo.open(), await repo.mcp()];
  const approved = async (input) => {
    const before = repo.git('for-each-ref');
    const [, id] = /as request (\w+)/.exec(await call('session', input).catch(({ message }) => message));
    expect(repo.git('for-each-ref')).toBe(before);
    await lore.approve({ id });
    return call('session', input);
  };
  expect(await approved({ action: 'branch' })).toBe('Started branch develop from main.');
  expect(await call('session', { action: 'branch' })).toBe('Already on branch develop.');
  repo.write({ 'deps.lock': '2\n', 'a.js': 'mine', 'new.js': '', '.env': 'A=1' });
  await approved({ action: 'commit', message: 'Update', paths: ['deps.lock', './new.js'] });
  expect(repo.git('diff', '--name-only', 'main', 'develop')).toBe('deps.lock\nnew.js');
  for (const path of ['.env', '../outside', 'deps.lock', '.'])
    await expect(lore.session({ action: 'commit', message: 'No', paths: [path] })).rejects.toThrow();
  for (const name of ['-f', '@{-1}', 'a..b'])
    await expect(lore.session({ action: 'branch', name })).rejects.toMatchObject({ code: 'invalid-input' });

  repo.git('remote', 'add', 'origin', 'unused');
  repo.git('update-ref', 'refs/remotes/origin/next', 'main');
  expect((await lore.session({ action: 'branch', name: 'next' })).summary).toBe(
    'Started branch next from origin/next.',
  );
  expect([repo.read('deps.lock'), repo.read('a.js')]).toEqual(['1\n', 'mine']);
});

it('guards the main branch, keeps the hook that was there, and lets a release through', SLOW, async () => {
  const { PATH } = process.env;
  useHome({});
  setVariables({ PATH });
  const { repo, remote, lore } = await shopOn('gitlab');
  const theirs = '#!/bin/sh\ncat > .git/pushed\n';
  writeFileSync(join(repo.root, '.git/hooks/pre-push'), theirs, { mode: 0o755 });
  const setUp = (request) => lore.setup({ client: ['cursor'], skills: 'no', yes: true, ...request });
  await setUp({ guardMain: true });
  expect((await setUp({ guardMain: true })).outcome).toBe('unchanged');
  repo.commit('Fix', FIX);
  expect(() => repo.git('push', 'origin', 'develop:main')).toThrow('takes only releases');
  repo.git('push', 'origin', 'develop');
  expect(repo.read('.git/pushed')).toMatch(/^refs\/heads\/develop \w+ refs\/heads\/develop 0+\n$/);
  expect((await lore.release({})).outcome).toBe('released');
  expect(remote.git('describe', 'main')).toBe('v1.2.4');
  repo.git('switch', 'main');
  expect(() => repo.commit('Directly')).toThrow('takes only releases');

  await setUp({ remove: true });
  expect([repo.read('.git/hooks/pre-push'), existsSync(join(repo.root, '.git/hooks/pre-commit'))]).toEqual([
    theirs,
    false,
  ]);
});

it.each(['Husky', 'a folder of the project', 'a shared folder'])(
  'guards it with the hooks of %s',
  SLOW,
  async (kind) => {
    const { PATH } = process.env;
    useHome({});
    setVariables({ PATH });
    const { repo, lore } = await shopOn('gitlab');
    const folder = { Husky: '.husky/_', 'a folder of the project': '.githooks' }[kind] ?? tempFolder();
    const writeHooks = (text) => {
      mkdirSync(resolve(repo.root, folder), { recursive: true });
      for (const name of ['pre-commit', 'pre-push'])
        writeFileSync(resolve(repo.root, folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    };
    const theirs = 'cat > .git/pushed\n';
    if (kind === 'Husky') {
      writeHooks('hook=.husky/$(basename "$0"); [ ! -f "$hook" ] || sh -e "$hook" "$@"');
      repo.write({ '.husky/_/h': '', '.husky/_/.gitignore': '*', '.husky/pre-push': theirs });
    } else writeHooks(theirs);
    repo.git('config', 'core.hooksPath', folder);
    const setUp = (request) => lore.setup({ client: ['cursor'], skills: 'no', yes: true, guardMain: true, ...request });
    const { gaps } = await setUp();
    if (kind === 'a shared folder') writeHooks(`${gaps[0].message.split('\n')[1]}\n${theirs}`);
    expect(await setUp()).toMatchObject({ outcome: 'unchanged', gaps: [] });
    repo.commit('Fix', FIX);
    expect(() => repo.git('push', 'origin', 'develop:main')).toThrow('takes only releases');
    repo.git('push', 'origin', 'develop');
    expect(repo.read('.git/pushed')).toContain('refs/heads/develop');
    repo.git('switch', '--force-create', 'main');
    expect(() => repo.commit('Directly')).toThrow('takes only releases');

    await setUp({ remove: true });
    repo.commit('Directly');
    if (kind === 'Husky') expect(repo.read('.husky/pre-push')).toBe(theirs);
  },
);

it.each([
  ['github', 'merge', 'Changes must be made through a pull request.'],
  ['gitlab', 'squash', 'GitLab: You are not allowed to push code to protected branches on this project.'],
])('releases through a pull request on %s, with a %s', SLOW, async (kind, method, refusal) => {
  const { world, repo, remote, lore } = await shopOn(kind);
  const hook = `#!/bin/sh\n[ "$1" != refs/heads/main ] || { echo "${refusal}"; exit 1; }\n`;
  writeFileSync(join(remote.root, 'hooks/update'), hook, { mode: 0o755 });
  repo.commit('Fix', FIX);
  for (const _ of [1, 2])
    expect(await lore.release({ version: 'major' })).toMatchObject({ outcome: 'pull-request', tag: 'v2.0.0' });
  expect([remote.git('tag'), repo.git('tag'), world.releases]).toEqual(['', '', []]);
  expect(world.items).toMatchObject([{ title: 'Release v2.0.0', into: 'main' }]);

  const [pull] = world.items;
  const parents = ['-p', 'main', ...(method === 'merge' ? ['-p', pull.branch] : [])];
  const merged = remote.git('commit-tree', `${pull.branch}^{tree}`, ...parents, '-m', pull.title);
  remote.git('update-ref', 'refs/heads/main', merged);
  remote.git('branch', '-D', pull.branch);
  pull.state = 'merged';
  const bug = world.issue({ labels: ['bug', 'P1'] });
  expect((await lore.release({})).outcome).toBe('blocked');
  world.remove(bug);
  expect(await lore.release({})).toMatchObject({ outcome: 'released', tag: 'v2.0.0' });
  expect(remote.git('rev-parse', 'v2.0.0^{commit}')).toBe(merged);
  expect(world.releases).toEqual([{ tag: 'v2.0.0', notes: '## Changes\n\n- Fix' }]);
  expect((await lore.release({})).outcome).toBe('nothing-new');

  repo.commit('More', { 'more.js': '' });
  expect(await lore.release({})).toMatchObject({
    outcome: 'pull-request',
    tag: 'v2.0.1',
    notes: '## Changes\n\n- More',
  });
});
