// A section of the brief: facts that `section` can address by a dotted path, and their wording.
import { someOf } from '../../core/phrases.ts';
import { oneLine } from '../../platform/secrets/one-line.ts';
import type { Survey } from './survey.ts';

export interface Section<Facts = unknown> {
  gather(survey: Survey, full: boolean): Promise<Facts>;
  /**
   * Returns the most important lines first, since a tight budget keeps only those. Empty if there is nothing to say.
   */
  lines(facts: Facts, full: boolean): string[];
}

export const defineSection = <Facts>(section: Section<Facts>): Section<Facts> => section;

export function listLine(label: string, names: readonly string[], most: number, full: boolean): string[] {
  return names.length > 0
    ? [
        `${label}: ${someOf(
          names.map((name) => oneLine(name, 120)),
          full ? 60 : most,
        )}`,
      ]
    : [];
}
