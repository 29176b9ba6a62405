// The latest design records that are still in force.
import { quoted } from '../../../core/listing.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { designTexts } from '../../history/design-records.ts';
import { defineSection } from '../section.ts';

export const decisions = defineSection({
  async gather({ project, tree }) {
    // Records are numbered, so without dates the last path is the newest.
    const current = (await designTexts(project, await tree())).filter((record) => record.current).reverse();
    return current
      .sort((a, b) => (b.date ?? '').localeCompare(a.date ?? ''))
      .map(({ path, startLine, title, date }) => ({ ref: startLine > 1 ? `${path}:${startLine}` : path, title, date }));
  },
  lines: (records, full) =>
    records
      .slice(0, full ? 30 : 2)
      .map(({ ref, title }) => `Decision ${oneLine(ref, 200)} ${quoted(oneLine(title, 80))}`),
});
