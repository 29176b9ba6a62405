// A project from the source, for tests that call below the operations.
import { onTestFinished } from 'vitest';
import { openProject } from '../../src/project/project.ts';

export async function projectAt(root) {
  const project = await openProject(root);
  onTestFinished(() => project.close());
  return project;
}
