// Renders the answer of `tasks`. Whatever people wrote on the forge is quoted.
import type { Budget } from '../../core/budget.ts';
import { quoted } from '../../core/listing.ts';
import { count, someOf } from '../../core/phrases.ts';
import { clip } from '../../core/text.ts';
import type { Pull, Ticket } from '../../platform/forge/tracker.ts';
import type { Task } from './queue.ts';
import type { TasksResult } from './result.ts';

const inLine = (text: string, width = 140): string => clip(text.replace(/\s+/g, ' '), width);

function factsOf({ labels, assignees, milestone }: Ticket): string[] {
  return [
    ...(labels.length > 0 ? [someOf(labels, 6)] : []),
    ...(assignees.length > 0 ? [`assigned to ${someOf(assignees)}`] : []),
    ...(milestone ? [`milestone ${milestone}`] : []),
  ].map((fact) => inLine(fact));
}

function rowOf(task: Task): string {
  const facts = [inLine(task.problem ?? task.standing), ...factsOf(task)].join('; ');
  return `${task.kind}:${task.number} (${facts}) ${quoted(inLine(task.title))}`;
}

/** As much of a text as a share of the budget holds. */
function passage(text: string, budget: Budget, share: number): string[] {
  const lines = text.trim() ? quoted(text.replace(/(?:\n[ \t]*){3,}/g, '\n\n')).split('\n') : [];
  const kept = budget.share(share).take(lines.map((line) => clip(line, 2000)));
  const shown =
    kept.length < lines.length
      ? [...kept, `... ${count(lines.length - kept.length, 'more line')}; raise the budget`]
      : kept;
  budget.charge(shown.join('\n'));
  return shown;
}

/** Returns the latest posts that fit, in their original order. */
function latest(posts: readonly { head: string; text: string }[], what: string, budget: Budget): string[] {
  const blocks = posts.map(
    ({ head, text }) => `${head}\n${quoted(clip(text, Math.max(300, Math.floor(budget.tokens))))}`,
  );
  const kept = budget.take(blocks.toReversed()).reverse();
  const left = posts.length - kept.length;
  return [...(left > 0 ? [`... ${count(left, `earlier ${what}`)}; raise the budget`] : []), ...kept];
}

function headOf(task: Ticket | Pull): string[] {
  const health =
    'failing' in task
      ? [
          task.conflicting && 'conflicts with its base',
          task.failing.length > 0 && `fails ${inLine(someOf(task.failing))}`,
        ]
      : [];
  const facts = [task.state, `by ${task.author}`, ...factsOf(task), ...health].filter(Boolean).join('; ');
  return [`${task.kind}:${task.number} (${facts}) ${task.url}`, quoted(inLine(task.title, 300))];
}

function relatedLines({ related }: TasksResult): string[] {
  if (!related) return [];
  const records = [...related.memories, ...related.history];
  return [
    ...(related.files.length > 0 ? [`Likely files: ${related.files.join(', ')}`] : []),
    ...related.notes,
    ...records.map(({ ref, about, text }) => `${ref} (${about}) ${quoted(inLine(text, 200))}`),
  ];
}

function summaryOf({ project, task, total, skipped, milestones, prompts }: TasksResult): string[] {
  if (prompts)
    return prompts.length > 0
      ? []
      : ['No captured prompt mentions it. `codelore setup --capture-prompts` turns capture on.'];
  if (skipped) {
    const { blocked, claimed, unvouched } = skipped;
    const parts = [
      blocked && `${blocked} blocked`,
      claimed && `${claimed} claimed`,
      unvouched && `${unvouched} that nobody with write access wrote or labelled`,
    ].filter(Boolean);
    return [
      `${task ? 'Next task' : 'No task is ready'} in ${project}${parts.length > 0 ? ` (skipped: ${parts.join(', ')})` : ''}`,
    ];
  }
  if (!milestones) return task ? [] : [`${project}: ${total > 0 ? count(total, 'blocker') : 'nothing is blocked'}`];
  return [
    `${project}: ${count(total, 'open issue')}`,
    ...milestones
      .slice(0, 20)
      .map(
        ({ title, due, issues }) => `Milestone (${issues} open${due ? `, due ${due}` : ''}) ${quoted(inLine(title))}`,
      ),
  ];
}

export function renderTasks(result: TasksResult, _input: unknown, budget: Budget): string {
  const { task, tasks, total, comments = [], prompts = [] } = result;
  const head = [...summaryOf(result), ...(task ? headOf(task) : [])];
  // Reserve room for the lines that say what was left out.
  budget.charge(
    [...head, '... 100 earlier comments; raise the budget', '... 100 more; raise limit and budget'].join('\n'),
  );
  const body = passage(task?.body ?? '', budget, 0.5);
  const related = budget.take(relatedLines(result));
  const rows = budget.take(tasks.slice(0, task ? 5 : undefined).map(rowOf));
  const said = comments.map(({ author, writer, createdAt, trace, body: text }) => ({
    head: `${author}${writer ? '' : ' (no known write access)'}, ${createdAt.slice(0, 10)}${trace ? `: ${inLine(trace)}` : ''}`,
    text,
  }));
  const typed = prompts.map(({ time, source, text }) => ({ head: `${time.slice(0, 16)}Z, ${source}`, text }));
  const more = task ? 'view board lists them' : 'raise limit and budget';
  return [
    ...head,
    ...body,
    ...latest(said, 'comment', budget),
    ...latest(typed, 'prompt', budget),
    ...related,
    ...(task && rows.length > 0 ? ['Other tasks:'] : []),
    ...rows,
    ...(total > rows.length ? [`... ${total - rows.length} more; ${more}`] : []),
  ].join('\n');
}
