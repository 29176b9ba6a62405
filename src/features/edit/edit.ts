// `edit` plans a change, checks it, has it authorised, confirms that the files are unchanged, applies it and records it.
// plan.ts applies each op (ops/, refactor/) to an in-memory `Draft` (draft.ts), using the text handling in text/. checks/
// inspects the draft, format.ts runs the formatter, and checkpoints/ writes the files and the record of them.
// session.ts and sessions/ group checkpoints and undo them.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { count, someOf } from '../../core/phrases.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { readProjectSettings } from '../../platform/workspace/access.ts';
import { audited } from '../../project/policy/audited.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { memoryNotes } from '../memory/notes.ts';
import { applyUpdate } from './checkpoints/apply.ts';
import { authorOf } from './checkpoints/author.ts';
import { inTurn } from './checkpoints/turns.ts';
import { type Edited, editedFiles } from './checks/comparison.ts';
import { uncheckedGap } from './checks/coverage.ts';
import { inspect, newSyntaxErrors, scoreOf } from './checks/inspect.ts';
import { diffOf, summarise } from './diff.ts';
import type { FileChange } from './draft.ts';
import { type Formatter, format, formattersFor } from './format.ts';
import { planEdit } from './plan.ts';
import { proposalFor } from './proposal.ts';
import { type EditRequest, type EditResult, REVIEW_BELOW, type Refactoring } from './result.ts';
import { sessionForEdit } from './sessions/state.ts';

async function memoriesOf(project: Project, edited: readonly Edited[], call: Call): Promise<string[]> {
  const places = edited.flatMap(({ old, splices }) =>
    old
      ? splices
          .slice(0, 50)
          .map(({ start, end }) => ({ path: old.path, startLine: start + 1, endLine: Math.max(end, start + 1) }))
      : [],
  );
  return [...new Set((await memoryNotes(project, places, call)).flat())];
}

const onlyRefactors = ({ changes }: EditRequest): boolean =>
  changes.every(({ op, lines, imports }) => (op === 'rename' ? !lines?.length : op === 'move' && imports !== false));

/** The checks compare names and lines. A rename or a move has confirmed each use itself, except for its leftovers. */
function withoutConfirmed<Checked extends Pick<EditResult, 'findings'>>(
  checked: Checked,
  refactorings: readonly Refactoring[],
): Checked {
  const left = new Set(refactorings.flatMap(({ leftovers }) => leftovers.map(({ path, line }) => `${path}:${line}`)));
  const findings = checked.findings.filter(
    ({ check, ref }) => check !== 'signatures' && (check !== 'callers' || left.has(ref)),
  );
  return { ...checked, findings };
}

async function attempt(project: Project, request: EditRequest, call: Call, seen?: number): Promise<EditResult> {
  const { files: planned, aliases, models, gaps: planGaps, reports } = await planEdit(project, request, call);
  const edited = await editedFiles(project, planned);
  const errors = request.allowSyntaxErrors ? [] : await newSyntaxErrors(edited);
  if (errors.length > 0) {
    const lines = errors.slice(0, 6).map(({ ref, text }) => `${ref} ${text}`);
    const next =
      'Correct it. If the code is valid, since a grammar rejects some valid code, or the error is meant, repeat the call with allowSyntaxErrors: true (--allow-syntax-errors).';
    throw new LoreError(
      'refused',
      `Nothing was changed, since the result would not parse. ${next}\n${lines.join('\n')}`,
    );
  }
  const memories = await memoriesOf(project, edited, { ...call, maxWaitMs: 0 });
  const describe = async (
    files: readonly FileChange[],
    parsed: readonly Edited[],
    by?: Map<string, string>,
  ): Promise<EditResult> => {
    const refactorings =
      reports.length > 0 ? (await import('./refactor/leftovers.ts')).finishReports(reports, files) : [];
    const { checks, ...inspected } = await inspect(project, parsed, call);
    const checked = onlyRefactors(request) ? withoutConfirmed(inspected, refactorings) : inspected;
    const summaries = summarise(files).map((file) => ({
      ...file,
      checks: checks.get(file.path) ?? [],
      ...(by?.has(file.path) && { formattedBy: by.get(file.path) }),
      ...(models.has(file.path) && { mergedBy: models.get(file.path) }),
    }));
    const unchecked = summaries.filter((file) => file.checks.length === 0).map(({ path }) => path);
    const hasScore = unchecked.length < summaries.length || checked.findings.length > 0;
    const score = scoreOf(checked.findings);
    return {
      applied: false,
      files: summaries,
      diff: diffOf(files),
      ...checked,
      refactorings,
      gaps: [...uncheckedGap(unchecked, parsed), ...planGaps, ...checked.gaps],
      ...(hasScore && { score }),
      review: score < REVIEW_BELOW,
      memories,
    };
  };
  const preview = await describe(planned, edited);
  if (seen === undefined || planned.length === 0) return preview;

  const formats = request.format && project.settings.formatEdits && readProjectSettings(project.root).formatEdits;
  const formatters = formats ? formattersFor(project, planned) : new Map<string, Formatter>();
  const names = [...new Set([...formatters.values()].map(({ name }) => name))];
  const note =
    names.length > 0 ? `Then ${names.join(' and ')} will format the files that are new or were formatted.` : undefined;
  const purpose = maskSecrets(request.purpose ?? '');
  const paths = preview.files.map(({ path }) => path);
  const title = `Edit ${paths.length > 1 ? `${count(paths.length, 'file')}: ` : ''}${someOf(paths) || 'folders'}`;
  return audited(project, call, proposalFor(project, title, planned, { purpose, note, aliases }), async () => {
    const { files, by, gaps } = await format(planned, formatters, call.signal);
    const result = by.size > 0 ? await describe(files, await editedFiles(project, files), by) : preview;
    const { result: recorded, gaps: notes } = await applyUpdate(project, call, {
      files,
      seen,
      record(state, add) {
        const { id, name } = sessionForEdit(state, authorOf(project, call));
        return { session: name, checkpoint: add({ session: id, kind: 'edit', purpose, files, score: result.score }) };
      },
    });
    return { ...result, ...recorded, applied: true, gaps: [...result.gaps, ...gaps, ...notes] };
  });
}

export async function editFiles(project: Project, request: EditRequest, call: Call): Promise<EditResult> {
  if (request.dryRun) return attempt(project, request, call);
  refuseIfReadOnly(project, call, 'An edit');
  return inTurn(project, call, ({ revision }, turn) => attempt(project, request, turn, revision));
}
