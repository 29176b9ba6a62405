// Masks what git prints as `read` would. A hunk from the middle of a key does not look like a secret by itself, so each
// line is looked up in the whole file that it comes from.
import { relative, resolve } from 'node:path';
import { splitLines } from '../../core/text.ts';
import { sourceOf, unmaskedText } from '../../engine/indexer/source.ts';
import { readBlobs } from '../../platform/git/objects.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';

/** Maps each line of some files to its masked form. */
type ShownLines = Map<string, string>;

/** Only the start and the end of a long output are kept, so the patches between need not be read. */
const PATCHES_AT_EACH_END = 250;
/** The start of one file's patch, or of a complaint of `diff --check`. */
const SECTION = /^(?=diff --(?:git|cc|combined) |[^\s+-].*:\d+: [a-z ,]+\.\n\+)/m;

function shownLinesOf(versions: readonly (readonly [path: string, bytes: Buffer | undefined])[]): ShownLines {
  const shown: ShownLines = new Map();
  for (const [path, bytes] of versions) {
    const masked = bytes && sourceOf(bytes, path)?.lines;
    if (!masked) continue;
    splitLines(unmaskedText(bytes, path)?.text ?? '').forEach((line, index) => {
      if (masked[index] !== line || !shown.has(line)) shown.set(line, masked[index] ?? '');
    });
  }
  return shown;
}

const asRead = (line: string): string => line.replace(/^\uFEFF|\r$/g, '');

/** `maskLine` returns undefined for a line that is not from a file. Runs of such lines are masked as plain text. */
function maskLines(text: string, maskLine: (line: string) => string | undefined): string {
  const parts: string[] = [];
  const others: string[] = [];
  const flush = (): unknown => others.length > 0 && parts.push(maskSecrets(others.splice(0).join('\n')));
  for (const line of text.split('\n')) {
    const masked = maskLine(line);
    if (masked === undefined) others.push(line);
    else {
      flush();
      parts.push(masked);
    }
  }
  flush();
  return parts.join('\n');
}

function maskPatch(patch: string, shown: ShownLines): string {
  let marks = 1;
  return maskLines(patch, (line) => {
    const [, range, signs = '', heading = ''] = /^((@@+) [^@]* @@+ ?)(.*)/.exec(line) ?? [];
    if (range) {
      // A merge has one column of marks for each parent. The heading is the start of an earlier line of the file.
      marks = signs.length - 1;
      const hasSecret =
        heading && [...shown].some(([raw, masked]) => raw !== masked && raw.startsWith(heading.replace(/\uFFFD$/, '')));
      return hasSecret ? range.trimEnd() : line;
    }
    const content = /^[-+ ]/.test(line) ? shown.get(asRead(line.slice(marks))) : undefined;
    return content === undefined ? undefined : line.slice(0, marks) + content;
  });
}

function versionsIn(patch: string): { paths: string[]; oids: string[] } {
  const [, names, checked] = /^(?:diff --\w+ (?:a\/)?(.*)|(.*):\d+: )/.exec(patch) ?? [];
  const oids = /^index ([\da-f,.]+)/m.exec(patch)?.[1]?.split(/[,.]+/) ?? [];
  return { paths: [...new Set((names ?? checked)?.split(' b/'))], oids };
}

/** The files that `show` and `blame` print line by line. */
async function namedFiles(cwd: string, subcommand: string, args: readonly string[]): Promise<ShownLines> {
  const operands = args.filter((word) => !word.startsWith('-'));
  const onDisk = subcommand === 'blame' ? operands.map((word) => relative(cwd, resolve(cwd, word))) : [];
  const revisions = ['HEAD', ...operands.flatMap((word) => word.split('..'))];
  const objects = [
    ...operands.filter((word) => word.includes(':')),
    ...onDisk.flatMap((path) => revisions.map((revision) => `${revision}:./${path}`)),
  ].filter((name) => !name.includes('\n'));
  const blobs = await readBlobs(cwd, objects);
  return shownLinesOf([
    ...objects.map((name, index) => [name.slice(name.lastIndexOf(':') + 1), blobs[index]] as const),
    ...onDisk.map((path) => [path, readRegularFile(resolve(cwd, path))] as const),
  ]);
}

/** The content follows a tab, or the bracket after the line's number. */
function maskBlameLine(line: string, shown: ShownLines): string | undefined {
  for (const { 0: lead, index } of line.matchAll(/^\t|\d\) /g)) {
    const content = shown.get(asRead(line.slice(index + lead.length)));
    if (content !== undefined) return line.slice(0, index + lead.length) + content;
  }
  return undefined;
}

export async function maskGitOutput(
  cwd: string,
  [subcommand = '', ...args]: readonly string[],
  output: string,
): Promise<string> {
  const named = await namedFiles(cwd, subcommand, args);
  if (subcommand === 'blame') return maskLines(output, (line) => maskBlameLine(line, named));
  // A file that is printed whole may follow a patch, or be one.
  const sections = output.replace(/[^\n]+/g, (line) => named.get(asRead(line)) ?? line).split(SECTION);
  const left = sections.length - 2 * PATCHES_AT_EACH_END;
  if (left > 0) sections.splice(PATCHES_AT_EACH_END, left, `... the changes to ${left} files are left out\n`);
  const versions = sections.map(versionsIn);
  const oids = [...new Set(versions.flatMap((version) => version.oids))];
  const blobs = new Map((await readBlobs(cwd, oids)).map((bytes, index) => [oids[index], bytes]));
  const masked = sections.map((section, index) => {
    const { paths = [], oids: sides = [] } = versions[index] ?? {};
    if (paths.length === 0) return maskLines(section, (line) => named.get(asRead(line)));
    // The work tree's side of a patch is not among git's objects.
    const contents = paths.flatMap((path) => {
      const stored = sides.map((oid) => blobs.get(oid));
      const onDisk = stored.at(-1) ? undefined : readRegularFile(resolve(cwd, path));
      return [...stored, onDisk].map((bytes) => [path, bytes] as const);
    });
    return maskPatch(section, shownLinesOf(contents));
  });
  return masked.join('');
}
