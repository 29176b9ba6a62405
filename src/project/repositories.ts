// The other repositories that a query may name: those nested in the root, and the roots in the user's settings.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LoreError } from '../core/errors.ts';
import { someOf } from '../core/phrases.ts';
import { ownFolders } from '../platform/config/folders.ts';
import { checkReadable } from '../platform/workspace/access.ts';
import { repositoriesIn, type Tree } from '../platform/workspace/tree.ts';
import { scanWorkingTree } from '../platform/workspace/working-tree.ts';
import { memoizeWeak, openProject, type Project } from './project.ts';

export interface OtherRepository {
  /** Pass as `repository`. */
  name: string;
  kind: 'nested' | 'configured';
}

export function otherRepositories({ settings }: Project, tree: Pick<Tree, 'skipped' | 'nested'>): OtherRepository[] {
  return [
    ...repositoriesIn(tree).map((name) => ({ name, kind: 'nested' as const })),
    ...Object.keys(settings.repositories).map((name) => ({ name, kind: 'configured' as const })),
  ];
}

const opened = memoizeWeak((project: Project) => {
  const others = new Map<string, Project>();
  project.onClose(() => Promise.all([...others.values()].map((other) => other.close())));
  return others;
});

export async function repositoryNamed(project: Project, name: string): Promise<Project> {
  const { settings, readOnly, offline, announce } = project;
  const configured = Object.hasOwn(settings.repositories, name) ? settings.repositories[name] : undefined;
  const inner = configured === undefined ? checkReadable(project, name) : undefined;
  if (inner?.realPath === '') return project;
  if (inner && !existsSync(join(inner.absolute, '.git'))) {
    const known = otherRepositories(project, await scanWorkingTree(project)).map((other) => other.name);
    const next =
      known.length > 0 ? `Known: ${someOf(known, 20)}.` : 'There is no other; a submodule must be checked out first.';
    throw new LoreError('not-found', `${name} is not a submodule or a configured repository. ${next}`);
  }
  const root = inner?.absolute ?? resolve(ownFolders().config, configured ?? '');
  const known = opened(project).get(root);
  if (known) return known;
  const other = await openProject(root, { readOnly, offline, announce });
  // What the outer project hides stays hidden when the nested one is queried.
  if (inner) other.outer = { location: project, prefix: `${inner.realPath}/` };
  // Two calls may have opened it at once. The unused copy holds no resources yet, so it can be dropped.
  return opened(project).get(root) ?? opened(project).set(root, other).get(root) ?? other;
}
