// The views of `tasks`, and the entry to the work loop, whose state is all in the forge's issue tracker.
// cached.ts reads the tracker, queue.ts and labels.ts pick the next issue, and related.ts finds its code.
// update.ts and actions.ts write to it; posts.ts and post-text.ts make each post safe to repeat.
// release/ checks the gates and publishes a version, and launch/ starts an agent.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count, someOf } from '../../core/phrases.ts';
import type { ForgeRemote } from '../../platform/forge/remote.ts';
import type { Ticket } from '../../platform/forge/tracker.ts';
import type { Project } from '../../project/project.ts';
import { ageOf, type CachedTracker, cachedTracker } from './cached.ts';
import { hasWriteAccess, placeOf, requireRemote } from './forge.ts';
import { keyOf, readTrace } from './post-text.ts';
import { mentionedIssues, readPrompts } from './prompt-log.ts';
import { type Task, tasksAmong, trustedTasks } from './queue.ts';
import { relatedTo } from './related.ts';
import type { Comment, TasksResult, VIEWS } from './result.ts';

interface Viewing {
  project: Project;
  remote: ForgeRemote;
  tracker: CachedTracker;
  call: Call;
  number: number;
  gaps: Gap[];
}

type View = (viewing: Viewing) => Promise<Partial<TasksResult>>;

const MAX_PULLS = 30;

/** Turns a failure into a gap, for a part that the answer can do without. */
function orGap<Value>(gaps: Gap[], what: string, fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (!(error instanceof LoreError)) throw error;
    gaps.push({ code: 'unread', message: `${what} could not be read: ${error.message}` });
    return fallback;
  };
}

function checksGap(numbers: readonly number[]): Gap {
  const pulls = someOf(numbers.map((number) => `pr:${number}`));
  return { code: 'unread', message: `This token may not read all checks of ${pulls}, so a failed one may be missing.` };
}

async function commentsOn(
  { tracker, gaps }: Viewing,
  { kind, number }: Pick<Ticket, 'kind' | 'number'>,
): Promise<Comment[]> {
  const notes = await tracker.comments(kind, number).catch(orGap(gaps, 'The comments', []));
  const writers = new Set<string>();
  const findWriters = async (): Promise<void> => {
    for (const author of new Set(notes.toReversed().map((note) => note.author)))
      if (await hasWriteAccess(tracker, author)) writers.add(author);
  };
  await findWriters().catch(orGap(gaps, 'Who has write access', undefined));
  return notes.map((note): Comment => {
    const { text, trace } = readTrace(note.body);
    const writer = writers.has(note.author);
    return {
      ...note,
      body: text,
      writer,
      ...(writer && trace && { type: trace.type, trace: trace.origin, key: trace.key }),
    };
  });
}

async function inFull(viewing: Viewing, task: Ticket): Promise<Partial<TasksResult>> {
  return { task: { ...task, body: readTrace(task.body).text }, comments: await commentsOn(viewing, task) };
}

const VIEW: Record<(typeof VIEWS)[number], View> = {
  async next(viewing) {
    const { project, tracker, call, gaps } = viewing;
    const all = tasksAmong(await tracker.openIssues());
    const { vetted, unvouched, unchecked, unknown } = await trustedTasks(tracker, all, 3);
    const standing = (wanted: Task['standing']): Task[] => all.filter((task) => task.standing === wanted);
    const skipped = { blocked: standing('blocked').length, claimed: standing('claimed').length, unvouched };
    if (unchecked > 0)
      gaps.push({ code: 'unvetted', message: `${count(unchecked, 'issue')} went unchecked; view board lists them.` });
    if (unknown.length > 0) {
      const message = `This token may not ask who has write access, so only its own account's issues are chosen. The ${unknown.length} listed by others are unvetted: ask the user which to take.`;
      gaps.push({ code: 'unvetted', message });
    }
    const [task, ...later] = vetted;
    const rest = { tasks: [...later, ...unknown, ...standing('claimed')], skipped };
    if (!task) return rest;
    return { ...rest, ...(await inFull(viewing, task)), related: await relatedTo(project, task, call, gaps) };
  },
  async board({ tracker, gaps }) {
    const tasks = tasksAmong(await tracker.openIssues());
    const milestones = (await tracker.milestones().catch(orGap(gaps, 'The milestones', [])))
      .filter(({ open }) => open)
      .sort((a, b) => (a.due ?? '9').localeCompare(b.due ?? '9'))
      .map((one) => ({ ...one, issues: tasks.filter(({ milestone }) => milestone === one.title).length }));
    return { tasks, milestones };
  },
  async blockers({ tracker, gaps }) {
    const tasks = tasksAmong(await tracker.openIssues()).filter(({ standing }) => standing === 'blocked');
    const pulls = await tracker.openPulls().catch(orGap(gaps, 'The pull requests', []));
    const refused: number[] = [];
    for (const { number } of pulls.slice(0, MAX_PULLS)) {
      const { conflicting, failing, checksRefused, ...pull } = await tracker.pull(number);
      if (checksRefused) refused.push(number);
      const problems = [conflicting && 'conflicts with its base', failing.length > 0 && `fails ${someOf(failing)}`];
      if (problems.some(Boolean))
        tasks.push({ ...pull, standing: 'blocked', problem: problems.filter(Boolean).join(' and ') });
    }
    if (refused.length > 0) gaps.push(checksGap(refused));
    if (pulls.length > MAX_PULLS) {
      const message = `Only the ${MAX_PULLS} latest of ${pulls.length} open pull requests were checked; view pr checks any.`;
      gaps.push({ code: 'unchecked', message });
    }
    return { tasks };
  },
  issue: async (viewing) => inFull(viewing, await viewing.tracker.issue(viewing.number)),
  async pr(viewing) {
    const pull = await viewing.tracker.pull(viewing.number);
    if (pull.checksRefused) viewing.gaps.push(checksGap([pull.number]));
    return inFull(viewing, pull);
  },
  async prompts(viewing) {
    const { project, remote, number } = viewing;
    const local = readPrompts(project.root).filter(({ text }) => mentionedIssues(text, remote).includes(number));
    const keys = new Set(local.map(({ id }) => keyOf('prompt', id)));
    const mirrored = (await commentsOn(viewing, { kind: 'issue', number })).filter(
      ({ type, key = '' }) => type === 'prompt' && !keys.has(key),
    );
    const prompts = [
      ...local.map(({ time, client, text }) => ({ time, source: `${client}, on this machine`, text })),
      ...mirrored.map(({ createdAt, author, body }) => ({
        time: createdAt,
        source: `mirrored by ${author}`,
        text: body,
      })),
    ];
    return { prompts: prompts.sort((a, b) => a.time.localeCompare(b.time)) };
  },
};

export async function showTasks(
  project: Project,
  request: { view?: (typeof VIEWS)[number]; number?: number; limit?: number },
  call: Call,
): Promise<TasksResult> {
  const { number = 0, view = number ? 'issue' : 'next', limit = 100 } = request;
  if (/^(?:issue|pr|prompts)$/.test(view) !== number > 0)
    throw new LoreError('invalid-input', 'The views issue, pr and prompts need a number, and the others take none.');
  const remote = await requireRemote(project);
  const tracker = cachedTracker(project, remote, call);
  const gaps: Gap[] = [];
  const { tasks = [], ...found } = await VIEW[view]({ project, remote, tracker, call, number, gaps });
  const { stale } = tracker;
  if (stale)
    gaps.unshift({ code: 'cached', message: `${stale.why}, so this is from the cache, ${ageOf(stale.since)} old.` });
  const cachedAt = stale && new Date(stale.since).toISOString();
  return { project: placeOf(remote), ...found, tasks: tasks.slice(0, limit), total: tasks.length, cachedAt, gaps };
}
