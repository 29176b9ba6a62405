// How many routes, tables and jobs the application had when it was last indexed.
import { defineSection } from '../section.ts';

export const application = defineSection({
  gather: async (survey) => survey.findings()?.application || undefined,
  lines: (parts) => (parts ? [`Application, as last indexed: ${parts}`] : []),
});
