// The work operations.
import { tasks } from './tasks.ts';
import { updateTask } from './update-task.ts';

export const workOperations = { tasks, updateTask };
