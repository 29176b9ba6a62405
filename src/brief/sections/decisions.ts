// The latest design records that still hold.
import { quoted } from '../../core/listing.ts';
import { designRecords } from '../../history/design-records.ts';
import { defineSection, oneLine } from '../section.ts';

export const decisions = defineSection({
  async gather({ project }) {
    // Records are numbered, so without dates the last path is the newest.
    const current = (await designRecords(project)).filter((record) => record.current).reverse();
    return current
      .sort((a, b) => (b.date ?? '').localeCompare(a.date ?? ''))
      .map(({ path, title, date }) => ({ path, title, date }));
  },
  lines: (records, full) =>
    records
      .slice(0, full ? 30 : 2)
      .map(({ path, title }) => `Decision ${oneLine(path, 200)} ${quoted(oneLine(title, 80))}`),
});
