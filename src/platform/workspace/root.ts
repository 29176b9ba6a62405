// Chooses the folder that codelore answers for.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import type { Location } from './access.ts';
import { relativeInside } from './paths.ts';

export const HOW_TO_NAME_ROOT = 'Name a project folder: `codelore -C DIR ...`, `codelore serve DIR`, or PROJECT_ROOT.';

function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

const namedRoot = (named?: string): string | undefined =>
  named || process.env.PROJECT_ROOT || process.env.CLAUDE_PROJECT_DIR;

function isTooWide(folder: string): boolean {
  const home = realFolder(homedir());
  return dirname(folder) === folder || (!!home && relativeInside(folder, home) === '');
}

export function resolveRoot(named?: string): string {
  const given = resolve(namedRoot(named) || '.');
  const root = realFolder(given);
  if (!root) throw new LoreError('bad-root', `${given} is not a folder. ${HOW_TO_NAME_ROOT}`);
  if (isTooWide(root)) {
    throw new LoreError('bad-root', `${root} is your home or the top of a disk, not a project. ${HOW_TO_NAME_ROOT}`);
  }
  return root;
}

/** The repository around the working folder, if no root is named and the folder lies below the repository's top. */
export async function enclosingRepository(named?: string): Promise<Repository | undefined> {
  if (namedRoot(named) || existsSync('.git')) return undefined;
  const repository = await findRepository(resolveRoot());
  return repository?.prefix && !isTooWide(repository.top) ? repository : undefined;
}

/** The nearest folder from the root upwards that has a `.git`, or the empty string. */
function nearestGitFolder(root: string): string {
  const own = existsSync(join(root, '.git')) ? root : '';
  return own || dirname(root) === root ? own : nearestGitFolder(dirname(root));
}

const lastSeen = new WeakMap<Location, string>();

/** Checks the location again, since `git init` may be run or the root moved while a server runs. */
export async function refreshLocation(location: Location): Promise<void> {
  const { root, repository } = location;
  if (!existsSync(root)) {
    throw new LoreError('bad-root', `The root ${root} was moved or deleted. Start codelore again in its new place.`);
  }
  const marker = nearestGitFolder(root);
  if (marker === (lastSeen.get(location) ?? repository?.top ?? '')) return;
  location.repository = await findRepository(root);
  lastSeen.set(location, marker);
}
