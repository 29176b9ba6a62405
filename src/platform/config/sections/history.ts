// Settings for history.
import { z } from 'zod';

const designRecords = z
  .boolean()
  .default(true)
  .describe('Whether `why` and `brief` use ARCHITECTURE.md and decision records. Either settings file can turn it off');

export const user = { designRecords };
export const project = { designRecords };
