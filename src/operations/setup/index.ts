// The operations for setting up and sharing.
import { attach } from './attach.ts';
import { config } from './config.ts';
import { doctor } from './doctor.ts';
import { init } from './init.ts';
import { join } from './join.ts';
import { exportArchive, publish } from './publish.ts';
import { purge } from './purge.ts';
import { setup } from './setup.ts';
import { tokens } from './tokens.ts';

export const setupOperations = {
  setup,
  doctor,
  init,
  config,
  tokens,
  export: exportArchive,
  publish,
  join,
  attach,
  purge,
};
