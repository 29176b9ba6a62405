// Each command that writes, with less room than it needs. By default a limit on the size of a file stands in for the
// disk. To fill a real one, point TMPDIR at a file system of about 50 MB and set CODELORE_TEST_FILL_DISK=1.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { issue, seed } from '../features/discussions/seed.ts';
import { useHome } from '../features/setup/home.ts';
import { FIX, shopOn } from '../features/work/project.ts';
import { setVariables } from '../platform/forge/server.ts';
import { serve } from '../platform/models/service.ts';
import { CLI, createRepo, setUserSettings, tempFolder } from '../support/repo.ts';

const FILLS_DISK = !!process.env.CODELORE_TEST_FILL_DISK;
const FREE_KB = FILLS_DISK ? [0, 4, 8, 12, 16, 24, 40, 72, 136, 264, 520, 20_000] : [0, 8, 40, 20_000];
/** Text that does not compress. */
const noise = (kilobytes) =>
  Array.from({ length: kilobytes * 16 }, (_, index) =>
    createHash('sha256').update(`${index}`).digest('hex').replace(/.{7}/g, '$& ').slice(0, 63),
  ).join(' ');

async function runWithRoom(kilobytes, root, args, input = '') {
  const filler = join(process.env.CODELORE_TEST_SANDBOX, 'filler');
  const { bavail, bsize } = statfsSync(root);
  if (FILLS_DISK) writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - kilobytes * 1024)));
  const script = `${FILLS_DISK ? '' : `ulimit -f ${kilobytes * 2};`} exec "$@"`;
  return new Promise((done) => {
    const words = ['-c', script, 'sh', process.execPath, CLI, '-C', root, ...args];
    const child = execFile('/bin/sh', words, (_error, stdout, stderr) => {
      rmSync(filler, { force: true });
      done({ status: child.exitCode, said: stdout + stderr });
    });
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Databases are judged by what they answer, and the others are logs, records of progress or caches. */
const NOT_COMPARED = /[\\/](?:cache|\.git|audit)[\\/]|\.sqlite|\.jsonl$|\.lock$|(?:identity|setup)\.json$/;
const filesIn = (folders) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => statSync(path).isFile());
const snapshot = (folders) =>
  Object.fromEntries(
    filesIn(folders)
      .filter((path) => !NOT_COMPARED.test(path))
      .map((path) => [path, readFileSync(path, 'latin1')]),
  );

/** Gives the command more and more room until it succeeds. Until then, each file is as it was or as it ends up. */
async function expectWholeOrSaid({ root, folders = [], args, input, check }) {
  const watched = [root, process.env.CODELORE_HOME, ...folders];
  const before = snapshot(watched);
  const meanwhile = [];
  let status = 1;
  for (const kilobytes of FREE_KB) {
    const ended = await runWithRoom(kilobytes, root, args, input);
    status = ended.status;
    expect(filesIn(watched).filter((path) => basename(path).endsWith('.tmp'))).toEqual([]);
    if (status === 0) break;
    expect(ended.said, `${kilobytes} kB`).toMatch(
      /free some space|raise the limit|no space left|out of diskspace|file too large/i,
    );
    meanwhile.push(snapshot(watched));
  }
  expect(status).toBe(0);
  const after = snapshot(watched);
  for (const files of meanwhile)
    for (const path of Object.keys({ ...before, ...files }))
      expect(files[path] === before[path] || files[path] === after[path], path).toBe(true);
  for (const log of filesIn(watched).filter((path) => /audit.*jsonl$/.test(path)))
    for (const line of readFileSync(log, 'utf8').split('\n').filter(Boolean)) JSON.parse(line);
  await check();
  return meanwhile.length;
}

async function shop() {
  const repo = createRepo({ 'a.ts': 'export const a = 1;\n', '.codelore/memory/rule.md': noise(18) });
  const lore = await repo.open();
  const { id } = await lore.remember({ text: `Mine ${noise(18)}` });
  const memory = async (wanted) => (await lore.memory({ id: wanted })).memories[0];
  return { repo, root: repo.root, lore, id, memory };
}

const SETTINGS = JSON.stringify({ history: noise(36) });

const COMMANDS = {
  async setup({ lore }) {
    const { home, read } = useHome({ '.claude.json': SETTINGS });
    const check = async () => {
      expect(JSON.parse(read('.claude.json')).mcpServers.codelore).toBeDefined();
      await lore.setup({ remove: true, yes: true });
      expect([readdirSync(home).sort(), read('.claude.json')]).toEqual([['.claude.json', '.profile'], SETTINGS]);
    };
    return { folders: [home], args: ['setup', '--client', 'claude-code', '--yes'], check };
  },
  async 'setup --remove'({ lore }) {
    const { home, read } = useHome({ '.claude.json': SETTINGS });
    await lore.setup({ client: ['claude-code'], yes: true });
    return {
      folders: [home],
      args: ['setup', '--remove', '--yes'],
      check: () => expect(read('.claude.json')).toBe(SETTINGS),
    };
  },
  remember: ({ lore }) => ({
    args: ['remember', `New ${noise(12)}`],
    check: async () => expect((await lore.memory()).total).toBe(3),
  }),
  'remember --id': ({ id, memory }) => ({
    args: ['remember', '--id', id, '--tags', 'new'],
    check: async () => expect(await memory(id)).toMatchObject({ tags: ['new'], text: `Mine ${noise(18)}`.trim() }),
  }),
  'remember --scope': ({ id, memory }) => ({
    args: ['remember', '--id', id, '--scope', 'team'],
    check: async () => expect(await memory(id)).toMatchObject({ scope: 'team', text: `Mine ${noise(18)}`.trim() }),
  }),
  async export({ lore }) {
    const folder = tempFolder();
    const to = join(folder, 'out.json');
    await lore.export({ to });
    const check = () => expect(JSON.parse(readFileSync(to, 'utf8')).content.memories).toHaveLength(2);
    return { folders: [folder], args: ['export', to, '--personal'], check };
  },
  async publish({ lore }) {
    const to = tempFolder();
    await lore.publish({ to });
    const check = async () => expect((await lore.join({ from: to, merge: true })).memories.known).toBe(2);
    return { folders: [to], args: ['publish', '--to', to, '--personal'], check };
  },
  async join({ root, lore }) {
    const [to, other] = [join(tempFolder(), 'out.json'), createRepo()];
    await seed(root, [issue(7, 'Charged twice', noise(20))]);
    await lore.export({ to, personal: true });
    const check = async () => {
      const theirs = await other.open();
      expect((await theirs.memory()).total).toBe(2);
      expect((await theirs.read({ targets: ['issue:7'] })).items[0].text).toContain('Charged twice');
    };
    return { root: other.root, args: ['join', '--from', to, '--any-origin', '--merge'], check };
  },
  async purge({ root, lore }) {
    await seed(root, [issue(7, 'Charged twice', noise(20)), issue(8, 'Kept')]);
    const check = async () => {
      expect((await lore.read({ targets: ['issue:8'] })).items[0].text).toContain('Kept');
      await expect(lore.read({ targets: ['issue:7'] })).rejects.toThrow();
    };
    return { args: ['purge', 'issue:7', '--yes'], check };
  },
  async attach({ root }) {
    const other = createRepo();
    const theirs = await other.open();
    await theirs.remember({ text: 'Theirs' });
    rmSync(root, { recursive: true });
    return {
      root: other.root,
      args: ['attach', root],
      check: async () => expect((await theirs.memory()).total).toBe(2),
    };
  },
  init: ({ repo }) => ({
    args: ['init'],
    check: () => expect(JSON.parse(repo.read('codelore.json')).ignore).toEqual([]),
  }),
  config({ lore }) {
    setUserSettings({ repositories: { other: noise(20) } });
    const check = async () =>
      expect((await lore.config({ action: 'get', key: 'offline' })).settings[0].isDefault).toBe(false);
    return { args: ['config', 'set', 'offline', 'true'], check };
  },
  async handoff({ repo, lore }) {
    await lore.handoff();
    await lore.remember({ text: `Done ${noise(12)} the end`, category: 'handoff' });
    return { args: ['handoff'], check: () => expect(repo.read('HANDOFF.md')).toContain('the end') };
  },
  'brief --write': ({ repo }) => ({
    args: ['brief', '--write'],
    check: () => expect(repo.git('status', '--porcelain')).toMatch(/^\?\? /),
  }),
  async access({ lore }) {
    await lore.access({ action: 'create', name: 'first' });
    return {
      args: ['access', 'create', 'second'],
      check: async () => expect((await lore.access()).grants).toHaveLength(2),
    };
  },
  async credentials({ repo }) {
    await repo.cli(['credentials', 'set', 'FIRST_KEY'], { input: 'one' });
    const check = async () =>
      expect((await repo.cli(['credentials', 'status'])).stdout).toMatch(/FIRST_KEY.*SECOND_KEY/s);
    return { args: ['credentials', 'set', 'SECOND_KEY'], input: 'two', check };
  },
  approve: ({ lore }) => ({
    args: ['approve', '--for', '1h'],
    check: async () => expect((await lore.approve()).period).toBeDefined(),
  }),
  async sync() {
    const { repo, world, lore } = await shopOn('github');
    world.issue({ title: 'Tax', body: noise(20) });
    const check = async () => expect((await lore.read({ targets: ['issue:1'] })).items[0].text).toContain('Tax');
    return { root: repo.root, args: ['sync'], check };
  },
  async 'update-task'() {
    const { repo, world } = await shopOn('github');
    const check = () => expect([world.find(1).title, world.find(2)]).toEqual(['Tax', undefined]);
    return { root: repo.root, args: ['update-task', 'create', '--title', 'Tax'], check };
  },
  async enrich({ root, lore }) {
    const content = JSON.stringify({ summary: 'Retries are capped.', claims: [] });
    const { url } = await serve((response) => response.end(JSON.stringify({ choices: [{ message: { content } }] })));
    setVariables({ CODELORE_OFFLINE: '', OPENAI_BASE_URL: url, OPENAI_API_KEY: 'key' });
    setUserSettings({ model: { provider: 'openai', name: 'm' }, embeddings: { provider: 'none' } });
    await seed(root, [issue(1, 'Locked out', noise(2))]);
    const check = async () => expect(JSON.stringify(await lore.read({ targets: ['issue:1'] }))).toContain('are capped');
    return { args: ['enrich'], check };
  },
  run({ repo }) {
    repo.write({ 'mark.js': "require('fs').mkdirSync('ran')" });
    return { args: ['run', 'node', 'mark.js'], check: () => expect(readdirSync(repo.root)).toContain('ran') };
  },
  async 'doctor --fix'({ lore }) {
    const { home, read } = useHome({ '.claude.json': SETTINGS });
    await lore.setup({ client: ['claude-code'], yes: true });
    writeFileSync(join(home, '.claude.json'), SETTINGS);
    const check = () => expect(JSON.parse(read('.claude.json')).mcpServers.codelore).toBeDefined();
    return { folders: [home], args: ['doctor', '--fix'], check };
  },
  start({ lore }) {
    useHome();
    writeFileSync(join(process.env.PATH, 'claude'), '#!/bin/sh\n', { mode: 0o755 });
    return { args: ['start'], check: async () => expect((await lore.launches()).launches.length).toBeGreaterThan(0) };
  },
  async release() {
    const { repo, remote } = await shopOn('github');
    repo.commit('Fix', FIX);
    const check = () => expect([remote.git('tag'), repo.git('status', '--porcelain')]).toEqual(['v1.2.4', '']);
    return { root: repo.root, args: ['release'], check };
  },
};

describe.skipIf(process.platform === 'win32')('with the disk filling', () => {
  it.each(Object.keys(COMMANDS))('`%s` succeeds, or says why not and leaves each file whole', async (name) => {
    const context = await shop();
    const failures = await expectWholeOrSaid({ root: context.root, ...(await COMMANDS[name](context)) });
    // On a real disk, a short line may fit into a block that its file already has.
    if (!FILLS_DISK) expect(failures).toBeGreaterThan(0);
  });
});
