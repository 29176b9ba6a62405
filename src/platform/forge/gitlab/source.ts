// Discussions from GitLab. Its lists give the opening texts; comments are fetched for each issue and merge request.
import { z } from 'zod';
import { type Comment, commitHash, type Discussion, type Key, subjectOf, time } from '../../../core/discussion.ts';
import { isWithheld } from '../../secrets/withheld.ts';
import { commentedCode } from '../commented-code.ts';
import type { Connection } from '../connection.ts';
import { onStatus, parseReply } from '../failure.ts';
import type { Feed, Source } from '../source.ts';
import { type GitLabClient, gitlabClient } from './client.ts';

const PER_PAGE = { perPage: 100 };

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
const hash = commitHash
  .nullish()
  .catch(undefined)
  .transform((value) => value ?? undefined);
const author = z
  .object({ username: z.string(), bot: z.boolean().optional() })
  .nullish()
  .transform((user) =>
    user?.bot || /_\d+_bot/.test(user?.username ?? '') ? `${user?.username}[bot]` : user?.username,
  );

const itemRow = z.object({
  iid: z.int(),
  title: z.string(),
  description: text,
  author,
  state: z.string(),
  labels: z.array(z.string()).default([]),
  web_url: z.string(),
  created_at: time,
  updated_at: time,
  merged_at: time.nullish(),
  sha: hash,
  merge_commit_sha: hash,
  squash_commit_sha: hash,
  diff_refs: z.object({ base_sha: hash }).nullish(),
});

const position = z.object({
  base_sha: hash,
  head_sha: hash,
  old_path: text,
  new_path: text,
  old_line: z.int().nullish(),
  new_line: z.int().nullish(),
});
const note = z.object({
  id: z.int(),
  body: text,
  author,
  system: z.boolean().default(false),
  created_at: time,
  updated_at: time,
  position: position.nullish(),
});
const threads = z.array(z.object({ notes: z.array(note).default([]) }));

function discussionOf(kind: Key['kind'], row: z.output<typeof itemRow>): Discussion {
  const { iid: number, title, description: body, author, labels, web_url: url } = row;
  const state = row.state === 'merged' || row.state === 'closed' ? row.state : 'open';
  const merged = state === 'merged' && {
    mergedAt: row.merged_at ?? undefined,
    mergeCommit: row.merge_commit_sha,
    squashCommit: row.squash_commit_sha,
  };
  const pull = kind === 'pr' ? { base: row.diff_refs?.base_sha, head: row.sha, ...merged } : undefined;
  const dates = { createdAt: row.created_at, updatedAt: row.updated_at };
  return { kind, number, title, body, author, state, labels, url, ...dates, pull, comments: [] };
}

function feedOf(api: GitLabClient, projectId: number, kind: Key['kind']): Feed {
  return {
    name: kind,
    // The cursor is a time and a page number at that time. A page number alone would skip rows when others are deleted.
    async page(updatedAfter, cursor) {
      const [updatedBefore, page = '1'] = cursor?.split(' ') ?? [];
      const order = { scope: 'all', orderBy: 'updated_at', sort: 'desc' } as const;
      const options = { projectId, ...order, ...PER_PAGE, updatedAfter, updatedBefore, page: Number(page) };
      const { data, paginationInfo } = await (kind === 'pr'
        ? api.MergeRequests.all({ ...options, showExpanded: true })
        : api.Issues.all({ ...options, showExpanded: true }));
      const changes = parseReply(z.array(itemRow), data).map((row) => ({
        kind,
        number: row.iid,
        changedAt: row.updated_at,
        discussion: discussionOf(kind, row),
      }));
      const last = changes.at(-1)?.changedAt;
      if (!last || !paginationInfo.next) return { changes };
      // GitLab keeps microseconds and shows milliseconds.
      const before = new Date(Date.parse(last) + 1).toISOString();
      const isStuck = updatedBefore !== undefined && before >= updatedBefore;
      return { changes, next: isStuck ? `${updatedBefore} ${Number(page) + 1}` : before };
    },
  };
}

/** A note gives only a position, so the code is read from the file as it was then. */
function placeReader(api: GitLabClient, id: number): (at: z.output<typeof position>) => Promise<Partial<Comment>> {
  const files = new Map<string, unknown>();
  return async (at) => {
    const [commit, path, line] = at.new_line
      ? [at.head_sha, at.new_path, at.new_line]
      : [at.base_sha, at.old_path || at.new_path, at.old_line];
    if (!commit || !line || isWithheld(path)) return { path };
    const key = `${commit}:${path}`;
    if (!files.has(key))
      files.set(key, await api.RepositoryFiles.showRaw(id, path, commit).catch(onStatus([403, 404], '')));
    const file = files.get(key);
    const code = typeof file === 'string' && commentedCode(file.split('\n', line).join('\n'));
    return { path, line, code: code || undefined };
  };
}

async function fetchWhole(api: GitLabClient, id: number, { kind, number }: Key): Promise<Discussion | undefined> {
  const showing = kind === 'pr' ? api.MergeRequests.show(id, number) : api.Issues.show(number, { projectId: id });
  const reply = await showing.catch(onStatus([404, 410], undefined));
  if (reply === undefined) return undefined;
  const discussion = discussionOf(kind, parseReply(itemRow, reply));
  const talk = await (kind === 'pr' ? api.MergeRequestDiscussions : api.IssueDiscussions).all(id, number, PER_PAGE);
  const placeAt = placeReader(api, id);
  for (const { notes } of parseReply(threads, talk)) {
    const spoken = notes.filter(({ system }) => !system);
    const at = spoken[0]?.position;
    const shared = { ...((at || spoken.length > 1) && { thread: `${spoken[0]?.id}` }), ...(at && (await placeAt(at))) };
    for (const { id, body, author, created_at, updated_at } of spoken)
      discussion.comments.push({ id: `${id}`, author, body, createdAt: created_at, updatedAt: updated_at, ...shared });
  }
  if (kind === 'issue') return discussion;

  // Older servers and narrower tokens lack some of these.
  const rows = async <Row extends z.ZodType>(list: Promise<unknown>, row: Row): Promise<z.output<Row>[] | undefined> =>
    parseReply(z.array(row).optional(), await list.catch(onStatus([403, 404], undefined)));
  const merges = api.MergeRequests;
  const commits = await rows(merges.allCommits(id, number, PER_PAGE), z.object({ id: commitHash, message: text }));
  const diffs = await rows(merges.allDiffs(id, number), z.object({ new_path: z.string() }));
  // An issue in an outside tracker has neither number.
  const closed = await rows(
    merges.allIssuesClosed(id, number),
    z.object({ iid: z.int(), project_id: z.int() }).partial(),
  );
  const pull = {
    ...discussion.pull,
    commits: commits?.map((commit) => ({ hash: commit.id, subject: subjectOf(commit.message) })),
    paths: diffs?.map(({ new_path }) => new_path),
    closes: closed?.flatMap(({ iid, project_id }) => (iid && project_id === id ? iid : [])),
  };
  return { ...discussion, pull };
}

const projectRow = z.object({
  id: z.int(),
  path_with_namespace: z.string(),
  issues_enabled: z.boolean().default(true),
  merge_requests_enabled: z.boolean().default(true),
});

export async function gitlabSource(connection: Connection): Promise<Source> {
  const api = gitlabClient(connection);
  const project = parseReply(projectRow, await api.Projects.show(connection.remote.path));
  const { id, path_with_namespace: path } = project;
  const kinds = (['pr', 'issue'] as const).filter((kind) =>
    kind === 'pr' ? project.merge_requests_enabled : project.issues_enabled,
  );
  const allIssues = { projectId: id, scope: 'all', orderBy: 'updated_at', sort: 'desc' } as const;
  return {
    origin: { kind: 'gitlab', host: connection.remote.host, path, id },
    routes: [kinds.map((kind) => feedOf(api, id, kind))],
    async countIssues() {
      // GitLab omits the total above 10,000.
      const { paginationInfo } = await api.Issues.all({ ...allIssues, perPage: 1, page: 1, showExpanded: true });
      return Number.isInteger(paginationInfo.total) ? paginationInfo.total : undefined;
    },
    issueNumbers: async () =>
      parseReply(z.array(z.object({ iid: z.int() })), await api.Issues.all({ ...allIssues, ...PER_PAGE })).map(
        ({ iid }) => iid,
      ),
    fetch: (key) => fetchWhole(api, id, key),
  };
}
