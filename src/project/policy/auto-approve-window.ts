// The auto-approve period: a time in which agents need no approval in one checkout.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../../platform/files/write.ts';
import { dataFolder, findDataFolder } from '../data-folder.ts';
import type { Project } from '../project.ts';

/** Worktrees share the data folder, but each has its own period. */
export const checkoutOf = ({ repository, root }: Project): string => repository?.top ?? root;

const fileIn = (data: string, project: Project): string =>
  join(data, `period-${createHash('sha256').update(checkoutOf(project)).digest('hex').slice(0, 16)}`);

/** When the period ends, or undefined if there is none. */
export async function autoApproveEnd(project: Project): Promise<string | undefined> {
  const data = await findDataFolder(project);
  const end = data && existsSync(fileIn(data, project)) ? readFileSync(fileIn(data, project), 'utf8') : '';
  return Date.parse(end) > Date.now() ? end : undefined;
}

/** Replaces any earlier period; 0 ends it. */
export async function setAutoApprovePeriod(project: Project, milliseconds: number): Promise<void> {
  const file = fileIn(await dataFolder(project), project);
  if (milliseconds > 0) writeFileDurably(file, new Date(Date.now() + milliseconds).toISOString(), { mode: 0o600 });
  else rmSync(file, { force: true });
}
