// Writes a file that codelore generates into the repository, and never over one that a person wrote.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { checkReadable } from '../../platform/workspace/access.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';

export interface Generated {
  path: string;
  text: string;
  /** Returns why the existing text must be kept, or undefined if it may be replaced. */
  reasonToKeep(present: string): string | undefined;
}

export async function writeGenerated(
  project: Project,
  { path, text, reasonToKeep }: Generated,
  call: Call,
): Promise<void> {
  refuseIfReadOnly(project, call, `Writing ${path}`);
  const look = (): { absolute: string; present?: string } => {
    const { absolute, realPath, exists } = checkReadable(project, path);
    const bytes = readRegularFile(absolute);
    if (realPath !== path || (exists && !bytes)) {
      throw new LoreError('refused', `${path} is not a regular file, or leads through a link. Move that away first.`);
    }
    return { absolute, present: bytes && decodeText(bytes) };
  };
  const { absolute, present } = look();
  if (present === text) return;
  const why = present?.trim() && reasonToKeep(present);
  if (why) throw new LoreError('conflict', `${path} was left as it is: ${why}`);
  await audited(
    project,
    call,
    { title: `Write ${path}`, detail: text, destructive: false, paths: [path] },
    async () => {
      if (look().present !== present) throw new LoreError('conflict', `${path} changed in the meantime. Try again.`);
      mkdirSync(dirname(absolute), { recursive: true });
      writeFileDurably(absolute, text);
    },
  );
}
