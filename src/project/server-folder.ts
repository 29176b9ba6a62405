// Where the HTTP server's tokens and address are kept. Each root has its own folder, so a token for a subfolder gives
// access to nothing above it.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder, findDataFolder } from './data-folder.ts';
import type { Project } from './project.ts';

export const serverFolderIn = (data: string, { root }: Project): string =>
  join(data, 'http', createHash('sha256').update(root).digest('hex').slice(0, 16));

export async function serverFolder(project: Project): Promise<string> {
  const folder = serverFolderIn(await dataFolder(project), project);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Does not create the folder, which may not exist. */
export async function findServerFolder(project: Project): Promise<string | undefined> {
  const data = await findDataFolder(project);
  return data && serverFolderIn(data, project);
}
