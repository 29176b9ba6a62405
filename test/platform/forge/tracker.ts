// Adds to a mock forge what the work loop uses: writes, access levels, milestones, checks and releases.
import { startGitHub } from './github.ts';
import { startGitLab } from './gitlab.ts';
import { createWorld } from './world.ts';

/** The token's account. */
export const ME = 'maintainer';

function trackerWorld() {
  const world = Object.assign(createWorld(), {
    /** GitLab's access levels. */
    members: { [ME]: 40, teammate: 30, reporter: 20 },
    milestones: [],
    releases: [],
    /** Answers with success and changes nothing, as both forges do for a token with too little access. */
    ignoresChanges: false,
    hasTag: () => true,
  });
  const change = (item, { add = [], remove = [], assignees, milestone, closed, dropped }) => {
    if (world.ignoresChanges) return item;
    item.labelled = [...(item.labelled ?? []), ...add.map((label) => [label, ME])];
    world.edit(item, { labels: [...new Set([...item.labels, ...add])].filter((label) => !remove.includes(label)) });
    if (assignees) item.assignees = assignees.filter((name) => name in world.members);
    if (milestone) item.milestone = world.milestones[milestone - 1].title;
    return closed ? Object.assign(item, { state: 'closed', closedAt: item.updatedAt, dropped }) : item;
  };
  const issues = (state, label, since = '1970') =>
    world.items.filter(
      (item) =>
        (state === 'all' || item.state === state) &&
        (!label || item.labels.includes(label)) &&
        Date.parse(item.updatedAt) >= Date.parse(since),
    );
  const publish = (release) => {
    if (!world.hasTag(release.tag)) throw new Error('the tag was not pushed');
    world.releases.push(release);
  };
  return Object.assign(world, { change, issues, publish });
}

function githubRoutes(world) {
  const [REPO, ISSUE] = ['/repos/{owner}/{repo}', '/repos/{owner}/{repo}/issues/{issue_number}'];
  const common = (item) => ({
    ...{ number: item.number, title: item.title, body: item.body, user: { login: item.author } },
    ...{ state: item.state === 'open' ? 'open' : 'closed', created_at: item.createdAt, closed_at: item.closedAt },
    labels: item.labels.map((name) => ({ name })),
    assignees: (item.assignees ?? []).map((login) => ({ login })),
    milestone: item.milestone && { title: item.milestone },
    html_url: `https://github.example/${world.path}/issues/${item.number}`,
  });
  const issue = (item) => ({
    ...common(item),
    state_reason: item.dropped ? 'not_planned' : null,
    pull_request: item.kind === 'pr' ? {} : undefined,
  });
  const milestone = ({ title, due }, index) => ({ number: index + 1, title, state: 'open', due_on: due });
  const on = (answer) => (request) => {
    const item = world.find(request.params.issue_number ?? request.params.pull_number);
    return item && answer(item, request);
  };
  const at = ({ ref }) => world.items.find(({ head }) => head === ref);
  return {
    'GET /user': () => ({ body: { login: ME } }),
    [`GET ${REPO}/collaborators/{username}/permission`]: ({ params }) => ({
      body: { permission: world.members[params.username] >= 30 ? 'write' : 'read' },
    }),
    [`GET ${REPO}/issues`]: ({ query }) => ({ rows: world.issues(query.state, query.labels, query.since).map(issue) }),
    [`GET ${ISSUE}`]: on((item) => ({ body: issue(item) })),
    [`GET ${ISSUE}/events`]: on(({ labelled = [] }) => ({
      rows: labelled.map(([name, login]) => ({ event: 'labeled', actor: { login }, label: { name } })),
    })),
    [`POST ${REPO}/issues`]: ({ body: { title, body, labels, milestone } }) => ({
      status: 201,
      body: issue(world.change(world.issue({ title, body, author: ME }), { add: labels, milestone })),
    }),
    [`PATCH ${ISSUE}`]: on((item, { body }) => ({
      body: issue(
        world.change(item, { ...body, closed: body.state === 'closed', dropped: body.state_reason === 'not_planned' }),
      ),
    })),
    [`POST ${ISSUE}/labels`]: on((item, { body }) => ({
      body: common(world.change(item, { add: body.labels })).labels,
    })),
    [`DELETE ${ISSUE}/labels/{name}`]: on((item, { params }) =>
      item.labels.includes(params.name)
        ? { body: common(world.change(item, { remove: [params.name] })).labels }
        : undefined,
    ),
    [`POST ${ISSUE}/comments`]: on((item, { body: { body } }) => ({
      status: 201,
      body: { id: world.comment(item, body, { author: ME }).id, body, user: { login: ME } },
    })),
    [`GET ${REPO}/pulls`]: ({ query: { state, head } }) => ({
      rows: world
        .issues(state)
        .filter((item) => item.kind === 'pr' && (!head || head === `acme:${item.branch}`))
        .map((item) => ({ ...common(item), merged_at: item.state === 'merged' ? item.updatedAt : null })),
    }),
    [`POST ${REPO}/pulls`]: ({ body: { head, base, title, body } }) => ({
      status: 201,
      body: common(world.pull({ branch: head, into: base, title, body, author: ME })),
    }),
    [`GET ${REPO}/pulls/{pull_number}`]: on((item) => ({
      body: { ...common(item), head: { sha: item.head }, mergeable: !item.conflicting },
    })),
    [`GET ${REPO}/commits/{ref}/check-runs`]: ({ params }) => ({
      body: { check_runs: [{ name: 'pipeline', conclusion: at(params).failing ? 'failure' : 'success' }] },
    }),
    [`GET ${REPO}/commits/{ref}/status`]: () => ({ body: { statuses: [{ context: 'lint', state: 'success' }] } }),
    [`GET ${REPO}/milestones`]: () => ({ rows: world.milestones.map(milestone) }),
    [`POST ${REPO}/milestones`]: ({ body }) => ({
      status: 201,
      body: milestone(body, world.milestones.push({ title: body.title, due: body.due_on }) - 1),
    }),
    [`GET ${REPO}/releases/tags/{tag}`]: ({ params }) =>
      world.releases.some(({ tag }) => tag === params.tag)
        ? { body: { html_url: 'https://forge.example/release' } }
        : undefined,
    [`POST ${REPO}/releases`]: ({ body }) => {
      world.publish({ tag: body.tag_name, notes: body.body });
      return { status: 201, body: { html_url: 'https://forge.example/release' } };
    },
  };
}

function gitlabRoutes(world) {
  const [PROJECT, ISSUE] = ['/api/v4/projects/{id}', '/api/v4/projects/{id}/issues/{iid}'];
  const row = (item) => ({
    ...{ iid: item.number, title: item.title, description: item.body, author: { username: item.author } },
    ...{
      state: item.state === 'open' ? 'opened' : item.state,
      created_at: item.createdAt,
      closed_at: item.closedAt,
      labels: item.labels,
    },
    assignees: (item.assignees ?? []).map((username) => ({ username })),
    milestone: item.milestone && { title: item.milestone },
    web_url: `https://gitlab.example/${world.path}/-/issues/${item.number}`,
    ...(item.kind === 'pr' && {
      has_conflicts: !!item.conflicting,
      head_pipeline: { status: item.failing ? 'failed' : 'success' },
    }),
  });
  const note = ({ id, author, body, createdAt }) => ({ id, author: { username: author }, body, created_at: createdAt });
  const milestone = ({ title, due }, index) => ({ id: index + 1, title, state: 'active', due_date: due, web_url: '' });
  const on = (kind, answer) => (request) => {
    const item = world.find(request.params.iid, kind);
    return item && answer(item, request);
  };
  const listed =
    (kind) =>
    ({ query: { state = 'all', labels, updated_after, source_branch } }) => ({
      rows: world
        .issues(state.replace('opened', 'open'), labels, updated_after)
        .filter((item) => item.kind === kind && (!source_branch || item.branch === source_branch))
        .map(row),
    });
  const notes = (item, { query }) => ({
    rows: (query.sort === 'asc' ? item.comments : item.comments.toReversed()).map(note),
  });
  const split = (text) => (text ? text.split(',') : []);
  const release = { _links: { self: 'https://forge.example/release' } };
  return {
    'GET /api/v4/user': () => ({ body: { username: ME } }),
    [`GET ${PROJECT}/members/all`]: ({ query }) => ({
      rows: Object.entries(world.members)
        .map(([username, access_level], index) => ({ id: index + 1, username, access_level }))
        .filter(({ username }) => username.includes(query.query)),
    }),
    [`GET ${PROJECT}/issues`]: listed('issue'),
    [`GET ${PROJECT}/merge_requests`]: listed('pr'),
    [`POST ${PROJECT}/merge_requests`]: ({ body: { source_branch, target_branch, title, description } }) => ({
      status: 201,
      body: row(world.pull({ branch: source_branch, into: target_branch, title, body: description, author: ME })),
    }),
    [`GET ${ISSUE}`]: on('issue', (item) => ({ body: row(item) })),
    [`GET ${PROJECT}/merge_requests/{iid}`]: on('pr', (item) => ({ body: row(item) })),
    [`GET ${ISSUE}/notes`]: on('issue', notes),
    [`GET ${PROJECT}/merge_requests/{iid}/notes`]: on('pr', notes),
    [`GET ${ISSUE}/resource_label_events`]: on('issue', ({ labelled = [] }) => ({
      rows: labelled.map(([name, username]) => ({ action: 'add', user: { username }, label: { name } })),
    })),
    [`POST ${PROJECT}/issues`]: ({ body, query }) => {
      const item = world.issue({ title: body.title ?? query.title, body: body.description, author: ME });
      return { status: 201, body: row(world.change(item, { add: split(body.labels), milestone: body.milestone_id })) };
    },
    [`PUT ${ISSUE}`]: on('issue', (item, { body }) => ({
      body: row(
        world.change(item, {
          ...{ add: split(body.add_labels), remove: split(body.remove_labels), milestone: body.milestone_id },
          assignees: body.assignee_ids?.map((id) => Object.keys(world.members)[id - 1]),
          closed: body.state_event === 'close',
        }),
      ),
    })),
    [`POST ${ISSUE}/notes`]: on('issue', (item, { body: { body } }) => {
      if (/^\/[a-z_]+(?: |$)/m.test(body)) throw new Error('GitLab would run this quick action');
      return { status: 201, body: note(world.comment(item, body, { author: ME })) };
    }),
    [`GET ${PROJECT}/milestones`]: () => ({ rows: world.milestones.map(milestone) }),
    [`POST ${PROJECT}/milestones`]: ({ body }) => ({
      status: 201,
      body: milestone(body, world.milestones.push({ title: body.title, due: body.due_date }) - 1),
    }),
    [`GET ${PROJECT}/releases/{tag}`]: ({ params }) =>
      world.releases.some(({ tag }) => tag === params.tag) ? { body: release } : undefined,
    [`POST ${PROJECT}/releases`]: ({ body }) => {
      world.publish({ tag: body.tag_name, notes: body.description });
      return { status: 201, body: release };
    },
  };
}

export async function startTracker(kind) {
  const world = trackerWorld();
  const forge = await (kind === 'github' ? startGitHub : startGitLab)(world);
  Object.assign(forge.routes, (kind === 'github' ? githubRoutes : gitlabRoutes)(world));
  return forge;
}

/**
 * Makes the nth request from now fail: `before` it has any effect, or `after`, when only the reply is lost.
 * A read is refused outright, since a 5xx would only be retried. `hit` is the request, once it has come.
 */
export function failRequest(forge, nth, when) {
  const fault = { hit: undefined };
  let seen = 0;
  forge.intercept = async (request) => {
    if (++seen !== nth) return undefined;
    fault.hit = request;
    if (request.method === 'GET') return { status: 400, body: { message: 'Injected' } };
    if (when === 'before') return { status: 502, body: {} };
    await forge.answer(request);
    return 'hang up';
  };
  return fault;
}
