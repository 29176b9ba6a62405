// The next task, as of the last time that `tasks` asked the forge. The brief itself never uses the network.
import { LoreError } from '../../../core/errors.ts';
import { quoted } from '../../../core/listing.ts';
import { forgeRemote } from '../../../platform/forge/remote.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { defineSection } from '../section.ts';

export const task = defineSection({
  async gather({ project }) {
    const remote = project.repository && (await forgeRemote(project.root, project.settings.forges));
    try {
      return remote && (await (await import('../../work/next.ts')).cachedNextTask(project, remote));
    } catch (error) {
      if (error instanceof LoreError) return undefined;
      throw error;
    }
  },
  lines: (next) =>
    next ? [`Next task issue:${next.number} (as of ${next.age} ago) ${quoted(oneLine(next.title, 100))}`] : [],
});
