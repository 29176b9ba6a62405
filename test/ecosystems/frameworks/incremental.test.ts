// Routes and requests are kept between commands. After any edit they must equal those of a project never seen before.
import { expect, test } from 'vitest';
import { application } from './support.ts';

const FILES = {
  'shop/__init__.py': '',
  'shop/paths.py': "from .old import PREFIX\nORDERS = '/api/orders'\n",
  'shop/old.py': "PREFIX = '/api'\n",
  'shop/new.py': "PREFIX = '/v2'\n",
  'shop/app.py': `from flask import Blueprint, Flask
from .paths import PREFIX
api = Blueprint('api', __name__)
@api.route('/orders')
def orders(): pass
@api.route('/carts')
def carts(): pass
app = Flask(__name__)
app.register_blueprint(api, url_prefix=PREFIX)
`,
  'tests/test_web.py': 'from shop.paths import ORDERS\ndef test_one(client):\n    client.get(ORDERS)\n',
  'web/client.ts': 'export const load = (path) => fetch("/api" + path);\n',
};

// None of these touches the file that holds the request or the route that it changes.
const EDITS = [
  { 'shop/paths.py': "from .old import PREFIX\nORDERS = '/api/carts'\n" },
  { 'web/page.ts': "import { load } from './client';\nexport const page = () => load('/orders');\n" },
  { 'web/page.ts': "import { load } from './client';\n\nexport const other = () => load('/carts');\n" },
  { 'shop/more.py': "from .app import app\n@app.route('/api/carts', methods=['POST'])\ndef add(): pass\n" },
  { 'shop/paths.py': "from .new import PREFIX\nORDERS = '/v2/orders'\n" },
  { 'shop/new.py': "PREFIX = '/api'\n" },
];

async function everything(lore) {
  const found = (await lore.analyze({ report: 'routes' })).findings.map((route) => JSON.stringify(route));
  for (const target of ['orders', 'carts'])
    for (const { from, site, via } of (await lore.trace({ target: `shop/app.py#${target}` })).edges)
      found.push(`${from}:${site.line} ${via}`);
  return found;
}

test('after each edit the kept routes and requests equal fresh ones', { timeout: 120_000 }, async () => {
  const { lore, repo } = await application(FILES);
  let [files, before] = [FILES, await everything(lore)];
  for (const [index, edit] of EDITS.entries()) {
    files = { ...files, ...edit };
    repo.write(edit);
    const after = await everything(index % 2 ? lore : await repo.open());
    expect(after).not.toEqual(before);
    expect(after).toEqual(await everything((await application(files)).lore));
    before = after;
  }
});
