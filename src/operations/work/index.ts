// The work operations.
import { prompt } from './prompt.ts';
import { gates, release } from './release.ts';
import { launches, start } from './start.ts';
import { tasks } from './tasks.ts';
import { updateTask } from './update-task.ts';

export const workOperations = { tasks, updateTask, gates, release, start, launches, prompt };
