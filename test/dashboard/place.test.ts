// The user's place and words survive, and what is out of date or has failed looks so.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../interfaces/http/server.ts';
import { createRepo } from '../support/repo.ts';
import { SHOP } from '../support/shop.ts';
import { eventually, useDashboard } from './dashboard.ts';

const numbered = (total, make) => Array.from({ length: total }, (_, index) => make(index));
const step = (index) => `export function step${index}() {\n  const parcel = ${index};\n  return parcel;\n}\n`;

const ui = useDashboard(() => {
  const repo = createRepo({
    ...SHOP,
    ...Object.fromEntries(numbered(40, (index) => [`steps/s${index}.ts`, step(index)])),
    'src/pay.ts':
      "import { withRetry } from './retry.ts';\n\nexport function charge() {\n  return withRetry(post);\n}\n\nconst last = 1;\n",
    'src/jobs.yaml': 'run: withRetry\n',
    '.env': 'PASSWORD=hunter2\n',
  });
  for (let index = 0; index < 16; index++)
    repo.commit(`Weigh the parcel, part ${index}`, { 'steps.txt': `${index}\n` });
  return repo;
}, ['--approval', 'never']);
const { visit, region, press, sees } = ui;

const placeOnScreen = () =>
  ui.page.evaluate(() => [document.querySelector('main').scrollTop, document.activeElement.getAttribute('href')]);

test.each([
  ['code', 'search?q=parcel&mode=text', '.hit header a', 11],
  ['commits', 'search?q=parcel&in=history', '.hit header a', 11],
  ['a folder', 'files?path=steps/', '.list a', 35],
])(
  'Back and reload return to the same place in %s, with the same link focused',
  async (_, address, links, position) => {
    await visit(address);
    const link = ui.page.locator(links).nth(position);
    await link.scrollIntoViewIfNeeded();
    await link.focus();
    const place = await placeOnScreen();
    expect(place[0]).toBeGreaterThan(0);
    await ui.page.keyboard.press('Enter');
    await ui.page.locator('.source, .diff').first().waitFor();
    await ui.page.goBack();
    await eventually(placeOnScreen).toEqual(place);
    await ui.page.reload();
    await eventually(placeOnScreen).toEqual(place);
  },
);

test('the line keys go on from an outline entry, from a caller and after the inspector is closed', async () => {
  const isAt = (place) => eventually(() => ui.page.url()).toMatch(new RegExp(`path=${place}$`));
  await visit('files?path=src/retry.ts');
  await region('Outline').getByRole('link', { name: 'withRetry' }).click();
  await region('Callers').waitFor();
  await ui.page.keyboard.press('j');
  await isAt('src/retry.ts&line=7');
  await sees('run: withRetry', region('Other mentions'));
  await region('Callers').getByRole('link', { name: 'charge' }).click();
  await sees('const last');
  await ui.page.keyboard.press('k');
  await isAt('src/pay.ts&line=3');
  await press('Close');
  await region('Outline').waitFor();
  await ui.page.keyboard.press('ArrowDown');
  await isAt('src/pay.ts&line=4');
});

test('hits from before a change of branch look out of date until they are replaced', async () => {
  await visit('search?q=thumbnail&mode=text');
  await sees('src/image.go');
  ui.repo.git('switch', '--quiet', '--create', 'lean');
  ui.repo.commit('Scale nothing', { 'src/image.go': 'package shop\n' });
  let release = () => {};
  const held = new Promise((done) => {
    release = done;
  });
  await ui.page.route('**/api/search', (route) => held.then(() => route.continue()), { times: 1 });
  await ui.returnToWindow();
  await ui.page.getByRole('progressbar', { name: 'Reloading' }).waitFor();
  await eventually(() => ui.page.locator('.hits').evaluate((list) => getComputedStyle(list).opacity)).toBe('0.5');
  release();
  await sees('No match');
});

test('an open file that is renamed gives way to an offer of its new path, also once that is committed', async () => {
  await visit('files?path=src/auth.py&line=2');
  renameSync(join(ui.repo.root, 'src/auth.py'), join(ui.repo.root, 'src/login.py'));
  await ui.returnToWindow();
  const offer = ui.page.getByRole('link', { name: 'src/login.py' });
  await offer.waitFor();
  expect(await ui.page.locator('.source, .failure').count()).toBe(0);
  ui.repo.commit('Name it after what it does');
  await ui.page.reload();
  await offer.click();
  await sees('Checks the password', ui.page.locator('[aria-selected=true]'));
  expect(ui.problems.splice(0).filter((problem) => !/404/.test(problem))).toEqual([]);
});

test('a memory about a folder shows on it and on its files', async () => {
  await ui.call('remember', { text: 'Steps run in order', about: ['steps/'] });
  for (const address of ['files?path=steps/', 'files?path=steps/s1.ts', 'files?path=steps/s1.ts&line=2']) {
    await visit(address);
    await sees('Steps run in order', region('Memories'));
  }
  await visit('files?path=src/');
  expect(await region('Memories').count()).toBe(0);
});

test("a draft outlasts another card, tab and page, and does not overwrite an agent's edit unasked", async () => {
  const { id } = await ui.call('remember', { text: 'Refunds take a week' });
  const edit = (text) => press('Edit', ui.page.getByRole('article').filter({ hasText: text }));
  const texts = () => ui.page.getByLabel('Text').evaluateAll((fields) => fields.map(({ value }) => value).sort());
  await visit('memories');
  await edit('Refunds');
  await ui.page.getByLabel('Text').fill('Refunds take five days');
  await edit('Steps run');
  await eventually(texts).toEqual(['Refunds take five days', 'Steps run in order']);
  await press('Cancel');
  await press('Stale 0');
  await visit('overview');
  await visit('memories');
  expect(await texts()).toEqual(['Refunds take five days']);

  // Another process makes the edit, and the page does not hear of it before Save.
  await ui.server.cli(['remember', 'Refunds take a month', '--id', id]);
  await press('Save');
  await sees('Refunds take a month', ui.page.getByRole('alert'));
  const stored = async () => await (await ui.server.cli(['memory', '--id', id])).stdout;
  expect(await stored()).toContain('a month');
  await press('Replace it with mine');
  await sees('five days', ui.page.getByRole('article'));
  expect(await stored()).toContain('five days');
});

test('a withheld file and discussions that were never synced are explained to a person', async () => {
  await visit('files?path=.env');
  await sees('hold credentials. Open it in your editor.');
  expect(ui.problems.splice(0)).toEqual([expect.stringContaining('403')]);
  await visit('search?q=refund&in=discussions');
  await sees('Run codelore sync');
});

test('no field, button or menu entry is cut off at a width of 360', async () => {
  await ui.page.setViewportSize({ width: 360, height: 700 });
  for (const address of ['search?q=retry', 'files', 'app', 'memories?edit=new', 'activity?view=audit']) {
    await visit(address);
    const cut = await ui.page.locator('input, select, button, nav a, .tabs').evaluateAll((controls) => {
      const ruler = document.createElement('canvas').getContext('2d');
      const isCut = (control) => {
        ruler.font = getComputedStyle(control).font;
        const needed = control.placeholder && !control.value ? ruler.measureText(control.placeholder).width + 20 : 0;
        return (
          control.getBoundingClientRect().right > 360 || Math.max(needed, control.scrollWidth) > control.clientWidth + 1
        );
      };
      return controls
        .filter((control) => !control.closest('.side footer') && isCut(control))
        .map(({ outerHTML }) => outerHTML);
    });
    expect(cut, address).toEqual([]);
  }
  await ui.page.setViewportSize({ width: 1280, height: 800 });
});

test('signing out without a network says that it failed, and works later', async () => {
  const token = await ui.page.evaluate(() => localStorage.getItem('codelore-session'));
  await ui.page.route('**/logout', (route) => route.abort(), { times: 1 });
  await press('Sign out');
  await sees('You are still signed in', ui.page.getByRole('status'));
  await press('Sign out');
  await ui.page.getByLabel('Owner password').waitFor();
  expect((await ui.server.send('/owner/paths', { token })).status).toBe(401);
  expect(ui.problems.splice(0).filter((problem) => !/ERR_FAILED|401/.test(problem))).toEqual([]);
});

test('a new memory outlasts a restart of the server', async () => {
  await ui.page.goto(await ui.server.link());
  await ui.page.locator('.shell').waitFor();
  await visit('memories?edit=new');
  await ui.page.getByLabel('Text').fill('Half a thought');
  await ui.page.goto('about:blank');
  const { url, home } = ui.server;
  await ui.server.stop();
  ui.server = await startServer(ui.repo.root, ['--port', new URL(url).port], { CODELORE_HOME: home });
  await ui.page.goto(await ui.server.link());
  await ui.page.getByRole('link', { name: 'Memories', exact: true }).click();
  expect(await ui.page.getByLabel('Text').inputValue()).toBe('Half a thought');
  expect(ui.problems.splice(0).filter((problem) => !/401/.test(problem))).toEqual([]);
});
