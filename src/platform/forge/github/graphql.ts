// Fetches in bulk: one GraphQL request returns a page of discussions with their comments, reviews, commits and files.
import { z } from 'zod';
import { type Comment, commitHash, type Discussion, subjectOf, time } from '../../../core/discussion.ts';
import { ForgeError, parseReply } from '../failure.ts';
import type { Change, Feed } from '../source.ts';
import type { GitHubClient } from './client.ts';
import { placeOf, reviewsOf } from './rest-shapes.ts';

const listed = (name: string, first: number, fields: string): string =>
  `${name}(first: ${first}) { pageInfo { hasNextPage } nodes { ${fields} } }`;

const AUTHORED_FIELDS = 'author { __typename login } body createdAt updatedAt';
const ISSUE = `number title url state ${AUTHORED_FIELDS} ${listed('labels', 30, 'name')}
  ${listed('comments', 60, `fullDatabaseId ${AUTHORED_FIELDS}`)}`;
const ON_LINE = `fullDatabaseId ${AUTHORED_FIELDS} state diffHunk originalLine originalStartLine`;
const PULL = `${ISSUE} baseRefOid headRefOid mergedAt mergeCommit { oid }
  ${listed('commits', 100, 'commit { oid message }')} ${listed('files', 100, 'path')}
  ${listed('closingIssuesReferences', 20, 'number repository { nameWithOwner }')}
  ${listed('reviews', 50, `fullDatabaseId ${AUTHORED_FIELDS} state submittedAt`)}
  ${listed('reviewThreads', 30, `path ${listed('comments', 20, ON_LINE)}`)}`;

/** A list is null if GitHub failed to compute it, and a node is null if the token may not see it. */
function listOf<Node extends z.ZodType>(node: Node) {
  const list = z.object({ pageInfo: z.object({ hasNextPage: z.boolean() }), nodes: z.array(node.nullable()) });
  return list.nullish().transform((value) => ({
    nodes: (value?.nodes ?? []).filter((one) => one != null) as z.output<Node>[],
    whole: !!value && !value.pageInfo.hasNextPage && value.nodes.every((one) => one !== null),
  }));
}

const author = z
  .object({ __typename: z.string(), login: z.string() })
  .nullable()
  .transform((actor) => (actor?.__typename === 'Bot' ? `${actor.login}[bot]` : actor?.login));
const said = z.object({ author, body: z.string(), createdAt: time, updatedAt: time });
const comment = said.extend({ fullDatabaseId: z.coerce.string().regex(/^\d+$/) });
const line = z.int().nullable();
const onLine = comment.extend({ state: z.string(), diffHunk: z.string(), originalLine: line, originalStartLine: line });

const issueNode = said.extend({
  number: z.int(),
  title: z.string(),
  url: z.string(),
  state: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['open', 'closed', 'merged'])),
  labels: listOf(z.object({ name: z.string() })),
  comments: listOf(comment),
});

const pullNode = issueNode.extend({
  baseRefOid: commitHash,
  headRefOid: commitHash,
  mergedAt: time.nullable(),
  mergeCommit: z.object({ oid: commitHash }).nullable(),
  commits: listOf(z.object({ commit: z.object({ oid: commitHash, message: z.string() }) })),
  files: listOf(z.object({ path: z.string() })),
  closingIssuesReferences: listOf(z.object({ number: z.int(), repository: z.object({ nameWithOwner: z.string() }) })),
  reviews: listOf(comment.extend({ state: z.string(), submittedAt: time.nullable() })),
  reviewThreads: listOf(z.object({ path: z.string(), comments: listOf(onLine) })),
});

function commentOf({ fullDatabaseId: id, author, body, createdAt, updatedAt }: z.output<typeof comment>): Comment {
  return { id, author, body, createdAt, updatedAt };
}

function issueChange(node: z.output<typeof issueNode>): Change & { discussion: Discussion } {
  const { number, title, url, state, author, body, createdAt, updatedAt } = node;
  const [labels, comments] = [node.labels.nodes.map(({ name }) => name), node.comments.nodes.map(commentOf)];
  const own = { kind: 'issue' as const, number };
  const discussion = { ...own, title, body, author, state, labels, url, createdAt, updatedAt, comments };
  return { ...own, changedAt: updatedAt, discussion, whole: node.comments.whole };
}

function pullChange(node: z.output<typeof pullNode>, path: string): Change {
  const { discussion, ...change } = issueChange(node);
  const { commits, files, reviews, reviewThreads, closingIssuesReferences: closing } = node;
  const onLines = reviewThreads.nodes.flatMap(({ path, comments: { nodes } }) =>
    nodes
      .filter(({ state }) => state !== 'PENDING')
      .map((one) => ({
        ...commentOf(one),
        id: `r${one.fullDatabaseId}`,
        thread: `r${nodes[0]?.fullDatabaseId}`,
        ...placeOf(path, one.diffHunk, one.originalLine, one.originalStartLine),
      })),
  );
  const verdicts = reviews.nodes.flatMap(({ fullDatabaseId, body, author, state, submittedAt }) =>
    reviewsOf({ id: Number(fullDatabaseId), body, user: author, state, submitted_at: submittedAt }),
  );
  const pull = {
    base: node.baseRefOid,
    head: node.headRefOid,
    ...(node.mergedAt && { mergedAt: node.mergedAt, mergeCommit: node.mergeCommit?.oid }),
    commits: commits.nodes.map(({ commit }) => ({ hash: commit.oid, subject: subjectOf(commit.message) })),
    paths: files.nodes.map((file) => file.path),
    closes: closing.nodes.filter(({ repository }) => repository.nameWithOwner === path).map(({ number }) => number),
  };
  const lists = [node.comments, commits, files, reviews, reviewThreads, ...reviewThreads.nodes.map((t) => t.comments)];
  const comments = [...discussion.comments, ...onLines, ...verdicts];
  const whole = lists.every((list) => list.whole);
  return { ...change, kind: 'pr', whole, discussion: { ...discussion, kind: 'pr', pull, comments } };
}

export async function countIssues({ octokit }: GitHubClient, path: string): Promise<number | undefined> {
  const [owner, name] = path.split('/');
  const query =
    'query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { issues(first: 1) { totalCount } } }';
  const data = await octokit.graphql(query, { owner, name }).catch((error: unknown) => {
    if (!(error instanceof Error) || error.name !== 'GraphqlResponseError') throw error;
  });
  const reply = z.object({ repository: z.object({ issues: z.object({ totalCount: z.int() }) }) });
  return reply.safeParse(data).data?.repository.issues.totalCount;
}

export function graphqlFeeds({ octokit }: GitHubClient, path: string): Feed[] {
  const [owner, name] = path.split('/');
  const feed = (list: string, fields: string, size: number, change: z.ZodType<Change>): Feed => ({
    name: `graphql:${list}`,
    async page(since, after) {
      const query = `query($owner: String!, $name: String!, $first: Int!, $after: String) {
        repository(owner: $owner, name: $name) {
          list: ${list}(first: $first, after: $after, orderBy: { field: UPDATED_AT, direction: DESC }) {
            pageInfo { hasNextPage endCursor } nodes { ${fields} } } } }`;
      // Most later syncs find only a few changes.
      const first = since && !after ? 10 : size;
      const data = await octokit.graphql(query, { owner, name, first, after }).catch((error: unknown) => {
        if (!(error instanceof Error) || error.name !== 'GraphqlResponseError') throw error;
        // Results can be partial. What failed is null in them, and is then fetched through REST.
        if ('data' in error && error.data) return error.data;
        throw new ForgeError('rejected', 'GitHub refused a GraphQL query', 'Try again later.');
      });
      const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
      const reply = z.object({ repository: z.object({ list: z.object({ pageInfo, nodes: z.array(change) }) }) });
      const page = parseReply(reply, data).repository.list;
      return { changes: page.nodes, next: (page.pageInfo.hasNextPage && page.pageInfo.endCursor) || undefined };
    },
  });
  return [
    feed(
      'pullRequests',
      PULL,
      25,
      pullNode.transform((node) => pullChange(node, path)),
    ),
    feed('issues', ISSUE, 50, issueNode.transform(issueChange)),
  ];
}
