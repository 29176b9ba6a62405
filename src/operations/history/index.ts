// The history operations.
import { git } from './git.ts';
import { why } from './why.ts';

export const historyOperations = { why, git };
