// Path helpers for resolvers. Paths are relative to the root and use `/`. The root is the empty string.
import { posix } from 'node:path';

export function joinPath(...parts: string[]): string {
  const joined = posix.join('.', ...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folders that hold the path, the nearest first and the root last. */
export function foldersAbove(path: string): string[] {
  return path ? [parentOf(path), ...foldersAbove(parentOf(path))] : [];
}
