// The work loop's calls to GitLab.
import { z } from 'zod';
import { LoreError } from '../../../core/errors.ts';
import type { Connection } from '../connection.ts';
import { onStatus, parseReply } from '../failure.ts';
import type { Milestone, Note, Ticket, Tracker } from '../tracker.ts';
import { gitlabClient } from './client.ts';

/** The lowest role that may push. */
const DEVELOPER = 30;

const username = z
  .object({ username: z.string() })
  .nullish()
  .transform((user) => user?.username ?? 'ghost');
const row = z.object({
  iid: z.int(),
  title: z.string(),
  description: z.string().nullish(),
  author: username,
  state: z.string(),
  labels: z.array(z.string()),
  assignees: z.array(username).nullish(),
  milestone: z.object({ title: z.string() }).nullish(),
  web_url: z.string(),
  created_at: z.string().nullish(),
  closed_at: z.string().nullish(),
});

const ticketOf = (given: z.output<typeof row>, kind: Ticket['kind']): Ticket => ({
  kind,
  number: given.iid,
  title: given.title,
  body: given.description ?? '',
  author: given.author,
  state: given.state === 'closed' || given.state === 'merged' ? given.state : 'open',
  labels: given.labels,
  assignees: given.assignees ?? [],
  milestone: given.milestone?.title,
  url: given.web_url,
  createdAt: given.created_at ?? undefined,
  closedAt: given.closed_at ?? undefined,
});

const ticket = row.transform((given) => ticketOf(given, 'issue'));
const pull = row.extend({
  has_conflicts: z.boolean().nullish(),
  head_pipeline: z.object({ status: z.string() }).nullish(),
});
const note = z.object({
  id: z.number(),
  author: username,
  body: z.string(),
  created_at: z.string(),
  system: z.boolean().optional(),
});
const noteOf = ({ id, author, body, created_at }: z.output<typeof note>): Note => ({
  ...{ id, author, body },
  createdAt: created_at,
});
const milestone = z
  .object({ id: z.int(), title: z.string(), state: z.string(), due_date: z.string().nullish(), web_url: z.string() })
  .transform(
    ({ id, title, state, due_date, web_url }): Milestone => ({
      ...{ id, title, open: state === 'active' },
      ...{ due: due_date ?? undefined, url: web_url },
    }),
  );
const member = z.object({ id: z.int(), username: z.string(), access_level: z.int() });
const event = z.object({ action: z.string(), user: username, label: z.object({ name: z.string() }).nullish() });
const address = z.object({ _links: z.object({ self: z.string() }) }).transform(({ _links }) => _links.self);

const one = async <Schema extends z.ZodType>(schema: Schema, reply: Promise<unknown>): Promise<z.output<Schema>> =>
  parseReply(schema, await reply);
const many = <Schema extends z.ZodType>(schema: Schema, reply: Promise<unknown>): Promise<z.output<Schema>[]> =>
  one(z.array(schema), reply);

export function gitlabTracker(connection: Connection): Tracker {
  const api = gitlabClient(connection);
  const projectId = connection.remote.path;
  const paged = { perPage: 100 };
  const issues = (filter: object): Promise<Ticket[]> =>
    many(ticket, api.Issues.all({ projectId, orderBy: 'created_at', sort: 'asc', ...paged, ...filter }));
  const memberNamed = async (query: string): Promise<z.output<typeof member> | undefined> =>
    (await many(member, api.ProjectMembers.all(projectId, { includeInherited: true, query, ...paged }))).find(
      (found) => found.username.toLowerCase() === query.toLowerCase(),
    );
  async function idOf(name: string): Promise<number> {
    const found = await memberNamed(name);
    if (found) return found.id;
    throw new LoreError('not-found', `${name} is not a member of ${projectId}. Give a member's user name.`);
  }
  return {
    connection,
    me: () => one(username, api.Users.showCurrentUser()),
    canWrite: async (name) => ((await memberNamed(name))?.access_level ?? 0) >= DEVELOPER,
    openIssues: () => issues({ state: 'opened' }),
    labelled: (labels) => issues({ labels }),
    closedIssues: (updatedAfter) => issues({ state: 'closed', updatedAfter }),
    issue: (iid) => one(ticket, api.Issues.show(iid, { projectId })),
    async openPulls() {
      const reply = api.MergeRequests.all({
        projectId,
        state: 'opened',
        orderBy: 'updated_at',
        sort: 'desc',
        ...paged,
      });
      return (await many(row, reply)).map((given) => ticketOf(given, 'pr'));
    },
    async pull(iid) {
      const given = await one(pull, api.MergeRequests.show(projectId, iid));
      const failing = given.head_pipeline?.status === 'failed' ? ['pipeline'] : [];
      return { ...ticketOf(given, 'pr'), conflicting: !!given.has_conflicts, failing };
    },
    async comments(kind, iid) {
      const notes = kind === 'pr' ? api.MergeRequestNotes : api.IssueNotes;
      const rows = await many(note, notes.all(projectId, iid, { orderBy: 'created_at', sort: 'asc', ...paged }));
      return rows.filter(({ system }) => !system).map(noteOf);
    },
    labellings: async (iid) =>
      (await many(event, api.IssueLabelEvents.all(projectId, iid, paged))).flatMap(({ action, user, label }) =>
        action === 'add' && label ? { label: label.name, by: user } : [],
      ),
    milestones: () => many(milestone, api.ProjectMilestones.all(projectId, paged)),
    create: ({ title, body, labels, milestone: milestoneId }) =>
      one(ticket, api.Issues.create(projectId, title, { description: body, labels: labels.join(), milestoneId })),
    async change({ number }, { addLabels, removeLabels, assignees, milestone: milestoneId }) {
      const assigneeIds = assignees && (assignees.length > 0 ? await Promise.all(assignees.map(idOf)) : [0]);
      const labels = { addLabels: addLabels.join() || undefined, removeLabels: removeLabels.join() || undefined };
      return one(ticket, api.Issues.edit(projectId, number, { ...labels, assigneeIds, milestoneId }));
    },
    close: (iid) => one(ticket, api.Issues.edit(projectId, iid, { stateEvent: 'close' })),
    comment: async (iid, body) => noteOf(await one(note, api.IssueNotes.create(projectId, iid, body))),
    createMilestone: ({ title, description, due }) =>
      one(milestone, api.ProjectMilestones.create(projectId, title, { description, dueDate: due })),
    pullsFrom: async (sourceBranch) =>
      (await many(row, api.MergeRequests.all({ projectId, sourceBranch, ...paged }))).map((given) =>
        ticketOf(given, 'pr'),
      ),
    openPull: async ({ head, base, title, body }) =>
      ticketOf(await one(row, api.MergeRequests.create(projectId, head, base, title, { description: body })), 'pr'),
    release: (tag) => one(address, api.ProjectReleases.show(projectId, tag)).catch(onStatus([404], undefined)),
    publish: ({ tag, notes }) =>
      one(address, api.ProjectReleases.create(projectId, { tagName: tag, name: tag, description: notes })),
  };
}
