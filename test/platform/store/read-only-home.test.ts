// Queries where the home folder cannot be written, as in an agent's sandbox.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, createRepo, tempFolder } from '../../support/repo.ts';
import { startGitLab } from '../forge/gitlab.ts';
import { repoOn } from '../forge/server.ts';

/** File modes bind root only once it has given up the right to override them. */
const UNPRIVILEGED = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : [];
const FILES = { 'tax.js': 'export function levy() {}\n', 'cart.js': "import { levy } from './tax.js';\nlevy();\n" };

function lockHome(repo) {
  const [home, temporary] = [process.env.CODELORE_HOME, tempFolder()];
  execFileSync('chmod', ['-R', 'a-w', home]);
  onTestFinished(() => void execFileSync('chmod', ['-R', 'u+w', home]));
  const start = (...words) => {
    const [program, ...args] = [...UNPRIVILEGED, ...words];
    return spawnSync(program, args, { encoding: 'utf8', env: { ...process.env, TMPDIR: temporary } });
  };
  expect(start('touch', join(home, 'file')).stderr).toContain('Permission denied');
  const ask = (...args) => {
    const { stdout, stderr } = start(process.execPath, CLI, '-C', repo.root, ...args);
    return stdout + stderr;
  };
  return { ask, cache: join(temporary, `codelore-cache-${process.getuid()}`) };
}

describe.skipIf(process.platform === 'win32')('with a read-only home folder', { timeout: 180_000 }, () => {
  it('answers from the cache, the memories, the sessions and the discussions that are there', async () => {
    const forge = await startGitLab();
    forge.world.issue({ title: 'The levy is rounded twice' });
    const repo = repoOn(forge, { repo: createRepo(FILES) });
    const lore = await repo.open();
    await lore.sync();
    await lore.remember({ text: 'The levy is in cents.' });
    await lore.edit({ changes: [{ op: 'write', path: 'note.js', text: '// A note\n' }] });
    await lore.index({ vectors: false });
    await lore.close();
    const { ask, cache } = lockHome(repo);
    // `status` parses nothing, so these files come from the existing cache.
    expect(ask('status')).toContain('Indexed: 3 files');
    expect(ask('search', 'levy', '--in', 'discussions')).toContain('rounded twice');
    expect(ask('search', 'levy', '--in', 'memory')).toContain('in cents');
    expect(ask('session', 'status')).toContain('note.js');
    repo.write({ 'new.js': "import { levy } from './tax.js';\nlevy();\n" });
    expect(ask('trace', 'levy')).toMatch(/cart\.js.*new\.js/s);
    expect(readdirSync(cache)).not.toEqual([]);
  });

  it('keeps a new memory where git clean does not reach it, until the data folder can be written', async () => {
    const repo = createRepo(FILES);
    const { ask } = lockHome(repo);
    expect(ask('remember', 'The levy is in cents.', '--about', 'levy')).toContain('.git/codelore-pending');
    repo.git('clean', '-xdff');
    expect(ask('read', 'tax.js')).toContain('in cents');

    execFileSync('chmod', ['-R', 'u+w', process.env.CODELORE_HOME]);
    expect(ask('remember', 'The levy is in cents.')).toContain('Already known');
    expect(readdirSync(join(repo.root, '.git/codelore-pending'))).toEqual([]);
    expect(ask('read', 'tax.js')).toContain('in cents');
  });

  it('keeps a new memory in the work tree if .git is read-only too, and warns until a server takes it in', async () => {
    const repo = createRepo(FILES);
    const { ask } = lockHome(repo);
    chmodSync(join(repo.root, '.git'), 0o555);
    onTestFinished(() => chmodSync(join(repo.root, '.git'), 0o755));
    const save = () => ask('remember', 'The levy is in cents.', '--about', 'levy');
    const [, id] = /^Saved memory:(\w+).*\.codelore\/pending.*`git clean -x`/s.exec(save());
    expect(save()).toContain('Already known');
    expect(ask('read', 'tax.js')).toContain('in cents');
    expect(ask('remember', '--id', id, '--forget')).toContain('only a new personal memory');
    expect(ask('remember', 'Other', '--supersedes', id)).toContain('only a new personal memory');
    expect(repo.git('status', '--short')).toBe('');

    execFileSync('chmod', ['-R', 'u+w', process.env.CODELORE_HOME]);
    chmodSync(join(repo.root, '.git'), 0o755);
    const { call } = await repo.mcp();
    await vi.waitFor(() => expect(readdirSync(join(repo.root, '.codelore/pending'))).toEqual(['.gitignore']), 60_000);
    repo.git('clean', '-xdf');
    expect(await call('read', { targets: ['tax.js'] })).toContain(`memory:${id}`);
  });

  it('builds a temporary cache where there is none, but not in a folder that others can read', () => {
    const { ask, cache } = lockHome(createRepo(FILES));
    mkdirSync(cache);
    chmodSync(cache, 0o777);
    expect(ask('search', 'levy')).toContain('is not a private folder of yours');
    chmodSync(cache, 0o700);
    expect(ask('search', 'levy')).toContain('tax.js#levy');
    expect(ask('impact', 'tax.js#levy')).toContain('cart.js');
    expect(ask('why', 'tax.js#levy')).toContain('Start');
  });
});
