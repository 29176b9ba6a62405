// Fills a repository's store without a forge.
import { onTestFinished } from 'vitest';
import { saveDiscussion } from '../../../src/features/discussions/save.ts';
import { writeStore } from '../../../src/features/discussions/store.ts';
import { openProject } from '../../../src/project/project.ts';

const AT = '2024-03-01T00:00:00.000Z';

export const CALL = { via: 'library', signal: new AbortController().signal, maxWaitMs: 0, progress() {} };

export function comment(id, body, fields = {}) {
  return { id: `${id}`, author: 'reviewer', body, createdAt: AT, updatedAt: AT, ...fields };
}

export function issue(number, title, body = '', fields = {}) {
  const url = `https://github.com/acme/shop/issues/${number}`;
  const rest = { author: 'author', state: 'closed', labels: [], url, createdAt: AT, updatedAt: AT, comments: [] };
  return { kind: 'issue', number, title, body, ...rest, ...fields };
}

export function pull(number, title, body, links = {}, fields = {}) {
  const url = `https://github.com/acme/shop/pull/${number}`;
  return issue(number, title, body, { kind: 'pr', state: 'merged', url, pull: { mergedAt: AT, ...links }, ...fields });
}

export async function seed(root, discussions) {
  const project = await openProject(root);
  onTestFinished(() => project.close());
  await writeStore(project, (store) => {
    store.setState('origin', { kind: 'github', host: 'github.com', path: 'acme/shop', id: 77 });
    for (const discussion of discussions) saveDiscussion(store, discussion, AT);
  });
  return project;
}
