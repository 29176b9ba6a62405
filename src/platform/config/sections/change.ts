// Settings for what agents may do. The repository's can only narrow the user's.
import { z } from 'zod';
import { APPROVALS, PERMISSIONS } from '../../../core/caller.ts';

const permission = z.enum(PERMISSIONS).describe('Whether agents get the reading tools, the changing ones or both');
const approval = z.enum(APPROVALS).describe("Which of an agent's changes and commands wait for the user");
const programs = z.array(z.string().regex(/^\w[\w.+-]*$/, 'give a program\'s name alone, such as "bazel"')).default([]);
const deny = programs.describe('Programs that `run` refuses although they are on its list');

export const user = {
  permission: permission.default('both'),
  approval: approval.default('always'),
  notifications: z
    .boolean()
    .default(true)
    .describe('Show a desktop notification when a request is waiting and the client could not ask you'),
  commands: z
    .strictObject({
      allow: programs.describe('Further programs that `run` may start, with any arguments'),
      deny,
      env: z.array(z.string().min(1)).default([]).describe('Further environment variables that commands receive'),
    })
    .prefault({})
    .describe('What `run` may start'),
};

export const project = {
  permission: permission.optional(),
  approval: approval.optional(),
  // Other keys are kept only to be reported as ignored.
  commands: z.looseObject({ deny }).prefault({}).describe('What `run` may not start'),
};
