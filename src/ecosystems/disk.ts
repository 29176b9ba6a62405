// Looks on disk around a file. Git ignores installed tools and packages, so they are not in the project's file list.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText } from '../core/text.ts';
import { searchFolders } from '../platform/process/environment.ts';
import { relativeInside } from '../platform/workspace/paths.ts';
import { readRegularFile } from '../platform/workspace/working-tree.ts';

/** A formatter reads the text on standard input and prints the result. */
export interface Formatter {
  name: string;
  command: [string, ...string[]];
  cwd: string;
  env?: Readonly<Record<string, string>>;
}

/** All paths are absolute. */
export interface Surroundings {
  file: string;
  /** The file's folder, or the nearest above it that exists already. */
  folder: string;
  /** Finds the files with these names, from the file's folder up to the top of the repository, the nearest first. */
  find(...names: string[]): string[];
  /** Finds a program on PATH, ignoring any that the repository itself supplies. */
  onPath(name: string): string | undefined;
}

const MAX_BYTES = 50_000_000;

export function readText(absolute: string): string | undefined {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  const bytes = stats?.isFile() && stats.size <= MAX_BYTES ? readRegularFile(absolute) : undefined;
  return bytes && decodeText(bytes);
}

/** Returns undefined for a file that is missing or malformed. */
export function parseFile<Value>(absolute: string, parse: (text: string) => Value): Value | undefined {
  try {
    const text = readText(absolute);
    return text === undefined ? undefined : parse(text);
  } catch {
    return undefined;
  }
}

export function namesIn(absolute: string): string[] {
  return statSync(absolute, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(absolute) : [];
}

/** From `folder` up to `top`. */
export function foldersUpTo(top: string, folder: string): string[] {
  return relativeInside(top, folder) ? [folder, ...foldersUpTo(top, dirname(folder))] : [folder];
}

export function surroundingsOf(top: string, file: string): Surroundings {
  const folders = foldersUpTo(top, dirname(file));
  return {
    file,
    folder: folders.find(existsSync) ?? top,
    find: (...names) => folders.flatMap((folder) => names.map((name) => join(folder, name))).filter(existsSync),
    onPath: (name) =>
      searchFolders()
        .filter((folder) => relativeInside(top, folder) === undefined)
        .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
        .find(existsSync),
  };
}
