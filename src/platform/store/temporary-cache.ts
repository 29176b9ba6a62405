// An agent's sandbox may make the home folder read-only and leave the temporary folder writable. The cache then moves
// there, and starts as a copy of the usual one, which SQLite could neither lock nor update where it is.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const temporaryCache = (): string => join(tmpdir(), `codelore-cache-${process.getuid?.() ?? 'user'}`);

/** Other users can create any name in the temporary folder, and an index holds the user's code. */
export function isPrivateFolder(folder: string): boolean {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  // Windows has no user ids or modes, and gives each user a separate temporary folder.
  return !!stats?.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0));
}

/** If a server wrote to the database during the copy, the copy may be corrupt, so it is dropped and later rebuilt. */
function copyDatabase(from: string, to: string): void {
  const endings = ['', '-wal'];
  const state = (): string =>
    endings.map((ending) => fs.statSync(from + ending, { throwIfNoEntry: false })?.mtimeMs).join();
  const before = state();
  try {
    for (const ending of endings.filter((one) => fs.existsSync(from + one))) {
      fs.copyFileSync(from + ending, to + ending, fs.constants.COPYFILE_FICLONE);
      fs.chmodSync(to + ending, 0o600);
    }
    if (state() === before) return;
  } catch {
    // It cannot be read, or there is no room for it.
  }
  for (const ending of endings) fs.rmSync(to + ending, { force: true });
}

/** Creates `folder` in the temporary cache as a copy of `usual`, unless it exists. */
export function copyCacheFolder(usual: string, folder: string): void {
  fs.mkdirSync(temporaryCache(), { recursive: true, mode: 0o700 });
  if (!isPrivateFolder(temporaryCache())) throw new Error(`${temporaryCache()} is not a private folder of yours`);
  if (fs.existsSync(folder)) return;
  const draft = fs.mkdtempSync(join(dirname(folder), 'copy-'));
  try {
    for (const name of fs.existsSync(usual) ? fs.readdirSync(usual) : [])
      if (name.endsWith('.db')) copyDatabase(join(usual, name), join(draft, name));
    fs.renameSync(draft, folder);
  } catch (error) {
    fs.rmSync(draft, { recursive: true, force: true });
    // Another process may have created it first.
    if (!fs.existsSync(folder)) throw error;
  }
}
