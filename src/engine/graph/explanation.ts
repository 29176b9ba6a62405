// What an occurrence of a definition's name can turn out to be.
import type { Edge } from './edges.ts';
import type { Sym } from './symbol.ts';

/** A line with several occurrences is counted under whichever of their kinds comes first here. */
export const OCCURRENCE_KINDS = [
  // Uses of the target.
  'call',
  'reference',
  'import',
  // Possible uses, which are neither confirmed nor ruled out.
  'possible',
  'mention',
  // The rest are explained as something else.
  'definition',
  'other-definition',
  'library',
  'other-code',
  'local',
  'key',
  'text',
  'comment',
] as const;

export type OccurrenceKind = (typeof OCCURRENCE_KINDS)[number];

export interface Explanation {
  kind: OccurrenceKind;
  /** Set for a certain or possible use. */
  edge?: Edge;
  /** For `other-definition`: the definition that it declares or uses. */
  other?: Sym;
  /** For a mention: why it is not linked. */
  reason?: string;
}

export const TEXT: Explanation = { kind: 'text' };

export const mention = (reason: string): Explanation => ({ kind: 'mention', reason });

export const KEY_REASON = 'a key or keyword argument of this name';
export const LIBRARY_REASON = 'the value comes from a library';
