// The memory operations.
import { memory } from './memory.ts';
import { remember } from './remember.ts';

export const memoryOperations = { remember, memory };
