// Discussions from GitHub. REST needs no token, and fetches what is too long for a page of GraphQL.
import { z } from 'zod';
import { type Discussion, type Key, subjectOf, time } from '../../../core/discussion.ts';
import type { Connection } from '../connection.ts';
import { onStatus, parseReply } from '../failure.ts';
import type { Change, Feed, Source } from '../source.ts';
import { type GitHubClient, githubClient } from './client.ts';
import { countIssues, graphqlFeeds } from './graphql.ts';
import * as rest from './rest-shapes.ts';

const REPOSITORY = 'GET /repos/{owner}/{repo}';
const NEWEST_FIRST = { sort: 'updated', direction: 'desc' };
const GONE = [404, 410];

const repositoryRow = z.object({ id: z.int(), full_name: z.string() });
const numberRow = z.object({ number: z.int() });
const editRow = z.object({
  updated_at: time,
  issue_url: z.string().optional(),
  pull_request_url: z.string().optional(),
});

/** GitHub's API documents times in whole seconds. */
const sinceOf = (since: string | undefined): string | undefined => since?.replace(/\.\d+Z$/, 'Z');

/** Editing a comment does not always update its discussion's time, so edits have a feed of their own. */
function editsFeed(client: GitHubClient, list: 'issues' | 'pulls'): Feed {
  return {
    name: `${list}/comments`,
    editsOnly: true,
    async page(since, cursor) {
      const parameters = { ...NEWEST_FIRST, since: sinceOf(since), per_page: since ? 100 : 1 };
      const { rows, next } = await client.page(`${REPOSITORY}/${list}/comments`, parameters, editRow, cursor);
      // The URL does not say whether it is an issue or a pull request. Only one of the two exists.
      const changes = rows.flatMap((row) => {
        const number = Number((row.issue_url ?? row.pull_request_url)?.split('/').at(-1));
        return (['pr', 'issue'] as const).map((kind) => ({ kind, number, changedAt: row.updated_at }));
      });
      return { changes, next };
    },
  };
}

function restFeeds(client: GitHubClient): Feed[] {
  const parameters = { state: 'all', ...NEWEST_FIRST };
  const issues: Feed['page'] = async (since, cursor) => {
    const query = { ...parameters, since: sinceOf(since) };
    const { rows, next } = await client.page(`${REPOSITORY}/issues`, query, rest.issueRow, cursor);
    const changes = rows.map((row): Change => {
      const change = { number: row.number, changedAt: row.updated_at };
      if (row.pull_request) return { ...change, kind: 'pr' };
      return { ...change, kind: 'issue', discussion: rest.issueOf(row), whole: row.comments === 0 };
    });
    return { changes, next };
  };
  const pulls: Feed['page'] = async (_since, cursor) => {
    const { rows, next } = await client.page(`${REPOSITORY}/pulls`, parameters, rest.pullRow, cursor);
    const changes = rows.map(
      (row): Change => ({ kind: 'pr', number: row.number, changedAt: row.updated_at, discussion: rest.pullOf(row) }),
    );
    return { changes, next };
  };
  return [
    { name: 'pulls', page: pulls },
    { name: 'issues', page: issues },
  ];
}

async function fetchWhole(client: GitHubClient, path: string, { kind, number }: Key): Promise<Discussion | undefined> {
  const list = <Row extends z.ZodType>(tail: string, row: Row): Promise<z.output<Row>[]> =>
    client.all(`${REPOSITORY}/${tail}`, { number }, row);
  const route = `${REPOSITORY}/${kind === 'pr' ? 'pulls' : 'issues'}/{number}`;
  const reply = await client.request(route, { number }, z.unknown()).catch(onStatus(GONE, undefined));
  if (reply === undefined) return undefined;
  const row = parseReply(rest.issueRow, reply);
  // A moved issue redirects to its new repository, and a converted one to GitHub Discussions.
  if (!row.html_url.toLowerCase().includes(`/${path.toLowerCase()}/`) || row.number !== number) return undefined;
  const comments =
    row.comments === 0 ? [] : (await list('issues/{number}/comments', rest.commentRow)).map(rest.commentOf);
  if (kind === 'issue') return { ...rest.issueOf(row), comments };

  const discussion = rest.pullOf(parseReply(rest.pullRow, reply));
  const onLines = (await list('pulls/{number}/comments', rest.lineCommentRow)).map(rest.lineCommentOf);
  const reviews = (await list('pulls/{number}/reviews', rest.reviewRow)).flatMap(rest.reviewsOf);
  // GitHub refuses these for a change that is too large, or whose branch has been lost.
  const commits = await list('pulls/{number}/commits', rest.commitRow).catch(onStatus([404, 422], undefined));
  const files = await list('pulls/{number}/files', z.object({ filename: z.string() })).catch(
    onStatus([404, 422], undefined),
  );
  const pull = {
    ...discussion.pull,
    commits: commits?.map(({ sha, commit }) => ({ hash: sha, subject: subjectOf(commit.message) })),
    paths: files?.map(({ filename }) => filename),
  };
  return { ...discussion, pull, comments: [...comments, ...onLines, ...reviews] };
}

export async function githubSource(connection: Connection): Promise<Source> {
  const { id, full_name: path } = await githubClient(connection).request(REPOSITORY, {}, repositoryRow);
  // After a rename, the old name would cost a redirect for every request.
  const client = githubClient(connection, path);
  const edits = [editsFeed(client, 'issues'), editsFeed(client, 'pulls')];
  const bulk = connection.tokenSource ? [[...edits, ...graphqlFeeds(client, path)]] : [];
  return {
    origin: { kind: 'github', host: connection.remote.host, path, id },
    routes: [...bulk, [...edits, ...restFeeds(client)]],
    countIssues: async () => (connection.tokenSource ? countIssues(client, path) : undefined),
    issueNumbers: async () =>
      (await client.all(`${REPOSITORY}/issues`, { state: 'all', ...NEWEST_FIRST }, numberRow)).map(
        ({ number }) => number,
      ),
    fetch: (key) => fetchWhole(client, path, key),
  };
}
