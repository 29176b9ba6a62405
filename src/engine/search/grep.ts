// Runs ripgrep over files on disk, or over texts held here, and gives the places that match.
import { LoreError } from '../../core/errors.ts';
import { ripgrep } from '../../platform/process/ripgrep.ts';

export interface Pattern {
  query: string;
  regex: boolean;
  caseSensitive: boolean;
}

export interface Match {
  path: string;
  line: number;
  /** In bytes, from 0. */
  column: number;
}

/** Windows allows a command line of 32,767 characters, and macOS about a million. */
const ARGUMENT_CHARACTERS = process.platform === 'win32' ? 24_000 : 300_000;
const MAX_OUTPUT = 40_000_000;

/** An accent may be stored with its letter or after it. Either spelling in a pattern finds both. */
function inBothNormalForms(pattern: string): string {
  return pattern.replace(/\\.|\[(?:\\.|[^\]])*\]|[\u1100-\u11ff]+|\P{M}\p{M}+|[^\0-\x7f]/gu, (part) => {
    const forms = new Set([part, part.normalize('NFC'), part.normalize('NFD')]);
    return forms.size > 1 && /^[\p{L}\p{M}]+$/u.test(part) ? `(?:${[...forms].join('|')})` : part;
  });
}

function patternArguments({ query, regex, caseSensitive }: Pattern): string[] {
  const pattern = inBothNormalForms(regex ? query : query.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&'))
    .replace(/\r?\n/g, '\\n')
    .replaceAll('\0', '\\x00');
  const spansLines = /(?<!\\)(?:\\\\)*\\n/.test(pattern.replace(/\[\^[^\]]*\]/g, ''));
  return [
    // Only positions are wanted: the lines themselves are read through the mask.
    ...[
      '--line-number',
      '--column',
      '--null',
      '--with-filename',
      '--no-heading',
      '--max-columns=1',
      '--text',
      '--crlf',
    ],
    caseSensitive ? '--case-sensitive' : '--ignore-case',
    ...(spansLines ? ['--multiline'] : []),
    `--regexp=${spansLines ? pattern.replace(/(\\.|\[(?:\\.|[^\]])*\])/g, (part) => (part === '\\n' ? '(?:\\r?\\n)' : part)) : pattern}`,
  ];
}

async function run(
  pattern: Pattern,
  targets: readonly string[],
  options: { cwd?: string; input?: string; signal: AbortSignal },
): Promise<Match[]> {
  const { status, stdout, stderr, cut } = await ripgrep([...patternArguments(pattern), '--', ...targets], {
    ...options,
    maxBytes: MAX_OUTPUT,
  });
  if (cut)
    throw new LoreError('invalid-input', 'Several hundred thousand lines match. Narrow the query, or give a `path`.');
  if (status === 2 && stderr) {
    const problem = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, '').split('\n')[0];
    throw new LoreError(
      'invalid-input',
      `The pattern is not valid: ${problem}. The syntax is ripgrep's; mode "text" takes it literally.`,
    );
  }
  return Array.from(stdout.toString().matchAll(/([^\0]+)\0(\d+):(\d+):.*\r?\n/gy), ([, path = '', line, column]) => ({
    path,
    line: Number(line),
    column: Number(column) - 1,
  }));
}

function argumentBatches(paths: readonly string[]): string[][] {
  const batches: string[][] = [[]];
  let characters = 0;
  for (const path of paths) {
    characters += path.length + 12;
    if (characters > ARGUMENT_CHARACTERS) {
      batches.push([]);
      characters = path.length;
    }
    // A file named `-` must not be taken for standard input.
    batches.at(-1)?.push(`./${path}`);
  }
  return batches;
}

/** The texts are joined end to end. Any files on disk go in the same run, since starting one is much of the cost. */
export async function grepTexts(
  texts: ReadonlyMap<string, readonly string[]>,
  pattern: Pattern,
  signal: AbortSignal,
  { root, paths }: { root?: string; paths: readonly string[] } = { paths: [] },
): Promise<Match[]> {
  const parts = [...texts].filter(([, lines]) => lines.length > 0);
  // A line between the texts keeps a pattern of several lines from matching across two files.
  const input = parts.map(([, lines]) => `${lines.join('\n')}\n`).join('\x01\n');
  const [first = [], ...others] = argumentBatches(paths);
  const found = [await run(pattern, ['-', ...first], { cwd: root, input, signal })];
  for (const batch of others) found.push(await run(pattern, batch, { cwd: root, signal }));

  const lengthOf = (index: number): number => parts[index]?.[1].length ?? 0;
  let [part, before] = [0, 0];
  return found.flat().flatMap(({ path, line, column }) => {
    if (path.startsWith('./')) return [{ path: path.slice(2), line, column }];
    while (part < parts.length - 1 && line > before + lengthOf(part) + 1) before += lengthOf(part++) + 1;
    return line - before > lengthOf(part) ? [] : [{ path: parts[part]?.[0] ?? '', line: line - before, column }];
  });
}
