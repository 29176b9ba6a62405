// Formats with a formatter that the project has installed. Choosing one only reads files; running it runs the
// project's code, so that waits for approval. Nothing is ever downloaded.
import { join } from 'node:path';
import type { Gap } from '../../core/gaps.ts';
import { type Formatter, surroundingsOf } from '../../ecosystems/disk.ts';
import { ECOSYSTEMS } from '../../ecosystems/registry.ts';
import { toolchainEnvironment } from '../../ecosystems/toolchains.ts';
import { runProgram } from '../../platform/process/program.ts';
import { sameContent } from '../../platform/workspace/entries.ts';
import type { Project } from '../../project/project.ts';
import { visibleChanges } from './diff.ts';
import type { FileChange } from './draft.ts';
import { MASK, shownLines } from './text/document.ts';
import { decode } from './text/encoding.ts';

export type { Formatter };

const TIMEOUT_MS = 20_000;

function formatterFor({ root, repository }: Project, path: string): Formatter | undefined {
  const around = surroundingsOf(repository?.top ?? root, join(root, path));
  return ECOSYSTEMS.flatMap((ecosystem) => ecosystem.formatter?.(around) ?? [])[0];
}

/** Chooses a formatter for each text file that gets new content, by path. */
export function formattersFor(project: Project, changes: readonly FileChange[]): Map<string, Formatter> {
  return new Map(
    visibleChanges(changes).flatMap(({ path, before, after }) => {
      const isNewText = after?.kind === 'file' && after.bytes.length > 0 && !sameContent(before, after);
      const formatter = isNewText && formatterFor(project, path);
      return formatter && decode(after.bytes)?.encoding === 'utf-8' ? [[path, formatter] as const] : [];
    }),
  );
}

async function run(
  { command: [program, ...args], cwd, env: added }: Formatter,
  input: Buffer,
): Promise<Buffer | undefined> {
  const env = { ...toolchainEnvironment(), ...added };
  const options = { cwd, env, input, signal: AbortSignal.timeout(TIMEOUT_MS), maxBytes: input.length * 20 + 10_000 };
  const output = await runProgram(program, args, options).catch(() => undefined);
  return output?.status === 0 && !output.cut ? output.stdout : undefined;
}

/**
 * Formats the files that are new or were already formatted, and returns the name of the formatter that altered each.
 */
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
