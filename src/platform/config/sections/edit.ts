// Settings for edits and their checkpoints.
import { z } from 'zod';

const formatEdits = z
  .boolean()
  .default(true)
  .describe("Whether `edit` runs the project's installed formatter. Either settings file can turn it off");

export const user = {
  formatEdits,
  checkpointMegabytes: z.number().positive().default(500).describe('Size limit for the checkpoints of one root'),
  checkpointDays: z.number().positive().default(30).describe('How long the checkpoints of an ended session are kept'),
};
export const project = { formatEdits };
