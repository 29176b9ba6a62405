// Reads and changes the YAML front matter of a Markdown file.
import { isMap, isNode, isScalar, parse, parseDocument, stringify } from 'yaml';

/** The parts, joined, give the whole text. */
export interface Parts {
  /** Up to and including the opening `---` line. Empty if there is no front matter. */
  opening: string;
  yaml: string;
  closing: string;
  body: string;
}

/** Throws if the front matter is never closed. */
export function splitFrontMatter(source: string): Parts {
  const opening = /^\s*---[ \t]*(?:\r?\n|$)/.exec(source)?.[0];
  if (!opening) return { opening: '', yaml: '', closing: '', body: source };
  const rest = source.slice(opening.length);
  const fence = /(?<=^|\n)---[ \t]*(?:\r?\n|$)/.exec(rest);
  if (!fence) throw new Error('its front matter has no closing "---".');
  const [closing] = fence;
  return { opening, yaml: rest.slice(0, fence.index), closing, body: rest.slice(fence.index + closing.length) };
}

/** Words that need no quotes in YAML, even inside brackets. */
const WORDS = String.raw`\w(?:[\w./#+-]|:(?=[\w/])| (?=[\w.]))*`;
const MAP = String.raw`\{[a-z]+: ${WORDS}(?:, [a-z]+: ${WORDS})*\}`;
const SIMPLE_LINE = new RegExp(
  String.raw`^([a-z]+): (?:(${WORDS})|\[((?:${MAP}|${WORDS})(?:, (?:${MAP}|${WORDS}))*)\])$`,
);
const NOT_TEXT = /^(?:null|true|false|0[xo]\w+|[\d.]+(?:e[+-]?\d+)?)$/i;

function simpleValue(text: string): unknown {
  if (text.startsWith('{')) {
    const pairs = text
      .slice(1, -1)
      .split(', ')
      .map((pair) => pair.split(': '));
    return Object.fromEntries(pairs.map(([key, value = '']) => [key, simpleValue(value)]));
  }
  if (/^\d{1,15}$/.test(text)) return Number(text);
  return NOT_TEXT.test(text) ? parse(text) : text;
}

/**
 * Every command reads all memories, and the YAML library takes half a millisecond for each. So the plain lines that
 * codelore itself writes are read here, and anything else goes to the library.
 */
export function parseFields(yaml: string): unknown {
  const fields: Record<string, unknown> = {};
  for (const line of yaml.split('\n').filter(Boolean)) {
    const [, key, single, list] = SIMPLE_LINE.exec(line) ?? [];
    if (!key || key in fields) return parse(yaml, { logLevel: 'error', prettyErrors: false }) ?? {};
    fields[key] = single ? simpleValue(single) : list?.match(/\{.*?\}|[^, ][^,]*/g)?.map(simpleValue);
  }
  return fields;
}

/**
 * Values are written on one line, since a Markdown formatter that does not know front matter would re-indent nested
 * lists.
 */
export function formatValue(value: unknown): string {
  return stringify(value, { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).trimEnd();
}

/** Replaces one key's value, or adds the key. Everything else, comments included, stays as it is. */
export function setField(yaml: string, key: string, value: string, lineEnd: string): string {
  const { contents } = parseDocument(yaml);
  const pair = isMap(contents)
    ? contents.items.find((item) => isScalar(item.key) && item.key.value === key)
    : undefined;
  const start = isNode(pair?.key) ? pair.key.range?.[1] : undefined;
  if (start === undefined) return `${yaml}${key}: ${value}${lineEnd}`;
  const valueEnd = (isNode(pair?.value) && pair.value.range?.[1]) || start;
  const old = yaml.slice(start, valueEnd).trimEnd();
  // Comments within a list of several lines move behind the new value.
  const comments = old.includes('\n') ? (old.match(/(?<=\s)#[^\r\n]*/g) ?? []) : [];
  const kept = comments.map((comment, index) => `${index > 0 ? lineEnd : ' '}${comment}`).join('');
  return `${yaml.slice(0, start)}: ${value}${kept}${yaml.slice(start + old.length)}`;
}
