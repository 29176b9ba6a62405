// The state of the checkout, read without running any of the repository's programs and without writing.
import { withoutFilters } from './filters.ts';
import { git, recordsOf } from './git.ts';
import { unchangedLfsFiles } from './lfs.ts';

const CHANGES = { A: 'added', M: 'modified', T: 'modified', D: 'deleted', R: 'renamed', C: 'added' } as const;

export type Change = (typeof CHANGES)[keyof typeof CHANGES];

export interface ChangedPath {
  /** Relative to the root. Hidden paths are included, so the caller must filter them before showing any. */
  path: string;
  /** The path before a staged rename. */
  oldPath?: string;
  staged?: Change;
  unstaged?: Change;
  untracked?: true;
  conflicted?: true;
}

export interface WorkingStatus {
  /** Absent if HEAD is detached. */
  branch?: string;
  /** Absent before the first commit. */
  head?: string;
  /** As of the last fetch. Absent if the branch has no upstream, or it was deleted. */
  upstream?: { name: string; ahead: number; behind: number };
  changes: ChangedPath[];
}

/** The number of fields before the path in each kind of record. */
const FIELDS: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };

function changeOf(letter: string | undefined): Change | undefined {
  return CHANGES[letter as keyof typeof CHANGES];
}

/** Throws if the root is not in git. Only changes below the root are listed. */
export async function workingStatus(root: string, signal?: AbortSignal): Promise<WorkingStatus> {
  const [options, place] = await Promise.all([withoutFilters(root, signal), git(root, ['rev-parse', '--show-prefix'])]);
  const prefix = place.toString().slice(0, -1);
  const flags = ['--branch', '--ahead-behind', '--renames', '--untracked-files=all', '--ignore-submodules=dirty'];
  const records = recordsOf(await git(root, ['status', '--porcelain=v2', '-z', ...flags, '--', '.'], options));
  const headers = new Map<string, string>();
  const changes: ChangedPath[] = [];
  const indexBlobs = new Map<string, string>();
  for (let index = 0; index < records.length; index++) {
    const fields = (records[index] ?? '').split(' ');
    const [kind = '', state = ''] = fields;
    if (kind === '#') {
      headers.set(state, fields.slice(2).join(' '));
      continue;
    }
    const path = fields.slice(FIELDS[kind]).join(' ').slice(prefix.length).replace(/\/$/, '');
    const [staged, unstaged] = [changeOf(state[0]), changeOf(state[1])];
    const oldPath = kind === '2' ? records[++index]?.slice(prefix.length) : undefined;
    const [, , , , indexMode, fileMode, , indexBlob = ''] = fields;
    if (options.usesLfs && kind !== '?' && unstaged === 'modified' && indexMode === fileMode)
      indexBlobs.set(path, indexBlob);
    if (kind === '?') changes.push({ path, untracked: true });
    else if (kind === 'u') changes.push({ path, conflicted: true });
    else changes.push({ path, ...(oldPath && { oldPath }), ...(staged && { staged }), ...(unstaged && { unstaged }) });
  }
  const unchanged = await unchangedLfsFiles(root, indexBlobs);
  for (const change of changes) if (unchanged.has(change.path)) delete change.unstaged;
  const [branch, head, name] = ['head', 'oid', 'upstream'].map((key) => headers.get(`branch.${key}`));
  const [, ahead, behind] = /^\+(\d+) -(\d+)$/.exec(headers.get('branch.ab') ?? '') ?? [];
  return {
    ...(branch !== '(detached)' && { branch }),
    ...(head !== '(initial)' && { head }),
    ...(name && ahead && { upstream: { name, ahead: Number(ahead), behind: Number(behind) } }),
    changes: changes.filter(({ path, staged }) => staged || !unchanged.has(path)),
  };
}
