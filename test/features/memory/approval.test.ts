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
