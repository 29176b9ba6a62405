// How many routes, tables and jobs the application had when it was last indexed.
import { defineSection } from '../section.ts';

export const application = defineSection({
  async gather({ project, call, findings }) {
    const saved = findings();
    // `index` leaves the counting to a server's warm-up, or else to the first caller that can wait for it.
    if (!saved || saved.application !== undefined || Number.isFinite(call.maxWaitMs))
      return saved?.application || undefined;
    const { saveFindings } = await import('../save-findings.ts');
    return (await saveFindings(project, call, { countsRoutes: true })).application || undefined;
  },
  lines: (parts) => (parts ? [`Application, as last indexed: ${parts}`] : []),
});
