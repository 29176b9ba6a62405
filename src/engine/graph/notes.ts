// Adds the line about callers and tests to symbols that were found or read.

import type { Project } from '../../project/project.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { graphOf } from './open.ts';
import { symbolsIn } from './symbol.ts';
import { NO_CALLER, usageLine } from './usage.ts';

interface Noted {
  path?: string;
  symbol?: { line: number; kind: string };
  notes?: string[];
}

/** A handler has no caller in the code. Checking for that would slow a search down, so the note points to `trace`. */
async function withFrameworks(project: Project, snapshot: Snapshot, line: string): Promise<string> {
  if (!line.startsWith(NO_CALLER)) return line;
  const { frameworksOf } = await import('./application/routes.ts');
  const isApplication = (await frameworksOf(await graphOf(project, snapshot))).length > 0;
  return isApplication ? line.replace(NO_CALLER, 'no direct caller; `trace` also follows routes and jobs') : line;
}

export async function addUsage(project: Project, snapshot: Snapshot, found: readonly Noted[]): Promise<void> {
  for (const one of found) {
    const file = one.symbol && snapshot.file(one.path ?? '');
    const symbol =
      file &&
      symbolsIn(file).find(
        ({ definition }) => definition.line === one.symbol?.line && definition.kind === one.symbol.kind,
      );
    const line = symbol && (await usageLine(await graphOf(project, snapshot), symbol));
    if (line) one.notes = [await withFrameworks(project, snapshot, line), ...(one.notes ?? [])];
  }
}
