// Memories on disk, one file each: the team's in the repository, and personal ones in the user's data folder.
import { lstatSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { decodeText } from '../../core/text.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { withLock } from '../../platform/store/lock.ts';
import { admit, hiddenPaths } from '../../platform/workspace/access.ts';
import { confine } from '../../platform/workspace/paths.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { dataFolder, findDataFolder } from '../../project/data-folder.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { type Memory, type Scope, TEAM_FOLDER } from './memory.ts';

export interface Stored {
  /** Superseded ones too. Paths run from the root. */
  memories: Memory[];
  /** One for each file that could not be used. */
  gaps: Gap[];
  /** The name of every file, usable or not, in lower case. */
  taken: Set<string>;
}

export const MEMORY_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,119}$/u;
const MAX_FILE_BYTES = 200_000;

const parsedFiles = memoizeWeak((_: Project) => new Map<string, { bytes: Buffer; memory: Memory }>());

/** Roots in one repository share the personal memories, so the paths in those files run from its top. */
function rebased(memory: Memory, from: string, to: string): Memory {
  if (memory.scope === 'team' || from === to) return memory;
  const move = (path: string): string =>
    (posix.relative(`/${to}`, `/${from}${path}`) || '.') + (path.endsWith('/') ? '/' : '');
  return { ...memory, ties: memory.ties.map((tie) => ({ ...tie, path: move(tie.path) })) };
}

function namesIn(folder: string | undefined): string[] {
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => /^[^.].*\.md$/.test(name) && name.toLowerCase() !== 'readme.md')
    .sort();
}

async function loadFile(project: Project, file: string, id: string, scope: Scope): Promise<Memory> {
  if (!MEMORY_ID.test(id)) throw new Error('its name may hold only letters, digits, spaces, ".", "_" and "-".');
  const stats = lstatSync(file);
  const bytes = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readRegularFile(file) : undefined;
  if (!bytes) throw new Error('it is not a readable, regular file of at most 200 kB.');
  const known = parsedFiles(project).get(file);
  if (known?.bytes.equals(bytes)) return known.memory;
  const { parseMemory } = await import('./format.ts');
  const memory = rebased({ id, scope, ...parseMemory(decodeText(bytes)) }, '', project.repository?.prefix ?? '');
  parsedFiles(project).set(file, { bytes, memory });
  return memory;
}

/** Reads the files anew, and creates nothing. */
export async function loadMemories(project: Project): Promise<Stored> {
  const stored: Stored = { memories: [], gaps: [], taken: new Set() };
  const report = (shownAs: string, error: unknown): void => {
    stored.gaps.push({ code: 'bad-memory', message: `${shownAs} was skipped: ${maskSecrets(messageOf(error))}` });
  };
  const load = async (folder: string, name: string, scope: Scope): Promise<void> => {
    const id = name.slice(0, -3);
    try {
      if (stored.taken.has(id.toLowerCase())) throw new Error('another memory has the same id. Rename the file.');
      stored.taken.add(id.toLowerCase());
      stored.memories.push(await loadFile(project, join(folder, name), id, scope));
    } catch (error) {
      report(scope === 'team' ? `${TEAM_FOLDER}/${name}` : join(folder, name), error);
    }
  };

  const data = await findDataFolder(project);
  const personal = data && join(data, 'memory');
  if (personal) for (const name of namesIn(personal)) await load(personal, name, 'personal');
  try {
    const { absolute, realPath } = confine(project.root, TEAM_FOLDER);
    const names = namesIn(absolute);
    const hidden = names.length > 0 ? hiddenPaths(project) : () => undefined;
    for (const name of names) {
      if (!hidden(`${TEAM_FOLDER}/${name}`) && !hidden(`${realPath}/${name}`)) await load(absolute, name, 'team');
    }
  } catch (error) {
    report(TEAM_FOLDER, error);
  }
  return stored;
}

/** Takes an id, with or without `memory:`. */
export function findMemory({ memories, gaps }: Stored, wanted: string): Memory {
  const id = wanted.replace(/^memory:/, '');
  const memory = memories.find((known) => known.id.toLowerCase() === id.toLowerCase());
  if (memory) return memory;
  const broken = gaps.find(({ message }) => message.includes(`${id}.md was skipped`));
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

async function fileOf(project: Project, { id, scope }: Memory): Promise<string> {
  if (scope === 'personal') return join(await dataFolder(project), 'memory', `${id}.md`);
  const { absolute, path, realPath } = admit(project, `${TEAM_FOLDER}/${id}.md`);
  if (realPath === path) return absolute;
  throw new LoreError('refused', `${path} leads through a link, so it is not written. Replace the link with a folder.`);
}

/** The caller has authorised this, and holds the lock. */
export async function writeMemory(project: Project, memory: Memory): Promise<void> {
  const { formatMemory } = await import('./format.ts');
  const file = await fileOf(project, memory);
  const isPersonal = memory.scope === 'personal';
  mkdirSync(join(file, '..'), { recursive: true, mode: isPersonal ? 0o700 : 0o777 });
  const text = formatMemory(rebased(memory, project.repository?.prefix ?? '', ''));
  writeFileDurably(file, text, isPersonal ? { mode: 0o600 } : {});
}

export async function deleteMemory(project: Project, memory: Memory): Promise<void> {
  rmSync(await fileOf(project, memory), { force: true });
}

/** Between reading the memories and writing one, no other process writes. Never ask the user while holding it. */
export function withMemoryLock<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  return withLock(join(ownFolders().data, 'memory.lock'), work, signal);
}
