// Where codelore keeps its own files. None of them is inside a repository.
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export type Folders = Record<'cache' | 'data' | 'config', string>;

export function ownFolders(): Folders {
  const home = process.env.CODELORE_HOME;
  if (!home) return envPaths('codelore', { suffix: '' });
  const under = (name: string): string => join(resolve(home), name);
  return { cache: under('cache'), data: under('data'), config: under('config') };
}
