// Builds the brief: what the project is, and where work stopped.
// survey.ts reads the shared inputs once, each file in sections/ gathers and words one section, and render.ts fits them
// to the budget. findings.ts reads what save-findings.ts stored from the index. handoff.ts and saved.ts write files.
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { quoted } from '../../core/listing.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { clip } from '../../core/text.ts';
import { type Row, SECTIONS, type Sections } from './sections/index.ts';
import type { Survey } from './survey.ts';

export interface BriefRequest {
  section?: string;
  full?: boolean;
  write?: boolean;
}

export interface Part {
  name: string;
  priority: number;
  lines: string[];
}

export interface Brief {
  sections: Sections;
  /** What a dotted `section` points at. */
  value?: unknown;
  /** The wording of each section that has something to say. */
  parts: Part[];
  /** The manifest's path, after `write`. */
  written?: string;
  gaps: Gap[];
}

const ROWS = new Map<string, Row>(Object.entries(SECTIONS));
const LAST = 9;
const MAX_GAPS = 2;

async function gather(survey: Survey, wanted: (row: Row, name: string) => boolean, full: boolean): Promise<Brief> {
  const rows = [...ROWS].filter(([name, row]) => wanted(row, name));
  const facts = await Promise.all(rows.map(([, { section }]) => section.gather(survey, full)));
  const parts = rows.map(([name, { section, priority = LAST }], index) => ({
    name,
    priority,
    lines: section.lines(facts[index], full),
  }));
  return {
    sections: Object.fromEntries(rows.map(([name], index) => [name, facts[index]])),
    parts: parts.filter(({ lines }) => lines.length > 0),
    gaps: survey.gaps,
  };
}

function valueAt(sections: Sections, path: string): unknown {
  return path.split('.').reduce<unknown>((value, key, depth, keys) => {
    const entries = new Map(
      Object.entries(typeof value === 'object' && value ? value : {}).filter(([, inner]) => inner !== undefined),
    );
    if (entries.has(key)) return entries.get(key);
    const known = clip([...entries.keys()].join(', '), 300) || 'nothing';
    throw new LoreError(
      'not-found',
      `There is no ${path} here. ${keys.slice(0, depth).join('.') || 'The brief'} has: ${known}.`,
    );
  }, sections);
}

/** A command is printed bare, so that a script can use it. */
function valueLines(value: unknown): string[] {
  if (typeof value !== 'object' || !value) return String(value).split('\n');
  if ('command' in value) return [String(value.command)];
  const item = (inner: unknown): string => (typeof inner === 'string' ? inner : JSON.stringify(inner));
  return Array.isArray(value) ? value.map(item) : Object.entries(value).map(([key, inner]) => `${key}: ${item(inner)}`);
}

async function oneSection(survey: Survey, path: string): Promise<Brief> {
  const [name = ''] = path.split('.');
  if (!ROWS.has(name)) {
    const hint = didYouMean(nearest(name, ROWS.keys(), 1)) || ` Known: ${[...ROWS.keys()].join(', ')}.`;
    throw new LoreError('invalid-input', `There is no section "${name}".${hint}`);
  }
  const brief = await gather(survey, (_, known) => known === name, true);
  if (path === name) return brief;
  const value = valueAt(brief.sections, path);
  const lines = /\.(?:text|description|subject|title)$/.test(path) ? valueLines(value).map(quoted) : valueLines(value);
  return { ...brief, value, parts: [{ name: path, priority: 0, lines }] };
}

/** Many broken files must not crowd out the short brief. */
function fewGaps(gaps: readonly Gap[]): Gap[] {
  const more =
    gaps.length > MAX_GAPS
      ? [{ code: 'more-gaps', message: `${gaps.length - MAX_GAPS} more; see them with full.` }]
      : [];
  return [...gaps.slice(0, MAX_GAPS).map(({ code, message }) => ({ code, message: clip(message, 220) })), ...more];
}

export async function briefOf(survey: Survey, { section, full = false, write }: BriefRequest): Promise<Brief> {
  if (write) {
    const brief = await gather(survey, ({ shared = false }) => shared, true);
    return {
      ...brief,
      written: await (await import('./saved.ts')).saveManifest(survey.project, brief.sections, survey.call),
    };
  }
  if (section) return oneSection(survey, section);
  const brief = await gather(survey, ({ priority, onRequest }) => (full ? !onRequest : priority !== undefined), full);
  return full ? brief : { ...brief, gaps: fewGaps(brief.gaps) };
}
