// The forge operations.
import { credentials } from './credentials.ts';
import { enrich } from './enrich.ts';
import { sync } from './sync.ts';

export const forgeOperations = { sync, enrich, credentials };
