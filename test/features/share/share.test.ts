// `export`, `publish`, `join` and `purge`, between real clones.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { logLaunch } from '../../../src/features/work/launch/log.ts';
import { appendPrompt, promptFiles, readPrompts } from '../../../src/features/work/prompt-log.ts';
import { AnswerCache } from '../../../src/platform/store/answer-cache.ts';
import { claimCacheFolder } from '../../../src/platform/store/cache-folders.ts';
import { findDataFolder } from '../../../src/project/data-folder.ts';
import { readAuditLog } from '../../../src/project/policy/audit-log.ts';
import { createRepo, repoAt, runCli, tempFolder } from '../../support/repo.ts';
import { comment, issue, pull, seed } from '../discussions/seed.ts';
import { contents } from '../setup/home.ts';

const FIXTURE = resolve('test/features/share/fixtures/version-1.json');

function cloneOf(repo, ...args) {
  const root = join(tempFolder(), 'clone');
  repo.git('clone', '--quiet', ...args, pathToFileURL(repo.root).href, root);
  return repoAt(root);
}

async function shop() {
  const repo = createRepo({ 'retry.ts': 'export function retry() {\n  return 3;\n}\n' });
  repo.commit('Second');
  const project = await seed(repo.root, [
    issue(7, 'Charged twice', 'The zebrafish order was retried.', { comments: [comment(9, 'Seen it too.')] }),
    pull(12, 'Stop retrying POST', 'It is not idempotent.'),
  ]);
  const lore = await repo.open();
  const text = `Never retry a POST; see ${join(repo.root, 'retry.ts')} and ${join(homedir(), 'notes')}.`;
  const team = await lore.remember({ text, scope: 'team', about: ['retry.ts#retry', 'issue:7'] });
  await lore.remember({ text: 'I prefer tabs.' });
  return { repo, lore, project, team: team.id, folder: tempFolder() };
}

const textOf = async (lore, ref) => (await lore.read({ targets: [ref] })).items[0].text;

it('exports no machine path, account or personal memory unless asked', async () => {
  const { lore, folder } = await shop();
  const to = join(folder, 'out.json');
  expect(await lore.export({ to })).toMatchObject({
    memories: 1,
    discussions: 2,
    gaps: [{ code: 'personal-left-out' }],
  });
  expect(readFileSync(to, 'utf8')).not.toMatch(/codelore-test-|reviewer|tabs|test@example/);
  expect(readFileSync(to, 'utf8')).toMatch(/see \.[\\/]+retry\.ts and ~[\\/]+notes/);
  await lore.export({ to, personal: true, authors: true });
  expect(readFileSync(to, 'utf8')).toMatch(/tabs.*reviewer/);
});

it('publishes to a folder that even a shallow clone can join, and merges only when asked', async () => {
  const { repo, lore, folder, team } = await shop();
  await lore.publish({ to: folder, personal: true });
  const theirs = await cloneOf(repo, '--depth=1').open();
  expect(await theirs.join({ from: folder })).toMatchObject({ memories: { saved: 2 }, discussions: { added: 2 } });
  expect(await textOf(theirs, 'comment:9')).toContain('Seen it too.');
  expect(await textOf(theirs, `memory:${team}`)).toContain('Never retry');
  await expect(theirs.join({ from: folder })).rejects.toThrow('--merge');
  expect(await theirs.join({ from: folder, merge: true })).toMatchObject({
    memories: { saved: 0, known: 2 },
    discussions: { added: 0, skipped: 2 },
  });
});

it('does not bring back a team memory that was forgotten in git', async () => {
  const { repo, lore, folder, team } = await shop();
  repo.commit('Remember');
  await lore.publish({ to: folder });
  await lore.remember({ id: team, forget: true });
  repo.commit('Forget');
  const clone = cloneOf(repo);
  expect((await (await clone.open()).join({ from: folder })).memories).toEqual({ saved: 0, merged: 0, known: 1 });
  expect(clone.git('status', '--porcelain')).toBe('');
});

it('replaces no file that is foreign or holds more, unless forced', async () => {
  const { repo, lore, folder } = await shop();
  await lore.publish({ to: folder });
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  const before = contents(folder);
  await lore.publish({ to: folder });
  const empty = await cloneOf(repo).open();
  await expect(empty.publish({ to: folder })).rejects.toThrow('it holds issue:7, pr:12');
  await expect((await createRepo({ b: '' }).open()).publish({ to: folder })).rejects.toThrow('shares no commit');
  await expect(lore.export({ to: join(folder, 'notes.txt') })).rejects.toThrow('is not an archive');
  expect(contents(folder)).toEqual(before);
  expect((await empty.publish({ to: folder, force: true })).discussions).toBe(0);
});

it('refuses a damaged, newer or foreign archive with nothing changed', async () => {
  const { repo, lore, project, folder } = await shop();
  const [plain, packed] = [join(folder, 'a.json'), join(folder, 'a.json.gz')];
  for (const to of [plain, packed]) await lore.export({ to, personal: true });
  const text = readFileSync(plain, 'utf8');
  const resealed = (change) => {
    const archive = JSON.parse(text);
    change(archive.content);
    return JSON.stringify({
      ...archive,
      sha256: createHash('sha256').update(JSON.stringify(archive.content)).digest('hex'),
    });
  };
  const cases = [
    [readFileSync(packed).subarray(0, -9), 'is damaged'],
    [text.slice(0, -20), 'is damaged'],
    ['', 'not a codelore archive'],
    [text.replace('twice', 'once'), 'checksum'],
    [text.replace('"version":1', '"version":2'), 'newer codelore'],
    [resealed(({ memories }) => Object.assign(memories[1], { id: '../../x' })), 'cannot name a memory file'],
    [resealed(({ discussions }) => Object.assign(discussions.records[1], { discussion: {} })), 'cannot be read'],
    [resealed(({ source }) => Object.assign(source, { prefix: 'app/' })), 'made for app/'],
  ];
  const [clone, fork, other] = [cloneOf(repo), cloneOf(repo), createRepo({ b: '' })];
  fork.git('remote', 'set-url', 'origin', 'https://github.com/someone/else.git');
  const theirs = await clone.open();
  // SQLite may fold a journal into its file at any time, so the exporter's store and the caches are left out.
  const exportersStore = join(basename(await findDataFolder(project)), 'discussions.sqlite');
  const state = () =>
    contents(process.env.CODELORE_HOME, clone.root, fork.root, other.root)
      .flat()
      .filter(([name]) => !name.includes(exportersStore) && !name.startsWith('cache'));
  const before = state();
  for (const [bytes, reason] of cases) {
    writeFileSync(join(folder, 'bad'), bytes);
    await expect(theirs.join({ from: join(folder, 'bad') })).rejects.toThrow(reason);
  }
  await expect((await other.open()).join({ from: packed })).rejects.toThrow('shares no commit');
  await expect((await fork.open()).join({ from: packed })).rejects.toThrow('comes from "github.com/acme/shop"');
  await expect((await clone.open({ readOnly: true })).join({ from: packed })).rejects.toMatchObject({
    code: 'read-only',
  });
  expect(state()).toEqual(before);
});

it('opens an archive of format 1, also after an editor has saved it', async () => {
  const repo = createRepo();
  repo.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
  const from = join(tempFolder(), 'saved.json');
  writeFileSync(from, `\ufeff${readFileSync(FIXTURE, 'utf8').replace(/\r?\n/g, '\r\n')}`);
  const lore = await repo.open();
  expect(await lore.join({ from })).toMatchObject({ memories: { saved: 2 }, discussions: { added: 2 } });
  expect(await textOf(lore, 'pr:12')).toContain('It is not idempotent.');
});

it('purges one discussion from the disk, and keeps it out of a later join', async () => {
  const { lore, folder, team } = await shop();
  await lore.publish({ to: folder });
  const onDisk = () => JSON.stringify(contents(process.env.CODELORE_HOME)).includes('zebrafish');
  expect((await lore.purge({ target: 'issue:7' })).outcome).toBe('unconfirmed');
  expect((await lore.purge({ target: 'issue:7', yes: true, dryRun: true })).outcome).toBe('previewed');
  expect(onDisk()).toBe(true);
  expect(await lore.purge({ target: 'comment:9', yes: true })).toEqual({
    outcome: 'purged',
    what: 'issue:7 with 1 comment and 0 claims',
    gaps: [{ code: 'memories-kept', message: expect.stringContaining(team) }],
  });
  await lore.join({ from: folder, merge: true });
  expect(onDisk()).toBe(false);
  expect((await lore.publish({ to: folder })).discussions).toBe(1);
});

it.runIf(process.platform !== 'win32')("purges the whole store only if it is this repository's own", async () => {
  const [{ lore, project, folder, team }, neighbour] = [await shop(), await shop()];
  await expect(lore.purge({ yes: true })).rejects.toMatchObject({ code: 'invalid-input' });
  const [memory, moved] = [join(await findDataFolder(project), 'memory'), join(folder, 'memory')];
  renameSync(memory, moved);
  symlinkSync(moved, memory);
  await expect(lore.purge({ all: true, yes: true })).rejects.toThrow('is a link');
  renameSync(memory, join(folder, 'link'));
  renameSync(moved, memory);
  expect((await lore.purge({ all: true, yes: true })).what).toMatch(/^2 discussions and 1 personal memory of /);
  expect(JSON.stringify(contents(await findDataFolder(project)))).not.toMatch(/zebrafish|prefer tabs/);
  expect(await textOf(lore, `memory:${team}`)).toContain('Never retry');
  expect(await textOf(neighbour.lore, 'issue:7')).toContain('zebrafish');
});

it.runIf(process.platform !== 'win32')('leaves no trace of the repository after --all, and works on', async () => {
  const { repo, lore, project } = await shop();
  const write = (path) => lore.edit({ changes: [{ op: 'write', path, text: 'zebrafish\n' }], purpose: 'zebrafish' });
  await write('zebrafish.txt');
  await lore.index({ vectors: false });
  appendPrompt(repo.root, { version: 1, id: 'a', time: '', client: 'x', text: 'zebrafish', hadSecret: false });
  for (const [pid, [model, root]] of [
    ['zebrafish', repo.root],
    ['other', `${repo.root}-2`],
  ].entries())
    logLaunch({ version: 1, started: new Date().toISOString(), pid, provider: 'zai', model, project: root });
  const caches = ['own', 'shared'].map((scope) => claimCacheFolder(project.repository.commonFolder, scope));
  const tasks = new AnswerCache(join(caches[0], 'tasks.db'));
  tasks.set('issue', 'zebrafish');
  tasks.close();
  const objects = join(await findDataFolder(project), 'checkpoints/main/objects');
  expect(JSON.stringify(contents(objects))).toMatch(/[0-9a-f]{38}/);

  expect(await lore.purge({ all: true, yes: true })).toMatchObject({ outcome: 'purged', gaps: [] });
  expect(JSON.stringify(contents(process.env.CODELORE_HOME))).not.toContain('zebrafish');
  expect(JSON.stringify(contents(objects))).not.toMatch(/[0-9a-f]{38}/);
  expect(caches.filter(existsSync)).toEqual([]);
  expect(await readAuditLog(project)).toMatchObject([{ title: 'Purge the store', outcome: 'done' }]);
  expect((await lore.launches({})).launches).toMatchObject([{ model: 'other' }]);

  await write('next.txt');
  await lore.session({ action: 'undo' });
  expect(['zebrafish.txt', 'next.txt'].map((path) => existsSync(join(repo.root, path)))).toEqual([true, false]);
  expect(await textOf(lore, 'retry.ts#retry')).toContain('return 3');
});

const promptOf = (text) => ({ version: 1, id: text, time: '', client: 'x', text, hadSecret: false });

it.runIf(process.platform !== 'win32')('purges what was stored before the repository was moved', async () => {
  const [hooked, used, other] = [0, 1, 2].map(() => createRepo({ 'a.ts': '' }));
  for (const { root } of [hooked, used]) appendPrompt(root, promptOf('okapi'));
  appendPrompt(other.root, promptOf('tapir'));
  // Earlier releases named a log by the repository's path alone.
  const [log] = promptFiles(used.root);
  renameSync(log, log.replace(/-\w+\.jsonl$/, '.jsonl'));
  expect(readPrompts(used.root)).toMatchObject([{ text: 'okapi' }]);
  expect(await runCli(['-C', used.root, 'remember', 'We prefer tabs'])).toMatchObject({ status: 0 });
  const cache = claimCacheFolder(join(used.root, '.git'));

  for (const { root } of [hooked, used]) {
    renameSync(root, `${root}-moved`);
    expect(await runCli(['-C', `${root}-moved`, 'purge', '--all', '--yes'])).toMatchObject({ status: 0 });
  }
  expect(JSON.stringify(contents(join(process.env.CODELORE_HOME, 'data/prompts')))).not.toContain('okapi');
  expect(existsSync(cache)).toBe(false);
  expect(readPrompts(other.root)).toMatchObject([{ text: 'tapir' }]);
});
