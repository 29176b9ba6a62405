// The one door for changes: each is described here, and goes ahead only if the policy lets it.
import type { Call } from '../core/call.ts';
import { LoreError } from '../core/errors.ts';
import type { Project } from '../project/project.ts';

export interface Proposal {
  /** One line, such as "Edit 2 files" or "Forget memory:k3f9". */
  title: string;
  /** All that the user approves: the diff, the command or the text. An approval holds for exactly this. */
  detail: string;
  /** Deletes, discards, commands, and files that something runs by itself. */
  destructive: boolean;
}

export function refuseIfReadOnly(project: Project, _call: Call, what: string): void {
  if (project.readOnly)
    throw new LoreError('read-only', `${what} needs write access, and this access is read-only. Ask the user.`);
}

export async function authorise(project: Project, call: Call, { title }: Proposal): Promise<void> {
  refuseIfReadOnly(project, call, title);
}
