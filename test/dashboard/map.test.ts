// The map and the application's view.
import { expect, onTestFinished, test } from 'vitest';
import { createRepo } from '../support/repo.ts';
import { eventually, useDashboard } from './dashboard.ts';

const PARTS = Array.from({ length: 18 }, (_, index) => `part${index}`);
const KINDS = Array.from({ length: 12 }, (_, index) => `kind${index}`);
const importsOf = (index) => [1, 3, 7].map((step) => `import '../${PARTS[(index + step) % PARTS.length]}/index.ts';\n`);
const crate = (name, rest = '') => `[package]\nname = "${name}"\nversion = "1.0.0"\n${rest}`;

const ui = useDashboard(() =>
  createRepo({
    ...Object.fromEntries(
      PARTS.flatMap((part, index) => [
        [`packages/bundler/src/node/${part}/index.ts`, importsOf(index).join('')],
        [`packages/bundler/src/node/${part}/extra.ts`, 'export {};\n'],
      ]),
    ),
    'packages/bundler/src/node/cli.ts': "import './config.ts';\n",
    'packages/bundler/src/node/config.ts': PARTS.map((part) => `import './${part}/index.ts';\n`).join(''),
    'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n',
    'crates/core/Cargo.toml': crate(
      'app',
      '[dependencies]\nfacade = { path = "../facade" }\nmy-index = { path = "../index" }\n',
    ),
    'crates/core/src/main.rs': 'use facade::printer::print;\nfn main() { print(); my_index::open(); }\n',
    'crates/facade/Cargo.toml': crate('facade', '[dependencies]\nprinter = { path = "../printer" }\n'),
    'crates/facade/src/lib.rs': 'pub extern crate printer;\n',
    'crates/index/Cargo.toml': crate('my-index'),
    'crates/index/src/lib.rs': 'pub fn open() {}\npub trait Sink { type Failure; }\n',
    'crates/printer/Cargo.toml': crate('printer', '[dev-dependencies]\nmy-index = { path = "../index" }\n'),
    'crates/printer/src/lib.rs':
      'use serde::de::Failure;\nfn sink(_: impl Sink) {}\npub fn print() {}\n#[cfg(test)]\nmod tests {\n    use my_index::open;\n    #[test]\n    fn prints() { open(); }\n}\n',
    'server/shop/__init__.py': '',
    'server/shop/app.py': `import os
from flask import Flask
from .store import load_order
app = Flask(__name__)
@app.route('/api/orders/<int:id>')
def show(id):
    return load_order(id)
@app.route('/api/health')
def health():
    return os.environ['SHOP_REGION']
`,
    'server/shop/store.py': 'def load_order(id):\n    return run("select * from orders where id = ?", id)\n',
    'reports/app.py': `from flask import Flask
app = Flask(__name__)
class Base:
    def rows(self): pass
${KINDS.map((kind) => `class Of_${kind}(Base):\n    def rows(self): return run("select * from ${kind}")\n`).join('')}
${KINDS.map((kind) => `def count_${kind}(): return run("select count(*) from ${kind}")\n`).join('')}
def mark(): run("update carts set id = 1")
@app.post('/generic')
def generic(source: Base):
    source.rows()
    count_kind0()
@app.post('/everything')
def everything():
${KINDS.map((kind) => `    count_${kind}()\n`).join('')}    mark()
`,
    'reports/schema.sql': KINDS.map((kind) => `create table ${kind} (id integer);\n`).join(''),
    'db/schema.sql': 'create table orders (id integer);\ncreate table carts (id integer);\n',
    'web/package.json': '{"dependencies":{"next":"15.0.0"}}',
    'web/app/account/page.tsx':
      "import { getOrder } from '../../client.ts';\nexport default function Page() {\n  return getOrder();\n}\n",
    'web/client.ts': "export function getOrder() {\n  return fetch('/api/orders/1');\n}\n",
    'web/app/reports/page.tsx': `import { Everything } from '../../reports.ts';
export default function Page() {
  return new Everything().create();
}
`,
    'web/reports.ts': `export abstract class Client {
  abstract url: string;
  create() {
    return fetch(this.url, { method: 'POST' });
  }
}
export class Generic extends Client {
  url = '/generic';
}
export class Everything extends Client {
  url = '/everything';
}
`,
    'tests/test_orders.py': "def test_show(client):\n    client.get('/api/orders/7')\n",
  }),
);
const { visit, region, press, sees } = ui;

const box = (name) => ui.page.locator('.diagram').getByRole('link', { name });
const labels = async () => (await ui.page.locator('.box text:not(.detail)').allTextContents()).sort();
const widthOf = async (locator) => (await locator.boundingBox()).width;

test('the layout library is loaded only for a diagram', async () => {
  await visit('overview');
  expect(ui.page.workers()).toEqual([]);
  await visit('map');
  await eventually(() => ui.page.workers().length).toBe(1);
});

test('a large map has readable text, whole names, and no arrow behind a box', async () => {
  await visit('map');
  expect(await labels()).toEqual(expect.arrayContaining(PARTS.map((part) => `…/${part}/`)));
  const { smallest, arrows, crossings, overflowing } = await ui.page.locator('.diagram').evaluate((svg) => {
    const all = (selector) => [...svg.querySelectorAll(selector)];
    const frames = all('.box rect').map((rect) => rect.getBBox());
    const segments = all('.arrow').flatMap(({ points }) =>
      [...points].slice(1).map((to, index) => [points[index], to]),
    );
    const crosses = ([a, b], { x, y, width, height }) =>
      Math.max(a.x, b.x) > x + 1 &&
      Math.min(a.x, b.x) < x + width - 1 &&
      Math.max(a.y, b.y) > y + 1 &&
      Math.min(a.y, b.y) < y + height - 1;
    return {
      smallest:
        Math.min(...all('text').map((text) => Number.parseFloat(getComputedStyle(text).fontSize))) *
        svg.getScreenCTM().a,
      arrows: all('.arrow').length,
      crossings: segments.filter((segment) => frames.some((frame) => crosses(segment, frame))).length,
      overflowing: all('text').filter(
        (text) => text.getBBox().width > text.parentNode.querySelector('rect').getBBox().width,
      ).length,
    };
  });
  expect(smallest).toBeGreaterThan(11.99);
  expect(arrows).toBeGreaterThanOrEqual(PARTS.length);
  expect([crossings, overflowing]).toEqual([0, 0]);
});

test('the map zooms, pans and fits', async () => {
  await visit('map');
  const [diagram, canvas] = [ui.page.locator('.diagram'), ui.page.locator('.canvas')];
  const first = await widthOf(diagram);
  for (let times = 0; times < 3; times++) await press('Zoom in');
  await eventually(() => widthOf(diagram)).toBeGreaterThan(first * 1.9);
  await canvas.evaluate((pane) => pane.scrollTo(0, 0));
  const { x, y } = await canvas.boundingBox();
  await ui.page.mouse.move(x + 10, y + 200);
  await ui.page.mouse.down();
  await ui.page.mouse.move(x + 10, y + 100, { steps: 2 });
  await ui.page.mouse.up();
  await eventually(() => canvas.evaluate((pane) => pane.scrollTop)).toBe(100);
  await press('Fit');
  await eventually(() =>
    canvas.evaluate((pane) => pane.scrollWidth - pane.clientWidth + pane.scrollHeight - pane.clientHeight),
  ).toBe(0);
});

test('a selection stays and lists all neighbours, and the box of loose files opens only those', async () => {
  await visit('map');
  await box('node/*').click();
  await ui.page.mouse.move(0, 0);
  await ui.page.reload();
  await eventually(() => region('Uses').getByRole('button').count()).toBe(PARTS.length);
  await box('node/*').click();
  await eventually(labels).toEqual(['cli.ts', 'config.ts']);
});

test('a crate uses those that it names, through a facade or without an import, but not those of its tests', async () => {
  await visit('map?path=crates/');
  await box('core/').click();
  await sees('facade/', region('Uses'));
  await sees('index/', region('Uses'));
  await box('printer/').click();
  await sees('facade/', region('Used by'));
  expect(await region('Uses').getByRole('button').count()).toBe(0);
});

test('the path names the folder that is drawn, and a folder of tests says why it is empty', async () => {
  await visit('map?path=server/');
  await eventually(() => ui.page.getByRole('navigation', { name: 'Path' }).textContent()).toBe('root/server/shop/');
  await visit('map?path=tests/');
  await sees('Tests are left out');
});

test('a route is drawn from its page to its table, with its tests, and a click opens the source', async () => {
  await visit('app');
  await ui.page.getByLabel('Filter').fill('orders');
  await eventually(() => ui.page.locator('.parts a').count()).toBe(1);
  await ui.page.getByRole('link', { name: '/api/orders/:id' }).click();
  await eventually(labels).toEqual(['/account', 'getOrder', 'load_order', 'orders', 'show']);
  expect(await ui.page.locator('.arrow').count()).toBe(4);
  await sees('test_show', region('Tests'));
  await box('load_order').click();
  await sees('def load_order', ui.page.locator('[aria-selected=true]'));
});

test('a route does not get the pages and tables of others through shared code, and says what was not followed', async () => {
  await visit('app?ref=POST /generic');
  await eventually(labels).toEqual(['Client.create', 'count_kind0', 'generic', 'kind0']);
  await sees('No page is drawn above Client.create');
  await sees('Calls of rows were not followed');
  await sees('No write was found', region('Tables'));
});

test('a route with many tables draws its write, lists all tables, and starts with its handler in view', async () => {
  await ui.page.setViewportSize({ width: 360, height: 700 });
  onTestFinished(() => ui.page.setViewportSize({ width: 1280, height: 800 }));
  await visit('app?ref=POST /everything');
  await sees('The diagram leaves out 5 chains');
  expect(await labels()).toContain('carts');
  expect(await region('Tables').getByRole('link').count()).toBe(KINDS.length + 1);
  const [handler, pane] = [await box('everything').boundingBox(), await ui.page.locator('.canvas').boundingBox()];
  const margins = [handler.x, 360 - handler.x - handler.width, handler.y - pane.y, pane.y + pane.height - handler.y];
  expect(Math.min(...margins)).toBeGreaterThan(0);
});

test('tables and variables are listed, and lead to the lines that use them', async () => {
  await visit('app?view=tables');
  await sees('carts');
  await ui.page.getByRole('link', { name: 'orders' }).click();
  await sees('select * from orders', region('Reads'));
  await sees('None was found', region('Writes'));
  await visit('app?view=env&q=region');
  await ui.page.getByRole('link', { name: 'SHOP_REGION' }).click();
  await region('Reads').getByRole('link').click();
  await sees('os.environ', ui.page.locator('[aria-selected=true]'));
});
