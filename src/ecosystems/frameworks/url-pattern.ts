// Route paths in every usual notation: `:id`, `{id}`, `<int:id>`, `[id]`, their constraints, and wildcards.

/** Stands for a part of a string that could not be worked out. */
export const UNKNOWN_TEXT = '\u2026';
/** Stands for a parameter of a pattern that is matched as if it were a URL. */
const ANY_VALUE = '\uE000';

export interface PathParameter {
  name: string;
  /** A regular expression. */
  constraint?: string;
  /** It may span several segments. */
  isRest?: boolean;
  /** It may be left out, with the separator before it. */
  isOptional?: boolean;
}

export type PathPart = string | PathParameter;

const TYPES: Record<string, string> = {
  int: '-?\\d+',
  long: '-?\\d+',
  integer: '-?\\d+',
  float: '-?[\\d.]+',
  double: '-?[\\d.]+',
  decimal: '-?[\\d.]+',
  bool: '[Tt]rue|[Ff]alse',
  slug: '[-\\w]+',
  alpha: '[A-Za-z]+',
  uuid: '[\\dA-Fa-f-]{32,36}',
  guid: '[\\dA-Fa-f-]{32,36}',
};

/** The position after the bracket that closes the one at `start`, or 0. */
export function afterBrackets(text: string, start: number): number {
  const open = text[start] ?? '';
  const close = ')}]>'['({[<'.indexOf(open)];
  for (let index = start, depth = 0; close && index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === open) depth++;
    else if (text[index] === close && --depth === 0) return index + 1;
  }
  return 0;
}

function typed(name: string, type: string | undefined): PathParameter {
  if (!type) return { name };
  if (type === 'path' || /^\.[*+]\??$/.test(type)) return { name, isRest: true, isOptional: type === '.*' };
  // A converter that is not known, such as `minlength(3)`, is taken to accept anything.
  const word = /^([A-Za-z]\w*)(?:$|[:(])/.exec(type)?.[1];
  return { name, constraint: word && name ? TYPES[word] : type };
}

function inBrackets(open: string, inner: string): PathParameter {
  const isRest = /^\[?(?:\*|\.\.\.)|\.\.$/.test(inner) && /^[\w*.[\]=-]*$/.test(inner);
  const name = /[\w-]+/.exec(inner)?.[0] ?? '';
  if (isRest) return { name, isRest, isOptional: open !== '[' || inner.startsWith('[') };
  if (open === '[') return { name, isOptional: inner.startsWith('[') };
  if (open === '<') return typed(inner.replace(/.*:/, ''), /^(.*):/.exec(inner)?.[1]);
  const [, own = '', type, mark] = /^([\w-]*)(?::(.*?))?((?<=\w)\?|(?<!\?)=[\w-]*)?$/s.exec(inner) ?? [];
  return { ...typed(own, type), ...(mark && { isOptional: true }) };
}

/** The parameter that starts at `start`, and the position after it. */
function parameterAt(path: string, start: number): [PathParameter, number] | undefined {
  const [open, rest] = [path[start] ?? '', path.slice(start)];
  const afterBracket = '{<['.includes(open) ? afterBrackets(path, start) : 0;
  if (afterBracket) return [inBrackets(open, path.slice(start + 1, afterBracket - 1)), afterBracket];
  const wildcard = /^\*+(\w*)|^\(\.\*\)/.exec(rest);
  if (wildcard) return [{ name: wildcard[1] ?? '', isRest: true, isOptional: true }, start + wildcard[0].length];
  // A colon inside a word is literal, as in `/jobs/1:cancel`.
  const name = /[\w}]/.test(path[start - 1] ?? '') ? undefined : /^:([A-Za-z_]\w*)/.exec(rest)?.[1];
  if (!name) return undefined;
  const afterName = start + 1 + name.length;
  const end = (/[({]/.test(path[afterName] ?? '') && afterBrackets(path, afterName)) || afterName;
  const mark = /^[?*+]/.exec(path.slice(end))?.[0] ?? '';
  const constraint = path.slice(afterName + 1, Math.max(afterName, end - 1));
  const parameter = /^\.[*+]$/.test(constraint) ? typed(name, constraint) : { name, ...(constraint && { constraint }) };
  const modifiers = mark && { isRest: mark !== '?', isOptional: mark !== '+' };
  return [{ ...parameter, ...modifiers }, end + mark.length];
}

export function parsePath(path: string): PathPart[] {
  const parts: PathPart[] = [];
  for (let index = 0; index < path.length; ) {
    const [part, next] = parameterAt(path, index) ?? [path[index] as string, index + 1];
    const last = parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
    else parts.push(part);
    index = next;
  }
  return parts;
}

/** One slash between the parts and at the start. A trailing slash stays only if the last part has one. */
export function joinPaths(...paths: string[]): string {
  return `/${paths.filter(Boolean).join('/')}`.replace(/\/{2,}/g, '/');
}

/** A regular expression as a path: its groups and other special parts become parameters with a constraint. */
export function pathOfRegex(source: string): string {
  const body = source.replace(/^\^|(?:\\?\/\?)?(?:\$|\\Z)$/g, '');
  let path = '';
  for (let index = 0; index < body.length; ) {
    const rest = body.slice(index);
    const atom = /^[([]/.test(rest) ? rest.slice(0, afterBrackets(rest, 0) || 1) : (/^\\?./s.exec(rest)?.[0] ?? '');
    const quantifier = /^(?:[?*+]|\{[\d,]+\})\??/.exec(rest.slice(atom.length))?.[0] ?? '';
    const [, name, inner] = (!quantifier && /^\(\?P?<(\w+)>(.*)\)$/s.exec(atom)) || [];
    const isLiteral = !quantifier && /^(?:\\\W|[^\\])$/.test(atom);
    if (name) path += `{${name}:${/^[A-Za-z]/.test(inner ?? '') ? `(?:${inner})` : inner}}`;
    else path += isLiteral ? atom.slice(-1) : `{:${atom}${quantifier}}`;
    index += atom.length + quantifier.length;
  }
  return path;
}

/** The path in one notation, without constraints: `/orders/:id`, `/files/*path`. */
export function displayPath(parts: readonly PathPart[]): string {
  const shown = (part: PathParameter): string => {
    if (part.isRest) return `*${part.name}`;
    return part.name ? `:${part.name}${part.isOptional ? '?' : ''}` : `{:${part.constraint ?? '[^/]+'}}`;
  };
  return parts.map((part) => (typeof part === 'string' ? part : shown(part))).join('');
}

function constraintSource({ constraint, isRest }: PathParameter): string {
  const any = isRest ? '.+' : '[^/]+';
  const source = constraint?.replace(/\(\?P?<\w+>/g, '(?:').replace(/^\^|\$$/g, '') ?? any;
  try {
    return new RegExp(source).source;
  } catch {
    // The constraint is written in a dialect of regular expressions that JavaScript rejects.
    return any;
  }
}

export function pathRegex(
  parts: readonly PathPart[],
  { strictSlash = false, ignoresCase = false, formatSuffix = false },
): RegExp {
  let source = '';
  for (const part of parts) {
    if (typeof part === 'string') {
      source += part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll(UNKNOWN_TEXT, '.*');
      continue;
    }
    const value = `(?:${constraintSource(part)}|${ANY_VALUE})`;
    const separator = (part.isOptional && /(?:\/|\\\.)$/.exec(source)?.[0]) || '';
    source = source.slice(0, source.length - separator.length);
    source += part.isOptional ? `(?:${separator}${part.isRest ? `${value}?` : value})?` : value;
  }
  const whole = source.replace(/^\/\.\*/, '.*') + (formatSuffix ? '(?:\\.\\w+)?' : '');
  return new RegExp(`^${strictSlash ? whole : `${whole.replace(/\/$/, '')}/?`}$`, ignoresCase ? 'i' : '');
}

/**
 * Converts a URL or a pattern to the text that `pathRegex` is matched against. Its parameters and unknown parts match
 * only parameters.
 */
export function requestPath(url: string): string {
  const parts = parsePath(url.replace(/^(?:[a-z]+:)?\/\/[^/]*/i, '').replace(/\$\{/g, '{'));
  const path = parts.map((part) => (typeof part === 'string' ? part : ANY_VALUE)).join('');
  return joinPaths(path.replace(/[?#].*/s, '').replaceAll(UNKNOWN_TEXT, ANY_VALUE));
}

/** Sorts more specific paths first: segment by segment, literal text before a constraint, a parameter and a wildcard. */
export function specificityKey(parts: readonly PathPart[]): string {
  const mark = (part: PathParameter): string => (part.isRest ? '\x03' : part.constraint ? '\x01' : '\x02');
  const segments = parts.map((part) => (typeof part === 'string' ? part : mark(part))).join('');
  const rankOf = (segment: string): number => {
    if (segment.includes('\x03') || segment.includes(UNKNOWN_TEXT)) return 4;
    if (segment === '\x02') return 3;
    return segment.includes('\x01') || segment.includes('\x02') ? 2 : 1;
  };
  return segments.split('/').filter(Boolean).map(rankOf).join('');
}
