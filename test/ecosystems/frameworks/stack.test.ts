// Requests from pages and tests lead to handlers, and on to what those run.
import { expect, test } from 'vitest';
import { application } from './support.ts';

const SHOP = {
  'shop/__init__.py': '',
  'shop/app.py': `from flask import Blueprint, Flask, url_for
api = Blueprint('api', __name__)
def check_token(): pass
def total(id): pass
@api.route('/orders/<int:id>')
def show(id):
    check_token()
    return total(id)
@api.route('/orders/<int:id>', methods=['DELETE'])
def cancel(id): pass
@api.route('/carts')
def carts(): return url_for('.show', id=1)
app = Flask(__name__)
app.register_blueprint(api, url_prefix='/api')
`,
  'tests/test_web.py': `def test_one(client):
    client.get(f'/api/orders/{7}?full=1')
def test_other(client):
    client.delete('/api/orders/7')
class Draft:
    id: str = ''
def test_draft(client, draft: Draft):
    client.get(f'/api/{draft.id}/carts')
def test_map(cache):
    cache.get('orders')
`,
  'web/client.ts': `function send(method, path) { return fetch(\`\${location.origin}/api\${path}\`, { method }); }
export const cancelOrder = (id) => send('DELETE', \`/orders/\${id}\`);
abstract class Resource {
  abstract base: string;
  one(id) { return this.http.get(\`\${this.base}/\${id}\`); }
}
const useRemoval = (path) => useMutation({ run: () => del(path) });
export const Button = () => useRemoval('/api/orders/1');
export class Orders extends Resource { base = 'orders'; }
`,
  'web/Cart.vue': `<script setup>\nconst carts = await useFetch('/api/carts');\n</script>\n`,
};

const callers = async (lore, target) =>
  (await lore.trace({ target, direction: 'callers' })).edges
    .map(({ from, via, certainty }) => `${from} ${via} ${certainty}`)
    .sort();

test('a handler is called by the requests that match its method and path', async () => {
  const { lore } = await application(SHOP);
  expect(await callers(lore, 'cancel')).toEqual([
    'tests/test_web.py#test_other DELETE /api/orders/:id exact',
    'web/client.ts#Button DELETE /api/orders/:id exact',
    'web/client.ts#cancelOrder DELETE /api/orders/:id likely',
  ]);
  expect(await callers(lore, 'GET /api/orders/1')).toEqual([
    'shop/app.py#carts GET /api/orders/:id likely',
    'tests/test_web.py#test_one GET /api/orders/:id exact',
    'web/client.ts#Resource.one GET /api/orders/:id likely',
  ]);
  expect(await callers(lore, 'GET /api/carts')).toEqual([expect.stringMatching(/^web\/Cart\.vue.* exact$/)]);
});

test('a path leads from the page through the handler', async () => {
  const { lore } = await application(SHOP);
  const { edges } = await lore.trace({ target: 'Resource.one', to: 'total' });
  expect(edges.map(({ to }) => to)).toEqual(['shop/app.py#show', 'shop/app.py#total']);
});

test('impact names the tests that reach a helper through a request, also from the cache and after an edit', async () => {
  const { lore, repo } = await application(SHOP);
  const testsOf = async (opened) => (await opened.impact({ targets: ['check_token'] })).tests.map(({ name }) => name);
  expect(await testsOf(lore)).toEqual(['test_one']);
  expect(await testsOf(await repo.open())).toEqual(['test_one']);
  repo.write({ 'tests/test_web.py': repo.read('tests/test_web.py').replace('client.delete', 'client.get') });
  expect((await testsOf(lore)).sort()).toEqual(['test_one', 'test_other']);
});

test("a request reaches Flask's hooks, and those of a blueprint only on its own routes", async () => {
  const { lore } = await application({
    ...SHOP,
    'shop/hooks.py': `from flask import Blueprint
from shop.app import api
other = Blueprint('other', __name__)
@other.route('/other')
def page(): pass
@api.before_request
def authorise(): pass
@other.before_request
def elsewhere(): pass
@other.app_errorhandler(404)
def missing(error): pass
`,
  });
  const testsOf = async (target) => (await lore.impact({ targets: [target] })).tests.map(({ name }) => name).sort();
  expect(await testsOf('authorise')).toEqual(['test_one', 'test_other']);
  expect(await testsOf('missing')).toEqual(['test_one', 'test_other']);
  expect(await testsOf('elsewhere')).toEqual([]);
});

test('tests reach decorators, what a library calls back, and a handler whose URL comes from a response', async () => {
  const { lore } = await application({
    'shop/__init__.py': '',
    'shop/app.py': `from flask import Flask
app = Flask(__name__)
auth = HTTPBasicAuth()
def needs(permission):
    def decorate(view):
        def guarded(): return view()
        return guarded
    return decorate
@auth.error_handler
def refuse(): pass
@app.post('/posts')
@needs('write')
def create(): pass
@app.put('/posts/<id>')
def change(id): pass
@app.delete('/posts/<id>')
def remove(id): pass
@app.get('/me')
@auth.login_required
def me(): pass
`,
    'tests/test_web.py': `def test_write(client):
    url = client.post('/posts').headers.get('Location')
    client.put(url)
def test_me(client):
    client.get('/me')
`,
  });
  const testsOf = async (target) =>
    (await lore.impact({ targets: [target] })).tests.map(({ name, certainty }) => `${name} ${certainty}`);
  expect((await testsOf('guarded'))[0]).toBe('test_write likely');
  expect((await testsOf('refuse'))[0]).toBe('test_me possible');
  expect(await testsOf('change')).toEqual(['test_write possible']);
  expect(await lore.impact({ targets: ['remove'] })).toMatchObject({ tests: [], gaps: [{ code: 'unknown-urls' }] });
});

test("a request reaches Django's middleware and authentication backends", async () => {
  const { lore } = await application({
    'web/settings.py': `ROOT_URLCONF = 'web.urls'\nMIDDLEWARE = ['django.Other']\nMIDDLEWARE.append('web.timing.Timer')\nAUTHENTICATION_BACKENDS = ['web.login.Backend']\n`,
    'web/login.py': 'class Backend:\n    def authenticate(self, request): pass\n',
    'web/urls.py': `from django.urls import path\ndef home(request): pass\nurlpatterns = [path('home', home)]\n`,
    'web/timing.py': 'class Timer:\n    def __call__(self, request): pass\n',
    'tests/test_home.py': `def test_home(client):\n    client.get('/home')\n`,
  });
  for (const target of ['Timer.__call__', 'Backend.authenticate'])
    expect((await lore.impact({ targets: [target] })).tests.map(({ name }) => name)).toEqual(['test_home']);
});

test('a handler is never said to have no caller', async () => {
  const { lore } = await application(SHOP);
  const notesOf = async (target) => (await lore.read({ targets: [target] })).items[0].notes;
  expect(await notesOf('carts')).toEqual([expect.stringMatching(/^no direct caller; `trace` also follows routes/)]);
  expect(await notesOf('GET /api/carts')).toEqual([expect.stringMatching(/^Handles GET \/api\/carts /)]);
});
