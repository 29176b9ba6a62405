// Server templates: malformed input, and the features that build on them. Their edges are in the fixtures.
import { expect, it } from 'vitest';
import { Links } from '../../src/engine/indexer/links.ts';
import { outlineOf } from '../../src/engine/indexer/outline.ts';
import { sourceOf } from '../../src/engine/indexer/source.ts';
import { languageOf, variantOf } from '../../src/languages/registry.ts';

import { project, replace } from '../features/edit/support.ts';
import { createRepo } from '../support/repo.ts';

const languageFor = (path, text) => variantOf(path, text) ?? languageOf(path);
const outline = (path, text) => outlineOf(languageFor(path, text), text, text.split('\n'), path);
const sitesOf = ({ links }) => new Links(JSON.stringify(links)).sites();

it.each([
  ['a.erb', '<p>\n<%= open\n<%= kept(1) %>', 2, '<%= is not closed'],
  ['a.ejs', '<%= kept() %>\n<% let = = %>', 2, 'the JavaScript does not parse'],
  ['a.html', '<p>\n{% if a %}\n{{ a|kept }}', 2, 'the "if" block is not closed'],
  ['a.twig', '{{ open\n{{ kept() }}', 1, '{{ is not closed'],
  ['a.j2', '<a b="{{ open">\n</a><a b="{{ kept() }}">', 1, '{{ is not closed'],
  ['a.twig', '{{ kept() }}\n{{ path("a)", 1 }}', 2, 'the brackets do not match'],
  ['a.blade.php', '@if($a)\n@if($b) @endif\n{{ kept() }}', 1, 'the "if" block is not closed'],
  ['a.j2', '{{ kept() }}\n{% endfor %}', 2, 'no "for" block is open here'],
  ['a.blade.php', '<p>\n@include("a"\n{{ kept() }}', 2, 'the bracket after @include is not closed'],
  ['a.cshtml', '<p>\n@Html.Raw(a\n@kept()', 2, '"(" is not closed'],
  ['a.gohtml', '{{ range .A }}\n{{ kept . }}', 1, 'the "range" block is not closed'],
  ['a.hbs', '{{#each a}}\n{{#if b}}{{kept c}}\n{{/each}}', 2, 'the "if" block is not closed'],
])('reads on in %s and names the fault: %j', async (path, text, line, cause) => {
  const found = await outline(path, text);
  expect(found.problems[0]).toEqual({ line, cause });
  const site = sitesOf(found).find(({ name }) => name === 'kept');
  expect(text.split('\n')[site.line - 1].slice(site.column)).toMatch(/^kept/);
});

it.each([
  ['a.j2', '{% block a %}'],
  ['a.gohtml', '{{define "a"}}'],
  ['a.cshtml', '@if (a) { <p>'],
])('reads blocks in %s that are nested too deeply for recursion', async (path, opening) => {
  const { flaw, definitions } = await outline(path, opening.repeat(3000));
  expect([flaw, definitions[0].name]).toEqual(['syntax-error', path]);
});

it.each([
  ['web/a.html', '<p>Plain</p>', 'Markup'],
  ['web/a.html', '{% extends "b.html" %}', 'Jinja'],
  ['web/a.html', '{% if end %}{{ end }}{% endif %}', 'Jinja'],
  ['web/a.html', '{{ .Title }}', 'Go template'],
  ['web/a.html', '{{#each a}}{{/each}}', 'Handlebars'],
  ['templates/a.txt', 'Dear {{ name }}', 'Jinja'],
  ['templates/a.html', '<p th:text="a"></p>', 'Markup'],
  ['a.tpl', '{$smarty.now}', 'Other'],
])('takes %s with %j for %s', (path, text, name) => {
  expect(languageFor(path, text).name).toBe(name);
});

it('masks an unquoted password in a template of settings', () => {
  const password = ['Xk39', 'fjQ2', 'mzP8', 'w7Lr'].join('');
  for (const path of ['database.yml.erb', 'database.yml.j2'])
    expect(sourceOf(Buffer.from(`password: ${password}\n`), path).text).not.toContain(password);
});

const SHOP = {
  'manage.py': 'import shop.views\n',
  'shop/models.py': 'class Order:\n    def total(self):\n        return 1\n\n    def weight(self):\n        return 2\n',
  'shop/templatetags/prices.py': '@register.filter\ndef money(cents):\n    return cents\n',
  'shop/views.py':
    'from shop.models import Order\n\n@route\ndef detail(request):\n    return render(request, "detail.html", {"order": Order()})\n',
  'shop/templates/detail.html':
    '{% block body %}\n{% include "row.html" %}\n{% endblock %}\n<script src="/static/cart.js"></script><a onclick="cart.save()">\n',
  'shop/templates/row.html': '{% block row %}\n{{ order.total|money }}\n{% endblock %}\n',
  'static/cart.js': 'class Cart {\n  save() {}\n}\nexport const cart = new Cart()\n',
};

it('follows a filter through blocks and includes to the view, and gives who renders a template', async () => {
  const { lore, edit } = await project(SHOP);
  const sites = async (request) => (await lore.trace(request)).edges.map(({ site }) => `${site.path}:${site.line}`);
  expect(await sites({ target: 'shop/templates/detail.html' })).toEqual(['shop/views.py:5']);
  expect(await sites({ target: 'money', depth: 3 })).toEqual([
    'shop/templates/row.html:2',
    'shop/templates/detail.html:2',
    'shop/views.py:5',
  ]);
  await edit(replace('shop/templates/row.html', '|money', '|money|upper'));
  expect(JSON.stringify(await lore.impact({}))).toContain('shop/templates/detail.html');
});

it('does not report what only a template uses', async () => {
  const { lore } = await project(SHOP);
  const refs = async (report) => (await lore.analyze({ report })).findings.map(({ ref }) => ref);
  expect(await refs('dead-code')).toEqual(['shop/models.py#Order.weight']);
  expect(await refs('orphans')).toEqual([]);
});

it('lists a string that names a template in a way that is not followed', async () => {
  const { lore } = await project({
    'views/head.ejs': '<title></title>\n',
    'build.js': "plugin({ source: 'views/head.ejs' })\n",
  });
  expect((await lore.trace({ target: 'views/head.ejs' })).mentions).toMatchObject([{ path: 'build.js', line: 1 }]);
});

it('traces a helper by the name that templates use for it', async () => {
  const lore = await createRepo({
    'app.py': 'def count_rows(): pass\nenv.globals["total"] = count_rows\n',
    'templates/a.html': '<p>\n{{ total() }}\n',
  }).open();
  const { edges, gaps } = await lore.trace({ target: 'total' });
  expect(edges.map(({ site }) => `${site.path}:${site.line}`)).toEqual(['templates/a.html:2']);
  expect(gaps[0].message).toBe('total is the name under which templates call app.py#count_rows.');
});

it('edits, checks and remembers a macro on the first line of an HTML template', async () => {
  const [path, macro] = ['templates/forms.html', (body) => `{% macro field() %}\n${body}\n{% endmacro %}`];
  const { lore, edit, bytes } = await project({ [path]: `${macro('<input>')}\n` });
  const target = `${path}#field`;
  expect((await lore.remember({ text: 'Keep it plain.', about: [target] })).about).toEqual([target]);
  const { gaps } = await edit({ op: 'symbol', target, text: macro('<select>') });
  expect(bytes(path).toString()).toBe(`${macro('<select>')}\n`);
  expect(JSON.stringify(gaps)).not.toContain('Not checked');
});

it.each([
  ['a.j2', "{{ f({'a': {'b': 1}}) }} {{ f('}}') }} {{ '{{' }} {{ f(':)') }}"],
  ['a.blade.php', `<?= /* not <? ?> */ '<?xml version="1.0"?>' . PHP_EOL ?>`],
  ['a.blade.php', '@if($a) @endunless @if($b) @isset($c) @endif @endif'],
  ['a.blade.php', '@if($a) <?php if ($b): ?> @endif @if($c) <?php endif ?> @endif'],
])('takes unusual but valid code in %s for no error: %s', async (path, text) => {
  expect((await outline(path, text)).problems).toBeUndefined();
});

it('refuses an edit that leaves a brace of a style sheet or a style block without its partner', async () => {
  const rules = '.a {\n  color: red;\n}\n.b::after { content: "}"; }\n';
  const { edit } = await project({
    'a.scss': rules,
    'A.vue': `<template><p /></template>\n<style>\n${rules}</style>\n`,
  });
  await expect(edit(replace('a.scss', 'red;\n}', 'red;'))).rejects.toThrow(/a\.scss:1/);
  await expect(edit(replace('a.scss', 'red;', 'red; }'))).rejects.toThrow(/a\.scss:3/);
  await expect(edit(replace('A.vue', 'red;\n}', 'red;'))).rejects.toThrow(/A\.vue:3/);
  expect((await edit(replace('a.scss', 'red', 'blue'))).files[0].checks).toContain('syntax');
});
