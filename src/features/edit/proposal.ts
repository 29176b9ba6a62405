// What the user is asked to approve for a change of files.
import type { Proposal } from '../../project/policy/authorise.ts';
import { oneVisibleLine } from '../../project/policy/visible.ts';
import type { Project } from '../../project/project.ts';
import { diffOf, visibleChanges } from './diff.ts';
import type { FileChange } from './draft.ts';
import { isRunAutomatically } from './protected.ts';

interface Extras {
  /** In the caller's own words. */
  purpose?: string;
  /** Shown above the diff. */
  note?: string;
  /** Other names under which the files were reached. */
  aliases?: readonly string[];
  destructive?: boolean;
}

export function proposalFor(
  project: Project,
  title: string,
  files: readonly FileChange[],
  { purpose, note, aliases = [], destructive }: Extras = {},
): Proposal {
  const visible = visibleChanges(files);
  const deletes = visible.some(({ after }) => !after);
  const runs = [...files.map(({ path }) => path), ...aliases].some((path) => isRunAutomatically(project, path));
  const stated = purpose && `Stated purpose: ${oneVisibleLine(purpose, 500)}`;
  const detail = [stated, note, diffOf(files, true) || files.map(({ path }) => `folder ${path}`).join('\n')]
    .filter(Boolean)
    .join('\n');
  // Folders that are made or removed along with their files would only hide those in a list.
  const paths = (visible.length > 0 ? visible : files).flatMap(({ path, movedFrom }) =>
    movedFrom ? [movedFrom, path] : path,
  );
  return { title, detail: detail || title, destructive: destructive || deletes || runs, paths };
}
