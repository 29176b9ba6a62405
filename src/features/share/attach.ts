// Carries out `attach`: moves the data of a checkout that no longer exists to this one, and overwrites nothing.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { renameWithRetry } from '../../platform/files/write.ts';
import { findDataFolder, withIdentityLock } from '../../project/data-folder.ts';
import { newRecord, readRecords, withPathsOf, writeRecord } from '../../project/identity.ts';
import { mergeAuditLog } from '../../project/policy/audit-log.ts';
import { audited } from '../../project/policy/audited.ts';
import { agentOf, refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { type UnattachedData, unattachedData } from '../../project/unattached.ts';
import { withMemoryLock } from '../memory/store.ts';
import { attachSessions, unattachedSessions } from './subfolder-sessions.ts';

export interface AttachResult {
  attached?: UnattachedData;
  /** The data that still belongs to no checkout after this call. */
  unattached: UnattachedData[];
  gaps: Gap[];
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  if (existsSync(from)) renameWithRetry(from, to);
}

/** If a different memory has the same file name, both are kept and one gets a suffix. */
function moveMemories(from: string, to: string): void {
  for (const entry of existsSync(from) ? readdirSync(from, { withFileTypes: true }) : []) {
    const source = join(from, entry.name);
    let target = join(to, entry.name);
    if (entry.isDirectory()) {
      moveMemories(source, target);
      continue;
    }
    while (existsSync(target) && !readFileSync(target).equals(readFileSync(source)))
      target = join(to, `${parse(target).name}-2${parse(target).ext}`);
    move(source, target);
  }
  rmSync(from, { recursive: true, force: true });
}

/**
 * Databases cannot be merged, so each moves only if the target has none, or in a swap. Returns whether any stays
 * behind.
 */
function moveDatabases(from: string, to: string, swap: boolean): boolean {
  const groups = [
    ...namesIn(join(from, 'checkpoints')).map((name) => [join('checkpoints', name)]),
    ['discussions.sqlite', 'discussions.sqlite-wal', 'discussions.sqlite-shm'],
  ];
  const has = (folder: string, [main = '']: string[]): boolean => existsSync(join(folder, main));
  for (const group of groups.filter((names) => has(from, names) && (swap || !has(to, names)))) {
    for (const name of group) {
      const aside = join(from, `${basename(name)}.swapped`);
      move(join(to, name), aside);
      move(join(from, name), join(to, name));
      move(aside, join(from, name));
    }
  }
  return groups.some((names) => has(from, names));
}

export async function allUnattached(project: Project): Promise<UnattachedData[]> {
  return [...(await unattachedData()), ...(await unattachedSessions(project))];
}

async function choose(project: Project, wanted: string): Promise<UnattachedData> {
  const matches = (await allUnattached(project)).filter(
    ({ id, checkout }) => id === wanted || checkout === resolve(wanted),
  );
  const [data, another] = matches;
  if (data && !another) return data;
  const problem = data
    ? `Several sets of data were saved at ${wanted}.`
    : `No data without a checkout matches ${wanted}.`;
  throw new LoreError('not-found', `${problem} \`codelore attach\` lists the ids.`);
}

export async function attachData(
  project: Project,
  { id, swap = false }: { id?: string; swap?: boolean },
  call: Call,
): Promise<AttachResult> {
  if (agentOf(call)) throw new LoreError('refused', 'Only the user attaches data. Ask the user.');
  if (!id) return { unattached: await allUnattached(project), gaps: [] };
  refuseIfReadOnly(project, call, 'Attaching data');
  const data = await choose(project, id);
  const isSubfolder = data.id.endsWith('/');
  const own = await withIdentityLock(async () => {
    const folder = await findDataFolder(project);
    const [earlier, present] = [data.folder, folder].map((one) =>
      readRecords().find((record) => record.folder === one),
    );
    const record = present ?? (await newRecord(project, data.folder));
    writeRecord(earlier ? withPathsOf(earlier, record) : record);
    return folder ?? data.folder;
  });
  const proposal = { title: `Attach the data of ${data.checkout}`, detail: data.holds.join(', '), destructive: false };
  const gaps = await audited(project, call, proposal, async (): Promise<Gap[]> => {
    if (isSubfolder) await attachSessions(project, data, swap);
    if (isSubfolder || own === data.folder) return [];
    await withMemoryLock(async () => moveMemories(join(data.folder, 'memory'), join(own, 'memory')), call.signal);
    mergeAuditLog(data.folder, own);
    if (!moveDatabases(data.folder, own, swap)) {
      rmSync(data.folder, { recursive: true });
      return [];
    }
    const message = `Both had edit sessions or discussions, which cannot be merged. ${swap ? "This checkout's" : 'The earlier ones'} are kept aside. To exchange them, stop codelore's servers and run \`codelore attach ${data.id} --swap\`.`;
    return [{ code: 'not-attached', message }];
  });
  return { attached: data, unattached: await allUnattached(project), gaps };
}
