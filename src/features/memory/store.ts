// Memories on disk, one file each: the team's in the repository, and personal ones in the user's data folder.
import {
  closeSync,
  constants,
  type Dirent,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, posix, sep } from 'node:path';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { lazy } from '../../core/lazy.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { decodeText } from '../../core/text.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { withLock } from '../../platform/store/lock.ts';
import { checkReadable, hiddenPaths } from '../../platform/workspace/access.ts';
import { confine } from '../../platform/workspace/paths.ts';
import { dataFolder, findDataFolder } from '../../project/data-folder.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { foldersToStart } from '../../project/subfolder-roots.ts';
import { unattachedDataGaps } from '../../project/unattached.ts';
import { currentBranch } from './branch.ts';
import type { Links } from './link-cache.ts';
import { type CodeLink, isOnePerBranch, type Memory, type Scope, TEAM_FOLDER } from './memory.ts';
import { type PendingFolder, pendingFiles, savePending } from './pending.ts';

export interface Stored {
  /** Includes superseded memories. Paths are relative to the root. */
  memories: Memory[];
  /** One for each file that could not be used. */
  gaps: Gap[];
  /** The id of every file, usable or not, in lower case. */
  taken: Set<string>;
}

interface MemoryFile {
  scope: Scope;
  absolute: string;
  /** The same as `Memory.path`. */
  path: string;
  /** Its path within the folder of memories. */
  name: string;
}

export const MEMORY_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,119}$/u;
const MAX_FILE_BYTES = 200_000;
const MAY_SUPERSEDE = /\bsupersedes['"]?\s*:|\b(?:plan|handoff)\b/i;

const parsedFiles = memoizeWeak((_: Project) => new Map<string, { source: string; memory: Memory }>());

/**
 * The folder that the paths in a memory's file are relative to, itself relative to the top of the repository. Personal
 * memories are shared by all roots, so for them it is the top.
 */
function baseOf({ repository }: Project, { scope, path = TEAM_FOLDER }: Pick<Memory, 'scope' | 'path'>): string {
  return scope === 'personal' ? '' : (repository?.prefix ?? '') + path.slice(0, path.indexOf(TEAM_FOLDER));
}

function rebased(codeLinks: CodeLink[], from: string, to: string): CodeLink[] {
  const move = (path: string): string =>
    (posix.relative(`/${to}`, `/${from}${path}`) || '.') + (path.endsWith('/') ? '/' : '');
  return from === to ? codeLinks : codeLinks.map((codeLink) => ({ ...codeLink, path: move(codeLink.path) }));
}

/** Markdown files at any depth. Those at the top come first, so a file in a subfolder never takes their id. */
function namesIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  const sortedNames = (wanted: (entry: Dirent) => boolean): string[] =>
    entries
      .filter(wanted)
      .map(({ name }) => name)
      .sort();
  return [
    ...sortedNames((entry) => !entry.isDirectory() && /(?<!^readme)\.md$/i.test(entry.name)),
    ...sortedNames((entry) => entry.isDirectory()).flatMap((inner) =>
      namesIn(join(folder, inner)).map((name) => `${inner}/${name}`),
    ),
  ];
}

/**
 * The root's team folder, and those of the folders down to where the command was started, which may also be used as
 * roots.
 */
function teamFolders(project: Project): string[] {
  return [TEAM_FOLDER, ...foldersToStart(project).map((folder) => `${folder}/${TEAM_FOLDER}`)];
}

function teamFiles(project: Project, folder: string): MemoryFile[] {
  const { absolute, realPath } = confine(project.root, folder);
  const names = namesIn(absolute);
  const hidden = names.length > 0 ? hiddenPaths(project) : () => undefined;
  return names
    .filter((name) => !hidden(`${folder}/${name}`) && (realPath === folder || !hidden(`${realPath}/${name}`)))
    .map((name) => ({ scope: 'team', absolute: absolute + sep + name, path: `${folder}/${name}`, name }));
}

/** A pending file that is in the data folder too is being moved there. */
function personalFiles(data: string | undefined, pending: readonly string[]): MemoryFile[] {
  const fileAt = (absolute: string, name: string): MemoryFile => ({
    scope: 'personal',
    absolute,
    path: absolute,
    name,
  });
  const folder = data && join(data, 'memory') + sep;
  const names = folder ? namesIn(folder) : [];
  return [
    ...names.map((name) => fileAt(folder + name, name)),
    ...pending.map((path) => fileAt(path, basename(path))).filter(({ name }) => !names.includes(name)),
  ];
}

/** The file's name, or for one in a subfolder whose name is taken, its path with dots. */
function idOf({ name }: MemoryFile, taken: ReadonlySet<string>): string {
  const stem = name.slice(0, -'.md'.length);
  const id = [stem.slice(stem.lastIndexOf('/') + 1), stem.replaceAll('/', '.')].find(
    (one) => !taken.has(one.toLowerCase()),
  );
  if (id === undefined) throw new Error('another memory has the same id. Rename the file.');
  if (!MEMORY_ID.test(id)) throw new Error('its name may hold only letters, digits, spaces, ".", "_" and "-".');
  return id;
}

const readBuffer = lazy(() => Buffer.allocUnsafe(MAX_FILE_BYTES + 1));

/**
 * The result is valid only until the next call. Reusing one buffer and skipping `stat` halve the time to read thousands
 * of small files.
 */
function readBytes(absolute: string): Buffer {
  const buffer = readBuffer();
  let size = buffer.length;
  try {
    // Windows has no flag that refuses a link.
    if (!constants.O_NOFOLLOW && lstatSync(absolute).isSymbolicLink()) throw new Error('It is a link.');
    const descriptor = openSync(absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      size = readSync(descriptor, buffer, 0, buffer.length, 0);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // Reported below.
  }
  if (size > MAX_FILE_BYTES) throw new Error('it is not a readable, regular file of at most 200 kB.');
  return buffer.subarray(0, size);
}

async function markOtherBranches(project: Project, memories: Memory[]): Promise<Memory[]> {
  const hasBranch = ({ category, branch }: Memory): boolean => isOnePerBranch(category) && !!branch;
  const here = memories.some(hasBranch) && (await currentBranch(project));
  if (!here) return memories;
  return memories.map((memory) =>
    hasBranch(memory) && memory.branch !== here ? { ...memory, otherBranch: true } : memory,
  );
}

/**
 * Reads the files anew, and creates no user data. With `linkTest`, it gives only the memories with a code link that passes and those
 * that may supersede another, and saves the cost of validating the rest. The test is made only if there are memories.
 */
export async function loadMemories(
  project: Project,
  linkTest?: () => Promise<(codeLink: CodeLink) => boolean>,
): Promise<Stored> {
  const pending = await pendingFiles(project);
  const data = await findDataFolder(project);
  const stored: Stored = { memories: [], gaps: data ? [] : await unattachedDataGaps(project), taken: new Set() };
  const report = (path: string, error: unknown): never[] => {
    stored.gaps.push({ code: 'bad-memory', message: `${path} was skipped: ${maskSecrets(messageOf(error))}` });
    return [];
  };
  const team = teamFolders(project).flatMap((folder) => {
    try {
      return teamFiles(project, folder);
    } catch (error) {
      return report(folder, error);
    }
  });
  const files = [...personalFiles(data, pending), ...team];
  if (files.length === 0) return stored;

  const { parseMemory, unvalidatedLinks } = await import('./format.ts');
  const isWanted = await linkTest?.();
  const cache = isWanted && (await import('./link-cache.ts')).openLinkCache(project, files.length);
  const parsed = parsedFiles(project);
  const load = (file: MemoryFile): Memory | undefined => {
    const { scope, absolute, path } = file;
    const id = idOf(file, stored.taken);
    stored.taken.add(id.toLowerCase());
    const fromRoot = (codeLinks: CodeLink[]): CodeLink[] =>
      rebased(codeLinks, baseOf(project, file), project.repository?.prefix ?? '');
    const readLinks = (): Links => {
      const text = decodeText(readBytes(absolute));
      return MAY_SUPERSEDE.test(text) ? null : unvalidatedLinks(text);
    };
    const links = cache?.linksOf(absolute, readLinks);
    if (links && isWanted && !fromRoot(links).some(isWanted)) return undefined;
    const source = decodeText(readBytes(absolute));
    const known = parsed.get(absolute);
    if (known?.memory.id === id && known.source === source) return known.memory;
    const memory = Object.assign(parseMemory(source), { id, scope, path });
    memory.codeLinks = fromRoot(memory.codeLinks);
    parsed.set(absolute, { source, memory });
    return memory;
  };
  for (const file of files) {
    try {
      const memory = load(file);
      if (memory) stored.memories.push(memory);
    } catch (error) {
      report(file.path, error);
    }
  }
  cache?.save();
  return { ...stored, memories: await markOtherBranches(project, stored.memories) };
}

/** Takes an id, with or without `memory:`. */
export function findMemory({ memories, gaps }: Stored, wanted: string): Memory {
  const id = wanted.replace(/^memory:/, '');
  const memory = memories.find((known) => known.id.toLowerCase() === id.toLowerCase());
  if (memory) return memory;
  const broken = gaps.find(({ message }) => message.toLowerCase().includes(`${id.toLowerCase()}.md was skipped`));
  if (broken) throw new LoreError('unreadable', broken.message);
  const hint = didYouMean(
    nearest(
      id,
      memories.map((known) => known.id),
      1,
    ).map((near) => `memory:${near}`),
  );
  throw new LoreError('not-found', `There is no memory:${id}.${hint || ' Try `search` with in: "memory".'}`);
}

export const teamPathOf = ({ id, path }: Memory): string => path ?? `${TEAM_FOLDER}/${id}.md`;

async function fileOf(project: Project, memory: Memory): Promise<string> {
  if (memory.scope === 'personal') {
    const data = await dataFolder(project);
    return memory.path ?? join(data, 'memory', `${memory.id}.md`);
  }
  const { absolute, path, realPath } = checkReadable(project, teamPathOf(memory));
  if (realPath === path) return absolute;
  throw new LoreError('refused', `${path} leads through a link, so it is not written. Replace the link with a folder.`);
}

/** With `before`, only what differs from it is changed in the file. */
async function contentOf(project: Project, memory: Memory, before?: Memory): Promise<string | Buffer> {
  const asStored = (one: Memory): Memory => ({
    ...one,
    codeLinks: rebased(one.codeLinks, project.repository?.prefix ?? '', baseOf(project, one)),
  });
  if (!before) return (await import('./format.ts')).formatMemory(asStored(memory));
  const { updatedFile } = await import('./update-file.ts');
  return updatedFile(readBytes(await fileOf(project, before)), asStored(before), asStored(memory));
}

/** The caller has authorised this, and holds the lock. */
export async function writeMemory(project: Project, memory: Memory, before?: Memory): Promise<void> {
  const [file, content] = [await fileOf(project, memory), await contentOf(project, memory, before)];
  const isPersonal = memory.scope === 'personal';
  mkdirSync(dirname(file), { recursive: true, mode: isPersonal ? 0o700 : 0o777 });
  writeFileDurably(file, content, isPersonal ? { mode: 0o600 } : {});
}

/** For a new personal memory, where the data folder is read-only. */
export async function writePendingMemory(project: Project, memory: Memory): Promise<PendingFolder> {
  return savePending(project, memory.id, await contentOf(project, memory));
}

export async function deleteMemory(project: Project, memory: Memory): Promise<void> {
  rmSync(await fileOf(project, memory), { force: true });
}

/** Keeps other processes from writing between a read and a write. Never ask the user while holding this lock. */
export function withMemoryLock<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  return withLock(join(ownFolders().data, 'memory.lock'), work, signal);
}
