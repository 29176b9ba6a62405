// Finds a program's file. The working folder is never searched, so no file there can stand in for one.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { searchFolders } from '../../platform/process/environment.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import type { Project } from '../../project/project.ts';

const IS_WINDOWS = process.platform === 'win32';
const ENDINGS = IS_WINDOWS ? ['.exe', '.cmd', '.bat'] : [''];

/** From `folder` up to the repository's top, where a monorepo installs its tools. */
export function foldersUp(project: Project, folder: string): string[] {
  const isBelowTop = relativeInside(project.repository?.top ?? project.root, folder);
  return isBelowTop ? [folder, ...foldersUp(project, dirname(folder))] : [folder];
}

/** The programs' folder of the nearest Python environment, if there is one. */
export function virtualEnvironment(project: Project, cwd: string): string[] {
  const found = foldersUp(project, cwd)
    .flatMap((folder) => [join(folder, '.venv'), join(folder, 'venv')])
    .find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  return found ? [join(found, IS_WINDOWS ? 'Scripts' : 'bin')] : [];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function locate(project: Project, cwd: string, program: string, isLocal: boolean): string | undefined {
  const installed = foldersUp(project, cwd).flatMap((at) => [join(at, 'node_modules/.bin'), join(at, 'vendor/bin')]);
  const folders = program.includes('/')
    ? [join(cwd, dirname(program))]
    : [...(isLocal ? [...virtualEnvironment(project, cwd), ...installed] : []), ...searchFolders()];
  const name = basename(program).replace(/\.(?:exe|cmd|bat)$/i, '');
  // Many systems have only `python3`.
  const names = /^(?:python|pip)$/.test(name) ? [name, `${name}3`] : [name];
  return folders
    .flatMap((folder) => names.flatMap((one) => ENDINGS.map((ending) => join(folder, one + ending))))
    .find(isProgram);
}
