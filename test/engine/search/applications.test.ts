// Ranking among an application's translations, templates, migrations and style sheets.
import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

const hitsIn = async (files, query, options) =>
  (await (await createRepo(files).open()).search({ query, ...options })).hits;
const pathsIn = async (...args) => (await hitsIn(...args)).map(({ path }) => path);
const json = (value) => JSON.stringify(value, null, 2);

const LOCALES = {
  'locales/de/ui.json': json({ cart: { purge: 'Warenkorb jetzt leeren' } }),
  'locales/en/ui.json': json({ cart: { purge: 'Throw everything away' } }),
  'locales/fr/ui.json': json({ cart: { purge: 'Vider le panier' } }),
  'src/Cart.vue': `<template>\n  <h1>Basket</h1>\n  <button>{{ $t('cart.purge') }}</button>\n</template>\n`,
  'src/cache.ts': `export const title = t('cache.purge');\nexport const other = t('cart.purge_all');\n`,
};

test('a key is found in the main locale alone, unless another is asked for', async () => {
  const localesFor = async (...args) => (await pathsIn(LOCALES, ...args)).filter((path) => path.startsWith('locales'));
  expect(await localesFor('purge cart', { path: 'locales' })).toEqual(['locales/en/ui.json']);
  expect(await localesFor('purge cart', { path: 'locales/fr' })).toEqual(['locales/fr/ui.json']);
  expect(await localesFor('translations of cart purge', { path: 'locales' })).toHaveLength(3);
  expect(await localesFor('purge', { mode: 'text' })).toHaveLength(3);
});

test.each([
  ['Throw everything away', 'en'],
  ['Warenkorb jetzt leeren', 'de'],
  ['the "Throw everything away" button does nothing', 'en'],
])('%s leads to the component that shows it', async (query, locale) => {
  const hits = await hitsIn(LOCALES, query);
  expect(hits[0]).toMatchObject({ path: 'src/Cart.vue', matches: [3] });
  expect(hits[0].notes).toContain(`shows the label at locales/${locale}/ui.json:3`);
  expect(hits.map(({ path }) => path)).not.toContain('src/cache.ts');
});

test.each([
  [
    'config/locales/en.yml',
    'en:\r\n  carts:\r\n    # Shown on top\r\n    show:\r\n      purge: Throw %{count} things away\r\n',
    'app/views/carts/show.html.erb',
    "<%= t('.purge') %>",
  ],
  [
    'lang/en/cart.php',
    "<?php\nreturn [\n    'purge' => 'Throw :count things away',\n];\n",
    'resources/views/cart.blade.php',
    "{{ __('cart.purge') }}",
  ],
  [
    'src/main/resources/messages.properties',
    'cart.purge=Throw {0} things away\n',
    'src/main/resources/templates/cart.html',
    '<b th:text="#{cart.purge}"></b>',
  ],
  [
    'res/values/strings.xml',
    '<resources>\n  <string name="cart_purge">Throw %d things away</string>\n</resources>\n',
    'src/Cart.java',
    'class Cart { int title = R.string.cart_purge; }',
  ],
  ['po/en.po', 'msgid "Purge"\nmsgstr "Throw %(count)s things away"\n', 'cart.py', 'title = _("Purge")'],
])('a label with a placeholder in %s leads to its use', async (translation, labels, path, use) => {
  const files = { [translation]: labels, [path]: `${use}\n`, 'src/bin.ts': 'export const purge = 1;\n' };
  expect((await pathsIn(files, 'Throw 12 things away'))[0]).toBe(path);
});

test('the model comes before its migration, unless migrations are asked for', async () => {
  const files = {
    'shop/models.py': 'class Coupon(Model):\n    expiry = DateField()\n    code = CharField()\n',
    'shop/migrations/0002_coupon_expiry.py':
      'class Migration:\n    operations = [AddField("coupon", "expiry", DateField())]\n',
  };
  expect((await pathsIn(files, 'expiry date of a coupon'))[0]).toBe('shop/models.py');
  expect((await pathsIn(files, 'migration for the expiry date of a coupon'))[0]).toContain('migrations/');
});

test('a template is not ranked below code that matches less', async () => {
  const files = {
    'app/views/stories/show.html.erb': '<h1><%= story.title %></h1>\n<img class="avatar" alt="author">\n',
    'app/models/story.rb': `class Story\n  def author\n${'    load\n'.repeat(30)}  end\nend\n`,
  };
  expect((await pathsIn(files, 'avatar of the author of a story'))[0]).toBe('app/views/stories/show.html.erb');
});

test('a style rule is found by its words, and needs no vector', async () => {
  const lore = await createRepo({ 'site.css': '.cookie-banner {\n  position: fixed;\n  color: red;\n}\n' }).open();
  expect((await lore.search({ query: 'position of the cookie banner' })).hits[0].path).toBe('site.css');
  expect((await lore.status()).vectors.total).toBe(0);
});

test.each([
  ['Angular', '<td *ngFor="let user of users" (click)="open(user)">{{ user.id }}</td>\n'],
  ['Jinja', '{% for user in users %}<td>{{ user.id }}</td>{% endfor %}\n'],
])('a template that only its text shows to be %s ranks as one', async (_, text) => {
  const [hit] = await hitsIn({ 'client/users/list.html': text }, 'user id in the list', { explain: true });
  expect(hit.explanation.template).toBe('x1.00');
});
