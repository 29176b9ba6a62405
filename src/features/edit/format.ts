// Formats with a formatter that the project has installed. Choosing one only reads files; running it runs the
// project's code, so that waits for approval. Nothing is ever downloaded.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Gap } from '../../core/gaps.ts';
import { parseJson } from '../../core/parse-json.ts';
import { decodeText } from '../../core/text.ts';
import { projectEnvironment, searchFolders } from '../../platform/process/environment.ts';
import { runProgram } from '../../platform/process/program.ts';
import { sameContent } from '../../platform/workspace/entries.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';
import { visibleChanges } from './diff.ts';
import type { FileChange } from './draft.ts';
import { MASK, shownLines } from './text/document.ts';
import { decode } from './text/encoding.ts';

/** It reads the text on standard input and prints the result. */
export interface Formatter {
  name: string;
  command: [string, ...string[]];
  cwd: string;
}

const TIMEOUT_MS = 20_000;
const WEB = /\.(?:[cm]?[jt]sx?|jsonc?|css|graphql)$/i;
const ALSO_PRETTIER = /\.(?:mdx?|ya?ml|html|vue|scss|less|json5)$/i;
const EXE = process.platform === 'win32' ? '.exe' : '';
const packageBin = z.object({ bin: z.union([z.string(), z.record(z.string(), z.string())]) });

function formatterFor({ root, repository }: Project, path: string): Formatter | undefined {
  const [top, file] = [repository?.top ?? root, join(root, path)];
  const folders: string[] = [];
  for (let folder = dirname(file); folders.at(-1) !== top; folder = dirname(folder)) {
    if (folder === dirname(folder)) break;
    folders.push(folder);
  }
  const find = (...names: string[]): string | undefined =>
    folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  const textOf = (found: string | undefined): string =>
    decodeText((found && readRegularFile(found)) || new Uint8Array());
  const mentions = (name: string, pattern: RegExp): string | undefined =>
    folders.map((folder) => join(folder, name)).find((found) => pattern.test(textOf(found)));
  const onPath = (name: string): string | undefined =>
    searchFolders()
      .filter((folder) => relativeInside(top, folder) === undefined)
      .map((folder) => join(folder, name + EXE))
      .find(existsSync);
  const native = (name: string, program: string | undefined, ...args: string[]): Formatter | undefined =>
    program ? { name, command: [program, ...args], cwd: folders.find(existsSync) ?? root } : undefined;
  const script = (name: string, from: string, config: string | undefined, argument: string): Formatter | undefined => {
    const manifest = config && find(`node_modules/${from}/package.json`);
    const { bin } = packageBin.safeParse(parseJson(textOf(manifest))).data ?? {};
    const entry = typeof bin === 'string' ? bin : bin?.[name];
    if (!config || !manifest || !entry) return undefined;
    const args = name === 'biome' ? ['format', argument] : [argument];
    return { name, command: [process.execPath, join(dirname(manifest), entry), ...args], cwd: dirname(config) };
  };
  const python = (name: string, isChosen: unknown, ...args: string[]): Formatter | undefined => {
    const own = find(...['.venv', 'venv'].flatMap((venv) => [`${venv}/bin/${name}`, `${venv}/Scripts/${name}.exe`]));
    return native(name, own ?? (isChosen ? onPath(name) : undefined), ...args, `--stdin-filename=${file}`, '-');
  };

  if (WEB.test(path) || ALSO_PRETTIER.test(path)) {
    const biome = WEB.test(path) ? find('biome.json', 'biome.jsonc') : undefined;
    // Prettier is often there only because something else depends on it.
    const prettier = mentions('package.json', /"prettier"\s*:/);
    return (
      script('biome', '@biomejs/biome', biome, `--stdin-file-path=${file}`) ??
      script('prettier', 'prettier', prettier, `--stdin-filepath=${file}`)
    );
  }
  if (/\.pyi?$/i.test(path)) {
    const usesBlack = mentions('pyproject.toml', /^\[tool\.black\]/m);
    const usesRuff = find('ruff.toml', '.ruff.toml') ?? mentions('pyproject.toml', /^\[tool\.ruff[.\]]/m);
    const black = python('black', usesBlack, '--quiet');
    return (usesBlack && black) || (python('ruff', usesRuff, 'format', '--force-exclude', '--no-cache') ?? black);
  }
  if (path.endsWith('.go')) return native('gofmt', onPath('gofmt'));
  if (!path.endsWith('.rs')) return undefined;
  const EDITION = /^edition\s*=\s*"(\d{4})"/m;
  return native(
    'rustfmt',
    onPath('rustfmt'),
    `--edition=${EDITION.exec(textOf(mentions('Cargo.toml', EDITION)))?.[1] ?? 2021}`,
  );
}

/** By path, for the text files that get new content. */
export function formattersFor(project: Project, changes: readonly FileChange[]): Map<string, Formatter> {
  return new Map(
    visibleChanges(changes).flatMap(({ path, before, after }) => {
      const isNewText = after?.kind === 'file' && after.bytes.length > 0 && !sameContent(before, after);
      const formatter = isNewText && formatterFor(project, path);
      return formatter && decode(after.bytes)?.encoding === 'utf-8' ? [[path, formatter] as const] : [];
    }),
  );
}

async function run({ command: [program, ...args], cwd }: Formatter, input: Buffer): Promise<Buffer | undefined> {
  // Without this, rustup fetches the toolchain that a project names.
  const env = { ...projectEnvironment(), RUSTUP_AUTO_INSTALL: '0' };
  const options = { cwd, env, input, signal: AbortSignal.timeout(TIMEOUT_MS), maxBytes: input.length * 20 + 10_000 };
  const output = await runProgram(program, args, options).catch(() => undefined);
  return output?.status === 0 && !output.cut ? output.stdout : undefined;
}

/** Formats the files that are new or were already formatted, and gives the name of the formatter that altered each. */
export async function format(
  changes: readonly FileChange[],
  formatters: ReadonlyMap<string, Formatter>,
  signal: AbortSignal,
): Promise<{ files: FileChange[]; by: Map<string, string>; gaps: Gap[] }> {
  const [results, by, gaps] = [new Map<string, Buffer>(), new Map<string, string>(), [] as Gap[]];
  for (const { path, before, after } of formatters.size > 0 ? visibleChanges(changes) : []) {
    const formatter = formatters.get(path);
    if (!formatter || !after) continue;
    signal.throwIfAborted();
    const [fresh, old] = await Promise.all([run(formatter, after.bytes), before && run(formatter, before.bytes)]);
    if (!fresh)
      gaps.push({ code: 'not-formatted', message: `${formatter.name} failed on ${path}, which stays as written.` });
    // A formatter prints nothing for a file that it is told to ignore.
    if (!fresh?.length || fresh.equals(after.bytes) || (before && !old?.equals(before.bytes))) continue;
    const masksIn = (bytes: Buffer): number => shownLines(path, bytes)?.join('').split(MASK).length ?? 0;
    if (masksIn(fresh) < masksIn(after.bytes)) continue;
    results.set(path, fresh);
    by.set(path, formatter.name);
  }
  const files = changes.map((change) => {
    const bytes = results.get(change.path);
    return bytes && change.after ? { ...change, after: { ...change.after, bytes } } : change;
  });
  return { files, by, gaps };
}
