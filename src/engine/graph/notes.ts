// Ends symbols that were found or read with the line on their callers and tests.

import type { Project } from '../../project/project.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { graphOf } from './open.ts';
import { symbolsIn } from './symbol.ts';
import { usageLine } from './usage.ts';

interface Noted {
  path?: string;
  symbol?: { line: number; kind: string };
  notes?: string[];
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
    if (line) one.notes = [line, ...(one.notes ?? [])];
  }
}
