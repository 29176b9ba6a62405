// The answers of `edit` and `session` as text.

import type { Budget } from '../../core/budget.ts';
import { groupBy } from '../../core/group-by.ts';
import { offsetOf, renderPage } from '../../core/pages.ts';
import { count, someOf } from '../../core/phrases.ts';
import { clip, splitLines } from '../../core/text.ts';
import {
  type CheckpointSummary,
  DEFAULT_SESSION,
  type EditRequest,
  type EditResult,
  type Refactoring,
  type SessionRequest,
  type SessionResult,
  type SessionSummary,
  STATE_WORDS,
} from './result.ts';

const FEW_LINES = 3;

function fileLine(file: NonNullable<SessionResult['files']>[number]): string {
  const { path, status, from, added, removed, hash, formattedBy, mergedBy, changedSince } = file;
  const facts = [
    added + removed > 0 && `+${added} -${removed}`,
    hash && `hash ${hash}`,
    mergedBy && `merged by ${mergedBy}`,
    formattedBy && `formatted by ${formattedBy}`,
    changedSince && 'changed since by others',
  ];
  return [`${status} ${from ? `${from} to ` : ''}${path}`, ...facts.filter(Boolean)].join('  ');
}

/** The lines that fit in a share of the budget, and a line on the rest. */
function within(budget: Budget, share: number, lines: readonly string[], what: string, hint = ''): string[] {
  const room = budget.share(share);
  room.charge(`... 1,000 more ${what}s${hint}`);
  const shown = room.take(lines.map((line) => clip(line, 300)));
  if (shown.length < lines.length) shown.push(`... ${count(lines.length - shown.length, `more ${what}`)}${hint}`);
  budget.charge(shown.join('\n'));
  return shown;
}

/** Findings with the same words share a line, and places in the same file share its path. */
function findingLines(findings: EditResult['findings']): string[] {
  return [...groupBy(findings, ({ check, text }) => `${check} ${text}`).values()].flatMap((same) => {
    const { check, text } = same[0] as EditResult['findings'][number];
    const places = [...groupBy(same, ({ ref }) => ref.replace(/:\d+$/, ''))].map(([path, inFile]) =>
      inFile.map(({ ref }, index) => (index === 0 ? ref : ref.slice(path.length + 1))).join(','),
    );
    return places.length === 1
      ? `${check}: ${places[0]} ${text}`
      : [`${check}: each of these ${text}`, ...places.map((place) => `  ${place}`)];
  });
}

/** The checks that ran. Where they differ between files, each list names its files. */
function checkedLines(files: EditResult['files']): string[] {
  const groups = groupBy(
    files.filter(({ checks }) => checks.length > 0),
    ({ checks }) => checks.join(', '),
  );
  return [...groups].map(([checks, same]) =>
    same.length === files.length
      ? `checked: ${checks}`
      : `checked in ${someOf(
          same.map(({ path }) => path),
          2,
        )}: ${checks}`,
  );
}

function refactoringLines({ summary, renamed, leftovers }: Refactoring): string[] {
  if (leftovers.length === 0) return [summary];
  const next = renamed && JSON.stringify({ op: 'rename', target: renamed.from, to: renamed.to, lines: ['path:line'] });
  const left = count(leftovers.length, 'place');
  return [
    summary,
    next ? `Left ${left} in doubt. To change those that mean it: ${next}` : `Left ${left} to check:`,
    ...[...groupBy(leftovers, ({ path }) => path)].flatMap(([path, inFile]) => [
      path,
      ...inFile.map(({ line, column, text, reason }) => ` ${line}${column ? `:${column}` : ''}  ${text}  | ${reason}`),
    ]),
  ];
}

/** A refactoring's files follow from its request, so a few of them and of their tests are enough. */
function firstFew(lines: readonly string[], what: string): readonly string[] {
  return lines.length > FEW_LINES + 1
    ? [...lines.slice(0, FEW_LINES), `... ${count(lines.length - FEW_LINES, `more ${what}`)}`]
    : lines;
}

function verdictOf({ files, findings, score, review }: EditResult): string {
  if (score === undefined) return 'no score';
  const checked = files.filter(({ checks }) => checks.length > 0).length;
  const scope = checked < files.length ? ` for ${checked} of ${count(files.length, 'file')}` : '';
  return `check score ${score}/1${scope}${review ? ', marked for review' : findings.length === 0 ? ', no findings' : ''}`;
}

export function renderEdit(result: EditResult, { dryRun }: Pick<EditRequest, 'dryRun'>, budget: Budget): string {
  const { applied, checkpoint, session, files, refactorings, tests, memories, diff, gaps } = result;
  if (!applied && files.length === 0) return 'Nothing to change: the files already have this content.';
  // The default session's name would read as a git branch.
  const where = session === DEFAULT_SESSION ? '' : ` in session ${session}`;
  const heading = [
    ...gaps.filter(({ code }) => code === 'not-checked').map(({ message }) => clip(message, 600)),
    `${applied ? `Checkpoint ${checkpoint}${where}` : 'Dry run, nothing written'}: ${verdictOf(result)}`,
  ].join('\n');
  const byFile = new Map<string, string[]>();
  for (const { path, name } of tests) byFile.set(path, [...(byFile.get(path) ?? []), clip(name, 60)]);
  // The caller knows what it wrote, unless a formatter or a model changed it.
  const showsDiff = dryRun || files.some(({ formattedBy, mergedBy }) => formattedBy || mergedBy);
  const brief = (lines: readonly string[], what: string): readonly string[] =>
    refactorings.length > 0 ? firstFew(lines, what) : lines;
  const left = new Set(refactorings.flatMap(({ leftovers }) => leftovers.map(({ path, line }) => `${path}:${line}`)));
  const findings = result.findings.filter(({ ref }) => !left.has(ref));
  budget.charge(heading);
  return [
    heading,
    ...within(
      budget,
      0.7,
      refactorings.flatMap(refactoringLines),
      'line',
      '; `search` for the old name finds the rest',
    ),
    ...within(budget, 0.3, brief(files.map(fileLine), 'file'), 'file'),
    ...within(budget, 0.5, findingLines(findings), 'line', '; `impact` lists all callers'),
    ...within(budget, 0.3, checkedLines(files), 'line'),
    ...within(
      budget,
      0.3,
      brief(
        [...byFile].map(([path, names]) => `test: ${path} (${someOf(names, 2)})`),
        'test file',
      ),
      'test file',
    ),
    ...within(budget, 0.4, memories, 'note'),
    ...(showsDiff
      ? within(budget, 0.98, splitLines(diff), 'line', applied ? '; see `session diff`' : '; raise the budget')
      : []),
  ].join('\n');
}

function checkpointLine(checkpoint: CheckpointSummary): string {
  const { id, kind, purpose, time, paths, agent, branch, state, score, review, undoneBy } = checkpoint;
  const facts = [
    purpose ? JSON.stringify(clip(purpose, 120)) : kind,
    someOf(paths),
    agent && `by ${agent}`,
    score !== undefined && score < 1 && `score ${score}${review ? ', review' : ''}`,
    undoneBy ? `undone by ${undoneBy}` : state !== 'applied' && STATE_WORDS[state],
    state === 'absent' && branch && `made on ${branch}`,
  ];
  return [id, `${time.slice(0, 16)}Z`, ...facts.filter(Boolean)].join('  ');
}

function sessionLine({ id, name, state, edits, agents, checkpoints, toReview }: SessionSummary): string {
  const facts = [
    `${count(checkpoints, 'checkpoint')}${toReview > 0 ? `, ${toReview} to review` : ''}`,
    edits && edits !== 'parked' && `edits ${STATE_WORDS[edits]}`,
    agents.length > 0 && `by ${someOf(agents)}`,
  ];
  return [name, state, ...facts.filter(Boolean), `id ${id}`].join('  ');
}

/** After a change a few files are enough, since `diff` shows its checkpoint in full. */
const FILES_AFTER_CHANGE = 5;

export function renderSession(
  result: SessionResult,
  { action, cursor }: Pick<SessionRequest, 'action' | 'cursor'>,
  budget: Budget,
): string {
  const { summary, files = [], diff, sessions, checkpoints, total = 0 } = result;
  const offset = offsetOf(cursor);
  budget.charge(summary);
  const page = (lines: readonly string[], all: number, what: string): string =>
    all > 0 ? `${summary}\n${renderPage(lines, { total: all, offset }, budget, what)}` : summary;
  if (checkpoints) return page(checkpoints.map(checkpointLine), total, 'checkpoint');
  if (sessions) return page(sessions.map(sessionLine), total, 'session');
  if (action !== 'status' && diff === undefined && files.length > FILES_AFTER_CHANGE + 1) {
    const more = `... ${count(files.length - FILES_AFTER_CHANGE, 'more file')}`;
    return [summary, ...files.slice(0, FILES_AFTER_CHANGE).map(fileLine), more].join('\n');
  }
  if (diff === undefined)
    return [summary, ...within(budget, 0.98, files.map(fileLine), 'file', '; raise the budget')].join('\n');
  const lines = splitLines(diff);
  return page(
    lines.slice(offset).map((line) => clip(line, 1000)),
    lines.length,
    'line',
  );
}
