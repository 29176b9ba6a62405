// Every path from outside is checked here. It either becomes a path known to be inside the root, or is refused.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import platformPath, { type PlatformPath } from 'node:path';
import { LoreError, systemCode } from '../../core/errors.ts';

export interface Confined {
  /** Relative to the root, with `/`. Empty for the root itself. */
  path: string;
  /** The same after following links. */
  realPath: string;
  /** The real path on this machine. */
  absolute: string;
  exists: boolean;
}

/** The path relative to the root, with `/`, or undefined if it is outside. Only the strings are compared. */
export function relativeInside(root: string, path: string, rules: PlatformPath = platformPath): string | undefined {
  const relative = rules.relative(root, rules.resolve(root, path));
  const outside = relative === '..' || relative.startsWith(`..${rules.sep}`) || rules.isAbsolute(relative);
  return outside ? undefined : relative.replaceAll(rules.sep, '/');
}

/** Follows the links in the part of the path that exists. Returns undefined for a broken link. */
function followLinks(absolute: string): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    const code = systemCode(error);
    if (code !== 'ENOENT' && code !== 'ENOTDIR' && code !== 'ENAMETOOLONG') return undefined;
    if (code === 'ENOENT' && lstatSync(absolute, { throwIfNoEntry: false })) return undefined;
    const folder = platformPath.dirname(absolute);
    const realFolder = folder === absolute ? undefined : followLinks(folder);
    return realFolder && platformPath.join(realFolder, platformPath.basename(absolute));
  }
}

/** `root` must be a real path. */
export function confine(root: string, input: string): Confined {
  if (input.includes('\0') || input.length > 4096) {
    throw new LoreError('invalid-input', 'A path holds no NUL and at most 4,096 characters.');
  }
  const absolute = followLinks(platformPath.resolve(root, input));
  const realPath = absolute && relativeInside(root, absolute);
  if (absolute === undefined || realPath === undefined) {
    const message = `${input} is outside the project, or leads through a link that leaves it or is broken.`;
    throw new LoreError('outside-root', `${message} Give a path inside the project's root.`);
  }
  return { path: relativeInside(root, input) ?? realPath, realPath, absolute, exists: existsSync(absolute) };
}

/** Also matches the spellings that case-insensitive and Windows file systems treat as `.git`. */
export function isInGitFolder(path: string): boolean {
  return /(?:^|\/)(?:\.git[. ]*|git~1)(?:[/:]|$)/i.test(path);
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Empty for a file in the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}
