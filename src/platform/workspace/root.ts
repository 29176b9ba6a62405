// Chooses the folder that codelore answers for.
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { relativeInside } from './paths.ts';

const HOW = 'Name a project folder: `codelore -C DIR ...`, `codelore serve DIR`, or PROJECT_ROOT.';

function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

export function resolveRoot(named?: string): string {
  const given = resolve(named || process.env.PROJECT_ROOT || process.env.CLAUDE_PROJECT_DIR || '.');
  const root = realFolder(given);
  if (!root) throw new LoreError('bad-root', `${given} is not a folder. ${HOW}`);
  const home = realFolder(homedir());
  if (dirname(root) === root || (home && relativeInside(root, home) === '')) {
    throw new LoreError('bad-root', `${root} is your home or the top of a disk, not a project. ${HOW}`);
  }
  return root;
}
