// A mock GitLab on loopback, written from its API documentation. Issues and merge requests share the world's numbers.
import { startForge } from './server.ts';
import { createWorld, newestFirst } from './world.ts';

const PROJECT = 'GET /api/v4/projects/{id}';

export async function startGitLab(world = createWorld()) {
  const said = (one) => ({
    author: one.author && { username: one.author },
    created_at: one.createdAt,
    updated_at: one.updatedAt,
  });
  const row = (item) => ({
    ...said(item),
    ...{ iid: item.number, project_id: world.id, title: item.title, description: item.body, labels: item.labels },
    state: item.state === 'open' ? 'opened' : item.state,
    web_url: `https://gitlab.example/${world.path}/-/${item.kind === 'pr' ? 'merge_requests' : 'issues'}/${item.number}`,
    ...(item.kind === 'pr' && {
      sha: item.head,
      merged_at: item.state === 'merged' ? item.createdAt : null,
      merge_commit_sha: item.mergeCommit ?? null,
      squash_commit_sha: item.squashCommit ?? null,
    }),
  });
  const note = (item) => (one) => ({
    ...said(one),
    ...{ id: one.id, body: one.body, system: !!one.system },
    position: one.path && {
      base_sha: item.base,
      head_sha: item.head,
      old_path: one.path,
      new_path: one.path,
      old_line: null,
      new_line: one.line,
    },
  });
  const threads = (item) =>
    item.comments
      .filter(({ replyTo }) => !replyTo)
      .map(({ id }) => ({
        id: `t${id}`,
        notes: item.comments.filter((one) => (one.replyTo ?? one.id) === id).map(note(item)),
      }));
  const of =
    (kind, answer) =>
    ({ params }) => {
      const item = world.find(params.iid, kind);
      return item && answer(item);
    };
  const listed =
    (kind) =>
    ({ query }) => {
      if (query.order_by !== 'updated_at' || query.sort !== 'desc') throw new Error('the mock sorts only by update');
      const [after, before] = [query.updated_after ?? '1970', query.updated_before ?? '2999'].map(Date.parse);
      const inWindow = ({ updatedAt }) => Date.parse(updatedAt) >= after && Date.parse(updatedAt) <= before;
      return { rows: newestFirst(world.items.filter((item) => item.kind === kind && inWindow(item))).map(row) };
    };
  const routes = {
    [PROJECT]: ({ params }) =>
      params.id === world.path ? { body: { id: world.id, path_with_namespace: world.path } } : undefined,
    [`${PROJECT}/issues`]: listed('issue'),
    [`${PROJECT}/issues/{iid}`]: of('issue', (item) => ({ body: row(item) })),
    [`${PROJECT}/issues/{iid}/discussions`]: of('issue', (item) => ({ rows: threads(item) })),
    [`${PROJECT}/merge_requests`]: listed('pr'),
    [`${PROJECT}/merge_requests/{iid}`]: of('pr', (item) => ({
      body: { ...row(item), diff_refs: { base_sha: item.base } },
    })),
    [`${PROJECT}/merge_requests/{iid}/discussions`]: of('pr', (item) => ({ rows: threads(item) })),
    [`${PROJECT}/merge_requests/{iid}/commits`]: of('pr', (item) => ({
      rows: item.commits.map(({ hash, message }) => ({ id: hash, message })),
    })),
    [`${PROJECT}/merge_requests/{iid}/diffs`]: of('pr', (item) => ({
      rows: item.paths.map((path) => ({ old_path: path, new_path: path })),
    })),
    [`${PROJECT}/merge_requests/{iid}/closes_issues`]: of('pr', (item) => ({
      rows: item.closes.map((iid) => ({ iid, project_id: world.id })),
    })),
    [`${PROJECT}/repository/files/{path}/raw`]: ({ params, query }) => {
      const text = world.files[`${query.ref}:${params.path}`];
      return text === undefined ? undefined : { text };
    },
  };
  return Object.assign(await startForge(world, routes, {}), { kind: 'gitlab' });
}
