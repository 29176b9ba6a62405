// Formats memories for answers. Their text is always shown as a quote.
import { quoted } from '../../core/listing.ts';
import { clip } from '../../core/text.ts';
import type { LinkStatus, Recalled } from './memory.ts';

const FLAGS = [
  ['gone', 'code gone'],
  ['missing', 'code moved or gone'],
  ['changed', 'code changed since'],
] as const;

export function labelOf({ category, scope, about, supersededBy, branch, otherBranch }: Recalled): string {
  return [
    category,
    ...(scope === 'team' ? [scope] : []),
    ...(otherBranch ? [`for branch ${branch}`] : []),
    ...FLAGS.filter(([flagged]) => about.some(({ state }) => state === flagged)).map(([, flag]) => flag),
    ...(supersededBy ? [`superseded by memory:${supersededBy}`] : []),
  ].join(', ');
}

export function memoryLine(memory: Recalled, width: number): string {
  return `${memory.ref} (${labelOf(memory)}) ${quoted(clip(memory.text.replace(/\s+/g, ' '), width))}`;
}

function statusText({ ref, state, was }: LinkStatus): string {
  const remarks = [...(was ? [`was ${was}`] : []), ...(state === 'unchanged' ? [] : [state])];
  return remarks.length > 0 ? `${ref} (${remarks.join('; ')})` : ref;
}

function aboutText({ about, links }: Recalled): string {
  return [...about.map(statusText), ...links].join(', ');
}

/** Everything but the text, in one line. */
export function factsLine(memory: Recalled): string {
  const { importance, updated, tags } = memory;
  const about = aboutText(memory);
  const facts = [labelOf(memory), `importance ${importance}`, updated.slice(0, 10)];
  return [...facts, tags.length > 0 && `tags: ${tags.join(', ')}`, about && `about ${about}`]
    .filter(Boolean)
    .join(' · ');
}
