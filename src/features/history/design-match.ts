// Finds the paragraph of a design record that discusses some code or answers a question.

import { coverage, type QueryWords } from '../../engine/search/prose.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import type { Commit } from './commits.ts';
import { type DesignText, numberOf } from './design-records.ts';

export interface CodeInQuestion {
  paths: readonly string[];
  /** The names of the definitions concerned, innermost first. */
  names: readonly string[];
  /** The commits that gave the code its meaning. */
  commits: readonly Commit[];
  /** The code with the comments above it, which may cite a record. */
  code: string;
  question: QueryWords;
}

interface Paragraph {
  line: number;
  text: string;
  heading: string;
}

const FIELD = /^[\s*|>_-]*(?:(?:status|date|deciders)[\s*_]*(?:[:|]|$)|superseded\b)/i;
const SUPERSEDES = /^[\s*|>_-]*supersedes\b/i;

/** Whether the line names the record that this one replaces, and says nothing else. */
function onlySupersedes(text: string): boolean {
  const rest = text.replace(/\[[^\]]*\]\([^)]*\)|\S*\d\S*|\b(?:adrs?|and)\b/gi, '');
  return SUPERSEDES.test(text) && (rest.match(/\p{L}+/gu)?.length ?? 0) <= 2;
}

/** Each list item and table row counts as a paragraph. Headings and fields such as the status do not. */
function paragraphsOf({ lines, startLine }: DesignText): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let [heading, open] = ['', false];
  const bodyStart = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  lines.forEach((text, index) => {
    const last = paragraphs.at(-1);
    if (/^#+ /.test(text)) heading = text;
    const isField =
      FIELD.test(text) || (/^#+ status\W*$/i.test(heading) && !SUPERSEDES.test(text)) || onlySupersedes(text);
    const isProse = index >= bodyStart && /^\s*(?!!\[|<!--|<img|```)\S/.test(text) && text !== heading && !isField;
    if (isProse && open && last && !/^(?:[-*|]|\d+\.) /.test(text)) last.text += `\n${text}`;
    else if (isProse) paragraphs.push({ line: startLine + index, text, heading });
    open = isProse;
  });
  // A record that says nothing else is still cited.
  const notice = lines.findIndex((text) => SUPERSEDES.test(text));
  return paragraphs.length > 0 || notice < 0
    ? paragraphs
    : [{ line: startLine + notice, text: lines[notice] ?? '', heading }];
}

/** How clearly the text names the code, from 0 to 1. */
function mention(text: string, { paths, names }: CodeInQuestion): number {
  const words = new Set(
    text.match(/[\w$@./*-]+/g)?.map((word) => word.replace(/^(?:\.{0,2}\/)+|\.$|(?<=\/)\*.*/g, '')),
  );
  const byPath = paths.map((path) => {
    if (words.has(path) || words.has(`${path}/`)) return 0.9;
    const isGeneric = /^(?:index|main|mod|lib|__init__)\./.test(fileName(path));
    const ends = [...words].some(
      (word) => /\.\w/.test(word) && path.endsWith(`/${word}`) && (word.includes('/') || !isGeneric),
    );
    if (ends) return 0.8;
    const folders = [...words].filter(
      (word) => word.includes('/') && `/${path}`.includes(`/${word.replace(/\/?$/, '/')}`),
    );
    return folders.some((folder) => !/^(?:src|lib|app|packages|tests?)\/$/.test(folder)) ? 0.5 : 0;
  });
  const identifiers = new Set(text.match(/[\w$]+/g));
  const byName = names.map((name, index) => {
    // A name that is also an everyday word counts only where it is written as code.
    const isCode =
      /[a-z][A-Z]|\w_\w/.test(name) || [`\`${name}\``, `${name}(`, `.${name}\``].some((form) => text.includes(form));
    return identifiers.has(name) && isCode ? (index === 0 ? 1 : 0.8) : 0;
  });
  return Math.max(0, ...byPath, ...byName);
}

export function cites(text: string, record: DesignText): boolean {
  const numbers = Array.from(text.matchAll(/\b(?:adr|decision)[ #_-]{0,2}(\d{1,5})\b/gi), ([, number]) =>
    Number(number),
  );
  return (
    numbers.includes(numberOf(record)) || (/\d/.test(fileName(record.path)) && text.includes(fileName(record.path)))
  );
}

export interface Match {
  record: DesignText;
  paragraph: Paragraph;
  score: number;
}

export function matchOf(record: DesignText, concern: CodeInQuestion, link: number): Match | undefined {
  const { question, paths } = concern;
  const paragraphs = paragraphsOf(record);
  const whole = coverage(record.lines.join('\n'), question);
  const isTopic = coverage(record.title, question) >= 0.7;
  const scored = paragraphs.map((paragraph) => {
    const text = `${paragraph.heading}\n${paragraph.text}`;
    const asked = whole < 0.5 ? 0 : coverage(`${record.title}\n${text}`, question);
    const named = Math.max(link, mention(text, concern));
    // If code is named and the record does not mention it, the question must match more closely.
    const answer = asked >= (paths.length === 0 || named ? 0.5 : 0.7) ? asked + (isTopic ? 0.15 : 0) : 0;
    const score = answer + (paths.length === 0 ? 0.5 : 0.7) * named;
    const isDecision = /decision|rationale|outcome/i.test(paragraph.heading) && paragraph.heading !== record.lines[0];
    const own = whole < 0.5 ? 0 : coverage(paragraph.text, question);
    return {
      record,
      paragraph,
      score,
      rank: score && score + (isDecision ? (isTopic ? 0.2 : 0.1) : 0) + 0.1 * own + 0.05 * mention(text, concern),
    };
  });
  const best = scored.sort((a, b) => b.rank - a.rank)[0];
  return best && best.score > 0 ? best : undefined;
}

/** A decision often runs over several short paragraphs, or leads into a list. */
export function textOf({ lines, startLine }: DesignText, { line, text, heading }: Paragraph): string {
  if (!text.endsWith(':') && !/decision\W*$/i.test(heading)) return text;
  return (
    lines
      .slice(line - startLine, line - startLine + 30)
      .join('\n')
      .split(/\n#+ /, 1)[0] ?? text
  );
}
