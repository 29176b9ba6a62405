// Finds stored data that no longer belongs to any checkout.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Gap } from '../core/gaps.ts';
import { count } from '../core/phrases.ts';
import { findRepository } from '../platform/git/repository.ts';
import { readId } from './id-file.ts';
import { checkoutPath, type DataRecord, identityPath, readRecords, recordOf, wasRenamedNearby } from './identity.ts';
import type { Project } from './project.ts';

export interface UnattachedData {
  /** The id to pass to `attach`. */
  id: string;
  /** Where its checkout was last seen. */
  checkout: string;
  folder: string;
  /** Such as "3 personal memories" and "edit sessions". */
  holds: string[];
}

const CONTENTS = { checkpoints: 'edit sessions', 'discussions.sqlite': 'discussions', audit: 'an audit log' };

function describe(record: DataRecord): UnattachedData {
  const { folder } = record;
  const memories = existsSync(join(folder, 'memory')) ? readdirSync(join(folder, 'memory')).length : 0;
  const holds = [
    ...(memories > 0 ? [count(memories, 'personal memory', 'personal memories')] : []),
    ...Object.entries(CONTENTS).flatMap(([name, label]) => (existsSync(join(folder, name)) ? label : [])),
  ];
  return { id: basename(folder), checkout: checkoutPath(record), folder, holds };
}

async function isUnattached(record: DataRecord, all: readonly DataRecord[]): Promise<boolean> {
  const root = checkoutPath(record);
  const repository = existsSync(root) ? await findRepository(root) : undefined;
  // The git folder of a submodule or a bare repository is not at the top of a checkout.
  const isGitFolder = existsSync(join(record.path, 'HEAD')) && root === record.path;
  const there = isGitFolder
    ? { root, repository: { top: root, commonFolder: root, prefix: '' } }
    : { root, repository };
  if (existsSync(root) && (await recordOf(there, all)) === record) return false;
  return !wasRenamedNearby(record);
}

export async function unattachedData(matches: (record: DataRecord) => boolean = () => true): Promise<UnattachedData[]> {
  const all = readRecords();
  const found: UnattachedData[] = [];
  for (const record of all.filter(matches)) if (await isUnattached(record, all)) found.push(describe(record));
  return found.filter(({ holds }) => holds.length > 0);
}

/**
 * For a checkout without data: points to data that was saved at its path, or by the checkout that it was copied from.
 */
export async function unattachedDataGaps(project: Project): Promise<Gap[]> {
  const ownId = project.repository && readId(identityPath(project));
  const isLikely = (record: DataRecord): boolean =>
    record.path === identityPath(project) || (!!ownId && record.id === ownId);
  return (await unattachedData(isLikely)).map(({ id, checkout }) => ({
    code: 'unattached-data',
    message: `Data saved for an earlier checkout at ${checkout} is not used here. If that was this project, the user can run \`codelore attach ${id}\`.`,
  }));
}
