import { expect, onTestFinished, test, vi } from 'vitest';
import { remember } from '../../src/memory/remember.ts';
import { loadMemories } from '../../src/memory/store.ts';
import { authorise } from '../../src/policy/authorise.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo } from '../support/repo.ts';

// Stands in for the user's answer.
vi.mock('../../src/policy/authorise.ts', async (original) => ({ ...(await original()), authorise: vi.fn() }));

test('team memories and forgetting wait for approval, which holds only for what was shown', async () => {
  const repo = createRepo({ '.codelore/memory/rule.md': 'Old rule' });
  const project = await openProject(repo.root);
  onTestFinished(() => project.close());
  const call = { via: 'library', signal: project.signal, patience: 0, progress() {} } as const;
  vi.mocked(authorise).mockRejectedValue(new Error('Declined'));
  const { id } = await remember(project, { text: 'Mine' }, call);
  const changes = [
    { text: 'Ours', scope: 'team' },
    { id, scope: 'team' },
    { id, forget: true },
    { id: 'rule', text: 'New rule' },
    { id: 'rule', scope: 'personal' },
  ];
  for (const request of changes) await expect(remember(project, request, call)).rejects.toThrow('Declined');
  const { memories } = await loadMemories(project);
  expect(memories.map(({ scope, text }) => `${scope} ${text}`)).toEqual(['personal Mine', 'team Old rule']);

  vi.mocked(authorise).mockImplementation(async () => repo.write({ '.codelore/memory/rule.md': 'Their rule' }));
  await expect(remember(project, { id: 'rule', forget: true }, call)).rejects.toMatchObject({ code: 'conflict' });
  expect(repo.read('.codelore/memory/rule.md')).toBe('Their rule');
});
