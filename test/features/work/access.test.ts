// Remotes that git rewrites, and tokens that may read only a part.
import { expect, it } from 'vitest';
import { repoOn } from '../../platform/forge/server.ts';
import { ME, startTracker } from '../../platform/forge/tracker.ts';
import { FIX, shopOn } from './project.ts';

it('holds the bug gate when an insteadOf rule sends the remote to a mirror', { timeout: 120_000 }, async () => {
  const { world, repo, remote, lore } = await shopOn('gitlab');
  const address = repo.git('config', 'remote.origin.url');
  repo.git('config', '--unset', 'remote.origin.pushurl');
  repo.git('config', `url.${remote.root}.insteadOf`, address);
  repo.commit('Fix', FIX);
  world.issue({ labels: ['bug', 'P0'] });
  const { outcome, gates } = await lore.release({});
  expect([outcome, remote.git('tag')]).toEqual(['blocked', '']);
  expect(gates.filter(({ state }) => state === 'red')).toMatchObject([
    { name: 'bugs', detail: 'open and blocking: issue:1' },
  ]);

  repo.git('config', 'remote.origin.url', 'short:shop.git');
  repo.git('config', `url.${address.replace('shop.git', '')}.insteadOf`, 'short:');
  expect((await lore.tasks({ view: 'board' })).total).toBe(1);
});

it('shows what it can when GitHub refuses check runs and permissions', { timeout: 120_000 }, async () => {
  const forge = await startTracker('github');
  const lore = await repoOn(forge).open();
  forge.world.issue({ author: 'visitor', labels: ['bug', 'P0'] });
  forge.world.issue({ author: ME });
  forge.world.pull({ conflicting: true, failing: true });
  forge.intercept = ({ path }) =>
    /\/(?:check-runs|permission)$/.test(path)
      ? { status: 403, body: { message: 'Resource not accessible' } }
      : undefined;
  const next = await lore.tasks({});
  expect(next).toMatchObject({ task: { number: 2 }, tasks: [{ number: 1 }] });
  expect(next.gaps[0].message).toContain('may not ask who has write access');
  const gaps = [{ message: expect.stringContaining('may not read all checks of pr:3') }];
  expect(await lore.tasks({ view: 'blockers' })).toMatchObject({
    tasks: [{ problem: 'conflicts with its base' }],
    gaps,
  });
  expect(await lore.tasks({ view: 'pr', number: 3 })).toMatchObject({ task: { number: 3 }, gaps });
});
