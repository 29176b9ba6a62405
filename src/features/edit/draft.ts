// The files as they would be after a change. Nothing here writes to the disk.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { byteSize, count } from '../../core/phrases.ts';
import { checkReadable, type Hidden, hiddenPaths, refuseHidden } from '../../platform/workspace/access.ts';
import { type Entry, existsInOtherCase, NO_BYTES, readEntry, sameEntry } from '../../platform/workspace/entries.ts';
import { confine, fileName, folderOf } from '../../platform/workspace/paths.ts';
import { byPath } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { refuseProtected } from './protected.ts';

export interface FileChange {
  /** A real path, relative to the root. */
  path: string;
  before?: Entry;
  after?: Entry;
  movedFrom?: string;
  /** In a checkpoint, what git's HEAD had at this path when it was made. */
  base?: string;
}

const MAX_PATHS = 2000;
const MAX_BYTES = 200_000_000;
const umask = process.umask();

export const NEW_FILE_MODE = 0o666 & ~umask;

/** Folders are made and removed with their files, and answers leave them out. */
export const isFolderChange = ({ before, after }: { before?: { kind: string }; after?: { kind: string } }): boolean =>
  (before?.kind ?? 'folder') === 'folder' && (after?.kind ?? 'folder') === 'folder';

export class Draft {
  readonly project: Project;
  /** The paths that led through a link, as they were given. */
  readonly aliases: string[] = [];
  readonly #hidden: Hidden;
  readonly #files = new Map<string, FileChange>();
  readonly #below: Draft | undefined;
  #bytes = 0;

  /** With `below`, this draft starts from that draft's files instead of the disk. */
  constructor(project: Project, below?: Draft) {
    this.project = project;
    this.#hidden = hiddenPaths(project);
    this.#below = below;
  }

  /** Resolves a path from outside to its real path. With `follow` off, a link at its end is not followed. */
  locate(input: string, follow = true): string {
    const { root } = this.project;
    const { path, realPath } = checkReadable(this.project, input);
    if (!realPath) throw new LoreError('invalid-input', 'That path is the root itself. Name a file in it.');
    if (/\p{Cc}/u.test(path)) throw new LoreError('invalid-input', 'A path holds no control character. Rename it.');
    refuseProtected(this.project, path);
    if (path === realPath) return path;
    const own = [confine(root, folderOf(path)).realPath, fileName(path)].filter(Boolean).join('/');
    this.aliases.push(path);
    // The disk still has a link that this draft has removed, and it must not lead to its old target.
    const gone = [...this.#files.values()].filter(({ before, after }) => before?.kind === 'link' && before !== after);
    if (gone.some((link) => path.startsWith(`${link.path}/`)))
      throw new LoreError('refused', `${path} leads through a link that this edit removes. Make two edits.`);
    if (gone.some((link) => link.path === own)) return own;
    return !follow && readEntry(root, own)?.kind === 'link' ? own : realPath;
  }

  /**
   * Like `locate`, for the destination of a move. A case-insensitive file system would resolve a new spelling to the
   * old one.
   */
  locateDestination(input: string, from: string): string {
    const path = this.locate(input, false);
    const name = basename(input);
    const isRespelled = path === from && name.toLowerCase() === fileName(from).toLowerCase();
    return isRespelled ? [folderOf(from), name].filter(Boolean).join('/') : path;
  }

  get(path: string): Entry | undefined {
    return this.#touch(path).after;
  }

  /** The entry that was at the path before this draft. */
  original(path: string): Entry | undefined {
    const file = this.#touch(path);
    return file.movedFrom ? this.#touch(file.movedFrom).before : file.before;
  }

  refuseHidden(path: string): void {
    refuseHidden(this.#hidden, path);
  }

  set(path: string, entry: Entry | undefined): void {
    this.refuseHidden(path);
    refuseProtected(this.project, path);
    this.#touch(path).after = entry;
    if (entry && folderOf(path)) this.#makeFolder(folderOf(path));
  }

  move(from: string, to: string): void {
    this.set(to, this.get(from));
    this.set(from, undefined);
    this.#touch(to).movedFrom = this.#touch(from).movedFrom ?? from;
  }

  /** Everything inside a folder, with each folder before its contents. */
  inside(folder: string): string[] {
    const onDisk = this.#touch(folder).before?.kind === 'folder' ? readdirSync(join(this.project.root, folder)) : [];
    const drafted = [...this.#files.keys()].filter((path) => folderOf(path) === folder);
    const paths = new Set([...onDisk.map((name) => `${folder}/${name}`), ...drafted]);
    return [...paths].sort().flatMap((path) => {
      if (this.#hidden(path))
        throw new LoreError(
          'withheld',
          `${folder} holds a withheld or excluded file. Name the other files one by one.`,
        );
      const entry = this.get(path);
      return entry?.kind === 'folder' ? [path, ...this.inside(path)] : entry ? [path] : [];
    });
  }

  /** Ordered by path. */
  changes(): FileChange[] {
    const changed = [...this.#files.values()].filter(({ before, after }) => !sameEntry(before, after));
    const removed = new Set(changed.flatMap(({ path, after }) => (after ? [] : path.toLowerCase())));
    for (const { path, before } of this.#below ? [] : changed)
      if (!before && !removed.has(path.toLowerCase()) && existsInOtherCase(this.project.root, path))
        throw new LoreError('conflict', `${path} exists in another letter case. Use that spelling, or move it.`);
    return changed.sort(byPath).map(({ movedFrom, ...change }) => {
      const source = movedFrom && !change.before ? this.#files.get(movedFrom) : undefined;
      return source?.before && !source.after ? { ...change, movedFrom } : change;
    });
  }

  #makeFolder(path: string): void {
    const file = this.#touch(path);
    if (file.after?.kind === 'folder') return;
    if (file.after)
      throw new LoreError('conflict', `${path} is a file, so it cannot hold others. Choose another path.`);
    file.after =
      file.before?.kind === 'folder' ? file.before : { kind: 'folder', mode: 0o777 & ~umask, bytes: NO_BYTES };
    if (folderOf(path)) this.#makeFolder(folderOf(path));
  }

  #touch(path: string): FileChange {
    const known = this.#files.get(path);
    if (known) return known;
    const before = this.#below ? this.#below.get(path) : readEntry(this.project.root, path);
    this.#bytes += before?.bytes.length ?? 0;
    if (this.#files.size >= MAX_PATHS || this.#bytes > MAX_BYTES) {
      const limit = `${count(MAX_PATHS, 'path')} and ${byteSize(MAX_BYTES)}`;
      throw new LoreError('refused', `One change covers at most ${limit}. Make it in parts.`);
    }
    const file = { path, before, after: before };
    this.#files.set(path, file);
    return file;
  }
}
