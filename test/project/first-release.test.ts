// What the first release stored opens whole. That release wrote the fixture's files and gave its answers. Only what
// depends on the machine (paths, their hashes and an inode) was replaced, by the placeholders that are filled in here.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { useHome } from '../features/setup/home.ts';
import { startServer } from '../interfaces/http/server.ts';
import { CLI, createRepo, repoAt, runCli, tempFolder, writeFiles } from '../support/repo.ts';

const SOURCE = readFileSync('test/project/fixtures/first-release.json', 'utf8');
const hashOf = (path) => createHash('sha256').update(path).digest('hex').slice(0, 16);

function upgraded() {
  const { home, read } = useHome();
  const repo = createRepo(JSON.parse(SOURCE).committed, { git: false });
  for (const name of ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE']) vi.stubEnv(name, '2024-03-01T00:00:00Z');
  repo.git('init', '--quiet', '--initial-branch=main');
  repo.commit('Start');
  for (const name of ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE']) vi.stubEnv(name, undefined);
  const { dev, ino, birthtimeNs } = statSync(join(repo.root, '.git'), { bigint: true });
  const values = {
    ROOT: repo.root,
    USER: home,
    CODELORE_HOME: process.env.CODELORE_HOME,
    DIST: dirname(CLI),
    NODE: process.execPath,
    ROOT_HASH: hashOf(repo.root),
    WEB_HASH: hashOf(join(repo.root, 'web')),
    INODE: `${dev} ${ino} ${birthtimeNs}`,
  };
  const fixture = JSON.parse(SOURCE.replace(/<([A-Z_]+)>/g, (all, name) => values[name] ?? all));
  repo.write(fixture.root);
  writeFiles(home, fixture.user);
  writeFiles(process.env.CODELORE_HOME, fixture.codelore);
  const identity = Object.keys(fixture.codelore).find((path) => path.endsWith('identity.json'));
  const saved = new Date(Number(birthtimeNs / 1_000_000n));
  utimesSync(join(process.env.CODELORE_HOME, identity), saved, saved);
  return { repo, home, read, ...fixture };
}

const personalIn = async (root) => (await (await repoAt(root).open()).memory({ scope: 'personal' })).total;

// The fixture's paths have forward slashes.
describe.skipIf(process.platform === 'win32')('data of the first release', () => {
  it('gives the same memories and audit log, which can be filtered by file', async () => {
    const { repo, answers } = upgraded();
    const lore = await repo.open();
    expect((await lore.memory({ all: true })).memories).toMatchObject(answers.memories);
    expect((await lore.approve({ log: true })).log).toMatchObject(answers.log);
    expect((await lore.approve({ log: true, path: 'notes.txt' })).log).toMatchObject([{ paths: ['notes.txt'] }]);
    expect((await lore.approve({ log: true, path: 'web' })).log).toHaveLength(1);
  });

  it('keeps a token working, with its limits', async () => {
    const { repo, tokenParts } = upgraded();
    const server = await startServer(repo.root);
    onTestFinished(server.stop);
    const status = async (...request) => (await server.api(...request, tokenParts.join(''))).status;
    expect([await status('read', { targets: ['cart.ts'] }), await status('remember', { text: 'No' })]).toEqual([
      200, 403,
    ]);
  });

  it('undoes its set-up exactly', async () => {
    const { repo, home, read } = upgraded();
    await (await repo.open()).setup({ remove: true, yes: true });
    expect(readdirSync(home).sort()).toEqual(['.claude.json', '.profile', 'archive.json']);
    expect(read('.claude.json')).toBe('{ "numStartups": 3 }');
  });

  it('joins its archive in a new clone', async () => {
    const { repo, home, answers } = upgraded();
    const clone = repoAt(join(tempFolder(), 'clone'));
    repo.git('clone', '--quiet', '.', clone.root);
    const lore = await clone.open();
    await lore.join({ from: join(home, 'archive.json') });
    expect((await lore.memory({ all: true })).memories).toMatchObject(answers.memories);
  });

  it('stays with a checkout that was renamed before the upgrade, and not with the clone in its place', async () => {
    const { repo } = upgraded();
    const moved = join(tempFolder(), 'moved');
    renameSync(repo.root, moved);
    repoAt(moved).git('clone', '--quiet', '.', repo.root);
    expect([await personalIn(repo.root), await personalIn(moved)]).toEqual([0, 2]);
  });

  it('is found by a checkout that was restored in its place', async () => {
    const { repo } = upgraded();
    const backup = join(tempFolder(), 'backup');
    cpSync(repo.root, backup, { recursive: true });
    rmSync(repo.root, { recursive: true });
    cpSync(backup, repo.root, { recursive: true });
    expect(await personalIn(repo.root)).toBe(2);
  });

  it('is still shown to a command in the subfolder that was its root', async () => {
    const { repo } = upgraded();
    const inWeb = async (...args) => Object.values(await runCli(args, { cwd: join(repo.root, 'web') })).join('\n');
    expect(await inWeb('memory')).toMatch(/about web\/page.ts#render\n> Pages are plain text/);
    expect(await inWeb('access', 'list')).toMatch(/web\/ has tokens of its own.*-C/);
    expect(await inWeb('-C', '.', 'access', 'list')).toContain('pages');
  });
});
