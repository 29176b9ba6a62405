// `sync` through the real clients against mock forges: whatever happens, the store ends equal to the forge.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { exportDiscussions } from '../../../src/features/discussions/portable.ts';
import { openProject } from '../../../src/project/project.ts';
import { CLI } from '../../support/repo.ts';
import { startGitHub } from './github.ts';
import { conform, execute } from './github-contract.ts';
import { startGitLab } from './gitlab.ts';
import { repoOn } from './server.ts';
import { hashOf } from './world.ts';

const HUNK = '@@ -1,2 +1,2 @@\n const a = 1;\n-const limit = 5;\n+const limit = 3;';
const ROUTES = [
  ['GitHub by GraphQL', startGitHub, true],
  ['GitHub by REST', startGitHub, false],
  ['GitLab', startGitLab, true],
];

function populate({ world }) {
  const issue = world.issue({ body: 'Charged twice', labels: ['bug'] });
  for (let index = 0; index < 5; index++) world.comment(issue, `Seen again ${index}`);
  world.comment(world.issue({ author: null }), 'From a deleted account', { author: null });
  const commits = [1, 2, 3].map((index) => ({ hash: hashOf(index), message: `Step ${index}\n\nMore.` }));
  const pull = world.pull({
    body: 'Lower the limit',
    mergeCommit: hashOf('merge'),
    commits,
    paths: ['a.ts'],
    closes: [1],
  });
  world.files[`${pull.head}:a.ts`] = 'const a = 1;\nconst limit = 3;\nconst b = 2;\n';
  const place = { path: 'a.ts', line: 2, hunk: HUNK };
  const question = world.comment(pull, 'Why three?', place);
  world.comment(pull, 'The gateway allows no more.', { ...place, replyTo: question.id });
  for (let index = 0; index < 3; index++) {
    world.issue();
    world.pull();
  }
  return { issue, pull, question };
}

async function stored({ root }) {
  const { records = [] } = (await exportDiscussions(await openProject(root), { authors: true })) ?? {};
  return records.map(({ discussion }) => discussion).sort((a, b) => a.number - b.number);
}

async function expectInStep(repo, { world }) {
  const gist = ({ kind, number, title, body, state, comments }) => [
    kind,
    number,
    title,
    body ?? '',
    state,
    comments.map((one) => one.body),
  ];
  expect((await stored(repo)).map(gist)).toEqual(world.items.map(gist));
}

async function start(startMock, token) {
  const forge = await startMock();
  forge.pageSize = 2;
  const repo = repoOn(forge, { token });
  return { forge, world: forge.world, repo, lore: await repo.open(), ...populate(forge) };
}

describe.each(ROUTES)('%s', (_, startMock, token) => {
  test('pages through everything, then follows edits, new comments and deletions', async () => {
    const { forge, world, repo, lore, issue, pull, question } = await start(startMock, token);
    const labels = [];
    const first = await lore.sync({}, { onProgress: ({ label }) => labels.push(label) });
    expect(first).toMatchObject({
      outcome: 'complete',
      added: 9,
      comments: 8,
      pending: 0,
      requests: forge.requests.length,
      gaps: [],
    });
    expect(labels).toContain('Fetching comments');
    await expectInStep(repo, forge);
    const [, nameless, merged, , open] = await stored(repo);
    expect([nameless.author, nameless.comments[0].author]).toEqual([undefined, undefined]);
    expect(merged.pull).toMatchObject({
      base: pull.base,
      head: pull.head,
      mergeCommit: pull.mergeCommit,
      paths: ['a.ts'],
    });
    expect(merged.pull.commits.map(({ subject }) => subject)).toEqual(['Step 1', 'Step 2', 'Step 3']);
    expect(merged.pull.closes).toEqual(token ? [1] : undefined);
    const place = { path: 'a.ts', line: 2, code: 'const a = 1;\nconst limit = 3;', thread: merged.comments[0].id };
    expect(merged.comments).toMatchObject([place, place]);
    expect(open.pull.mergeCommit).toBeUndefined();

    const idle = await lore.sync();
    expect(idle).toMatchObject({ added: 0, updated: 0, removed: 0 });
    // Without a token there is no count of issues, so the five pages of their list are read too.
    expect(idle.requests).toBeLessThanOrEqual(token ? 6 : 10);

    issue.comments.splice(1, 1);
    world.edit(issue, { title: 'Edited', state: 'closed' });
    world.edit(question, { body: 'Why exactly three?' });
    if (forge.kind === 'gitlab') world.edit(pull);
    world.comment(world.issue(), 'New');
    expect(await lore.sync()).toMatchObject({ added: 1, updated: 2 });
    await expectInStep(repo, forge);

    world.remove(issue);
    world.issue();
    expect(await lore.sync()).toMatchObject({ outcome: 'complete', added: 1, removed: 1, updated: 0 });
    await expectInStep(repo, forge);
    expect((await lore.search({ query: 'charged twice', in: 'discussions' })).hits).toEqual([]);
  });

  test('a request limit cuts it short, newest first, and later runs finish while the forge changes', async () => {
    const { forge, world, repo, lore } = await start(startMock, token);
    const limit = forge.kind === 'github' ? 5 : 3;
    expect(await lore.sync({ maxRequests: limit })).toMatchObject({ outcome: 'limited', requests: limit });
    expect(forge.requests).toHaveLength(limit);
    const numbers = (await stored(repo)).map(({ number }) => number);
    expect(numbers).toEqual(expect.arrayContaining([8, 9]));
    expect(numbers).not.toContain(1);
    expect((await lore.search({ query: 'title', in: 'discussions' })).gaps).toMatchObject([{ code: 'sync-cut-short' }]);

    world.remove(world.find(9));
    world.edit(world.find(2), { title: 'Moved to the front' });
    world.issue();
    let runs = 0;
    while ((await lore.sync({ maxRequests: 16 })).outcome !== 'complete') expect(++runs).toBeLessThan(10);
    // A pull request that a list brought whole before it was deleted stays until a full sync.
    world.items.push(...(await stored(repo)).filter(({ number }) => number === 9));
    world.items.sort((a, b) => a.number - b.number);
    await expectInStep(repo, forge);
    expect((await lore.search({ query: 'title', in: 'discussions' })).gaps).toEqual([]);
  });

  test('a kill in mid-sync loses and doubles nothing', async () => {
    const { forge, repo, lore } = await start(startMock, token);
    const child = spawn(process.execPath, [CLI, '-C', repo.root, 'sync'], { stdio: 'ignore' });
    forge.intercept = () => void (forge.requests.length === 7 && child.kill('SIGKILL'));
    await once(child, 'exit');
    const kept = (await stored(repo)).length;
    expect(kept).toBeGreaterThan(0);
    expect((await lore.search({ query: 'title', in: 'discussions' })).gaps).toMatchObject([{ code: 'sync-cut-short' }]);
    expect(await lore.sync()).toMatchObject({ outcome: 'complete', added: 9 - kept, comments: 8 });
    await expectInStep(repo, forge);
  });

  test('waits out rate limits and tries again after a 5xx or a lost connection', async () => {
    const { forge, world, repo, lore } = await start(startMock, token);
    const reset = `${Date.parse(world.now()) / 1000}`;
    const faults = {
      2: { status: 429, headers: { 'retry-after': '0' }, body: {} },
      4: { status: 502, text: '<html>Bad gateway</html>' },
      6: { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }, body: {} },
      8: 'hang up',
    };
    forge.intercept = () => faults[forge.requests.length];
    expect(await lore.sync()).toMatchObject({ outcome: 'complete' });
    await expectInStep(repo, forge);
  });
});

describe('GitHub', () => {
  test("the mock's checks refuse what GitHub's schemas do not allow", async () => {
    const headers = { 'x-github-api-version': '2022-11-28' };
    const exchange = (query, row) => () =>
      conform('GET /repos/{owner}/{repo}/pulls', { query, headers }, { status: 200, body: [row] });
    expect(exchange({ sort: 'updated' }, { number: 1 })).not.toThrow();
    expect(exchange({ since: '2024' }, {})).toThrow(/no parameter since/);
    expect(exchange({ sort: 'newest' }, {})).toThrow(/allowed values/);
    expect(exchange({}, { number: 'one' })).toThrow(/must be integer/);
    expect(exchange({}, { merged_when: null })).toThrow(/no field merged_when/);
    await expect(execute({ query: '{ viewer { nickname } }' }, {})).rejects.toThrow(/Cannot query field/);
  });

  test('a deletion between two runs does not hide the row that it moves up a page', async () => {
    const forge = await startGitHub();
    forge.pageSize = 2;
    const issues = Array.from({ length: 6 }, () => forge.world.issue());
    const lore = await repoOn(forge, { token: false }).open();
    expect(await lore.sync({ maxRequests: 5 })).toMatchObject({ outcome: 'limited', added: 2 });
    forge.world.remove(issues[4]);
    expect(await lore.sync()).toMatchObject({ outcome: 'complete', added: 4 });
  });

  test('GraphQL brings fifty pull requests with their reviews in six requests', async () => {
    const forge = await startGitHub();
    for (let index = 0; index < 50; index++) {
      const pull = forge.world.pull();
      forge.world.comment(pull, 'Needs a test', { verdict: 'CHANGES_REQUESTED' });
      forge.world.comment(pull, 'A private draft', { verdict: 'PENDING' });
    }
    const lore = await repoOn(forge).open();
    expect(await lore.sync()).toMatchObject({ added: 50, comments: 50, requests: 6 });
    expect((await lore.read({ targets: ['pr:1'] })).items[0].text).toBe(
      'Title 1\n\n--- comment:v9001 2024-03-01 reviewer changes requested\nNeeds a test',
    );
  });

  test('a rate limit inside a 200, a partial result and a missing GraphQL API all end complete', async () => {
    const { forge, repo, lore } = await start(startGitHub, true);
    const route = forge.routes['POST /graphql'];
    let calls = 0;
    forge.routes['POST /graphql'] = async (request) => {
      if (++calls === 1) return { headers: { 'retry-after': '0' }, body: { errors: [{ type: 'RATE_LIMITED' }] } };
      const { data } = (await route(request)).body;
      for (const node of data.repository.list.nodes) node.reviewThreads &&= null;
      return { body: { data, errors: [{ message: 'Something went wrong' }] } };
    };
    expect(await lore.sync()).toMatchObject({ outcome: 'complete' });
    expect(forge.requests.filter(({ path }) => path.endsWith('/pulls'))).toEqual([]);
    await expectInStep(repo, forge);

    forge.routes['POST /graphql'] = () => undefined;
    forge.world.pull();
    expect(await lore.sync()).toMatchObject({ outcome: 'complete', added: 1 });
  });

  test('an issue that was moved or answers 410 is removed; a renamed repository keeps its store', async () => {
    const { forge, world, repo, lore, issue } = await start(startGitHub, false);
    await lore.sync();
    const [moved, deleted] = [issue, world.find(2)];
    for (const item of [moved, deleted]) world.remove(item);
    world.path = 'acme/store';
    const elsewhere = { number: 1, title: '', state: 'open', html_url: 'https://github.example/acme/other/issues/1' };
    forge.intercept = ({ path }) =>
      ({
        '/repos/acme/shop': { status: 301, headers: { location: '/repositories/77' } },
        '/repos/acme/store/issues/1': { status: 301, headers: { location: '/repositories/5/issues/1' } },
        '/repositories/5/issues/1': { body: { ...elsewhere, created_at: world.now(), updated_at: world.now() } },
        '/repos/acme/store/issues/2': { status: 410, body: {} },
      })[path];
    expect(await lore.sync({ full: true })).toMatchObject({ outcome: 'complete', removed: 2 });
    await expectInStep(repo, forge);
  });
});

describe('GitLab', () => {
  test('a note that leaves its parent unchanged is found, and system notes are dropped', async () => {
    const forge = await startGitLab();
    const { world } = forge;
    const lore = await repoOn(forge).open();
    const issue = world.issue();
    world.comment(issue, 'changed the description', { system: true, seconds: 5 });
    await lore.sync();
    world.comment(issue, 'Twenty seconds later', { quietly: true, seconds: 15 });
    world.tick();
    expect(await lore.sync()).toMatchObject({ updated: 1, comments: 1 });
  });

  test('more than a page of rows with one time is read to its end', async () => {
    const forge = await startGitLab();
    forge.pageSize = 2;
    for (let index = 0; index < 7; index++) forge.world.issue({ updatedAt: '2024-02-01T00:00:00Z' });
    expect(await (await repoOn(forge).open()).sync()).toMatchObject({ outcome: 'complete', added: 7 });
  });
});

test('after a sync, why cites the pull request, review and issue behind a line, and calls no forge', async () => {
  const forge = await startGitHub();
  const { world } = forge;
  const repo = repoOn(forge);
  const mergeCommit = repo.commit('Lower the limit', { 'a.ts': 'const a = 1;\nconst limit = 3;\n' });
  world.issue({ body: 'Checkout breaks for an hour after the payment service times out.' });
  const body = 'The gateway bans a client after four calls, so we stop at three.';
  const pull = world.pull({ body, mergeCommit, closes: [1] });
  world.comment(pull, 'Five would be friendlier, but each attempt is billed.', { path: 'a.ts', line: 2, hunk: HUNK });
  const lore = await repo.open();
  const { requests } = await lore.sync();
  const { evidence } = await lore.why({ target: 'a.ts:2' });
  expect(evidence.map(({ ref }) => ref)).toEqual(expect.arrayContaining(['pr:2', 'comment:r9001', 'issue:1']));
  expect(forge.requests).toHaveLength(requests);
});

describe('limits and failures', () => {
  test('while the forge is down, the breaker opens after 5 failures and queries answer from the store', async () => {
    const { forge, lore } = await start(startGitLab, true);
    await lore.sync();
    forge.requests.length = 0;
    forge.intercept = () => ({ status: 503, body: {} });
    expect(await lore.sync()).toMatchObject({ outcome: 'failed', discussions: 9, requests: 4 });
    expect((await lore.sync()).gaps[0].message).toMatch(/failed 5 times in a row. Try again in a minute/);
    expect(await lore.sync()).toMatchObject({ outcome: 'failed', requests: 0 });
    expect((await lore.search({ query: 'charged twice', in: 'discussions' })).hits).toMatchObject([{ ref: 'issue:1' }]);
    expect(forge.requests).toHaveLength(5);
  });

  test('a rate limit that outlasts the time limit ends it at once, and so does a forge that hangs', async () => {
    const { forge, lore } = await start(startGitLab, false);
    await lore.sync({ maxRequests: 2 });
    forge.intercept = () => ({ status: 429, headers: { 'retry-after': '3600' }, body: {} });
    const limited = await lore.sync();
    expect(limited).toMatchObject({ outcome: 'limited', requests: 1 });
    expect(limited.gaps[0].message).toMatch(/Try again in 60 min. No token was sent. Set FORGE_TOKEN/);
    forge.intercept = () => new Promise(() => {});
    expect((await lore.sync({ maxSeconds: 0.3 })).gaps[0].message).toMatch(/limit of 0.3 s/);
  });

  test('one discussion that cannot be fetched holds up no other, and is tried again', async () => {
    const { forge, repo, lore } = await start(startGitLab, true);
    forge.intercept = ({ path }) => (path.endsWith('/merge_requests/9') ? { body: { iid: 'nine' } } : undefined);
    expect(await lore.sync()).toMatchObject({ outcome: 'failed', pending: 1, comments: 8 });
    forge.intercept = undefined;
    expect(await lore.sync()).toMatchObject({ outcome: 'complete', pending: 0 });
    await expectInStep(repo, forge);
  });

  test('lost access deletes nothing, and another project needs --replace', async () => {
    const { forge, world, lore } = await start(startGitLab, true);
    await lore.sync();
    world.path = 'acme/other';
    await expect(lore.sync({ full: true })).rejects.toThrow(/404.*token from FORGE_TOKEN .* access to acme\/shop/);
    Object.assign(world, { id: 78, items: [] });
    const gitlab = `${forge.url}/acme/other`;
    await expect(lore.sync({ gitlab })).rejects.toMatchObject({ code: 'conflict' });
    expect((await lore.read({ targets: ['issue:1'] })).items).toHaveLength(1);
    expect(await lore.sync({ gitlab, replace: true })).toMatchObject({ discussions: 0 });
    expect((await lore.sync()).project).toMatch(/acme\/other$/);
  });

  test('offline and read-only access send nothing, and two syncs do not run at once', async () => {
    const { forge, repo, lore } = await start(startGitLab, true);
    expect(await (await repo.open({ offline: true })).sync()).toMatchObject({ outcome: 'offline', discussions: 0 });
    await expect((await repo.open({ readOnly: true })).sync()).rejects.toMatchObject({ code: 'read-only' });
    expect(forge.requests).toEqual([]);
    const both = await Promise.allSettled([lore.sync(), lore.sync()]);
    expect(both.map((one) => one.reason?.code ?? one.value.outcome).sort()).toEqual(['complete', 'conflict']);
  });

  test('sync and enrich are tools only when allowed, and an agent cannot choose the server', async () => {
    const { forge, repo } = await start(startGitLab, true);
    const listed = async ({ client }) =>
      (await client.listTools()).tools.map(({ name }) => name).filter((name) => /sync|enrich|cred/.test(name));
    const server = await repo.mcp(['--allow-sync']);
    expect(await listed(server)).toEqual(['sync']);
    expect(await listed(await repo.mcp(['--allow-enrich']))).toEqual(['enrich']);
    await expect(server.call('sync', { gitlab: `${forge.url}/acme/other` })).rejects.toThrow(/Only the user/);
    expect(await server.call('sync')).toMatch(/acme\/shop: up to date\n9 new, 0 updated, 0 removed/);
  });
});
