// Which of the project's files a command added, modified or deleted. Files that git ignores are not looked at.
import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { byPath } from '../../platform/workspace/tree.ts';
import { readRegularFile, scanWorkingTree } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';
import type { ChangedFile } from './result.ts';

/** For each path, the data that a write would change. */
export type Marks = Map<string, { stamp: string; hash?: string }>;

/** The stamp of a file written a moment ago cannot be trusted, so its bytes are hashed before and after. */
export async function markFiles(project: Project, before?: Marks): Promise<Marks> {
  const { files, skipped } = await scanWorkingTree(project);
  const marks: Marks = new Map();
  for (const { path, stamp } of files) {
    const bytes = (before ? before.get(path)?.hash : !stamp) && readRegularFile(join(project.root, path));
    marks.set(path, { stamp, hash: bytes ? createHash('sha256').update(bytes).digest('hex') : undefined });
  }
  for (const { path } of skipped) {
    try {
      const { size, mtimeMs, ino } = lstatSync(join(project.root, path));
      marks.set(path, { stamp: `${size} ${mtimeMs} ${ino}` });
    } catch {
      // It cannot be looked at, before or after.
    }
  }
  return marks;
}

export function changesBetween(before: Marks, after: Marks): ChangedFile[] {
  const changes = [...new Set([...before.keys(), ...after.keys()])].flatMap((path): ChangedFile[] => {
    const [was, is] = [before.get(path), after.get(path)];
    if (!was || !is) return [{ path, change: is ? 'added' : 'deleted' }];
    return (was.hash ? was.hash === is.hash : was.stamp === is.stamp) ? [] : [{ path, change: 'modified' }];
  });
  return changes.sort(byPath);
}
