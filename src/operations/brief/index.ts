// The brief operations.
import { brief } from './brief.ts';
import { handoff } from './handoff.ts';

export const briefOperations = { brief, handoff };
