import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

async function refs(files, report = 'dead-code') {
  const lore = await createRepo(files, { git: false }).open();
  return (await lore.analyze({ report })).findings.map(({ ref }) => ref).sort();
}

const TYPESCRIPT = {
  'package.json': JSON.stringify({
    name: 'shop',
    exports: { '.': './dist/index.js', './extras/*': './dist/extras/*.js' },
    scripts: { seed: 'tsx src/fill.ts' },
  }),
  'src/index.ts': `import * as commands from './commands.js';
import { Cart } from './cart.js';
import { Disk, type Store } from './disk.js';
import { levy as charge, byPrice } from './tax.js';
export function open() { return new Cart(); }
export function run(name: string) { const store: Store = new Disk(); store.save(); commands[name]([1].sort(byPrice), charge(1)); }
export const locale = (name: string) => import(\`./locales/\${name}.js\`);
declare global { interface Window { shop: string } }`,
  'src/cart.ts': `export class Cart {
  total() { return 1; }
  private reset() {}
}`,
  'src/disk.ts': `import { Writable } from 'node:stream';
export interface Store { save(): void }
export class Disk extends Object { save() {} }
export class Log { clear() {} toJSON() {}
  @bound
  onExit() {}
}
export class Pipe extends Writable { _write() {} }
new Map().clear(); new Log(); new Pipe();`,
  'src/tax.ts': `export function levy(n: number) { return n; }
export function byPrice() { return 0; }
export function onlyTested() {}
export function inTemplate() {}
// join was replaced by node:path.
export function join() {}
function countDown(n: number) { function inner() {} return countDown(n - 1); }`,
  'src/commands.ts': 'export function add() {}',
  'src/extras/gift.ts': 'export function wrap() {}',
  'src/locales/fr.ts': 'export const hello = 1;',
  'src/fill.ts': "import { join } from 'node:path';\njoin('a');",
  'src/forgotten.ts': 'export function old() {}',
  'src/next.config.ts': 'export function headers() {}',
  'src/page.hbs': '<p>{{ inTemplate() }}</p>',
  'test/tax.test.ts':
    "import { onlyTested } from '../src/tax.js';\nfunction unusedInTest() {}\nit('works', () => onlyTested());",
};

test('TypeScript: exports, values, interfaces, decorators, templates and tests are uses', async () => {
  expect(await refs(TYPESCRIPT)).toEqual([
    'src/cart.ts#Cart.reset',
    'src/disk.ts#Log.clear',
    'src/forgotten.ts#old',
    'src/tax.ts#countDown',
    'src/tax.ts#join',
  ]);
  expect(await refs(TYPESCRIPT, 'orphans')).toEqual(['src/forgotten.ts']);
});

test('files saved with CRLF and a BOM give the same findings', async () => {
  const saved = Object.entries(TYPESCRIPT).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n')}`]);
  expect(await refs(Object.fromEntries(saved))).toEqual(await refs(TYPESCRIPT));
});

test('Python: packages, docs, settings, reflection and outside bases', async () => {
  const files = {
    'pyproject.toml': '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.start:go"\n',
    'docs/api.rst': 'Call :func:`shop.core.refund`.\n',
    'jobs.yaml': 'task: shop.jobs.nightly\n',
    'shop/__init__.py': 'from .core import Cart\n',
    'shop/start.py': 'def go(): pass\n',
    'shop/jobs.py': 'def nightly(): pass\n',
    'shop/stale.py': 'def forgotten(): pass\n',
    'shop/core.py': `import threading
from web import app
table = None
_loaded = False
class Cart:
    def total(self): return getattr(self, "_sum_" + self.kind)() + getattr(self, "_round")() + table.rate()
    def _sum_net(self): pass
    def _round(self): pass
    def _get_size(self): pass
    def _draw_Worker(self): pass
    def _reset(self): pass
    size = property(_get_size)
class Worker(threading.Thread):
    def run(self): pass
class Table:
    def rate(self): pass
    def grow(self): pass
def load():
    global table, _loaded
    table = Table()
    _loaded = True
@app.route("/")
def home(): load()
def refund(): pass
if app.debug:
    def undocumented(): pass
    load()
else:
    def undocumented(): pass
`,
  };
  expect(await refs(files)).toEqual([
    'shop/core.py#Cart._reset',
    'shop/core.py#Table.grow',
    'shop/core.py#undocumented',
    'shop/stale.py#forgotten',
  ]);
  expect(await refs(files, 'orphans')).toEqual(['shop/stale.py']);
});

test('Go, Java and Rust: modifiers make the interface, except in internal packages and programs', async () => {
  const java = 'src/main/java/shop';
  const files = {
    'go.mod': 'module example.org/shop\n',
    'cart.go': `package shop
const (
	none = iota
	some
)
type sizer interface{ size() int }
type cart struct{}
func (cart) size() int { return some }
func (cart) String() string { return "" }
func (cart) reset() {}
func Open() sizer { run(hook); return cart{} }
func hook() {}
`,
    'run.go': 'package shop\nfunc run(f func()) { f() }\n',
    'old.go': 'package shop\nfunc old() { older() }\nfunc older() {}\n',
    'internal/text/text.go': 'package text\nfunc Trim() {}\nfunc init() {}\n',
    [`${java}/Cart.java`]: `package shop;
import shop.internal.Text;
public class Cart {
  private static final long serialVersionUID = 1L;
  public void add() { Text.pad(); }
  @PostConstruct void start() {}
  private void clear() {}
}`,
    [`${java}/internal/Text.java`]:
      'package shop.internal;\npublic class Text {\n  public static void pad() {}\n  public static void trim() {}\n}',
    'tool/src/main.rs':
      'fn main() { println!("{}", shown()); }\nfn shown() -> u8 { 1 }\npub fn hidden() {}\n#[allow(dead_code)]\nfn kept() {}\n',
    'kit/src/lib.rs': 'pub fn offered() {}\n',
  };
  expect(await refs(files)).toEqual([
    'cart.go#cart.reset',
    'internal/text/text.go#Trim',
    'old.go#old',
    `${java}/Cart.java#Cart.clear`,
    `${java}/internal/Text.java#Text.trim`,
    'tool/src/main.rs#hidden',
  ]);
  expect(await refs(files, 'orphans')).toEqual(['old.go']);
});

test('a use outside `path` counts, an edit shows at once, and the answer says what was not judged', async () => {
  const repo = createRepo(TYPESCRIPT, { git: false });
  const lore = await repo.open();
  const inTax = async () =>
    (await lore.analyze({ report: 'dead-code', path: 'src/tax.ts' })).findings.map(({ name }) => name);
  expect(await inTax()).toEqual(['join', 'countDown']);
  repo.write({ 'src/fill.ts': "import { join } from './tax.js';\njoin();" });
  expect(await inTax()).toEqual(['countDown']);
  expect((await lore.analyze({ report: 'dead-code' })).remarks[0]).toMatch(/^Not judged: public API \(\d+\); /);
  expect((await lore.analyze({ report: 'dead-code', path: 'nowhere' })).summary).toMatch(
    /^No source file .* matches nowhere/,
  );
});

test('a partial index yields no dead code, orphans, cycles or rows', async () => {
  const repo = createRepo(TYPESCRIPT, { git: false });
  await (await repo.open()).analyze();
  repo.write(Object.fromEntries(Array.from({ length: 320 }, (_, index) => [`notes/${index}.txt`, `note ${index}`])));
  const lore = await repo.open();
  const requests = [
    { report: 'dead-code' },
    { report: 'orphans' },
    { report: 'cycles' },
    { query: 'MATCH (n) RETURN n' },
  ];
  for (const result of await Promise.all(requests.map((request) => lore.analyze(request, { patience: 0 }))))
    expect(result).toMatchObject({
      findings: [],
      summary: expect.stringMatching(/^Not known/),
      gaps: [{ code: 'indexing' }],
    });
});

test('C: pasted names, and callers that a misread function seems to hold', async () => {
  const files = {
    'fs.c': `static void fs_open(void) {}
static void read_done(void) {}
static void stale(void) {}
#define RUN(name) fs_##name(); name##_done()
int main(void) { RUN(open); }
`,
    'tty.c': `static int put(int a) {
#ifdef WIDE
  if (a > 1) {
#else
  if (a) {
#endif
  }
  return 0;
}
int flush(void) { return put(1); }
`,
  };
  expect(await refs(files)).toEqual(['fs.c#stale']);
});

test('a default export is used by whoever imports it, under any name or through a loader', async () => {
  const page = (name) => `export default function ${name}() {}\n`;
  expect(
    await refs({
      'package.json': '{ "private": true }',
      'src/App.tsx':
        "import Page from './Ledger';\nimport { other } from './Spare';\nexport const App = () => [Page, other, lazy(() => import('./Report'))];",
      'src/Ledger.tsx': page('Ledger'),
      'src/Report.tsx': page('Report'),
      'src/Spare.tsx': `${page('Spare')}export const other = 1;\n`,
    }),
  ).toEqual(['src/Spare.tsx#Spare']);
});

test("a mixin's method may override one of a library's class that it is combined with", async () => {
  const views = `from django.views.generic import ListView
class OwnRows:
    def get_queryset(self): pass
class Plain:
    def forgotten(self): pass
class RowList(OwnRows, ListView): pass
print(RowList, Plain)
`;
  expect(await refs({ 'views.py': views })).toEqual(['views.py#Plain.forgotten']);
});

test('the files of a folder that code loads whole are no orphans', async () => {
  const files = {
    'package.json': '{ "private": true }',
    'src/main.js':
      "import fs from 'node:fs';\nrequire.context('./widgets', true, /js$/);\nfs.readdirSync(join(__dirname, 'jobs'));\nlog('spare');",
    'src/widgets/deep/clock.js': 'export default 1;',
    'src/jobs/sweep.js': 'export default 1;',
    'src/spare/forgotten.js': 'export default 1;',
  };
  expect(await refs(files, 'orphans')).toEqual(['src/spare/forgotten.js']);
});

test('a file is no orphan while an import that was not resolved may name what it exports', async () => {
  const files = {
    'package.json': '{ "private": true, "main": "src/main.ts" }',
    'src/main.ts': "import { priceTag } from '~shop';\npriceTag();\n",
    'src/tags.ts': 'export function priceTag() {}\n',
    'src/old.ts': 'export function oldTag() {}\n',
  };
  expect(await refs(files, 'orphans')).toEqual(['src/old.ts']);
});

test('a Rails application: public methods are judged, except those that Rails or a gem may call', async () => {
  const files = {
    'config/application.rb': 'module Shop; end\n',
    'app/models/order.rb': `class Order < ActiveRecord::Base
  has_many :lines
  def forgotten; end
  def shown_total; end
  def coupon=(code); end
  def self.ransackable_attributes; end
  def reload_lines = super
  private def old_total; end
  def print_pdf; end
  def home_address; end
  def run(kind) = [send("print_#{kind}"), send("#{kind}_address")]
end
`,
    'app/models/user.rb':
      'class User < ActiveRecord::Base\n  devise :lockable\n  def active_for_authentication?; end\nend\n',
    'app/policies/order_policy.rb': 'class OrderPolicy\n  def refund?; end\nend\n',
    'app/controllers/orders_controller.rb':
      'class OrdersController < ActionController::Base\n  def archive; end\n  private\n  def old_params; end\nend\n',
    'app/helpers/orders_helper.rb': 'module OrdersHelper\n  def old_badge; end\n  def line_path(line); end\nend\n',
    'app/views/orders/show.html.erb': '<%= @order.shown_total %> <%= @order.run(:pdf) %>\n',
    'app/javascript/controllers/menu_controller.js':
      "import { Controller } from '@hotwired/stimulus';\nexport default class extends Controller {}\n",
    'lib/fetcher.rb': 'module Net\n  class HTTP\n    private\n    def conn_address; end\n  end\nend\n',
    'lib/agents.rb': 'class Agents\n  def self.register(name); end\n  register def self.browser; end\nend\n',
    'config/initializers/forms.rb': 'Form.class_eval do\n  def field_name; end\nend\n',
    'lib/retrying.rb': 'module Retrying\n  def on_timeout; end\nend\n',
    'gems/tax/tax.gemspec': '',
    'gems/tax/lib/tax.rb': 'class Tax\n  def offered; end\nend\n',
  };
  expect(await refs(files)).toEqual([
    'app/controllers/orders_controller.rb#OrdersController.old_params',
    'app/helpers/orders_helper.rb#OrdersHelper.old_badge',
    'app/models/order.rb#Order.forgotten',
    'app/models/order.rb#Order.old_total',
  ]);
});

test('a Laravel application: public methods are judged, but not those of a package', async () => {
  const files = {
    'composer.json': '{}',
    'app/Search.php': `<?php class Search {
  public function forgotten() {}
  public function shown() {}
  public function glyph() {}
  public function handle($key) { return $this->{Str::camel('filter_' . $key)}(); }
  protected function filterOwnedBy() {}
}`,
    'patched/Mailer.php': '<?php class Mailer { public function attachData() {} }',
    'app/Policies/OrderPolicy.php': '<?php class OrderPolicy { public function refund() {} }',
    'app/Order.php':
      '<?php class Order extends Model { public function getRouteKeyName() {} private function old() {} }',
    'resources/views/search.blade.php': '{{ $search->shown() }} {{ (new Search)->glyph }}',
  };
  expect(await refs(files)).toEqual(['app/Order.php#Order.old']);
  expect(await refs({ ...files, artisan: '' })).toEqual(['app/Order.php#Order.old', 'app/Search.php#Search.forgotten']);
});

test("a Django site: a model's methods are judged, and BASE_DIR loads nothing", async () => {
  const files = {
    'pyproject.toml': '[project]\nname = "shop"\n',
    'manage.py': '',
    'settings.py': "BASE_DIR = Path(__file__).parent / 'shop'\n",
    'etc/gunicorn.py': 'def post_fork(server, worker): pass\n',
    'shop/wsgi.py': 'from shop import Order\nfrom shop.api import OrderSerializer\n',
    'shop/__init__.py': 'from .models import Order\n',
    'shop/models.py': `from django.db import models
class Order(models.Model):
    def forgotten(self): pass
    def get_absolute_url(self): pass
    @property
    def is_paid(self): pass
`,
    'shop/views.py': '@login_required\ndef old_page(request): pass\n',
    'shop/api.py':
      'from rest_framework import serializers\nclass OrderSerializer(serializers.Serializer):\n    is_paid = serializers.BooleanField()\n',
  };
  expect(await refs(files)).toEqual(['shop/models.py#Order.forgotten', 'shop/views.py#old_page']);
});

test("a component's props are not dead because their variable is unused", async () => {
  const files = {
    'src/main.js': "import Card from './Card.vue';\nCard.mount();",
    'src/Card.vue': "<script setup>\nconst props = defineProps(['title'])\nconst spare = 1\n</script>\n",
  };
  expect(await refs(files)).toEqual(['src/Card.vue#Card.spare']);
});
