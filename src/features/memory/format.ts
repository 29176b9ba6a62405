// A memory as a Markdown file with YAML front matter. People may write and edit these files.
import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { lazy } from '../../core/lazy.ts';
import { problemsOf } from '../../core/problems.ts';
import { parseCodeReference, parseRecordReference, spanReference } from '../../core/references.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { formatValue, parseFields, splitFrontMatter } from './front-matter.ts';
import { CATEGORIES, type CodeLink, MAX_TEXT, type Memory } from './memory.ts';

const VERSION = 1;

// The schema has no transforms, which would double the time to read thousands of files. `normalised` does their work.
const line = z.string().regex(/^\P{Cc}{1,4096}$/u, 'must be one line');
const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'must be a date');

const codeLink = z.object({
  ref: line,
  /** Set where `ref` alone could be misread: a file's name may hold `#` or `:`, and a test's title anything. */
  symbol: z
    .string()
    .regex(/^\P{Cc}*$/u)
    .optional(),
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/)
    .optional(),
  print: z
    .string()
    .regex(/^\w+ \d+(?: \S+)*$/)
    .optional(),
});

const frontMatter = z.object({
  version: z.literal(VERSION).optional(),
  category: z.enum(CATEGORIES).default('learning'),
  importance: z.int().min(1).max(5).default(3),
  tags: z.array(line).max(200),
  about: z.array(codeLink).max(200),
  supersedes: z.array(line).max(200),
  branch: line.optional(),
  created: time.optional(),
  updated: time.optional(),
});

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);
const asText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);
const asTime = (value: unknown): unknown =>
  typeof value === 'number' ? new Date(value).toJSON() : (value ?? undefined);
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);
/** People write `tags: a, b`, which YAML reads as one string. */
const asWords = (value: unknown): unknown[] =>
  typeof value === 'string' ? value.split(',').flatMap((item) => item.trim() || []) : asList(value).map(asText);
const asAbout = (value: unknown): unknown[] =>
  asList(value).map((item) =>
    isRecord(item) ? { ...item, ref: asText(item.ref), commit: asText(item.commit) } : { ref: item },
  );

/**
 * Accepts the short forms that people write: one value for a list, a number for a word, a reference for a code link.
 */
function normalised(fields: Record<string, unknown>): Record<string, unknown> {
  const { version, category, importance, tags, about, supersedes, branch, created, updated } = fields;
  return {
    version,
    category: typeof category === 'string' ? category.toLowerCase() : category,
    importance,
    tags: asWords(tags),
    about: asAbout(about),
    supersedes: asWords(supersedes),
    // Before plans had a branch, this key was free for any use.
    branch: typeof asText(branch) === 'string' && branch !== '' ? asText(branch) : undefined,
    created: asTime(created),
    updated: asTime(updated),
  };
}

export function codeLinkReference({ path, symbol, lines }: CodeLink): string {
  return symbol ? `${path}#${symbol}` : lines ? spanReference(path, lines) : path;
}

function readCodeLink({ ref, symbol: exact, commit, print }: z.output<typeof codeLink>): CodeLink {
  const { path, symbol, span } = exact === undefined ? parseCodeReference(ref) : { path: ref, symbol: exact };
  const [hash = '', size, sample = '', ...words] = print?.split(' ') ?? [];
  const fingerprint = print ? { hash, size: Number(size), sample, words } : undefined;
  return { path: path.replace(/^\.\/(?=.)/, ''), symbol: symbol || undefined, lines: span, commit, print: fingerprint };
}

const codeLinksAmong = (about: z.output<typeof codeLink>[]): CodeLink[] =>
  about.filter(({ ref }) => !parseRecordReference(ref)).map(readCodeLink);

function writeCodeLink(written: CodeLink): z.input<typeof codeLink> {
  const { path, symbol, lines, commit, print } = written;
  const isPlain = lines || (!/[#:]/.test(path) && !symbol?.includes(':'));
  return {
    ...(isPlain ? { ref: codeLinkReference(written) } : { ref: path, symbol: symbol ?? '' }),
    commit,
    print: print && [print.hash, print.size, print.sample, ...print.words].join(' ').trimEnd(),
  };
}

function readFrontMatter(source: string): z.output<typeof frontMatter> {
  let fields: unknown;
  try {
    fields = parseFields(source);
  } catch (error) {
    throw new Error(`its front matter is not valid YAML (${messageOf(error)}).`);
  }
  const version = isRecord(fields) && typeof fields.version === 'number' ? fields.version : VERSION;
  if (version > VERSION) throw new Error(`a newer codelore wrote it (format ${version}); update codelore to read it.`);
  const parsed = frontMatter.safeParse(isRecord(fields) ? normalised(fields) : fields);
  if (!parsed.success) throw new Error(problemsOf(parsed.error, frontMatter));
  return parsed.data;
}

/** The code links that `parseMemory` gives if the file is valid. If it is not, they are arbitrary or this throws. */
export function unvalidatedLinks(source: string): CodeLink[] {
  const { yaml } = splitFrontMatter(source);
  const fields = yaml.includes('about') && parseFields(yaml);
  return isRecord(fields) ? codeLinksAmong(asAbout(fields.about) as z.output<typeof codeLink>[]) : [];
}

/** The tags as the file spells them. */
export const storedTags = (source: string): string[] => readFrontMatter(splitFrontMatter(source).yaml).tags;

/** Takes decoded text. Throws an error whose message says what is wrong with it. */
export function parseMemory(source: string): Omit<Memory, 'id' | 'scope'> {
  const { yaml, body } = splitFrontMatter(source);
  const fields = readFrontMatter(yaml);
  const text = body.trim();
  if (!text || text.includes('\0')) throw new Error('it holds no text.');
  if (text.length > MAX_TEXT) throw new Error('its text is longer than 20,000 characters.');
  const { category, importance, about, branch, created = fields.updated ?? '', updated = created } = fields;
  // An answer shows few of the memories that are read, so masking waits until one is needed.
  const maskedText = lazy(() => maskSecrets(text));
  const maskedTags = lazy(() => fields.tags.map((tag) => maskSecrets(tag).toLowerCase()));
  return {
    get text() {
      return maskedText();
    },
    category,
    importance,
    get tags() {
      return maskedTags();
    },
    codeLinks: codeLinksAmong(about),
    links: about.map(({ ref }) => ref).filter(parseRecordReference),
    supersedes: fields.supersedes.map((id) => id.replace(/^memory:/, '')),
    ...(branch && { branch }),
    created: created && new Date(created).toISOString(),
    updated: updated && new Date(updated).toISOString(),
  };
}

type Fields = Pick<Memory, 'category' | 'importance' | 'tags' | 'supersedes' | 'created' | 'updated'> & {
  version: number;
  about: unknown[];
  branch: string;
};

/** The front matter's keys, in the order in which they are written. */
export function fieldsOf(memory: Memory): Fields {
  const { category, importance, tags, codeLinks, links, supersedes, branch = '', created, updated } = memory;
  const about = [...codeLinks.map(writeCodeLink), ...links];
  return { version: VERSION, category, importance, tags, about, supersedes, branch, created, updated };
}

export function formatMemory(memory: Memory): string {
  const given = Object.entries(fieldsOf(memory)).filter(([, value]) => typeof value === 'number' || value.length > 0);
  return `---\n${given.map(([key, value]) => `${key}: ${formatValue(value)}\n`).join('')}---\n\n${memory.text}\n`;
}
