// Runs one operation for a command, and prints its answer.
import { mkdirSync } from 'node:fs';
import { type Call, waitFor } from '../../core/call.ts';
import type { Operation } from '../../operations/operation.ts';
import { answerText, parseInput, perform } from '../../operations/perform.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { enclosingRepository, resolveRoot } from '../../platform/workspace/root.ts';
import { openProject } from '../../project/project.ts';
import { fromSubfolder } from './subfolder.ts';
import { clearProgress, print, showProgress, tell } from './terminal.ts';

export interface Globals {
  root?: string;
  json?: boolean;
  offline?: boolean;
}

/**
 * A command waits this long after its answer for a download that it began. Otherwise the command line alone would never
 * get the model.
 */
const DOWNLOAD_WAIT_MS = 60_000;

export async function runOperation(operation: Operation, raw: object, { root, json, offline }: Globals): Promise<void> {
  const typed = parseInput(operation, raw);
  const repository = operation.rootless ? undefined : await enclosingRepository(root);
  const input = repository ? fromSubfolder(typed, repository.top, repository.prefix) : typed;
  if (operation.rootless) mkdirSync(ownFolders().config, { recursive: true, mode: 0o700 });
  const project = await openProject(operation.rootless && !root ? ownFolders().config : (repository?.top ?? root), {
    offline,
    announce: tell,
  });
  if (repository) project.startFolder = resolveRoot();
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => interrupted.abort(new Error('Interrupted.')));
  const call: Call = {
    via: 'cli',
    connection: process.env.CODELORE_CONNECTION || undefined,
    signal: interrupted.signal,
    maxWaitMs: Number.POSITIVE_INFINITY,
    progress: showProgress,
  };
  try {
    const result = await perform(project, operation, input, call);
    clearProgress();
    if (json) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
    else print(answerText(operation, input, result));
    if (operation.failed?.(result)) process.exitCode = 1;
    if (result.gaps.some(({ code }) => code === 'no-model')) {
      const { download } = (await import('../../engine/indexer/model.ts')).modelOf(project);
      if (download) await waitFor(download, call, DOWNLOAD_WAIT_MS);
    }
  } finally {
    clearProgress();
    await project.close();
  }
}
