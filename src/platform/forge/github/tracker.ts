// The work loop's calls to GitHub.
import { z } from 'zod';
import type { Connection } from '../connection.ts';
import { onStatus } from '../failure.ts';
import type { Milestone, Note, Ticket, Tracker } from '../tracker.ts';
import { githubClient } from './client.ts';

const REPO = '/repos/{owner}/{repo}';
const ISSUE = `${REPO}/issues/{issue_number}`;
const FAILED = /^(?:failure|error|timed_out|startup_failure)$/;

const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? 'ghost');
const row = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string().nullish(),
  user: login,
  state: z.enum(['open', 'closed']),
  state_reason: z.string().nullish(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  assignees: z.array(login).nullish(),
  milestone: z.object({ title: z.string() }).nullish(),
  html_url: z.string(),
  created_at: z.string().nullish(),
  closed_at: z.string().nullish(),
  merged_at: z.string().nullish(),
  pull_request: z.unknown().optional(),
});

const ticketOf = (given: z.output<typeof row>, isPull = !!given.pull_request): Ticket => ({
  kind: isPull ? 'pr' : 'issue',
  number: given.number,
  title: given.title,
  body: given.body ?? '',
  author: given.user,
  state: given.merged_at ? 'merged' : given.state,
  labels: given.labels,
  assignees: given.assignees ?? [],
  milestone: given.milestone?.title,
  url: given.html_url,
  createdAt: given.created_at ?? undefined,
  closedAt: given.closed_at ?? undefined,
  dropped: /^(?:not_planned|duplicate)$/.test(given.state_reason ?? ''),
});

const ticket = row.transform((given) => ticketOf(given));
const pull = row.extend({ mergeable: z.boolean().nullable(), head: z.object({ sha: z.string() }) });
const note = z
  .object({ id: z.number(), user: login, body: z.string().nullish(), created_at: z.string() })
  .transform(({ id, user, body, created_at }): Note => ({ id, author: user, body: body ?? '', createdAt: created_at }));
const milestone = z
  .object({ number: z.int(), title: z.string(), state: z.string(), due_on: z.string().nullish(), html_url: z.string() })
  .transform(
    ({ number, title, state, due_on, html_url }): Milestone => ({
      ...{ id: number, title, open: state === 'open' },
      ...{ due: due_on?.slice(0, 10), url: html_url },
    }),
  );
const event = z.object({ event: z.string(), actor: login, label: z.object({ name: z.string() }).optional() });
const checks = z.object({ check_runs: z.array(z.object({ name: z.string(), conclusion: z.string().nullable() })) });
const statuses = z.object({ statuses: z.array(z.object({ context: z.string(), state: z.string() })) });
const address = z.object({ html_url: z.string() }).transform(({ html_url }) => html_url);

export function githubTracker(connection: Connection): Tracker {
  const { request, all } = githubClient(connection);
  const issues = async (filter: Record<string, unknown>): Promise<Ticket[]> =>
    (await all(`GET ${REPO}/issues`, { sort: 'created', direction: 'asc', ...filter }, ticket)).filter(
      ({ kind }) => kind === 'issue',
    );
  const issue: Tracker['issue'] = (issue_number) => request(`GET ${ISSUE}`, { issue_number }, ticket);
  return {
    connection,
    issue,
    me: () => request('GET /user', { owner: undefined, repo: undefined }, login).catch(onStatus([403], undefined)),
    // `author_association` is not enough: a member or a collaborator may have read access only.
    canWrite: (username) =>
      request(`GET ${REPO}/collaborators/{username}/permission`, { username }, z.object({ permission: z.string() }))
        .then(({ permission }) => /^(?:admin|maintain|write)$/.test(permission))
        .catch(onStatus([404], false)),
    openIssues: () => issues({ state: 'open' }),
    labelled: (labels) => issues({ state: 'all', labels }),
    closedIssues: (since) => issues({ state: 'closed', since: since?.replace(/\.\d+Z$/, 'Z') }),
    openPulls: async () =>
      (await all(`GET ${REPO}/pulls`, { state: 'open', sort: 'updated', direction: 'desc' }, row)).map((given) =>
        ticketOf(given, true),
      ),
    async pull(pull_number) {
      const given = await request(`GET ${REPO}/pulls/{pull_number}`, { pull_number }, pull);
      const head = { ref: given.head.sha, per_page: 100 };
      // A fine-grained token may lack access to check runs or to statuses.
      const refused = onStatus([403], undefined);
      const runs = await request(`GET ${REPO}/commits/{ref}/check-runs`, head, checks).catch(refused);
      const older = await request(`GET ${REPO}/commits/{ref}/status`, head, statuses).catch(refused);
      const failing = [
        ...(runs?.check_runs ?? []).flatMap(({ name, conclusion }) => (FAILED.test(conclusion ?? '') ? name : [])),
        ...(older?.statuses ?? []).flatMap(({ context, state }) => (FAILED.test(state) ? context : [])),
      ];
      const checksRefused = runs && older ? undefined : true;
      return { ...ticketOf(given, true), conflicting: given.mergeable === false, failing, checksRefused };
    },
    comments: (_, issue_number) => all(`GET ${ISSUE}/comments`, { issue_number }, note),
    labellings: async (issue_number) =>
      (await all(`GET ${ISSUE}/events`, { issue_number }, event)).flatMap(({ event: what, actor, label }) =>
        what === 'labeled' && label ? { label: label.name, by: actor } : [],
      ),
    milestones: () => all(`GET ${REPO}/milestones`, { state: 'all' }, milestone),
    create: (fields) => request(`POST ${REPO}/issues`, fields, ticket),
    async change({ number: issue_number }, { addLabels, removeLabels, ...fields }) {
      // Setting the whole list would drop a label that someone else has just added.
      if (addLabels.length > 0) await request(`POST ${ISSUE}/labels`, { issue_number, labels: addLabels }, z.unknown());
      for (const name of removeLabels)
        await request(`DELETE ${ISSUE}/labels/{name}`, { issue_number, name }, z.unknown());
      const hasMore = fields.assignees || fields.milestone;
      return hasMore ? request(`PATCH ${ISSUE}`, { issue_number, ...fields }, ticket) : issue(issue_number);
    },
    close: (issue_number, isDone) =>
      request(
        `PATCH ${ISSUE}`,
        { issue_number, state: 'closed', state_reason: isDone ? 'completed' : 'not_planned' },
        ticket,
      ),
    comment: (issue_number, body) => request(`POST ${ISSUE}/comments`, { issue_number, body }, note),
    createMilestone: ({ due, ...fields }) =>
      // GitHub converts the time to its own zone, where midnight UTC would fall on the day before.
      request(`POST ${REPO}/milestones`, { ...fields, due_on: due && `${due}T12:00:00Z` }, milestone),
    async pullsFrom(branch) {
      const head = `${connection.remote.path.split('/')[0]}:${branch}`;
      return (await all(`GET ${REPO}/pulls`, { state: 'all', head }, row)).map((given) => ticketOf(given, true));
    },
    openPull: async (fields) => ticketOf(await request(`POST ${REPO}/pulls`, fields, row), true),
    release: (tag) => request(`GET ${REPO}/releases/tags/{tag}`, { tag }, address).catch(onStatus([404], undefined)),
    publish: ({ tag, commit, notes, prerelease }) =>
      request(
        `POST ${REPO}/releases`,
        { tag_name: tag, target_commitish: commit, name: tag, body: notes, prerelease },
        address,
      ),
  };
}
