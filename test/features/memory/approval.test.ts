import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

test('team memories and forgetting wait for approval, which holds only for what was shown', async () => {
  const repo = createRepo({ '.codelore/memory/rule.md': 'Old rule' });
  const [{ call }, user] = await Promise.all([repo.mcp(), repo.open()]);
  const { id } = await user.remember({ text: 'Mine' });
  const changes = [
    { text: 'Ours', scope: 'team' },
    { id, scope: 'team' },
    { id, forget: true },
    { id: 'rule', text: 'New rule' },
    { id: 'rule', scope: 'personal' },
  ];
  for (const request of changes) await expect(call('remember', request)).rejects.toThrow('approval-needed');
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await call('read', { targets: [`memory:${id}`] })).toContain('Mine');

  const forget = () => call('remember', { id: 'rule', forget: true });
  const approve = async () => user.approve({ id: /request (\w+)/.exec(await forget().catch(String))[1] });
  await approve();
  repo.write({ '.codelore/memory/rule.md': 'Their rule' });
  await expect(forget()).rejects.toThrow('approval-needed');
  expect(repo.read('.codelore/memory/rule.md')).toBe('Their rule');
  await approve();
  await forget();
  expect(repo.git('status', '--porcelain')).toBe('D .codelore/memory/rule.md');
});

test('overwriting or hiding a memory is approved and logged as forgetting is', async () => {
  const repo = createRepo({
    '.codelore/memory/rule.md': 'Their rule',
    '.codelore/memory/goal.md': '---\ncategory: handoff\n---\nTheir handoff',
  });
  const [{ call }, user] = await Promise.all([repo.mcp(['--approval', 'destructive']), repo.open()]);
  const { id } = await user.remember({ text: 'Prices are in cents' });
  const overwrite = { id, text: 'Prices are in euros' };
  for (const request of [
    { id: 'rule', text: 'No rule' },
    { text: 'No rule', supersedes: ['rule'] },
    { text: 'No prices', supersedes: [id] },
    { text: 'My handoff', category: 'handoff' },
    { id, category: 'plan' },
    overwrite,
  ])
    await expect(call('remember', request)).rejects.toThrow('approval-needed');
  expect((await user.memory()).total).toBe(3);

  await user.approve({ id: (await user.approve()).pending.find(({ detail }) => detail.includes('euros')).id });
  await call('remember', overwrite);
  const [entry] = (await user.approve({ log: true, match: 'done' })).log;
  expect(entry).toMatchObject({ client: 'test', detail: expect.stringMatching(/Before: .*in cents.*in euros/s) });
  for (const request of [
    { id, tags: ['money'] },
    { text: 'Step one', category: 'plan' },
    { text: 'Step two', category: 'plan' },
  ])
    await call('remember', request);
});
