// HANDOFF.md: where the work stands, for a person or an agent without codelore.
import { createHash } from 'node:crypto';
import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { oneLine } from '../../platform/secrets/one-line.ts';
import type { Project } from '../../project/project.ts';
import { byImportance, currentOf, isOnePerBranch, type Recalled } from '../memory/memory.ts';
import { writeGenerated } from './generated.ts';
import { commands } from './sections/commands.ts';
import { handoff, plan } from './sections/remembered.ts';
import { changeText, status } from './sections/status.ts';
import { type Survey, surveyOf } from './survey.ts';

export interface Handoff {
  path: string;
  text: string;
  written: boolean;
  gaps: Gap[];
}

const PATH = 'HANDOFF.md';
const MAX_LISTED = 100;
const MAX_ACTIONS = 15;
/** The hash covers the rest of the file, and shows whether someone has edited it since. */
const MARK = /^<!-- codelore handoff, version (\d+), (\w+) -->\n/;

const hashOf = (body: string): string =>
  createHash('sha256').update(body.replace(/\s/g, '')).digest('hex').slice(0, 12);

function reasonToKeep(present: string): string | undefined {
  const [mark = '', version, hash] = MARK.exec(present) ?? [];
  if (version === '1' && hash === hashOf(present.slice(mark.length))) return undefined;
  return 'it holds text that this codelore did not write. Add --force to replace it.';
}

/** Escapes text so that it opens no HTML element and no link. */
const escaped = (text: string): string => oneLine(text, 300).replace(/[<[\\]/g, '\\$&');

/** What was done lately, newest first. Each source of actions gives rows of a time and a text. */
async function recentActions(
  survey: Survey,
  commits: readonly { ref: string; date: string; subject: string }[],
): Promise<string[]> {
  // A personal memory is not for a file that may be committed, unless it is about the state of the work.
  const notes = currentOf(await survey.memories()).filter(
    ({ scope, category }) => category === 'progress' || (scope === 'team' && !isOnePerBranch(category)),
  );
  const actions = [
    ...commits.map(({ ref, date, subject }) => ({ time: date, text: `${ref} ${subject}` })),
    ...notes
      .sort(byImportance)
      .map(({ updated, category, text }) => ({ time: updated, text: `noted (${category}): ${text}` })),
  ];
  return actions
    .sort((a, b) => b.time.localeCompare(a.time))
    .slice(0, MAX_ACTIONS)
    .map(({ time, text }) => `- ${escaped(`${time.slice(0, 10)} ${text}`)}`);
}

export async function writeHandoff(
  project: Project,
  request: { dryRun?: boolean; force?: boolean },
  call: Call,
): Promise<Handoff> {
  const survey = surveyOf(project, call);
  const [summary, steps, state, howTo] = await Promise.all([
    handoff.gather(survey, true),
    plan.gather(survey, true),
    status.gather(survey, true),
    commands.gather(survey, false),
  ]);
  const saved = (memory: Recalled | undefined): string[] =>
    memory
      ? [
          memory.text,
          '',
          `Saved ${memory.updated.slice(0, 10) || 'by hand'}${memory.stale ? '; its code has changed since' : ''}.`,
        ]
      : [];
  const changes =
    state?.changes.filter(({ path }) => path !== PATH).map((change) => `- ${escaped(changeText(change))}`) ?? [];
  const more = changes.length > MAX_LISTED ? [`- and ${changes.length - MAX_LISTED} more`] : [];
  const branch = state?.branch ? `On branch ${escaped(state.branch)}` : 'On no branch';
  const sections = {
    Summary: saved(summary),
    Plan: saved(steps),
    Changes: !state
      ? []
      : changes.length > 0
        ? [`${branch}, uncommitted:`, '', ...changes.slice(0, MAX_LISTED), ...more]
        : [`${branch}; nothing is uncommitted.`],
    'Recent actions': await recentActions(survey, state?.commits ?? []),
    Commands: commands.lines(howTo, false),
  };
  const filled = Object.entries(sections).filter(([, lines]) => lines.length > 0);
  const body = `\n# Handoff\n${filled.map(([title, lines]) => `\n## ${title}\n\n${lines.join('\n')}\n`).join('')}`;
  const text = `<!-- codelore handoff, version 1, ${hashOf(body)} -->\n${body}`;
  if (!request.dryRun)
    await writeGenerated(
      project,
      { path: PATH, text, reasonToKeep: request.force ? () => undefined : reasonToKeep },
      call,
    );
  const advice =
    'There is no summary yet. Save one with `remember` in the category handoff: summary, decisions, next steps.';
  return {
    path: PATH,
    text,
    written: !request.dryRun,
    gaps: [...survey.gaps, ...(summary ? [] : [{ code: 'no-handoff', message: advice }])],
  };
}
