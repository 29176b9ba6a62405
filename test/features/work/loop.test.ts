// From a prompt to a release, with a real git remote and each mock forge.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { failRequest, ME } from '../../platform/forge/tracker.ts';
import { createRepo } from '../../support/repo.ts';
import { runHook } from './hook.ts';
import { FIX, KEY, refsOf, shopOn, shopRepo } from './project.ts';

const statesOf = ({ gates }) => Object.fromEntries(gates.map(({ name, state }) => [name, state]));
const SLOW = 240_000;

describe.each(['github', 'gitlab'])('%s', (kind) => {
  it('goes from a prompt to a release, and the forge alone tells the story', { timeout: SLOW }, async () => {
    const { forge, world, repo, remote, lore } = await shopOn(kind);
    const settings = join(process.env.CODELORE_HOME, 'config/config.json');
    const mirrorPrompts = [`${new URL(forge.url).host}/${world.path}`];
    writeFileSync(settings, JSON.stringify({ ...JSON.parse(readFileSync(settings, 'utf8')), mirrorPrompts }));
    await lore.updateTask({ action: 'create', title: 'cartTotal ignores tax', labels: ['bug', 'P1'] });
    await runHook({ cwd: repo.root, prompt: 'Please look at #1' });
    await vi.waitFor(() => expect(world.find(1).comments).toHaveLength(1), { timeout: 60_000 });

    const { task, related } = await lore.tasks({});
    expect([task.number, related.files[0]]).toEqual([1, expect.stringContaining('cart.js')]);
    await lore.updateTask({ action: 'update', number: 1, assign: 'me' });
    const untouched = [refsOf(remote), refsOf(repo)];
    const blocked = await lore.release({});
    expect(statesOf(blocked)).toEqual({
      tests: 'red',
      clean: 'green',
      secrets: 'green',
      bugs: 'red',
      usability: 'skipped',
    });
    expect([blocked.outcome, world.releases, refsOf(remote), refsOf(repo)]).toEqual(['blocked', [], ...untouched]);

    await lore.edit({ changes: [{ op: 'replace', path: 'cart.js', old: '=> price', text: '=> price * 1.2' }] });
    expect((await lore.run({ tests: 'all' })).ok).toBe(true);
    const commit = repo.commit('Add tax to the total (#1)');
    await lore.updateTask({ action: 'link-commits', number: 1 });
    await lore.updateTask({ action: 'close', number: 1, reason: 'fixed', text: 'The check passes.' });
    world.issue({ title: 'Never mind' });
    await lore.updateTask({ action: 'close', number: 2, reason: 'wont-fix', text: 'Not needed.' });
    await lore.updateTask({ action: 'score', score: 85 });
    world.comment(world.find(3), world.find(3).comments[0].body.replace(' 85 -->', ' 5 -->'), { author: 'visitor' });
    expect(Object.values(statesOf(await lore.gates({})))).toEqual(Array(5).fill('green'));

    expect(await lore.release({})).toMatchObject({ outcome: 'released', tag: 'v1.2.4' });
    expect(remote.git('diff', '--name-only', commit, 'v1.2.4')).toBe('package.json');
    expect(remote.git('show', 'main:package.json')).toContain('"1.2.4"');
    expect(repo.git('rev-parse', 'main', 'v1.2.4')).toBe(remote.git('rev-parse', 'main', 'v1.2.4'));
    expect(repo.git('status', '--porcelain=v2', '--branch')).toBe(`# branch.oid ${commit}\n# branch.head develop`);

    // Someone else, with an empty repository and none of this machine's data.
    const theirs = createRepo({ '../home/config/config.json': readFileSync(settings) });
    theirs.git('remote', 'add', 'origin', `${forge.url}/${world.path}.git`);
    vi.stubEnv('CODELORE_HOME', join(theirs.root, '../home'));
    expect(world.releases).toEqual([{ tag: 'v1.2.4', notes: '## Fixes\n\n- Fixed: cartTotal ignores tax (#1)' }]);
    const reader = await theirs.open();
    expect((await reader.tasks({ number: 1 })).comments.map(({ type, body }) => [type, body])).toEqual([
      ['prompt', '```text\nPlease look at #1\n```'],
      ['status', `Assigned: ${ME}.`],
      ['evidence', `- ${commit} Add tax to the total (#1)`],
      ['close-reason', `Closed as fixed.\n\nThe check passes.\n\n- ${commit} Add tax to the total (#1)`],
    ]);
    expect((await reader.tasks({ view: 'prompts', number: 1 })).prompts).toMatchObject([
      { source: `mirrored by ${ME}` },
    ]);
  });

  it('leaves no half-made release, whichever request fails', { timeout: SLOW }, async () => {
    const { forge, world, repo, remote, lore } = await shopOn(kind);
    repo.commit('Fix', FIX);
    world.change(world.issue({ title: 'Tax' }), { closed: true });
    const before = refsOf(remote);
    // Each run gets one request further, so each also shows that the one before left nothing in its way.
    for (let nth = 1; refsOf(remote) === before; nth++) {
      const fault = failRequest(forge, nth, 'before');
      const outcome = await lore.release({}).then(
        (result) => result.outcome,
        (error) => error.code,
      );
      expect(outcome).toMatch(/^(?:blocked|forge-failed)$/);
      expect(refsOf(remote) === before).toBe(fault.hit.method === 'GET');
    }
    const pushed = refsOf(remote);
    for (const [nth, when] of [
      [1, 'before'],
      [2, 'before'],
      [2, 'after'],
    ]) {
      expect(world.releases).toEqual([]);
      failRequest(forge, nth, when);
      await expect(lore.release({})).rejects.toMatchObject({ code: 'forge-failed' });
    }
    forge.intercept = undefined;
    expect((await lore.release({})).outcome).toBe('nothing-new');
    expect(world.releases).toEqual([{ tag: 'v1.2.4', notes: '## Other changes\n\n- Tax (#1)' }]);
    expect(refsOf(remote)).toBe(pushed);
  });
});

it('is all or nothing when the push is refused, and goes on to a second release', { timeout: SLOW }, async () => {
  const { forge, world, repo, remote, lore } = await shopOn('gitlab');
  repo.commit('Fix', FIX);
  world.change(world.issue({ title: 'Old' }), { closed: true });
  const before = [refsOf(remote), refsOf(repo)];
  expect(await lore.release({ dryRun: true, version: 'major' })).toMatchObject({ outcome: 'previewed', tag: 'v2.0.0' });
  const hook = join(remote.root, 'hooks/update');
  writeFileSync(hook, '#!/bin/sh\ntest "$1" = refs/heads/main\n', { mode: 0o755 });
  await expect(lore.release({})).rejects.toThrow(/git push with origin failed/);
  expect([refsOf(remote), refsOf(repo)]).toEqual(before);
  rmSync(hook);
  forge.intercept = ({ method }) => (method === 'POST' ? 'hang up' : undefined);
  await expect(lore.release({})).rejects.toThrow('v1.2.4 is pushed; run release again');
  forge.intercept = undefined;
  expect((await lore.release({})).outcome).toBe('resumed');
  expect(world.releases).toEqual([{ tag: 'v1.2.4', notes: '## Other changes\n\n- Old (#1)' }]);

  // The line beside the version changes, over which a merge of texts would conflict.
  repo.commit('Describe', { 'package.json': repo.read('package.json').replace('A shop', 'The shop') });
  world.change(world.issue({ title: 'Ask @all [here](x)', labels: ['enhancement'] }), { closed: true });
  await expect(lore.release({ version: '1.0.0' })).rejects.toThrow(/higher version/);
  expect(await lore.release({})).toMatchObject({
    tag: 'v1.3.0',
    notes: '## Features\n\n- Ask @&#8203;all \\[here\\](x) (#2)',
  });
  expect(JSON.parse(remote.git('show', 'main:package.json'))).toEqual({ version: '1.3.0', description: 'The shop' });

  repo.git('switch', '--quiet', 'main');
  repo.commit('Hotfix', { 'hot.js': '' });
  repo.git('push', '--quiet', 'origin', 'main');
  await expect(lore.release({})).rejects.toThrow(/not on develop\. Run `git switch develop`/);
  repo.git('switch', '--quiet', 'develop');
  repo.commit('More');
  await expect(lore.release({})).rejects.toThrow(/main has changes that develop lacks/);
});

it('works without a forge, and finds a secret that a later commit took out', { timeout: SLOW }, async () => {
  const repo = shopRepo();
  const lore = await repo.open();
  const leak = repo.commit('Fix', { ...FIX, 'old key.js': `const token = '${KEY}';\n` });
  repo.remove('old key.js');
  repo.commit('Tidy', { 'test/key.js': `const token = '${KEY}';\n` });
  repo.write({ 'draft.txt': '' });
  const { gates } = await lore.gates({});
  expect(statesOf({ gates })).toEqual({
    tests: 'green',
    clean: 'red',
    secrets: 'red',
    bugs: 'skipped',
    usability: 'skipped',
  });
  expect(gates[2].detail).toContain(`test/key.js:1, old key.js in commit:${leak.slice(0, 7)}`);
  repo.commit('Allow', { 'codelore.json': '{"release": {"sampleSecrets": ["test/**", "old key.js"]}}' });

  await expect(lore.release({ version: '1.2.0' })).rejects.toThrow('The manifest is at 1.2.3 already');
  const { call } = await repo.mcp(['--allow-release']);
  const waiting = await call('release', { version: '2.0.0' }).catch(({ message }) => message);
  expect(waiting).toMatch(/^approval-needed: Release v2\.0\.0 waits for the user's approval/);
  expect(repo.git('tag')).toBe('');
  expect((await lore.release({ version: '2.0.0' })).notes).toBe('## Changes\n\n- Fix\n- Tidy\n- Allow');
  expect(repo.git('describe', 'main')).toBe('v2.0.0');
});

it('raises the version in each manifest and lock file, and changes no other byte', async () => {
  const { versionFiles, withVersion } = await import('../../../src/features/work/release/version-files.ts');
  const filesAt = (v) => ({
    'package.json': `\ufeff{\r\n\t"name": "é", "engines": {"version": "1.0.0"}, "version": "${v}"}`,
    'pyproject.toml': `[tool.x]\r\nversion = "1.0.0"\r\n[project] # é\r\nname = "My_Shop"\r\nversion = '${v}'\r\n`,
    VERSION: `v${v}\n`,
    'package-lock.json': `{"version":"${v}","packages":{"":{"version":"${v}"},"a":{"version":"1.0.0"}}}`,
    'uv.lock': `version = 1\n[[package]]\nname = "a"\nversion = "1.0.0"\n[[package]]\nname = "my-shop"\nversion = "${v}"\n`,
  });
  const files = await versionFiles(createRepo(filesAt('1.0.0')).root, 'HEAD');
  expect(Object.fromEntries(files.map((file) => [file.path, `${withVersion(file, '1.10.0')}`]))).toEqual(
    filesAt('1.10.0'),
  );
});

it('refuses to release a password that only an unpublished commit holds', { timeout: SLOW }, async () => {
  const repo = shopRepo();
  const lore = await repo.open();
  const password = ['Zk8v', 'Q2mL', 'x7Rw'].join('');
  const leak = repo.commit('Connect', { ...FIX, 'db.js': `exports.db = { password: '${password}' };\n` });
  repo.commit('Read it from the environment', { 'db.js': 'exports.db = { password: process.env.DB_PASSWORD };\n' });
  const { ready, gates } = await lore.gates({});
  expect([ready, gates.filter(({ state }) => state === 'red')]).toEqual([
    false,
    [{ name: 'secrets', state: 'red', detail: expect.stringContaining(`db.js in commit:${leak.slice(0, 7)}`) }],
  ]);
  const refs = refsOf(repo);
  const refusal = await lore.release({});
  expect(refusal.outcome).toBe('blocked');
  expect(JSON.stringify(refusal)).not.toContain(password);
  expect(refsOf(repo)).toBe(refs);
});
