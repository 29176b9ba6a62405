// Running commands, and approving what agents ask for.
import { approve } from './approve.ts';
import { run } from './run.ts';

export const commandsOperations = { run, approve };
