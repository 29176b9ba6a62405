// A mock GitHub, REST and GraphQL, on loopback.
import { conform, execute } from './github-contract.ts';
import { startForge, TOKEN } from './server.ts';
import { createWorld, hashOf, newestFirst } from './world.ts';

const REPO = 'GET /repos/{owner}/{repo}';

const plain = ({ comments }) => comments.filter(({ path, verdict }) => !path && !verdict);
const onLines = ({ comments }) => comments.filter(({ path }) => path);
const reviews = ({ comments }) => comments.filter(({ verdict }) => verdict);
const webUrl = (world, { kind, number }) =>
  `https://github.example/${world.path}/${kind === 'pr' ? 'pull' : 'issues'}/${number}`;

function restRoutes(world) {
  const user = ({ author }) => (author === null ? null : { login: author });
  const said = (one) => ({ user: user(one), body: one.body, created_at: one.createdAt, updated_at: one.updatedAt });
  const common = (item) => ({
    ...said(item),
    number: item.number,
    title: item.title,
    state: item.state === 'open' ? 'open' : 'closed',
    labels: item.labels.map((name) => ({ name })),
    html_url: webUrl(world, item),
  });
  const issue = (item) => ({
    ...common(item),
    comments: plain(item).length,
    pull_request: item.kind === 'pr' ? {} : undefined,
  });
  const pull = (item) => ({
    ...common(item),
    base: { sha: item.base },
    head: { sha: item.head },
    merged_at: item.mergeCommit ? item.createdAt : null,
    merge_commit_sha: item.mergeCommit ?? hashOf('trial merge'),
  });
  const address = (list, { number }) => `https://api.github.example/repos/${world.path}/${list}/${number}`;
  const comment = (item) => (one) => ({ ...said(one), id: one.id, issue_url: address('issues', item) });
  const lineComment = (item) => (one) => ({
    ...said(one),
    ...{ id: one.id, path: one.path, diff_hunk: one.hunk, original_line: one.line, in_reply_to_id: one.replyTo },
    pull_request_url: address('pulls', item),
  });
  const listed = (rows, { since = '', sort, direction }) => {
    if (sort !== 'updated' || direction !== 'desc') throw new Error('the mock sorts only by update, newest first');
    return rows
      .filter(({ updated_at }) => updated_at >= since)
      .sort((a, b) => b.updated_at.localeCompare(a.updated_at));
  };
  const inState = ({ state = 'open' }) => world.items.filter((item) => state === 'all' || item.state === state);
  const of =
    (answer) =>
    ({ params }) => {
      const item = params.pull_number ? world.find(params.pull_number, 'pr') : world.find(params.issue_number);
      return item && answer(item);
    };
  return {
    [REPO]: () => ({ body: { id: world.id, full_name: world.path } }),
    [`${REPO}/issues`]: ({ query }) => ({ rows: listed(inState(query).map(issue), query) }),
    [`${REPO}/pulls`]: ({ query }) => ({
      rows: listed(
        inState(query)
          .filter(({ kind }) => kind === 'pr')
          .map(pull),
        query,
      ),
    }),
    [`${REPO}/issues/comments`]: ({ query }) => ({
      rows: listed(
        world.items.flatMap((item) => plain(item).map(comment(item))),
        query,
      ),
    }),
    [`${REPO}/pulls/comments`]: ({ query }) => ({
      rows: listed(
        world.items.flatMap((item) => onLines(item).map(lineComment(item))),
        query,
      ),
    }),
    [`${REPO}/issues/{issue_number}`]: of((item) => ({ body: issue(item) })),
    [`${REPO}/issues/{issue_number}/comments`]: of((item) => ({ rows: plain(item).map(comment(item)) })),
    [`${REPO}/pulls/{pull_number}`]: of((item) => ({
      body: { ...pull(item), user: user(item) ?? { login: 'ghost' }, comments: plain(item).length },
    })),
    [`${REPO}/pulls/{pull_number}/comments`]: of((item) => ({ rows: onLines(item).map(lineComment(item)) })),
    [`${REPO}/pulls/{pull_number}/reviews`]: of((item) => ({
      rows: reviews(item).map((one) => ({
        ...{ id: one.id, user: user(one), body: one.body, state: one.verdict },
        submitted_at: one.verdict === 'PENDING' ? undefined : one.createdAt,
      })),
    })),
    [`${REPO}/pulls/{pull_number}/commits`]: of((item) => ({
      rows: item.commits.map(({ hash, message }) => ({ sha: hash, commit: { message } })),
    })),
    [`${REPO}/pulls/{pull_number}/files`]: of((item) => ({ rows: item.paths.map((filename) => ({ filename })) })),
  };
}

function graphRoot({ world, pageSize }) {
  const list =
    (all) =>
    ({ first, after }) => {
      if (!(first >= 1 && first <= 100)) throw new Error('first must be from 1 to 100');
      const rest = after ? all.filter(({ updatedAt }) => updatedAt < after) : all;
      const nodes = rest.slice(0, Math.min(first, pageSize));
      return {
        nodes,
        totalCount: all.length,
        pageInfo: { hasNextPage: rest.length > nodes.length, endCursor: nodes.at(-1)?.updatedAt },
      };
    };
  const actor = (name) =>
    name && { __typename: name.endsWith('[bot]') ? 'Bot' : 'User', login: name.replace('[bot]', '') };
  const said = (one) => ({ ...one, body: one.body ?? '', author: actor(one.author), fullDatabaseId: `${one.id}` });
  const onLine = (one) => ({ ...said(one), state: 'SUBMITTED', diffHunk: one.hunk, originalLine: one.line });
  const node = (item) => ({
    ...said(item),
    url: webUrl(world, item),
    state: item.state.toUpperCase(),
    labels: list(item.labels.map((name) => ({ name }))),
    comments: list(plain(item).map(said)),
    ...(item.kind === 'pr' && {
      baseRefOid: item.base,
      headRefOid: item.head,
      mergedAt: item.mergeCommit && item.createdAt,
      mergeCommit: item.mergeCommit && { oid: item.mergeCommit },
      commits: list(item.commits.map(({ hash, message }) => ({ commit: { oid: hash, message } }))),
      files: list(item.paths.map((path) => ({ path }))),
      closingIssuesReferences: list(
        item.closes.map((number) => ({ number, repository: { nameWithOwner: world.path } })),
      ),
      reviews: list(
        reviews(item).map((one) => ({
          ...said(one),
          state: one.verdict,
          submittedAt: one.verdict === 'PENDING' ? null : one.createdAt,
        })),
      ),
      reviewThreads: list(
        onLines(item)
          .filter(({ replyTo }) => !replyTo)
          .map(({ id, path }) => ({
            path,
            comments: list(
              onLines(item)
                .filter((one) => (one.replyTo ?? one.id) === id)
                .map(onLine),
            ),
          })),
      ),
    }),
  });
  const all = (kind) => list(newestFirst(world.items.filter((item) => item.kind === kind)).map(node));
  return {
    repository: ({ owner, name }) =>
      `${owner}/${name}` === world.path ? { issues: all('issue'), pullRequests: all('pr') } : null,
  };
}

export async function startGitHub(world = createWorld()) {
  const routes = {
    ...restRoutes(world),
    'POST /graphql': async ({ body, headers }) =>
      headers.authorization === `Bearer ${TOKEN}`
        ? { body: await execute(body, graphRoot(forge)) }
        : { status: 401, body: { message: 'Bad credentials' } },
  };
  const rewrite = (path) => path.replace(`/repositories/${world.id}`, `/repos/${world.path}`);
  const forge = await startForge(world, routes, { conform, rewrite });
  return Object.assign(forge, { kind: 'github' });
}
