// Finds a program's file. The working folder is never searched, so no file there can replace a program.
import { accessSync, constants, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldersUpTo } from '../../ecosystems/disk.ts';
import { pathEntries, ruleNamed, TOOL_FOLDERS } from '../../ecosystems/toolchains.ts';
import { searchFolders } from '../../platform/process/environment.ts';
import type { Project } from '../../project/project.ts';

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];

/** From `folder` up to the repository's top, where a monorepo installs its tools. */
export const foldersUp = ({ repository, root }: Project, folder: string): string[] =>
  foldersUpTo(repository?.top ?? root, folder);

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function locate(project: Project, cwd: string, program: string, isLocal: boolean): string | undefined {
  const above = foldersUp(project, cwd);
  const installed = [...pathEntries(above), ...above.flatMap((at) => TOOL_FOLDERS.map((tools) => join(at, tools)))];
  const folders = program.includes('/')
    ? [join(cwd, dirname(program))]
    : [...(isLocal ? installed : []), ...searchFolders()];
  const name = basename(program).replace(/\.(?:exe|cmd|bat)$/i, '');
  const fallback = ruleNamed(name)?.fallbackName;
  const names = fallback?.startsWith(name) ? [name, fallback] : [name];
  return folders
    .flatMap((folder) => names.flatMap((one) => ENDINGS.map((ending) => join(folder, one + ending))))
    .find(isProgram);
}
