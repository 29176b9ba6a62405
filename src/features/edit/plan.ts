// Applies a list of changes to a draft, each to the result of those before it.
import { setImmediate } from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { lazy } from '../../core/lazy.ts';
import { count } from '../../core/phrases.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import { shortHash } from '../../engine/reading/files.ts';
import { languageOf } from '../../languages/registry.ts';
import { NO_BYTES } from '../../platform/workspace/entries.ts';
import { agentOf } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { Draft, type FileChange, NEW_FILE_MODE } from './draft.ts';
import { filesHolding } from './ops/glob.ts';
import { existing, movePath, refuseReadOnly, refuseTaken } from './ops/move.ts';
import { patched } from './ops/patch.ts';
import { type FilePatch, parseUnifiedDiff } from './ops/patch-parser.ts';
import { replaceSplices } from './ops/replace.ts';
import { isMarker, sketchSplices } from './ops/sketch.ts';
import { type SymbolContext, symbolReference, symbolSplices } from './ops/symbol.ts';
import type { RefactorContext } from './refactor/context.ts';
import type { Change, EditRequest } from './result.ts';
import { refuseCopiedMasks, refuseCutLines } from './text/abridged.ts';
import {
  type Document,
  openDocument,
  openView,
  refuseMasks,
  refuseUnwritable,
  rewrite,
  shownLines,
} from './text/document.ts';
import { decode } from './text/encoding.ts';
import { linesOf, type Splice, splicesBetween } from './text/lines.ts';

const MAX_NOTES = 4;

interface Step extends SymbolContext, RefactorContext {
  /** For a dry run, which drops nothing and so needs no hash. */
  isPreview: boolean;
  change: Change;
  /** For each path, the model that merged its sketch. */
  models: Map<string, string>;
}

interface Plan extends Pick<Draft, 'aliases'>, Pick<Step, 'models' | 'gaps' | 'reports'> {
  files: FileChange[];
}

/** `unquoted` is whether the change drops text that it does not quote. */
function checkExpect({ draft, change: { expect, op }, call, isPreview }: Step, path: string, unquoted: boolean): void {
  const [original, present] = [draft.original(path), draft.get(path)];
  if (expect && ![original, present].some((entry) => entry && shortHash(entry.bytes) === expect))
    throw new LoreError('conflict', `${path} has changed since it was read. Read it again, and redo the change.`);
  if (expect || isPreview || !unquoted || !agentOf(call) || original?.kind !== 'file') return;
  const how = shownLines(path, original.bytes)
    ? 'the hash that `read` prints for it'
    : `"${shortHash(original.bytes)}"`;
  throw new LoreError('invalid-input', `This ${op} drops text of ${path} without quoting it. Set expect to ${how}.`);
}

/** Opens a text file, and stores the bytes that `work` returns for it. */
async function modify(
  step: Step,
  path: string,
  work: (document: Document, bytes: Buffer) => Buffer | Promise<Buffer>,
): Promise<void> {
  const { draft, change, call } = step;
  checkExpect(step, path, change.op === 'write' || change.op === 'symbol');
  const entry = existing(step.draft, path);
  if (entry.kind !== 'file') throw new LoreError('invalid-input', `${path} is a ${entry.kind}. Name a file.`);
  refuseReadOnly(path, entry);
  const { op, old = '', text = '' } = change;
  const quoted = op === 'replace' ? old : op === 'patch' ? text.replace(/^[-+]/gm, '') : text;
  const document = openDocument(path, entry.bytes, agentOf(call) ? '' : quoted);
  const view = openView(document);
  // A replacement quotes all that it drops.
  if (op !== 'replace') refuseCutLines(path, (view ?? document).lines, text);
  const attempt = async (opened: Document): Promise<Buffer> => work(opened, entry.bytes);
  // Quoted text that a view lacks may be from the stored form, as in a patch that git made.
  const bytes = await attempt(view ?? document).catch((error: unknown) => {
    if (!view || (op !== 'replace' && op !== 'patch') || !(error instanceof LoreError) || error.code !== 'not-found')
      throw error;
    return attempt(document).catch(() => Promise.reject(error));
  });
  draft.set(path, { ...entry, bytes });
}

function create(step: Step, path: string, text: string): void {
  checkExpect(step, path, false);
  refuseUnwritable(path, text);
  refuseCutLines(path, [], text);
  step.draft.set(path, { kind: 'file', mode: NEW_FILE_MODE, bytes: Buffer.from(text) });
}

function remove(step: Step, path: string): void {
  const inside = existing(step.draft, path).kind === 'folder' ? step.draft.inside(path) : [];
  if (agentOf(step.call) && inside.some((inner) => step.draft.get(inner)?.kind === 'file'))
    throw new LoreError('refused', `${path} holds files. Delete each with its expect, then the folder.`);
  for (const each of [path, ...inside]) {
    refuseReadOnly(each, step.draft.get(each));
    step.draft.set(each, undefined);
  }
}

async function applyPatch(step: Step, { from, to, hunks, isCopy, isExecutable }: FilePatch): Promise<void> {
  const { draft } = step;
  const source = from && to && from !== to ? draft.locate(from, false) : undefined;
  const path = source && to ? draft.locateDestination(to, source) : draft.locate(to ?? from ?? '', from === to);
  // `diff -N` marks a new file only by the empty old side of its hunk.
  const isNew = !from || (from === to && !draft.get(path) && hunks[0]?.lines.every((line) => line[0] === '+'));
  if (isNew) {
    refuseTaken(draft, path);
    create(step, path, patched(openDocument(path, NO_BYTES), hunks).toString());
  } else {
    if (source) movePath(draft, source, path, isCopy);
    if (hunks.length > 0) await modify(step, path, (document) => patched(document, hunks));
  }
  const entry = existing(step.draft, path);
  if (!to) {
    if (entry.kind !== 'file' || decode(entry.bytes)?.lines.length !== 0)
      throw new LoreError('conflict', `${path} holds more than the patch removes. Read it, then use delete.`);
    remove(step, path);
  } else if (isExecutable !== undefined) {
    const mode = isExecutable ? entry.mode | ((entry.mode & 0o444) >> 2) : entry.mode & ~0o111;
    draft.set(path, { ...entry, mode });
  }
}

async function mergeSketch(step: Step, document: Document): Promise<Buffer> {
  const {
    draft: { project },
    change,
    call,
  } = step;
  const local = change.text ? sketchSplices(document.lines, change.text) : { why: 'instructions alone need a model' };
  const drops = (splices: Splice[]): boolean =>
    splices.some(({ start, end, lines }) =>
      splicesBetween(document.lines.slice(start, end), lines).some((part) => part.end > part.start),
    );
  if ('why' in local && !project.settings.model) {
    const next =
      'Start and end each part with unchanged lines that occur once in the file, or use replace. No model is configured.';
    throw new LoreError('refused', `The sketch for ${document.path} is ambiguous: ${local.why}. ${next}`);
  }
  checkExpect(step, document.path, 'why' in local || drops(local));
  if (!('why' in local)) return rewrite(document, local);
  const stored = openDocument(document.path, existing(step.draft, document.path).bytes);
  const masked = openView(stored) ?? stored;
  const { lines, model } = await (await import('./ops/model.ts')).mergeByModel(project, masked, change, call);
  step.models.set(document.path, model);
  return rewrite(masked, [{ start: 0, end: masked.lines.length, lines }]);
}

async function move(step: Step, from: string, to: string): Promise<void> {
  const isProse = existing(step.draft, from).kind === 'file' && languageOf(from).role === 'prose';
  if (step.change.imports === false || isProse) movePath(step.draft, from, to);
  else await (await import('./refactor/move.ts')).moveWithImports(step, from, to);
}

/** Without a path, a target's name is looked up in the whole project. */
function targetOf({ path, target = '' }: Change): string {
  return path && !/#|:\d/.test(target) ? `${path}#${target}` : target;
}

async function rename(step: Step): Promise<void> {
  const { target = '', to = '', lines, force } = step.change;
  if (lines?.length) return (await import('./refactor/rename-lines.ts')).renameLines(step, target, to, lines);
  const path = await (await import('./refactor/rename.ts')).rename(step, targetOf(step.change), to, force);
  checkExpect(step, path, false);
}

async function replace(step: Step): Promise<void> {
  const {
    draft,
    change: { path = '', old = '', text = '', all = false },
  } = step;
  // The literal reading comes first: `app/[id]/page.tsx` is a file's name as well as a glob.
  const isGlob = /[*?{[]/.test(path) && !draft.get(draft.locate(path));
  const paths = isGlob ? await filesHolding(draft, path, old) : [path];
  for (const each of paths)
    await modify(step, draft.locate(each), (document) => rewrite(document, replaceSplices(document, old, text, all)));
  if (isGlob) step.reports.push({ summary: `Replaced the text in ${count(paths.length, 'file')}.`, doubts: [] });
}

async function apply(step: Step): Promise<void> {
  const { draft, change, call } = step;
  const { op, text = '' } = change;
  if (op === 'patch') {
    for (const file of parseUnifiedDiff(text, change.path)) await applyPatch(step, file);
    return;
  }
  if (op === 'symbol') {
    const reference = await symbolReference(step, targetOf(change), call);
    return modify(step, draft.locate(reference.path), async (document, bytes) =>
      rewrite(document, await symbolSplices(step, document, bytes, reference, text)),
    );
  }
  if (op === 'rename') return rename(step);
  if (op === 'replace') return replace(step);
  const path = draft.locate(change.path ?? '', op !== 'move' && op !== 'delete');
  if (op === 'move' || op === 'delete') {
    // `read` prints the hash of the file that a link leads to.
    if (existing(step.draft, path).kind !== 'link') checkExpect(step, path, op === 'delete');
    return op === 'move' ? move(step, path, draft.locateDestination(change.to ?? '', path)) : remove(step, path);
  }
  const isWhole = op === 'write' || (text && !linesOf(text).some(isMarker));
  if (isWhole && !draft.get(path)) return create(step, path, text);
  return modify(step, path, (document) => {
    if (op === 'sketch') return mergeSketch(step, document);
    refuseMasks(document, linesOf(text));
    return rewrite(document, [{ start: 0, end: document.lines.length, lines: linesOf(text) }], text.includes('\r\n'));
  });
}

export async function planEdit(project: Project, { changes, dryRun = false }: EditRequest, call: Call): Promise<Plan> {
  const [draft, models] = [new Draft(project), new Map<string, string>()];
  const shared: SymbolContext & Pick<Step, 'reports'> = {
    project,
    snapshot: lazy(() => indexOf(project).snapshot(call)),
    outlines: new Map(),
    gaps: [],
    reports: [],
  };
  for (const [index, change] of changes.entries()) {
    // Signals and other calls are handled between changes.
    await setImmediate();
    call.signal.throwIfAborted();
    try {
      await apply({ ...shared, isPreview: dryRun, draft, change, call, models });
    } catch (error) {
      if (!(error instanceof LoreError) || changes.length === 1) throw error;
      throw new LoreError(
        error.code,
        `Change ${index + 1} of ${changes.length} failed, so none was made. ${error.message}`,
      );
    }
  }
  const files = draft.changes();
  await refuseCopiedMasks(project, files, call);
  const more = { code: 'decorators', message: `${shared.gaps.length - MAX_NOTES} more notes; see the diff.` };
  const gaps = shared.gaps.length > MAX_NOTES ? [...shared.gaps.slice(0, MAX_NOTES), more] : shared.gaps;
  return { files, aliases: draft.aliases, models, gaps, reports: shared.reports };
}
