// An edit that waits for the user holds up no other.
import { expect, it, vi } from 'vitest';
import { editFiles } from '../../../src/features/edit/edit.ts';
import { projectAt } from '../../support/project.ts';
import { createRepo } from '../../support/repo.ts';
import { write } from './support.ts';

// A turn also ends after some seconds. Here it does not, so that only the question can end it.
vi.mock('node:timers/promises', async (original) => {
  const real = await original();
  const setTimeout = (time, value, options) =>
    options?.ref === false ? new Promise(() => {}) : real.setTimeout(time, value, options);
  return { ...real, setTimeout };
});

it('lets later edits pass one that waits for approval, whose request shows its purpose', async () => {
  const repo = createRepo({ 'a.txt': 'a\n' });
  const project = await projectAt(repo.root);
  const own = { via: 'library', signal: project.signal, maxWaitMs: 0, progress() {} };
  const asked = [];
  const asker = { way: 'terminal', ask: (question) => new Promise((answer) => asked.push({ question, answer })) };
  const agent = { ...own, via: 'mcp', caller: { id: 'agent', name: 'agent', approval: 'always', asker } };

  const waiting = editFiles(project, { changes: [write('b.txt', 'b\n')], purpose: 'Add the\nsecond file' }, agent);
  expect(await editFiles(project, { changes: [write('c.txt', 'c\n')] }, own)).toMatchObject({ checkpoint: 1 });
  const [{ question, answer }] = asked;
  expect(question.detail).toMatch(/^Stated purpose: Add the.{1,3}second file\n.*\+b/s);
  answer('yes');
  expect(await waiting).toMatchObject({ checkpoint: 2 });
  expect([repo.read('b.txt'), repo.read('c.txt')]).toEqual(['b\n', 'c\n']);
});
