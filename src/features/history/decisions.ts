// Reads a design record's title, status and date, in the styles of Nygard, MADR and plain logs of decisions.
import { clip } from '../../core/text.ts';

export interface Decision {
  startLine: number;
  lines: readonly string[];
  title?: string;
  status?: string;
  date?: string;
  /** The text that follows "superseded by" and "supersedes". */
  replacedBy?: string;
  replaces?: string;
}

const STATUS =
  /\b(?:accepted|approved|adopted|implemented|proposed|pending|draft|rejected|withdrawn|deprecated|obsolete|superseded)\b/g;

/** Strips emphasis, list marks and table bars, since authors format the same fields in many ways. */
function plain(line: string): string {
  return line
    .slice(0, 500)
    .replace(/\*|__|~~|^[\s>|+-]+/g, '')
    .replace(/superced/gi, 'supersed')
    .trim();
}

/** The value of `Name: value` or `| Name | value |`, or the text under a heading `Name`. */
function field(lines: readonly string[], name: string): string | undefined {
  const label = new RegExp(`^(?:#+ )?${name} *(?:[:|](.*))?$`, 'i');
  const at = lines.findIndex((line) => label.test(line));
  if (at < 0) return undefined;
  const below = lines.slice(at + 1, at + 9);
  const end = below.findIndex((line) => line.startsWith('#'));
  return label.exec(lines[at] ?? '')?.[1]?.trim() || below.slice(0, end < 0 ? undefined : end).join('\n');
}

function decisionOf(source: readonly string[], startLine: number): Decision {
  const lines = source.map(plain);
  const heading = lines.find((line) => /^#+ /.test(line))?.replace(/^#+ /, '');
  const title = (source[0] === '---' && field(lines.slice(0, 20), 'title')?.replace(/^["']|["']$/g, '')) || heading;
  const stated = field(lines, 'status') ?? '';
  // Only a line that starts this way is about the record itself.
  const notices = [
    stated,
    ...lines.filter((line) => /^(?:\w+: )?(?:this \w+ (?:\w+ ){0,2})?(?:supersed|replace[ds])/i.test(line)),
  ];
  const after = (words: RegExp): string | undefined =>
    notices.map((line) => words.exec(line)?.[1]).find((rest) => rest && !/^\W*(?:none|n\/a|null)?\W*$/i.test(rest));
  const replacedBy = after(/(?:superseded|replaced)[ _-]?by\b(.*)/i);
  const marked = /[([]\s*(superseded|deprecated|rejected)\b/i.exec(title ?? '')?.[1];
  const words: string[] = (marked ?? stated).toLowerCase().match(STATUS) ?? [];
  return {
    startLine,
    lines: source,
    title: title && clip(title, 120),
    // In a history of states, such as "Accepted 2020, deprecated 2022", the final state counts.
    status: replacedBy ? 'superseded' : (words.find((word) => /superseded|deprecated/.test(word)) ?? words[0]),
    date: /\d{4}-\d\d-\d\d/.exec(`${field(lines, 'date')} ${stated} ${title}`)?.[0],
    replacedBy,
    replaces: after(/\b(?:supersedes|replaces)\b(.*)/i),
  };
}

/** Returns one decision, or, if several sections each state a status, the opening and each of those sections. */
export function decisionsIn(lines: readonly string[]): Decision[] {
  if (lines.length === 0) return [];
  for (const level of [/^#{1,2} /, /^#{1,3} /]) {
    const starts = [0, ...lines.flatMap((line, index) => (index > 0 && level.test(line) ? index : []))];
    const entries = starts.map((start, index) => decisionOf(lines.slice(start, starts[index + 1]), start + 1));
    const stating = entries.slice(1).filter(({ status, replaces }) => status || replaces);
    const isField = ({ title = '' }: Decision): boolean => /^(?:status|links|more information|decision)$/i.test(title);
    if (stating.length > 0 && !entries[0]?.status && !entries.some(isField)) return entries;
  }
  return [decisionOf(lines, 1)];
}
