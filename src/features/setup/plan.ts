// Computes every change of a set-up in memory, and then writes them. A file that cannot be used does not stop the
// others.
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { removeAbandonedFiles } from '../../platform/files/write.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { audited } from '../../project/policy/audited.ts';
import type { Project } from '../../project/project.ts';
import type { Client } from './clients.ts';
import { bytesOf, type Draft, openDraft, realFile, refuseIfChanged, saveDraft } from './draft.ts';
import { writeLauncher } from './launcher.ts';
import { readRecord, type SetupRecord, writeRecord } from './record.ts';
import { type Change, renderChanges } from './render.ts';
import type { Edit, SetupOptions } from './step.ts';
import { STEPS } from './steps/index.ts';

export interface Plan {
  mode: SetupOptions['mode'];
  changes: Change[];
  drafts: Draft[];
  /** One for each file that was left alone. */
  gaps: Gap[];
}

export const LEFT_ALONE = 'left-alone';

function edited(
  before: Draft,
  edit: Edit,
  { mode }: SetupOptions,
  record: SetupRecord,
): { draft: Draft; detail?: string } {
  const copy = (): Draft => ({ ...before, traces: { ...before.traces } });
  const [without, draft] = [copy(), copy()];
  if (mode !== 'add') edit.remove(without);
  if (mode === 'remove') return { draft: without };
  const hasGone = edit.essential && before.file in record.files;
  const isWanted = mode === 'add' || without.text !== before.text || hasGone || edit.corrects;
  return { draft, detail: isWanted ? maskSecrets(edit.add(draft)) : undefined };
}

export function planSetup(project: Project, clients: readonly Client[], options: SetupOptions): Plan {
  const record = readRecord();
  const drafts = new Map<string, Draft>();
  const changes: Change[] = [];
  const problems = new Set<string>();
  const plan = (client: Client, edit: Edit): void => {
    const file = realFile(edit.file);
    const before = drafts.get(file) ?? { ...openDraft(file), traces: record.files[file]?.traces ?? {} };
    const { draft, detail } = edited(before, edit, options, record);
    if (draft.text === before.text) return;
    bytesOf(draft);
    drafts.set(file, draft);
    changes.push({ client: client.name, file, what: edit.what, detail });
  };
  for (const client of clients) {
    for (const step of STEPS) {
      try {
        for (const edit of step(client, project, options)) plan(client, edit);
      } catch (error) {
        problems.add(messageOf(error));
        // Without the server entry, the later steps would tell an agent about a server that it does not have.
        if (options.mode === 'add' && step === STEPS[0]) break;
      }
    }
  }
  const gaps = [...problems].map((message) => ({ code: LEFT_ALONE, message }));
  return { mode: options.mode, changes, drafts: [...drafts.values()], gaps };
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}

/** The record is written first, so that `--remove` also undoes a set-up that was killed. */
function add(draft: Draft, record: SetupRecord): void {
  const known = record.files[draft.file];
  const entry = { isNew: known?.isNew ?? !draft.bytes, traces: draft.traces };
  record.folders.push(...missingFolders(dirname(draft.file)));
  writeRecord({ ...record, files: { ...record.files, [draft.file]: entry } });
  saveDraft(draft);
  // A parent folder may be a link, which can be resolved only now that the file exists.
  record.files[realFile(draft.file)] = entry;
}

function remove(draft: Draft, record: SetupRecord): void {
  if (record.files[draft.file]?.isNew && !draft.text.trim()) {
    refuseIfChanged(draft);
    rmSync(draft.file);
  } else saveDraft(draft);
  delete record.files[draft.file];
}

function dropEmptyFolders(record: SetupRecord): void {
  for (const folder of record.folders.toSorted((a, b) => b.length - a.length))
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  record.folders = record.folders.filter(existsSync);
}

/** Removes the temporary files and the empty folders that a killed set-up left behind. */
export function cleanUpAfterKill(): void {
  const record = readRecord();
  for (const folder of [ownFolders().data, ...Object.keys(record.files).map(dirname)]) removeAbandonedFiles(folder);
  dropEmptyFolders(record);
}

/** Returns the plan as it was carried out: a file that could not be written has a gap in place of its changes. */
export async function applyPlan(project: Project, plan: Plan, call: Call): Promise<Plan> {
  const title = `${plan.mode === 'remove' ? 'Remove codelore from' : 'Set up'} MCP clients`;
  const proposal = {
    title,
    detail: renderChanges(plan.changes, plan.mode === 'remove'),
    destructive: true,
    paths: plan.drafts.map(({ file }) => file),
  };
  return audited(project, call, proposal, async () => {
    if (plan.mode !== 'remove') writeLauncher();
    const record = readRecord();
    let { changes, gaps } = plan;
    for (const draft of plan.drafts) {
      try {
        (plan.mode === 'remove' ? remove : add)(draft, record);
      } catch (error) {
        const failure = `${draft.file} could not be written (${messageOf(error)}). Make it writable and try again.`;
        gaps = [...gaps, { code: LEFT_ALONE, message: error instanceof LoreError ? error.message : failure }];
        changes = changes.filter(({ file }) => file !== draft.file);
      }
    }
    dropEmptyFolders(record);
    try {
      writeRecord(record);
    } catch (error) {
      if (!gaps.some(({ message }) => message === messageOf(error)))
        gaps = [...gaps, { code: LEFT_ALONE, message: messageOf(error) }];
    }
    return { ...plan, changes, gaps };
  });
}
