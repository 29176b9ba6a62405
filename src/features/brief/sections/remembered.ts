// The last handoff, the plan and the most important memories.
import { quoted } from '../../../core/listing.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { clip } from '../../../core/text.ts';
import {
  byImportance,
  type Category,
  currentOf,
  isOnePerBranch,
  notSuperseded,
  type Recalled,
} from '../../memory/memory.ts';
import { recall } from '../../memory/recall.ts';
import { labelOf, memoryLine } from '../../memory/wording.ts';
import { defineSection, type Section } from '../section.ts';

/** The start says what was done and the end what comes next, so a long text loses its middle. */
function shortened(text: string, width: number): string {
  const flat = text.replace(/\s+/g, ' ');
  if (flat.length <= width) return flat;
  const next = flat.search(/\bnext(?: steps?\b|:)/i);
  const rest = next > width / 2 ? clip(flat.slice(next), width / 2) : clip(flat, width / 2, flat.length).slice(1);
  return `${clip(flat, width / 2)} ${rest}`;
}

function latest(category: Category, width: number): Section<Recalled | undefined> {
  return defineSection({
    async gather({ project, memories }) {
      const all = await memories();
      return (
        await recall(
          project,
          currentOf(all).filter((memory) => memory.category === category),
          all,
        )
      )[0];
    },
    lines(memory, full) {
      if (!memory) return [];
      const heading = `${memory.ref} (${[labelOf(memory), memory.updated.slice(0, 10)].filter(Boolean).join(', ')})`;
      return full
        ? [heading, ...quoted(memory.text).split('\n')]
        : [`${heading} ${quoted(shortened(memory.text, width))}`];
    },
  });
}

export const handoff = latest('handoff', 280);
export const plan = latest('plan', 160);

export const memories = defineSection({
  async gather(survey, full) {
    const all = await survey.memories();
    const current = currentOf(all).filter(({ category }) => !isOnePerBranch(category));
    const categories = new Set(currentOf(all).map(({ category }) => category));
    // A new branch has no plan yet, and may continue the plan of the branch that it came from.
    const elsewhere = notSuperseded(all).filter(
      ({ category, otherBranch }) => otherBranch && !categories.has(category),
    );
    return {
      elsewhere: elsewhere
        .sort(byImportance)
        .map(({ id, category, branch }) => `memory:${id} (${category}, ${branch})`),
      total: current.length,
      top: await recall(survey.project, current.sort(byImportance).slice(0, full ? 30 : 4), all),
    };
  },
  lines: ({ total, top, elsewhere }, full) => [
    ...top.map((memory) => memoryLine(memory, full ? 500 : 120)),
    ...(total > top.length ? [`${count(total, 'memory', 'memories')} in all; search with in: "memory"`] : []),
    ...(elsewhere.length > 0 ? [`On other branches: ${someOf(elsewhere, 3)}`] : []),
  ],
});
