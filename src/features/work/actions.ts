// What each action of `update_task` proposes, and then does. Each can be repeated after a failure at any point.
import { LoreError } from '../../core/errors.ts';
import { count, someOf } from '../../core/phrases.ts';
import type { Ticket, Tracker } from '../../platform/forge/tracker.ts';
import type { Project } from '../../project/project.ts';
import { changeTicket, describeChange, milestoneNamed, sameName } from './changes.ts';
import { commitsToLink } from './commits.ts';
import { SCORE_LABEL } from './labels.ts';
import { keyOf, type Origin, withFooter } from './post-text.ts';
import { commentOnce, lastTraced } from './posts.ts';
import type { UpdateRequest, UpdateResult } from './result.ts';
import { scoreIssues } from './score.ts';

interface Posting {
  tracker: Tracker;
  origin: Origin;
  /** Called as soon as an issue has changed, even if a later step fails. */
  changed(ticket: Ticket): void;
}

interface Prepared {
  title: string;
  detail: string;
  carryOut(
    posting: Posting,
  ): Promise<Pick<UpdateResult, 'summary' | 'repeated'> & Partial<UpdateResult> & { ticket?: Ticket }>;
}

type Prepare = (request: UpdateRequest, project: Project, tracker: Tracker) => Prepared | Promise<Prepared>;

const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n');

async function issueNumbered(tracker: Tracker, number: number): Promise<Ticket> {
  const ticket = await tracker.issue(number);
  if (ticket.kind === 'issue') return ticket;
  throw new LoreError('invalid-input', `#${number} is a pull request. Give an issue's number.`);
}

function commenting(number: number, type: string, text: string, what = `a comment (${type})`): Prepared {
  return {
    title: `Post ${what} on issue ${number}`,
    detail: text,
    async carryOut({ tracker, origin }) {
      const ticket = await issueNumbered(tracker, number);
      if (type === 'close-reason' && ticket.state === 'open')
        throw new LoreError('refused', `issue:${number} is open, so it gets no close-reason. Use the action close.`);
      const posted = await commentOnce(tracker, ticket, text, { type, key: keyOf(type, text) }, origin);
      return { summary: `Posted ${what} on issue:${number}.`, ticket, ...posted };
    },
  };
}

export const PREPARE: Record<UpdateRequest['action'], Prepare> = {
  create: ({ title = '', text = '', labels = [], milestone }) => ({
    title: 'Create an issue',
    detail: paragraphs(title, text, describeChange({ labels, milestone })),
    async carryOut({ tracker, origin, changed }) {
      const trace = { type: 'issue', key: keyOf(title, text) };
      const earlier = await lastTraced(tracker, await tracker.openIssues(), ({ key }) => key === trace.key);
      const fields = { title, body: withFooter(text, trace, origin), labels };
      const ticket =
        earlier?.post ??
        (await tracker.create({ ...fields, milestone: (await milestoneNamed(tracker, milestone))?.id }));
      changed(ticket);
      const lacking = labels.filter((label) => !ticket.labels.some(sameName(label)));
      if (milestone && !sameName(milestone)(ticket.milestone ?? '')) lacking.push(`the milestone ${milestone}`);
      const message = `It lacks ${someOf(lacking)}. Use the action update, with a token that has write access.`;
      const gaps = lacking.length > 0 ? [{ code: 'not-applied', message }] : [];
      return { summary: `Created issue:${ticket.number}.`, ticket, repeated: !!earlier, gaps };
    },
  }),

  comment: ({ number = 0, type = 'note', text = '' }) => commenting(number, type, text),

  update(request) {
    const { number = 0 } = request;
    if (!describeChange(request))
      throw new LoreError('invalid-input', 'update needs labels, removeLabels, assign, unassign or milestone.');
    return {
      title: `Update issue ${number}`,
      detail: paragraphs(describeChange(request), request.text),
      async carryOut({ tracker, origin, changed }) {
        const { ticket, words } = await changeTicket(tracker, await issueNumbered(tracker, number), request);
        changed(ticket);
        const text = paragraphs(words, request.text);
        const posted = await commentOnce(tracker, ticket, text, { type: 'status', key: keyOf(text) }, origin);
        return { summary: `Updated issue:${number}. ${words}`, ticket, ...posted };
      },
    };
  },

  async close({ number = 0, reason, commits, text: why }, project, tracker) {
    const cited = reason === 'fixed' || commits ? await commitsToLink(project, tracker, number, commits) : [];
    const statement = paragraphs(`Closed as ${reason}.`, why);
    const text = paragraphs(statement, cited.join('\n'));
    const message = `No commit on this branch mentions #${number}, so none is cited. link-commits takes them by name.`;
    const gaps = reason === 'fixed' && cited.length === 0 ? [{ code: 'no-commits', message }] : [];
    return {
      title: `Close issue ${number}`,
      detail: text,
      async carryOut({ tracker, origin, changed }) {
        // The comment says "closed", so it is posted only once the forge says so too.
        const found = await issueNumbered(tracker, number);
        const ticket = found.state === 'open' ? await tracker.close(number, reason === 'fixed') : found;
        if (ticket.state === 'open')
          throw new LoreError(
            'forge-failed',
            `The forge left issue:${number} open. Check that the token may close it.`,
          );
        changed(ticket);
        const trace = { type: 'close-reason', key: keyOf(statement, ticket.closedAt?.slice(0, 19)), value: reason };
        const posted = await commentOnce(tracker, ticket, text, trace, origin);
        return { summary: `Closed issue:${number} as ${reason}.`, ticket, gaps, ...posted };
      },
    };
  },

  async 'link-commits'({ number = 0, commits, text }, project, tracker) {
    const lines = await commitsToLink(project, tracker, number, commits);
    if (lines.length === 0)
      throw new LoreError('not-found', `No commit on this branch mentions #${number}. Name them in commits.`);
    return commenting(
      number,
      'evidence',
      paragraphs(text, lines.join('\n')),
      `${count(lines.length, 'commit')} as evidence`,
    );
  },

  milestone: ({ title = '', text = '', due }) => ({
    title: 'Create a milestone',
    detail: paragraphs(title, text, due && `Due ${due}.`),
    async carryOut({ tracker }) {
      const earlier = (await tracker.milestones()).find((one) => sameName(title)(one.title));
      const { url } = earlier ?? (await tracker.createMilestone({ title, description: text, due }));
      return { summary: `${earlier ? 'Found' : 'Created'} the milestone ${title}.`, url, repeated: !!earlier };
    },
  }),

  score({ score, text: why }) {
    const text = paragraphs(`Usability score: ${score} of 100.`, why);
    return {
      title: 'Record a usability score',
      detail: text,
      async carryOut({ tracker, origin }) {
        const about = { type: 'scores', key: keyOf('scores') };
        const body = withFooter(
          'Each comment records a usability score. The last one is a release gate.',
          about,
          origin,
        );
        const ticket =
          (await scoreIssues(tracker)).at(-1) ??
          (await lastTraced(tracker, await tracker.openIssues(), ({ key }) => key === about.key))?.post ??
          (await tracker.create({ title: 'Usability scores', body, labels: [SCORE_LABEL] }));
        if (!ticket.labels.includes(SCORE_LABEL))
          throw new LoreError(
            'forge-failed',
            `issue:${ticket.number} holds the scores. Give it the label ${SCORE_LABEL}.`,
          );
        const trace = { type: 'score', key: keyOf(text, origin.commit), value: `${score}` };
        const posted = await commentOnce(tracker, ticket, text, trace, origin);
        return { summary: `Recorded the score ${score} on issue:${ticket.number}.`, ticket, ...posted };
      },
    };
  },
};
