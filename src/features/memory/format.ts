// A memory as a Markdown file with YAML front matter. People may write and edit these files.
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { problemsOf } from '../../core/problems.ts';
import { parseCodeReference, parseRecordReference, spanReference } from '../../core/references.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { CATEGORIES, MAX_TEXT, type Memory, type Tie } from './memory.ts';

const VERSION = 1;

const word = z.union([z.string(), z.number().transform(String)]);
const line = word.pipe(z.string().regex(/^\P{Cc}{1,4096}$/u, 'must be one line'));
const time = z.coerce.date().transform((date) => date.toISOString());
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => [value ?? []].flat(), z.array(item).max(200));

const tie = z.object({
  ref: line,
  /** Set where `ref` alone could be misread: a file's name may hold `#` or `:`, and a test's title anything. */
  symbol: z
    .string()
    .regex(/^\P{Cc}*$/u)
    .optional(),
  commit: word.pipe(z.string().regex(/^[0-9a-f]{7,64}$/)).optional(),
  print: z
    .string()
    .regex(/^\w+ \d+(?: \S+)*$/)
    .optional(),
});

const frontMatter = z.object({
  version: z.literal(VERSION).optional(),
  category: z.string().toLowerCase().pipe(z.enum(CATEGORIES)).default('learning'),
  importance: z.int().min(1).max(5).default(3),
  tags: listOf(line),
  about: listOf(z.preprocess((value) => (typeof value === 'string' ? { ref: value } : value), tie)),
  supersedes: listOf(line),
  created: time.optional(),
  updated: time.optional(),
});

export function tieReference({ path, symbol, lines }: Tie): string {
  return symbol ? `${path}#${symbol}` : lines ? spanReference(path, lines) : path;
}

function readTie({ ref, symbol: exact, commit, print }: z.output<typeof tie>): Tie {
  const { path, symbol, span } = exact === undefined ? parseCodeReference(ref) : { path: ref, symbol: exact };
  const [hash = '', size, sample = '', ...words] = print?.split(' ') ?? [];
  const fingerprint = print ? { hash, size: Number(size), sample, words } : undefined;
  return { path: path.replace(/^\.\/(?=.)/, ''), symbol: symbol || undefined, lines: span, commit, print: fingerprint };
}

function writeTie(written: Tie): z.input<typeof tie> {
  const { path, symbol, lines, commit, print } = written;
  const isPlain = lines || (!/[#:]/.test(path) && !symbol?.includes(':'));
  return {
    ...(isPlain ? { ref: tieReference(written) } : { ref: path, symbol: symbol ?? '' }),
    commit,
    print: print && [print.hash, print.size, print.sample, ...print.words].join(' ').trimEnd(),
  };
}

function readFrontMatter(source: string): z.output<typeof frontMatter> {
  let fields: unknown;
  try {
    fields = parse(source, { logLevel: 'error', prettyErrors: false }) ?? {};
  } catch (error) {
    throw new Error(`its front matter is not valid YAML (${messageOf(error)}).`);
  }
  const version = z.object({ version: z.number() }).safeParse(fields).data?.version ?? VERSION;
  if (version > VERSION) throw new Error(`a newer codelore wrote it (format ${version}); update codelore to read it.`);
  const parsed = frontMatter.safeParse(fields);
  if (!parsed.success) throw new Error(problemsOf(parsed.error, frontMatter));
  return parsed.data;
}

/** Takes decoded text. Throws a sentence on what is wrong with it. */
export function parseMemory(source: string): Omit<Memory, 'id' | 'scope'> {
  const lines = source.trim().split('\n');
  const isFence = (text = ''): boolean => text.trimEnd() === '---';
  const end = isFence(lines[0]) ? lines.findIndex((text, index) => index > 0 && isFence(text)) : undefined;
  if (end === -1) throw new Error('its front matter has no closing "---".');
  const fields = readFrontMatter(lines.slice(1, end ?? 0).join('\n'));
  const text = lines
    .slice(end === undefined ? 0 : end + 1)
    .join('\n')
    .trim();
  if (!text || text.includes('\0')) throw new Error('it holds no text.');
  if (text.length > MAX_TEXT) throw new Error('its text is longer than 20,000 characters.');
  const { category, importance, about, created = fields.updated ?? '', updated = created } = fields;
  return {
    text: maskSecrets(text),
    category,
    importance,
    tags: fields.tags.map((tag) => maskSecrets(tag).toLowerCase()),
    ties: about.filter(({ ref }) => !parseRecordReference(ref)).map(readTie),
    links: about.map(({ ref }) => ref).filter(parseRecordReference),
    supersedes: fields.supersedes.map((id) => id.replace(/^memory:/, '')),
    created,
    updated,
  };
}

export function formatMemory(memory: Memory): string {
  const { category, importance, tags, ties, links, supersedes, created, updated, text } = memory;
  const about = [...ties.map(writeTie), ...links];
  const fields = { version: VERSION, category, importance, tags, about, supersedes, created, updated };
  const given = Object.entries(fields).filter(([, value]) => typeof value === 'number' || value.length > 0);
  // One line for each key: a Markdown formatter that does not know front matter would re-indent nested lists.
  const style = { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 } as const;
  return `---\n${given.map(([key, value]) => `${key}: ${stringify(value, style)}`).join('')}---\n\n${text}\n`;
}
