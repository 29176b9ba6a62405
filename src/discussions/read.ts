// Opens a reference into discussions.
import type { Call } from '../core/call.ts';
import { LoreError } from '../core/errors.ts';
import type { RecordReference } from '../core/references.ts';
import type { Project } from '../project/project.ts';
import type { ReadResult } from '../reading/item.ts';

export async function readDiscussion(_project: Project, { kind }: RecordReference, _call: Call): Promise<ReadResult> {
  throw new LoreError('not-found', `Reading a ${kind} is not built yet.`);
}
