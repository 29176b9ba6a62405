// A scratch home with no client on PATH, and what is in a folder, byte for byte.
import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../support/repo.ts';

const isWindows = process.platform === 'win32';
const GIT = execFileSync(isWindows ? 'where' : 'which', ['git'], { encoding: 'utf8' }).split(/\r?\n/)[0];

/** Where desktop programs keep their settings, from the home folder. */
export const APPS = { darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config';

export function useHome(files = {}) {
  const [home, bin] = [join(tempFolder(), 'my home'), tempFolder()];
  writeFiles(home, { '.profile': '', ...files });
  if (!isWindows) symlinkSync(GIT, join(bin, 'git'));
  const env = { HOME: home, USERPROFILE: home, PATH: isWindows ? dirname(GIT) : bin };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  for (const name of ['APPDATA', 'CODEX_HOME', 'CLINE_DIR', 'CLINE_DATA_DIR', 'CLINE_MCP_SETTINGS_PATH'])
    vi.stubEnv(name, undefined);
  onTestFinished(() => vi.unstubAllEnvs());
  return { home, read: (path) => readFileSync(join(home, path), 'utf8') };
}

/** Leaves out the clone's id, which the first saved data adds. */
export function contents(...folders) {
  return folders.map((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => !name.endsWith('codelore-id'))
      .sort()
      .map((name) => {
        const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
        return [
          name,
          stats.mode,
          stats.isFile() ? readFileSync(path, 'latin1') : stats.isSymbolicLink() && readlinkSync(path),
        ];
      }),
  );
}
