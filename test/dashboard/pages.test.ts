// Every page, in a real browser, on a real repository and server. Any console error fails its test.
import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { issue, seed } from '../features/discussions/seed.ts';
import { startServer, TOKEN } from '../interfaces/http/server.ts';
import { createRepo } from '../support/repo.ts';
import { RETRY, SHOP } from '../support/shop.ts';
import { launchBrowser, openPage } from './browser.ts';

const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(2)>';
// Windows allows no angle bracket in a name.
const ODD_NAME =
  process.platform === 'win32' ? '&lt;b&gt; #1 100%.ts' : '<script><img src=x onerror=alert(3)> #1 100%.ts';
const KEY = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const PAY = `import { withRetry } from './retry.ts';

function post() {}

export function charge() {
  return withRetry(() => post());
}
`;

let repo: ReturnType<typeof createRepo>;
let server: Awaited<ReturnType<typeof startServer>>;
let browser: Browser;
let page: Page;
let problems: string[];

const visit = (address) => page.goto(`${server.url}/#/${address}`);
const region = (name) => page.getByRole('region', { name, exact: true });
const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
const sees = (text, within = page.locator('main')) => within.getByText(text).first().waitFor();

beforeAll(async () => {
  repo = createRepo({
    ...SHOP,
    'src/pay.ts': PAY,
    'app/constructor.ts': "import { charge } from '../src/pay.ts';\n\ncharge();\n",
    [`odd/${ODD_NAME}`]: `export const shady = '${MARKUP}';\nexport const token = '${KEY}';\n`,
    'long.txt': Array.from({ length: 9000 }, (_, index) => `row ${index + 1}\n`).join(''),
    '.env': 'PASSWORD=hunter2\n',
  });
  const fewer = { 'src/retry.ts': RETRY.replace('attempt = 1', 'attempt = 2') };
  repo.commit(`Skip an attempt, because the gateway makes the first ${MARKUP}`, fewer, '--date=2090-01-02T12:00:00Z');
  browser = await launchBrowser();
  server = await startServer(repo.root);
  ({ page, problems } = await openPage(browser, server.url));
  await page.goto(await server.link());
});
afterEach(async () => {
  expect(await page.locator('body script, main img:not([src="icon.svg"])').count()).toBe(0);
  expect(problems.splice(0)).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

test('the link signs in, and the overview shows the brief and the index', async () => {
  await page.getByRole('heading', { name: 'shop' }).waitFor();
  expect(page.url()).toBe(`${server.url}/#/overview`);
  await sees(MARKUP, region('Latest commits'));
  await sees('Search ranks by words alone', region('Index'));
  await region('Index').getByText('skipped').click();
  await sees('.env', region('Index'));
});

test('the keyboard leads from a search to a line, with its callers and its why', async () => {
  await page.keyboard.press('/');
  await page.getByLabel('Search', { exact: true }).pressSequentially('withRetry');
  await sees('function withRetry', page.locator('.hit header'));
  expect(await page.locator('.hit .hljs-title mark').first().textContent()).toBe('withRetry');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await sees('charge', region('Callers'));
  await page.getByRole('listbox').press('ArrowDown');
  await sees('because the gateway makes the first', region('Why'));
  expect(page.url()).toContain('#/files?path=src/retry.ts&line=7');
  await press('Whole function');
  await sees('Start', region('Why'));
  expect(await page.locator('.timeline blockquote').allTextContents()).toEqual([
    expect.stringContaining(MARKUP),
    'Start',
  ]);
  expect((await page.locator('.timeline time').allTextContents()).join()).toMatch(/^\d{4}-\d\d-\d\d,\d{4}-\d\d-\d\d$/);

  await region('Why').getByRole('link').first().click();
  await sees('attempt = 2', page.locator('.diff .added'));
  await sees(MARKUP);
});

test('a search that finds nothing or cannot run says so', async () => {
  await visit('search?q=zanzibar');
  await sees('No match');
  await visit('search?q=(&mode=regex');
  await page.getByRole('alert').waitFor();
  expect(problems.splice(0)).toEqual([expect.stringContaining('400')]);
});

test('a name, a source and an issue stay text, and secrets stay hidden', async () => {
  await visit('files');
  await page.getByRole('link', { name: 'odd/' }).click();
  await page.getByRole('link', { name: ODD_NAME }).click();
  await page.getByRole('option').filter({ hasText: MARKUP }).click();
  await sees('Start', region('Why'));
  await sees('None found', region('Used by'));
  await page.reload();
  await sees('[masked]');
  expect(await page.content()).not.toContain(KEY);

  process.env.CODELORE_HOME = server.home;
  await seed(repo.root, [issue(7, 'Charged twice', `It shows ${MARKUP}`)]);
  await visit('search?q=charged+twice&in=discussions');
  await page.getByRole('link', { name: 'issue:7' }).click();
  await sees(MARKUP, page.getByRole('article'));

  await visit('files?path=.env');
  await sees('This file is not shown');
  expect(await page.content()).not.toContain('hunter2');
  expect(problems.splice(0)).toEqual([expect.stringContaining('403')]);
});

test('an address opens a long file at its line', async () => {
  await visit('files?path=long.txt&line=8500');
  const chosen = page.locator('[aria-selected=true]');
  expect(await chosen.locator('code').textContent()).toBe('row 8500');
  const { y } = await chosen.boundingBox();
  expect(y > 0 && y < 800).toBe(true);
});

test('the map opens down to files and symbols', async () => {
  const box = (name) => page.locator('.diagram').getByRole('link', { name });
  await visit('map?path=./');
  await box('app/').click();
  await sees('src/', region('Uses'));
  await box('src/').dblclick();
  await box('pay.ts').click();
  await page.getByRole('link', { name: 'Open', exact: true }).click();
  await box('charge').press('Enter');
  await sees('post', region('Calls'));
  await sees('retry.ts#withRetry', region('Calls'));
  // The only caller is in another file, so it has no arrow in this diagram.
  await sees('app/constructor.ts', region('Callers'));
  await page.keyboard.press('Enter');
  await sees('function charge', page.locator('[aria-selected=true]'));
});

test('a memory is written at a line, turns stale, is confirmed, edited and forgotten', async () => {
  await visit('files?path=src/cache.ts&line=5');
  await region('Memories').getByRole('link', { name: 'Add' }).click();
  await page.getByLabel('Text').fill(`Flushing drops writes ${MARKUP}`);
  await press('Save');
  await sees(MARKUP, page.getByRole('article'));
  await page.getByRole('link', { name: 'src/cache.ts#Cache.flush' }).click();
  await sees(MARKUP, region('Memories'));
  await page.getByRole('option').nth(1).click();
  await sees('Nothing is remembered', region('Memories'));

  repo.write({ 'src/cache.ts': SHOP['src/cache.ts'].replace('this.size = 0', 'this.size = drain(this.size)') });
  await visit('memories?view=Stale');
  await press('Edit');
  await page.getByLabel('Tags').fill('cache');
  await press('Save');
  await sees('importance 3 · cache');
  await press('Still true');
  await sees('Nothing to review');
  await press('Current 1');
  await press('Forget');
  await press('Forget for good?');
  await sees('Nothing is remembered yet');
});

test("an agent's edit is approved, lands, and is undone", async () => {
  const before = repo.read('src/retry.ts');
  const edit = (text) =>
    server.api('edit', {
      purpose: `Allow more ${MARKUP}`,
      changes: [{ op: 'replace', path: 'src/retry.ts', old: '= 5', text }],
    });
  await visit('changes');
  await sees('No edits yet');
  expect((await edit('= 99')).status).toBe(428);
  await sees('= 99', page.locator('.request .added'));
  await expect.poll(() => page.title(), { timeout: 30_000 }).toMatch(/^\(1\) /);
  await press('Deny');
  await sees('Nothing waits');
  expect((await edit('= 99')).status).toBe(403);

  await edit('= 7');
  await sees('= 7', page.locator('.request .added'));
  await press('Approve');
  await sees('Nothing waits');
  expect(repo.read('src/retry.ts')).toBe(before);
  expect((await edit('= 7')).status).toBe(200);
  expect(repo.read('src/retry.ts')).toBe(before.replace('= 5', '= 7'));

  const checkpoint = page.getByRole('article', { name: 'Checkpoint 1' });
  await checkpoint.getByText(MARKUP).click();
  await sees('= 5', checkpoint.locator('.removed'));
  await press('Undo: take it out', checkpoint);
  await sees('undone by #2', checkpoint);
  expect(repo.read('src/retry.ts')).toBe(before);
});

test('calls show as they happen, and their export holds no formula', async () => {
  const exported = async (format) => {
    const [download] = await Promise.all([page.waitForEvent('download'), press(`Export ${format}`)]);
    return readFileSync(await download.path(), 'utf8');
  };
  await visit('activity');
  await server.api('search', { query: `a;=cmd() ${MARKUP}` });
  await sees(`a;=cmd() ${MARKUP}`, page.getByRole('row').nth(1));
  expect(await page.getByRole('row').nth(1).innerText()).toMatch(/search.*\d m?s\s+[1-9]\d*$/s);
  expect(await exported('CSV')).toContain("a;'=cmd()");
  expect(JSON.parse(await exported('JSON')).at(-1)).toMatchObject({ tool: 'search', via: 'rest' });
  await press('Audit log');
  await sees('Undo checkpoint 1');
  expect(await exported('CSV')).toContain('"Undo checkpoint 1","done"');
});

test('no page scrolls sideways on a phone, and the theme can be chosen', async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  for (const address of [
    'overview',
    'search?q=retry',
    'files?path=src/retry.ts&line=7',
    'map',
    'app',
    'memories?edit=new',
    'changes?checkpoint=1',
    'activity',
  ]) {
    await visit(address);
    await page.waitForFunction(() => !document.querySelector('.loading'));
    const widths = await page.evaluate(() => ['html', 'main'].map((name) => document.querySelector(name).scrollWidth));
    expect(widths, address).toEqual([375, 375]);
  }
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
  await press('Theme: system');
  await expect.poll(background, { timeout: 30_000 }).toBe(light);
});

test('only the owner gets in', async () => {
  for (const route of [
    'pulse',
    'paths',
    'file?path=src/pay.ts',
    'moved?path=a.ts',
    'route',
    'synced',
    'discussion?ref=issue:7',
    'calls.csv',
    'audit.json',
  ]) {
    expect((await server.send(`/owner/${route}`)).status).toBe(401);
    expect((await server.send(`/owner/${route}`, { token: TOKEN })).status).toBe(403);
  }
  expect((await server.send('/owner/file?path=../outside', { token: await server.signIn() })).status).toBe(403);

  await visit('map?path=src/');
  await page.locator('.diagram').waitFor();
  await press('Sign out');
  await page.reload();
  expect(await page.locator('html').getAttribute('data-theme')).toBe('light');
  await page.getByLabel('Owner password').fill(server.password);
  await press('Sign in');
  await page.locator('.diagram').getByRole('link', { name: 'retry.ts' }).waitFor();
});
