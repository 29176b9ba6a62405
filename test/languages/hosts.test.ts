// Files that embed other languages: true positions, malformed input, and the features that build on them.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Links } from '../../src/engine/indexer/links.ts';
import { outlineOf } from '../../src/engine/indexer/outline.ts';
import { languageOf, variantOf } from '../../src/languages/registry.ts';
import { failure, project, replace } from '../features/edit/support.ts';
import { FIXTURES } from './fixture.ts';

const languageFor = (path, text) => variantOf(path, text) ?? languageOf(path);
const outline = (path, text) => outlineOf(languageFor(path, text), text, text.split('\n'), path);
const sitesOf = ({ links }) => new Links(JSON.stringify(links)).sites();

it.each([
  ['A.vue', '<template>\n  <p title="🙂" :a="b &amp;&amp; wanted(1)" />\n</template>\n'],
  ['A.svelte', '<p>\n🙂 {#each wanted() as a}{/each}</p>\n'],
  ['A.astro', '---\n---\n{a && <p><img alt={wanted()}></p>}\n'],
  ['a.component.html', '<p>\n  {{ this.a | b: wanted() }}</p>\n'],
  ['a.ts', 'import \'@angular/core\'\n@Component({ template: `<p (click)="wanted()"></p>` }) class A {}\n'],
])('gives a use in %s its line and column', async (path, text) => {
  const { line, column } = sitesOf(await outline(path, text)).find(({ name }) => name === 'wanted');
  expect(text.split('\n')[line - 1].slice(column)).toMatch(/^wanted\(/);
});

it.each([
  ['A.vue', '<template>\n<div>\n{{ kept() }}</template>', 2, '<div> is not closed'],
  ['A.vue', '<template>\n{{ a b }}\n{{ kept() }}</template>', 2, 'the JavaScript does not parse'],
  ['A.vue', '<template>\n<p\n<b @click="kept" /></template>', 2, 'the tag <p> has no ">"'],
  ['A.vue', '<script lang="ts">\nkept()\nlet a = ;\n</script>', 3, 'the TypeScript does not parse'],
  ['A.vue', '<script>kept()</script>\n<template lang="pug">\np a\n</template>', 2, 'a template in pug is not read'],
  ['A.svelte', '<p />\n{#if a}\n{kept()}', 2, '{#if} is not closed'],
  ['A.svelte', '{open(\n<p>{kept()}</p>', 1, 'an expression is not closed'],
  ['A.astro', '---\n<p>{kept()}</p>', 1, 'the front matter is not closed'],
  ['a.component.html', '<p></p>\n@if (a) {\n{{ kept() }}', 2, 'a block is not closed'],
])('reads on in %s and names the fault: %j', async (path, text, line, cause) => {
  const found = await outline(path, text);
  expect(found.problems[0]).toEqual({ line, cause });
  expect(sitesOf(found).map(({ name }) => name)).toContain('kept');
});

it('keeps every definition and use inside the file, however it is damaged', async () => {
  const samples = FIXTURES.flatMap(({ files }) => Object.entries(files)).filter(
    ([path, text]) => languageFor(path, text).host && !path.endsWith('.ipynb') && text.length > 300,
  );
  const junk = fc.constantFrom('', '<', '>', '"', "'", '`', '{', '}', '{{', '(', '</div>', '<!--', '\n', '=', '{/if}');
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(30), junk), { maxLength: 4 });
  const holds = async ([path, original], changes) => {
    const text = changes.reduce(
      (all, [at, cut, added]) => all.slice(0, at % all.length) + added + all.slice((at % all.length) + cut),
      original,
    );
    const [found, lineCount] = [await outline(path, text), text.split('\n').length];
    for (const { line } of [...found.definitions, ...(found.links ? sitesOf(found) : [])])
      expect(line).toBeLessThanOrEqual(lineCount);
    for (const [index, { parent }] of found.definitions.entries()) expect(parent).toBeLessThan(index);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...samples), damage, holds), { seed: 16, numRuns: 80 });
});

it('reads markup that is nested too deeply for recursion', async () => {
  for (const [path, text] of [
    ['A.vue', `<template>${'<div>'.repeat(20_000)}{{ kept() }}</template>`],
    ['A.svelte', `${'{#if a}'.repeat(3000)}{kept()}`],
  ])
    expect(sitesOf(await outline(path, text)).map(({ name }) => name)).toContain('kept');
});

const SHOP = {
  'package.json': '{ "private": true, "dependencies": { "nuxt": "3" } }',
  'nuxt.config.ts': 'export default {}\n',
  'utils/money.ts': 'export function formatPrice() {}\n\nexport function neverCalled() {}\n',
  'components/cart/Line.vue':
    '<template>\n  <li ref="item" @click="dropLine">{{ formatPrice() }}</li>\n</template>\n\n<script setup>\nconst item = ref()\n\nfunction dropLine() {}\n\nfunction forgottenHandler() {}\n</script>\n',
  'components/OldBanner.vue': '<template><p /></template>\n',
  'pages/cart.vue': '<template><LazyCartLine /></template>\n<script>export const title = 1</script>\n',
  'app.vue': "<script setup>\nimport { title } from './pages/cart.vue'\n</script>\n<template>{{ title }}</template>\n",
};

it('reports what no template uses, and nothing that one does', async () => {
  const { lore } = await project(SHOP);
  const refs = async (report) => (await lore.analyze({ report })).findings.map(({ ref }) => ref).sort();
  expect(await refs('dead-code')).toEqual([
    'components/OldBanner.vue#OldBanner',
    'components/cart/Line.vue#Line.forgottenHandler',
    'utils/money.ts#neverCalled',
  ]);
  expect(await refs('orphans')).toEqual(['components/OldBanner.vue']);
});

it('edits a function of a component, checks its template, and follows a change to its users', async () => {
  const { lore, edit, bytes } = await project(SHOP);
  const path = 'components/cart/Line.vue';
  await expect(edit(replace(path, 'formatPrice()', 'formatPrice('))).rejects.toMatchObject(
    failure('refused', /Line.vue:2 syntax error/),
  );
  await edit({ op: 'symbol', target: `${path}#dropLine`, text: 'function dropLine(event) {}' });
  expect(bytes(path).toString()).toBe(SHOP[path].replace('dropLine()', 'dropLine(event)'));
  expect(JSON.stringify(await lore.impact({}))).toContain('pages/cart.vue');
});

it('counts a lazy import as a use of the component', async () => {
  const routes = "export default [{ path: '/', component: () => import('./Home.vue') }]\n";
  const { lore } = await project({ 'Home.vue': '<template><p /></template>\n', 'routes.ts': routes });
  const { edges } = await lore.trace({ target: 'Home' });
  expect(edges).toMatchObject([{ site: { path: 'routes.ts', line: 1 }, certainty: 'exact' }]);
});

it('lists a name in a template that it could not link, and leaves out prose', async () => {
  const { lore } = await project({
    'global.js': 'Vue.mixin({ methods: { openCart() {} } })\n',
    'Shop.vue':
      '<template>\n<p openCart>Use openCart here.</p>\n<a @click="openCart" />\n</template>\n<script>export default {}</script>\n',
  });
  const { edges, mentions } = await lore.trace({ target: 'openCart' });
  expect([...edges.map(({ site }) => site), ...mentions]).toMatchObject([{ path: 'Shop.vue', line: 3 }]);
});

it('names two components with the same bytes each after its own file', async () => {
  const { lore } = await project({
    'One.vue': '<template><p /></template>\n',
    'Two.vue': '<template><p /></template>\n',
  });
  expect((await lore.read({ targets: ['One', 'Two'] })).items.map(({ ref }) => ref)).toEqual([
    'One.vue#One',
    'Two.vue#Two',
  ]);
});
