// Which project a remote names, and that a token reaches its own host and no other.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { connect } from '../../../src/platform/forge/connection.ts';
import { forgeRemote, namedRemote, remoteAt } from '../../../src/platform/forge/remote.ts';
import { tokenFor } from '../../../src/platform/forge/token.ts';
import { storeCredential } from '../../../src/platform/secrets/credential-store.ts';
import { createRepo } from '../../support/repo.ts';
import { serve } from '../models/service.ts';
import { startGitHub } from './github.ts';
import { startGitLab } from './gitlab.ts';
import { repoOn, setVariables, standIns, TOKEN } from './server.ts';

const tokenAt = async (url, forges = []) => (await tokenFor(remoteAt(url, forges)))?.value;

describe('remotes', () => {
  test.each([
    ['https://github.com/acme/shop.git', 'github https://api.github.com acme/shop'],
    ['https://user:pass@GitHub.com/acme/shop/', 'github https://api.github.com acme/shop'],
    ['http://github.com/acme/shop', 'github https://api.github.com acme/shop'],
    ['git@github.com:acme/shop.js.git', 'github https://api.github.com acme/shop.js'],
    ['ssh://git@ssh.github.com:443/acme/shop', 'github https://api.github.com acme/shop'],
    ['git@github.com-work:acme/shop', 'github https://api.github.com acme/shop'],
    ['git@github.corp.example:acme/shop', 'github https://github.corp.example/api/v3 acme/shop'],
    ['git@gitlab.com:acme/web/shop.git', 'gitlab https://gitlab.com acme/web/shop'],
    ['ssh://git@git.example:2222/acme/shop', 'gitlab https://git.example/lab acme/shop'],
    ['https://git.example/lab/acme/shop', 'gitlab https://git.example/lab acme/shop'],
    ['https://github.com@other.example/acme/shop', undefined],
    ['git@github.com:../shop', undefined],
    ['C:\\repos\\shop', undefined],
    ['../shop.git', undefined],
  ])('%s', (url, expected) => {
    const remote = remoteAt(url, [{ host: 'git.example', kind: 'gitlab', url: 'https://git.example/lab/' }]);
    expect(remote && `${remote.kind} ${remote.url} ${remote.path}`).toBe(expected);
  });

  test('upstream comes before origin, and a flag takes a path or a URL', async () => {
    const repo = createRepo();
    expect(await forgeRemote(repo.root)).toBeUndefined();
    repo.git('remote', 'add', 'origin', 'git@github.com:fork/shop.git');
    expect((await forgeRemote(repo.root)).path).toBe('fork/shop');
    repo.git('remote', 'add', 'upstream', 'https://github.com/acme/shop');
    expect((await forgeRemote(repo.root)).path).toBe('acme/shop');
    expect(namedRemote('github', 'acme/shop', [])).toMatchObject({ host: 'github.com', path: 'acme/shop' });
    expect(namedRemote('gitlab', 'https://code.example/a/b', [])).toMatchObject({ host: 'code.example', path: 'a/b' });
    expect(() => namedRemote('github', 'shop', [])).toThrow(/owner\/name/);
  });
});

describe.skipIf(process.platform === 'win32')('finding a token', () => {
  // As the real programs do, these repeat a token from the environment for any host.
  const script = `echo "$GH_TOKEN$GITHUB_TOKEN$GH_ENTERPRISE_TOKEN$GITLAB_TOKEN$GLAB_TOKEN$(
    case "$*" in "auth token --hostname=github.com") echo from-gh;; "config get token "*) echo from-glab;; esac)"`;
  beforeEach(() => standIns(script));

  test('variables come first, then the credential store, then the program', async () => {
    const both = async () => [await tokenAt('git@github.com:a/b'), await tokenAt('git@gitlab.com:a/b')];
    expect(await both()).toEqual(['from-gh', 'from-glab']);
    await storeCredential('github.com', 'stored', false);
    await storeCredential('GITLAB_TOKEN', 'stored too', false).then(() =>
      expect(both()).rejects.toThrow(/more than a token/),
    );
    await storeCredential('GITLAB_TOKEN', 'stored-too', false);
    expect(await both()).toEqual(['stored', 'stored-too']);
    setVariables({ GH_TOKEN: 'gh', GLAB_TOKEN: 'glab' });
    expect(await both()).toEqual(['gh', 'glab']);
    setVariables({ GITHUB_TOKEN: 'github\r\n', GITLAB_TOKEN: 'gitlab' });
    expect(await both()).toEqual(['github', 'gitlab']);
  });

  test('a remote on another host draws none', async () => {
    setVariables({ GITHUB_TOKEN: 'a', GH_TOKEN: 'b', GH_ENTERPRISE_TOKEN: 'c', GITLAB_TOKEN: 'd', GLAB_TOKEN: 'e' });
    await storeCredential('GITLAB_TOKEN', 'f', false);
    for (const host of ['github.com.other.example', 'gitlab.com.other.example', 'gitlab.com:8443', 'other.ghe.com'])
      expect(await tokenAt(`https://${host}/a/b`)).toBeUndefined();
  });

  test('a variable that the user ties to a server goes there, and no longer to the public forge', async () => {
    standIns();
    setVariables({
      GITLAB_HOST: 'code.example',
      GITLAB_TOKEN: 'lab',
      GH_HOST: 'hub.example',
      GH_ENTERPRISE_TOKEN: 'hub',
    });
    setVariables({ GITHUB_TOKEN: 'public' });
    const at = (host, forges) => tokenAt(`git@${host}:a/b`, forges);
    expect(
      await Promise.all(['code.example', 'gitlab.com', 'hub.example', 'github.com'].map((host) => at(host))),
    ).toEqual(['lab', undefined, 'hub', 'public']);
    const forges = [{ host: 'own.example', kind: 'github', tokenVariable: 'GITHUB_TOKEN' }];
    expect([await at('own.example', forges), await at('github.com', forges)]).toEqual(['public', undefined]);
  });
});

describe.each([
  ['GitHub', startGitHub, 'authorization', `Bearer ${TOKEN}`],
  ['GitLab', startGitLab, 'private-token', TOKEN],
])('%s', (_, startMock, header, value) => {
  test('neither a redirect nor a Link header leads to another server', async () => {
    const [forge, other] = [await startMock(), await serve((response) => response.end('[]'))];
    forge.world.comment(forge.world.issue(), 'A comment');
    const lore = await repoOn(forge).open();
    forge.intercept = () => ({ status: 307, headers: { location: `${other.url}/x` } });
    await expect(lore.sync()).rejects.toThrow(/pointed to http:\/\/127.0.0.1:\d+, which is not followed/);

    const link = { body: [], headers: { link: `<${other.url}/x?page=2>; rel="next"` } };
    forge.intercept = ({ path, query }) => {
      if (path === '/graphql') return { status: 404, body: {} };
      return /\d\/(?:comments|discussions)$/.test(path) && !query.page ? link : undefined;
    };
    await lore.sync();
    expect(forge.requests.some(({ path }) => /1\/(?:comments|discussions)$/.test(path))).toBe(true);
    expect(other.requests).toEqual([]);
    expect(new Set(forge.requests.map(({ headers }) => headers[header]))).toEqual(new Set([value]));
  });

  test('the token and pasted keys reach no file, result or error', async () => {
    const forge = await startMock();
    const key = ['AKIA', 'IOSFODNN7', 'QWERTYU'].join('');
    const pull = forge.world.pull({ title: `Use ${key}`, body: `It fails with ${TOKEN}` });
    forge.world.comment(pull, 'Is hunter-two right?', { path: '.env', line: 1, hunk: '@@ -0,0 +1 @@\n+A=hunter-two' });
    const yaml = 'password: hunter';
    const other = forge.world.pull({ body: `\`\`\`yaml\r\n${yaml}\r\n\`\`\`` });
    forge.world.files[`${other.head}:app.yml`] = yaml;
    forge.world.comment(other, 'Remove this', { path: 'app.yml', line: 1, hunk: `@@ -0,0 +1 @@\n+${yaml}` });
    const lore = await repoOn(forge).open();
    const said = [await lore.sync(), await lore.read({ targets: ['pr:1'] })];
    expect(said[1].items[0].text).toBe('Use [masked]\n\nIt fails with [masked]');
    forge.intercept = () => ({ status: 401, body: { message: `${TOKEN} is bad` } });
    await expect(lore.sync()).rejects.toThrow('answered 401 "[masked] is bad". Check that the token from FORGE_TOKEN');
    const files = readdirSync(process.env.CODELORE_HOME, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const everything =
      JSON.stringify(said) + files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    expect(everything).toContain('It fails with');
    for (const secret of [TOKEN, key, 'hunter']) expect(everything).not.toContain(secret);
  });
});

test('a server named only by a flag gets no token', async () => {
  const forge = await startGitLab();
  standIns('echo from-glab');
  setVariables({ CODELORE_OFFLINE: '', GITLAB_TOKEN: TOKEN });
  const lore = await createRepo().open();
  expect(await lore.sync({ gitlab: `${forge.url}/acme/shop` })).toMatchObject({
    outcome: 'complete',
    token: undefined,
  });
  expect(forge.requests.flatMap(({ headers }) => headers['private-token'] ?? headers.authorization ?? [])).toEqual([]);
});

test('a write that fails is not sent again', async () => {
  const forge = await startGitLab();
  const remote = await forgeRemote(repoOn(forge).root);
  forge.intercept = () => ({ status: 502, body: {} });
  const connection = await connect(remote, { signal: new AbortController().signal, offline: false });
  await expect(connection.fetch(`${forge.url}/notes`, { method: 'POST', body: '{}' })).rejects.toThrow(/502/);
  expect(forge.requests).toHaveLength(1);
});
