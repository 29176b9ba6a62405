// The passages of design records that govern some code or answer a question.
import { spanReference } from '../core/references.ts';
import { blame } from '../git/blame.ts';
import { git, recordsOf } from '../git/git.ts';
import { commitsByHash } from '../git/log.ts';
import type { Project } from '../project/project.ts';
import { fileName } from '../workspace/paths.ts';
import type { Tree } from '../workspace/tree.ts';
import type { Commit } from './commits.ts';
import { type DesignText, numberOf } from './design-records.ts';
import type { Candidate } from './evidence.ts';
import { bestPassage, coverage, type Wanted } from './relevance.ts';

export interface Concern {
  paths: readonly string[];
  /** Of the definitions concerned, innermost first. */
  names: readonly string[];
  /** The commits that gave the code its meaning. */
  commits: readonly Commit[];
  /** The code with the comments above it, which may cite a record. */
  code: string;
  question: Wanted;
}

interface Paragraph {
  line: number;
  text: string;
  heading: string;
}

const MOST_RECORDS = 3;
const QUOTE_WIDTH = 400;

/** Each item of a list and row of a table counts as one. Headings and fields such as the status do not. */
function paragraphsOf({ lines, startLine }: DesignText): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let [heading, open] = ['', false];
  const bodyStart = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  lines.forEach((text, index) => {
    const last = paragraphs.at(-1);
    if (/^#+ /.test(text)) heading = text;
    const isField =
      /^[\s*|>_-]*(?:status|date|deciders|supersede[sd])\b/i.test(text) || /^#+ status\W*$/i.test(heading);
    const isProse = index >= bodyStart && /\S/.test(text) && text !== heading && !isField;
    if (isProse && open && last && !/^(?:[-*|]|\d+\.) /.test(text)) last.text += `\n${text}`;
    else if (isProse) paragraphs.push({ line: startLine + index, text, heading });
    open = isProse;
  });
  return paragraphs;
}

/** From 0 to 1: how plainly the text names the code. */
function mention(text: string, { paths, names }: Concern): number {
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

function cites(text: string, record: DesignText): boolean {
  const numbers = Array.from(text.matchAll(/\b(?:adr|decision)[ #_-]{0,2}(\d{1,5})\b/gi), ([, number]) =>
    Number(number),
  );
  return (
    numbers.includes(numberOf(record)) || (/\d/.test(fileName(record.path)) && text.includes(fileName(record.path)))
  );
}

/** The one or two records that a commit wrote along with the code. */
async function writtenWith(root: string, commits: readonly Commit[], signal: AbortSignal): Promise<string[]> {
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-commit-id', '--relative', '--diff-filter=A'];
  const added = await Promise.all(commits.map(({ hash }) => git(root, args, { input: `${hash}\n`, signal })));
  return added
    .map((output) => recordsOf(output).filter((path) => path.endsWith('.md')))
    .filter(({ length }) => length <= 2)
    .flat();
}

function statusOf({ status, supersededBy, current }: DesignText): string {
  if (supersededBy) return `SUPERSEDED by ${supersededBy}`;
  return current ? (status ?? '') : `${status?.toUpperCase()}, not in force`;
}

interface Match {
  record: DesignText;
  paragraph: Paragraph;
  score: number;
}

function matchOf(record: DesignText, concern: Concern, link: number): Match | undefined {
  const { question, paths } = concern;
  const paragraphs = paragraphsOf(record);
  const whole = coverage(record.lines.join('\n'), question);
  const scored = paragraphs.map((paragraph) => {
    const text = `${paragraph.heading}\n${paragraph.text}`;
    const asked = whole < 0.5 ? 0 : coverage(`${record.title}\n${text}`, question);
    const named = Math.max(link, mention(text, concern));
    const score =
      paths.length === 0 ? (asked >= 0.5 ? asked : 0) : named ? 0.7 * named + asked : asked >= 0.7 ? asked : 0;
    const isDecision = /decision|rationale|outcome/i.test(paragraph.heading) && paragraph.heading !== record.lines[0];
    const own = whole < 0.5 ? 0 : coverage(paragraph.text, question);
    return {
      record,
      paragraph,
      score,
      rank: score && score + (isDecision ? 0.1 : 0) + 0.1 * own + 0.05 * mention(text, concern),
    };
  });
  const best = scored.sort((a, b) => b.rank - a.rank)[0];
  return best && best.score > 0 ? best : undefined;
}

/** A quote from an earlier version is cited where it stands today, or else by the commit that wrote it. */
async function cite(
  project: Project,
  match: Match,
  quote: string,
  today: readonly DesignText[],
  past: string | undefined,
  signal: AbortSignal,
) {
  const { path } = match.record;
  for (const record of past ? today.filter((other) => other.path === path) : [match.record]) {
    const text = record.lines.join('\n');
    const at = text.indexOf(quote);
    const startLine = record.startLine + text.slice(0, at).split('\n').length - 1;
    if (at >= 0)
      return { ref: spanReference(path, { startLine, endLine: startLine + quote.split('\n').length - 1 }), quote };
  }
  const { top = project.root, prefix = '' } = project.repository ?? {};
  const [written] = await blame(top, past ?? 'HEAD', prefix + path, [match.paragraph.line], {
    signal,
  });
  const [commit] = await commitsByHash(top, written ? [written.commit] : [], signal);
  const firstLine = bestPassage(match.paragraph.text.split('\n', 1)[0] ?? '', new Map(), QUOTE_WIDTH);
  return commit && { ref: `commit:${commit.short}`, quote: firstLine };
}

/** `records` are those of `past`, if it is given, and `today` those of the work tree. */
export async function designEvidence(
  project: Project,
  { records, today, past }: { records: readonly DesignText[]; today: readonly DesignText[]; past?: Tree },
  concern: Concern,
  signal: AbortSignal,
): Promise<Candidate[]> {
  const citing = [concern.code, ...concern.commits.map(({ message }) => message)].join('\n');
  const written = await writtenWith(project.root, concern.commits, signal);
  const link = (record: DesignText): number =>
    cites(citing, record) ? 1 : record.status && written.includes(record.path) ? 0.8 : 0;
  const matches = records
    .flatMap((record) => matchOf(record, concern, link(record)) ?? [])
    .sort((a, b) => b.score - a.score);
  const chosen = matches.filter(({ score }) => score >= 0.6 * (matches[0]?.score ?? 0)).slice(0, MOST_RECORDS);
  // What replaced a record governs now, even if it never names the code. The loop takes in what it appends.
  for (const { record, score } of chosen) {
    const successor = record.successor;
    const match = successor && !chosen.some((other) => other.record === successor) && matchOf(successor, concern, 1);
    if (match) chosen.push({ ...match, score });
  }
  const candidates: Candidate[] = [];
  for (const match of chosen) {
    const { record, paragraph, score } = match;
    const cited = await cite(
      project,
      match,
      bestPassage(paragraph.text, concern.question, QUOTE_WIDTH),
      today,
      past?.commit,
      signal,
    );
    const now = past && today.find(({ path, title }) => path === record.path && title === record.title);
    const since = record.current && now && !now.current ? `since then ${statusOf(now)}` : '';
    const about = [`design record "${record.title}"`, record.date, statusOf(record), since].filter(Boolean).join(', ');
    // Why something was turned down is a reason still; why it was once chosen is not.
    const holds = record.current || record.status === 'rejected';
    const standing = { score: score * (record.current ? 1 : holds ? 0.9 : 0.5), explains: holds && score > 0.4 };
    if (cited)
      candidates.push({ ...cited, kind: 'design', about, ...standing, ...(!record.current && { outdated: true }) });
  }
  return candidates;
}
