// Approval with a client that cannot ask, and through elicitation in both protocol eras.
import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { CLI, createRepo, setUserSettings } from '../../support/repo.ts';

const FILES = {
  '.gitignore': '*.ran',
  'mark.js': "require('fs').appendFileSync(process.argv[2] + '.ran', 'x')",
  'package.json': JSON.stringify({ scripts: { mark: 'node mark.js script' } }),
};
const mark = (name) => ({ command: 'node', args: ['mark.js', name] });
const timesRun = (repo, name) => (existsSync(join(repo.root, `${name}.ran`)) ? repo.read(`${name}.ran`).length : 0);
const failure = (calling) => calling.then(() => 'went through').catch(({ message }) => message);
const idIn = async (calling) => /`codelore approve (\w+)`/.exec(await failure(calling))[1];

function dataFiles(part) {
  const data = join(process.env.CODELORE_HOME, 'data');
  const paths = readdirSync(data, { recursive: true }).map((name) => join(data, name));
  return paths.filter((path) => path.includes(part) && statSync(path).isFile());
}

describe('a client that cannot ask', () => {
  it('gets a pending id, and the approval lets exactly that call through once', async () => {
    const repo = createRepo(FILES);
    const [{ call }, lore] = [await repo.mcp(), await repo.open()];
    expect(await failure(call('run', mark('a')))).toMatch(/^approval-needed: Run node mark.js a waits/);
    const id = await idIn(call('run', mark('a')));
    expect((await repo.cli(['approve'])).stdout).toContain(
      `Request ${id} from test: Run node mark.js a\n> $ node mark.js a\n`,
    );
    expect(await idIn(call('run', mark('a')))).toBe(id);
    expect((await repo.cli(['approve', id])).stdout).toMatch(`Approved ${id}`);
    expect(timesRun(repo, 'a')).toBe(0);

    const other = await idIn(call('run', mark('b')));
    const both = await Promise.all([failure(call('run', mark('a'))), failure(call('run', mark('a')))]);
    expect(both.filter((text) => text === 'went through')).toHaveLength(1);
    await lore.approve({ id: other, deny: true });
    expect(await failure(call('run', mark('b')))).toMatch(/^refused: The user declined/);
    expect([timesRun(repo, 'a'), timesRun(repo, 'b')]).toEqual([1, 0]);

    const { log } = await lore.approve({ log: true });
    expect(log).toMatchObject([
      { title: 'Run node mark.js a', outcome: 'pending' },
      { title: 'Run node mark.js b', outcome: 'denied' },
      { client: 'test', via: 'mcp', outcome: 'done', approval: 'request', note: expect.stringMatching(/^exit 0/) },
    ]);
    if (process.platform !== 'win32')
      expect([...dataFiles('audit'), ...dataFiles('requests')].map((file) => statSync(file).mode & 0o777)).toEqual([
        0o600, 0o600,
      ]);
  });

  it('loses an approval that expires, is revoked, or was for another script', async () => {
    const repo = createRepo(FILES);
    const [{ call }, lore] = [await repo.mcp(), await repo.open()];
    const age = () => {
      for (const file of dataFiles('requests')) utimesSync(file, new Date(), new Date(Date.now() - 16 * 60_000));
    };
    const id = await idIn(call('run', mark('a')));
    age();
    await expect(lore.approve({ id })).rejects.toThrow('expires after 15 minutes');
    for (const spoil of [age, () => lore.approve({ revoke: true })]) {
      await lore.approve({ id: await idIn(call('run', mark('a'))) });
      await spoil();
      expect(await failure(call('run', mark('a')))).toMatch(/^approval-needed/);
    }
    const { answered } = await lore.approve({ id: await idIn(call('run', { command: 'npm run mark' })) });
    expect(answered[0].detail).toContain('script mark: node mark.js script');
    repo.write({ 'package.json': JSON.stringify({ scripts: { mark: 'node mark.js a' } }) });
    expect(await failure(call('run', { command: 'npm run mark' }))).toMatch(/^approval-needed/);
    expect(timesRun(repo, 'a')).toBe(0);
  });

  it('needs none during a period, in which it still cannot approve for itself', async () => {
    const inner = `const { stderr } = require('child_process').spawnSync(process.execPath, [${JSON.stringify(CLI)}, 'approve', '--for', '24h']);
      console.log(String(stderr));`;
    const repo = createRepo({ ...FILES, 'inner.js': inner });
    const [{ call, client }, lore] = [await repo.mcp(), await repo.open()];
    for (const period of ['25h', '0m', 'soon'])
      await expect(lore.approve({ for: period })).rejects.toThrow('at most 24 hours');
    const { period } = await lore.approve({ for: '1h' });
    expect(Math.round((Date.parse(period.until) - Date.now()) / 600_000)).toBe(6);
    expect(await call('run', { command: 'node inner.js' })).toContain('Only the user approves');
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('approve');
    await lore.approve({ for: '0.001s' });
    expect(await failure(call('run', mark('a')))).toMatch(/^approval-needed/);
  });

  it("takes the user's setting, which the repository can narrow and not widen", async () => {
    const repo = createRepo({ ...FILES, 'codelore.json': '{ "approval": "never" }' });
    const team = (text) => ({ text, scope: 'team' });
    setUserSettings({ approval: 'destructive' });
    const { call } = await repo.mcp();
    expect(await failure(call('run', mark('a')))).toMatch(/^approval-needed[\s\S]*Ignored in codelore.json: approval/);
    expect(await failure(call('remember', team('Prices are in cents')))).toBe('went through');
    repo.write({ 'codelore.json': '{ "approval": "always" }' });
    expect(await failure(call('remember', team('Dates are in UTC')))).toMatch(/^approval-needed/);
    repo.write({ 'codelore.json': '{ "permission": "read" }' });
    expect(await failure(call('run', mark('a')))).toMatch(/^read-only/);
    await (await repo.open()).run(mark('own'));
    expect([timesRun(repo, 'a'), timesRun(repo, 'own')]).toEqual([0, 1]);
  });
});

describe('edits', () => {
  const write = (path, text = '') => ({ changes: [{ op: 'write', path, text }] });

  it('in destructive mode wait only for files that something runs by itself', async () => {
    const repo = createRepo(FILES);
    const { call } = await repo.mcp(['--approval', 'destructive']);
    for (const path of ['.mcp.json', '.claude/settings.json', '.husky/pre-commit', 'prettier.config.js']) {
      expect(await failure(call('edit', write(path, path.endsWith('.json') ? '{}' : ''))), path).toMatch(
        /^approval-needed/,
      );
    }
    await call('edit', write('notes.txt'));
    expect(repo.git('status', '--porcelain')).toBe('?? notes.txt');
  });

  it('run no formatter before approval, and keep a change made meanwhile', async () => {
    const repo = createRepo({
      ...FILES,
      'package.json': '{ "prettier": {} }',
      'node_modules/prettier/package.json': '{ "bin": "cli.js" }',
      'node_modules/prettier/cli.js':
        "require('fs').appendFileSync('formatter.ran', 'x'); process.stdin.pipe(process.stdout)",
      'a.txt': 'one\ntwo\n',
    });
    const [{ call }, lore] = [await repo.mcp(), await repo.open()];
    const added = write('new.js', 'let a;\n');
    await call('edit', { ...added, dryRun: true });
    const { answered } = await lore.approve({ id: await idIn(call('edit', added)) });
    expect([answered[0].detail, timesRun(repo, 'formatter')]).toEqual([expect.stringContaining('+let a;'), 0]);
    await call('edit', added);
    expect([repo.read('new.js'), timesRun(repo, 'formatter') > 0]).toEqual(['let a;\n', true]);

    const replace = { changes: [{ op: 'replace', path: 'a.txt', old: 'one', text: '1' }] };
    const id = await idIn(call('edit', replace));
    repo.write({ 'a.txt': 'one\ntheirs\n' });
    await lore.approve({ id });
    expect(await failure(call('edit', replace))).toMatch(/^(?:approval-needed|conflict)/);
    expect(repo.read('a.txt')).toBe('one\ntheirs\n');
  });
});

describe.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', { pin: '2026-07-28' }],
])('elicitation under protocol %s', (_version, mode) => {
  const YES = { action: 'accept', content: { approve: true } };

  it('shows the command, and runs it only on a clear yes', async () => {
    const repo = createRepo(FILES);
    const answer = vi.fn();
    const { call, client } = await repo.mcp([], {
      client: { versionNegotiation: { mode }, capabilities: { elicitation: { form: {} } } },
      before: (own) => own.setRequestHandler('elicitation/create', ({ params }) => answer(params)),
    });
    const lore = await repo.open();
    const answering = (response, input) => {
      answer.mockImplementation(typeof response === 'function' ? response : () => response);
      return call('run', input);
    };
    expect(await answering(YES, mark('yes'))).toContain('exit 0');
    expect(answer.mock.calls).toMatchObject([
      [{ message: expect.stringContaining('$ node mark.js yes'), requestedSchema: { required: ['approve'] } }],
    ]);
    expect(await failure(answering({ action: 'accept', content: { approve: false } }, mark('no')))).toMatch(/^refused/);
    expect((await lore.approve()).pending).toEqual([]);
    for (const unclear of [{ action: 'accept', content: {} }, { action: 'cancel' }])
      expect(await failure(answering(unclear, mark('no')))).toMatch(/^approval-needed/);

    // Some clients decline without showing the form.
    await lore.approve({ id: await idIn(answering({ action: 'decline' }, mark('later'))) });
    expect(await call('run', mark('later'))).toContain('exit 0');

    const editsScript = () => {
      repo.write({ 'package.json': JSON.stringify({ scripts: { mark: 'node mark.js no' } }) });
      return YES;
    };
    expect(await failure(answering(editsScript, { command: 'npm run mark' }))).toMatch(/^conflict/);

    const cancel = new AbortController();
    answer.mockImplementation(async () => {
      cancel.abort();
      await client.listTools();
      return YES;
    });
    await expect(client.callTool({ name: 'run', arguments: mark('no') }, { signal: cancel.signal })).rejects.toThrow();
    await answering(YES, mark('yes'));
    expect(['yes', 'later', 'no'].map((name) => timesRun(repo, name))).toEqual([2, 1, 0]);
  });
});

it('takes a request state once, and only for the call that it was made for', async () => {
  const repo = createRepo(FILES);
  const { client } = await repo.mcp([], {
    client: { versionNegotiation: { mode: { pin: '2026-07-28' } }, capabilities: { elicitation: {} } },
  });
  const inputResponses = { approval: { action: 'accept', content: { approve: true } } };
  const send = (name, requestState) =>
    client.callTool(
      { name: 'run', arguments: mark(name), ...(requestState && { requestState, inputResponses }) },
      { allowInputRequired: true },
    );
  const { requestState } = await send('a');
  expect(await send('b', requestState)).toMatchObject({ resultType: 'input_required' });
  expect(await send('a', 'made-up')).toMatchObject({ resultType: 'input_required' });
  expect((await send('a', requestState)).content[0].text).toContain('exit 0');
  expect(await send('a', requestState)).toMatchObject({ resultType: 'input_required' });
  expect([timesRun(repo, 'a'), timesRun(repo, 'b')]).toEqual([1, 0]);
});
