// Makes a release's commits and tag as objects that no ref points to yet. The index and the files are not touched.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../../../project/project.ts';
import type { Plan } from './plan.ts';
import { gitLine, type Tag, tagMessage } from './refs.ts';
import { versionFiles, withVersion } from './version-files.ts';

export async function treeWithVersion({ root, repository }: Project, commit: string, version: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'codelore-release-'));
  const inIndex = (...args: string[]): Promise<string> =>
    gitLine(
      repository?.top ?? root,
      ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false', '-c', `core.hooksPath=${folder}`, ...args],
      {
        env: { GIT_INDEX_FILE: join(folder, 'index') },
      },
    );
  try {
    await inIndex('read-tree', commit);
    for (const file of await versionFiles(root, commit)) {
      const blob = await gitLine(root, ['hash-object', '-w', '--stdin'], { input: withVersion(file, version) });
      await inIndex('update-index', '--cacheinfo', file.mode, blob, `${repository?.prefix}${file.path}`);
    }
    return await inIndex('write-tree');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** CI often gives git its identity in these. */
const identity = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(([key]) => /^GIT_(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL)$/.test(key)),
  );

async function makeMerge(project: Project, { work, main, version, tag: name }: Plan): Promise<string> {
  const [{ root }, env] = [project, identity()];
  const tree = await treeWithVersion(project, work.commit, version);
  const commitOn = (parents: string[], input: string): Promise<string> =>
    gitLine(root, ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], { env, input });
  const isBumped = tree !== (await gitLine(root, ['rev-parse', `${work.commit}^{tree}`]));
  const bumped = isBumped ? await commitOn([work.commit], `Set the version to ${version}\n`) : work.commit;
  return commitOn([main.commit, bumped], `Release ${name}\n\nMerges ${work.name} into ${main.name}.\n`);
}

export async function makeTag(project: Project, plan: Plan): Promise<Tag> {
  const { root } = project;
  const { work, main, tag: name, notes, until, isMerged } = plan;
  const commit = isMerged ? main.commit : await makeMerge(project, plan);
  const tagger = await gitLine(root, ['var', 'GIT_COMMITTER_IDENT'], { env: identity() });
  const message = tagMessage(name, notes, until, isMerged ? work.commit : undefined);
  const input = `object ${commit}\ntype commit\ntag ${name}\ntagger ${tagger}\n\n${message}`;
  return { name, hash: await gitLine(root, ['mktag'], { input }), commit, notes, until };
}
