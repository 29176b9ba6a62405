// What the text beside a name shows about it, where no parser has said what the name is.
import type { Occurrence } from './occurrences.ts';

/** The text on either side of the name. */
export interface Context {
  before: string;
  after: string;
}

const CONTEXT_LENGTH = 120;

export function contextOf({ name, text, column }: Occurrence): Context {
  const end = column + name.length;
  return {
    before: text.slice(Math.max(0, column - CONTEXT_LENGTH), column),
    after: text.slice(end, end + CONTEXT_LENGTH),
  };
}

export const isAccessed = ({ before }: Context): boolean => /(?:[\w)\]?]\.|->|::)$/.test(before);

export const isCalled = ({ after }: Context): boolean => after.startsWith('(');

/** Whether the name is inside a template's expression or tag, or in an attribute that holds code. */
export const isInTemplateCode = ({ before }: Context): boolean =>
  /(?:\{[{%]|<%|[$#]\{|<\?)(?:(?![}%?][}>])[^}])*$|(?:^|\s)(?:[@:#([]|v-|x-|on|ng-)[\w.:()\]-]+="[^"]*$|=\{[^}]*$/.test(
    before,
  );

/** Whether the name follows another word in a quoted argument, as `Message` does in `{{ _('Send Message') }}`. */
export const isInQuotedSentence = ({ before }: Context): boolean => /[(,]\s*["']\p{L}[\p{L}, ]* $/u.test(before);

/** Whether the name is a word in a sentence, or a part of a path or of a hyphenated name. */
export const isInPhrase = ({ before, after }: Context): boolean =>
  (/\p{L} $/u.test(before) && /^(?: \p{L}|[.:!]?<|\.?$)/u.test(after) && !/^\s*[-=]|\breturn $/.test(before)) ||
  /[-/]$/.test(before) ||
  /^(?:-\p{L}|\/)/u.test(after);
