// Changes, Activity and commits as a true record of who did what.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { logEntry } from '../../src/project/policy/audit-log.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo } from '../support/repo.ts';
import { eventually, useDashboard } from './dashboard.ts';

const ui = useDashboard(() =>
  createRepo({
    'a.txt': 'one\n',
    'b.txt': 'two\n',
    'fail.js': 'process.exit(1);\n',
    'ends.txt': 'x\r\ny\r\n',
    'run.sh': 'true\n',
  }),
);
const { visit, region, press, sees } = ui;

const replace = (path, old, text) => ({ purpose: `Say ${text}`, changes: [{ op: 'replace', path, old, text }] });
const checkpoint = (id) => ui.page.getByRole('article', { name: `Checkpoint ${id}`, exact: true });

test('a commit links to its files and its parent, and notes a change of line ends or of mode', async () => {
  ui.repo.git('update-index', '--chmod=+x', 'run.sh');
  chmodSync(join(ui.repo.root, 'run.sh'), 0o755);
  const hash = ui.repo.commit('Tidy up', { 'ends.txt': 'x\ny\n' });
  await visit(`record?ref=commit:${hash}`);
  await sees('line ends changed to LF', region('ends.txt'));
  await sees('mode changed from 100644 to 100755', region('run.sh'));
  await ui.page.getByRole('link', { name: 'commit:' }).click();
  await sees('Start', ui.page.getByRole('heading'));
  await ui.page.getByRole('link', { name: 'b.txt' }).click();
  await sees('two', ui.page.getByRole('listbox'));
});

test("an earlier day's checkpoint can be opened and undone, and each button says what it will do", async () => {
  process.env.CODELORE_HOME = ui.server.home;
  const lore = await ui.repo.open();
  vi.setSystemTime(Date.now() - 3 * 86_400_000);
  await lore.edit(replace('a.txt', 'one', 'first')).finally(vi.useRealTimers);
  const agent = await ui.repo.mcp(['--approval', 'never'], { env: { CODELORE_HOME: ui.server.home } });
  await agent.call('edit', replace('b.txt', 'two', 'second'));

  await visit('changes');
  await sees('#2 · test', checkpoint(2));
  await sees('in the files', checkpoint(2));
  const sessions = ui.page.locator('.session > header').getByRole('button', { name: 'main' });
  expect(await sessions.count()).toBe(2);
  await sessions.last().click();
  await checkpoint(1).getByText('Say first').click();
  await sees('first', checkpoint(1).locator('.added'));
  await press('Undo: take it out', checkpoint(1));
  await sees('undone by #3', checkpoint(1));
  expect(ui.repo.read('a.txt')).toBe('one\n');

  await visit('changes');
  await sees('in effect', checkpoint(3));
  await press('Redo: put it back', checkpoint(3));
  await eventually(() => ui.repo.read('a.txt')).toBe('first\n');
  await press('Undo: take it out', checkpoint(4));
  await eventually(() => ui.repo.read('a.txt')).toBe('one\n');
});

test('a checkpoint that is being read stays open when another session gets a newer one', async () => {
  const options = { env: { CODELORE_HOME: ui.server.home } };
  await visit('changes');
  await checkpoint(5).getByRole('button', { expanded: false }).first().click();
  await checkpoint(5).locator('.diff').waitFor();
  const agent = await ui.repo.mcp(['--approval', 'never'], options);
  await agent.call('session', { action: 'start', name: 'later' });
  await agent.call('edit', replace('run.sh', 'true', 'false'));
  await sees('1 checkpoint', ui.page.locator('.session').filter({ hasText: 'later' }));
  await ui.settled();
  expect(await checkpoint(5).locator('.diff').count()).toBe(1);
});

test('calls over standard input show with their agent and paths, and a command that exits 1 as failed', async () => {
  const agent = await ui.repo.mcp(['--approval', 'never'], { env: { CODELORE_HOME: ui.server.home } });
  await visit('activity');
  await agent.call('edit', replace('b.txt', 'second', 'third'));
  const row = (text) => ui.page.getByRole('row').filter({ hasText: text });
  await row('Say third').waitFor();
  expect(await row('Say third').innerText()).toMatch(/test\s+edit.*changes: replace b\.txt/s);
  await agent.client.callTool({ name: 'run', arguments: { command: 'node', args: ['fail.js'] } });
  await sees('failed', row('fail.js'));
  await press('Audit log');
  await sees('failed', ui.page.getByRole('article').filter({ hasText: 'fail.js' }).locator('.tag.bad'));
});

test('every path of a large request is in view above Approve', async () => {
  const paths = Array.from({ length: 30 }, (_, index) => `new/file${index}.txt`);
  const changes = paths.map((path) => ({ op: 'write', path, text: 'line\n'.repeat(100) }));
  expect((await ui.server.api('edit', { changes })).status).toBe(428);
  await visit('changes');
  const list = ui.page.locator('.request').getByRole('list', { name: 'Files' });
  expect(await list.getByRole('listitem').allTextContents()).toEqual(paths.toSorted());
  const [{ y, height }, button] = [
    await list.boundingBox(),
    await ui.page.getByRole('button', { name: 'Approve' }).boundingBox(),
  ];
  expect([y > 0, y + height <= button.y, button.y < 800]).toEqual([true, true, true]);
  await press('Deny');
});

test('the audit log finds every change to a file, by anyone, behind 600 later entries', async () => {
  process.env.CODELORE_HOME = ui.server.home;
  const project = await openProject(ui.repo.root);
  onTestFinished(project.close);
  const facts = { via: 'cli', client: 'other', title: 'Tidy', detail: '', outcome: 'done' };
  await logEntry(project, { ...facts, paths: ['b.txt'] });
  for (let index = 0; index < 600; index++) await logEntry(project, { ...facts, paths: ['c.txt'] });
  await visit('files?path=b.txt');
  await ui.page.getByRole('link', { name: 'Who changed it' }).click();
  const entries = ui.page.getByRole('article');
  await eventually(() => entries.allInnerTexts()).toEqual([
    expect.stringMatching(/other.*b\.txt/s),
    expect.stringMatching(/Edit b\.txt.*test/s),
    expect.stringMatching(/Edit b\.txt.*test/s),
  ]);
  await ui.page.getByLabel('File or folder').fill('c.txt');
  await press('Show older entries');
  await eventually(() => entries.count()).toBe(200);
  await ui.page.getByLabel('File or folder').fill('never.txt');
  await sees('No entry matches');
});
