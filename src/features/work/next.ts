// The next task from the cache alone.
import type { ForgeRemote } from '../../platform/forge/remote.ts';
import type { Project } from '../../project/project.ts';
import { ageOf, cachedTracker } from './cached.ts';
import { tasksAmong, trustedTasks } from './queue.ts';

/** Throws if the issues were never fetched. */
export async function cachedNextTask(
  project: Project,
  remote: ForgeRemote,
): Promise<{ number: number; title: string; age: string } | undefined> {
  const tracker = cachedTracker(project, remote);
  const [task] = (await trustedTasks(tracker, tasksAmong(await tracker.openIssues()), 1)).vetted;
  return task && { number: task.number, title: task.title, age: ageOf(tracker.stale?.since ?? Date.now()) };
}
