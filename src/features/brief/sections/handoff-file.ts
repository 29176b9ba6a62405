// Points to a HANDOFF.md, which is all that another person or machine has of a personal handoff.
import { quoted } from '../../../core/listing.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { defineSection } from '../section.ts';

export const handoffFile = defineSection({
  async gather({ texts, memories }) {
    const [file] = await texts(/^HANDOFF\.md$/i);
    if (!file) return undefined;
    const summary = oneLine(/^## Summary\s+(.+)/m.exec(file.text)?.[1] ?? '', 200);
    const isKnown = (await memories()).some(
      ({ category, text }) =>
        category === 'handoff' && summary && oneLine(text, 1000).startsWith(summary.slice(0, 150)),
    );
    return isKnown ? undefined : { path: file.path, summary };
  },
  lines: (file) => (file ? [`Handoff: read ${file.path}${file.summary && ` ${quoted(file.summary)}`}`] : []),
});
