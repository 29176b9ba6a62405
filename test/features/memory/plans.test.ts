// Each branch has its own plan and handoff.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';

const briefOf = async (repo) => (await repo.cli(['brief'])).stdout;

test.each(['plan', 'handoff'])('a %s supersedes only that of its own branch', async (category) => {
  const repo = createRepo({ 'a.ts': 'a' });
  const lore = await repo.open();
  const first = await lore.remember({ text: 'Ship the cart', category });
  const worktree = repoAt(join(tempFolder(), 'other'));
  repo.git('worktree', 'add', '--quiet', '--detach', worktree.root);
  repo.git('switch', '--quiet', '--create', 'fix');
  expect(await briefOf(repo)).toContain(`On other branches: memory:${first.id} (${category}, main)`);
  const second = await lore.remember({ text: 'Mend the login', category });
  const other = await worktree.open();
  expect([second.superseded, (await other.remember({ text: 'Try a rewrite', category })).superseded]).toEqual([[], []]);
  expect((await lore.remember({ text: 'Mend the logout', category })).superseded).toEqual([second.id]);

  repo.git('switch', '--quiet', 'main');
  const handoff = (await lore.handoff({ dryRun: true })).text;
  expect(handoff).toContain('Ship the cart');
  expect(handoff).not.toMatch(/Mend|rewrite/);
  expect((await other.handoff({ dryRun: true })).text).toContain('Try a rewrite');
  expect((await repo.cli(['memory'])).stdout).toMatch(/for branch fix.*\n> Mend the logout/);
});

test('a plan without a branch holds wherever there is no other, and a rebase keeps the plan', async () => {
  const repo = createRepo({
    '.codelore/memory/goal.md': '---\ncategory: plan\nupdated: 2099-01-01\n---\nFor everyone',
    a: '0',
  });
  const lore = await repo.open();
  const plan = async () => /## Plan\n\n(.*)/.exec((await lore.handoff({ dryRun: true })).text)[1];
  repo.git('switch', '--quiet', '--create', 'fix');
  await lore.remember({ text: 'For the fix', category: 'plan' });
  repo.commit('Ours', { a: '1' });
  repo.git('switch', '--quiet', 'main');
  repo.commit('Theirs', { a: '2' });
  expect(await plan()).toBe('For everyone');
  expect(() => repo.git('rebase', 'main', 'fix')).toThrow();
  expect(await plan()).toBe('For the fix');
});

test('tagging, confirming or correcting a superseded plan leaves it superseded', async () => {
  const repo = createRepo({ 'a.ts': 'export const a = 1;\n' });
  const lore = await repo.open();
  const old = await lore.remember({ text: 'First plan', category: 'plan', about: ['a.ts'] });
  const current = await lore.remember({ text: 'Second plan', category: 'plan' });
  repo.write({ 'a.ts': 'export const a = 2;\n' });
  for (const change of [{ tags: ['done'] }, {}, { text: 'First plan, corrected' }, { category: 'plan' }]) {
    await lore.remember({ id: old.id, ...change });
    expect((await lore.memory()).memories.map(({ id }) => id)).toEqual([current.id]);
  }
  expect((await lore.memory({ id: old.id })).memories).toMatchObject([{ tags: ['done'], stale: false }]);
});
