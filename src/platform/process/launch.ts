// The command with which another program starts this installation. It uses the full paths of Node and a script, so it
// needs no shim and no registry.
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { assetPath } from '../config/assets.ts';
import { searchFolders } from './environment.ts';

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/**
 * Variables that locate the user's data or keep codelore offline. They are saved with the command, since some clients
 * do not pass them on.
 */
export const FORWARDED_VARIABLES = [
  'CODELORE_HOME',
  'CODELORE_OFFLINE',
  'XDG_CACHE_HOME',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
];

export function isOnPath(program: string): boolean {
  const names = process.platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program];
  return searchFolders().some((folder) => names.some((name) => existsSync(join(folder, name))));
}

/**
 * A link such as Homebrew's survives an upgrade of Node, and the real path does not. fnm's links last only as long as
 * the shell.
 */
function nodePath(): string {
  const links = searchFolders().map((folder) => join(folder, basename(process.execPath)));
  const isLasting = (link: string): boolean => !/fnm_multishells|[\\/]yarn--|xfs-/.test(link);
  return (
    links.filter(isLasting).find((link) => existsSync(link) && realpathSync.native(link) === process.execPath) ??
    process.execPath
  );
}

/** `script` is an entry of the bundle. */
export function launchOf(script: string, args: readonly string[]): Launch {
  const carried = FORWARDED_VARIABLES.flatMap((name) => {
    const value = process.env[name];
    return value ? [[name, name.endsWith('_HOME') ? resolve(value) : value]] : [];
  });
  return { command: nodePath(), args: [assetPath(`js/${script}.js`), ...args], env: Object.fromEntries(carried) };
}

/** Quotes a command for a client that takes only a shell line: sh, or PowerShell on Windows. */
export function shellLine(words: readonly string[], platform = process.platform): string {
  if (platform === 'win32') return ['&', ...words.map((word) => `'${word.replace(/['‘-‛]/g, '$&$&')}'`)].join(' ');
  return words
    .map((word) => (/^[\w/.-][\w/.=@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
