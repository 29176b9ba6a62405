// Where imports lead, by the aliases, source roots and local packages that a project declares.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openGraph } from '../../src/engine/graph/open.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo } from '../support/repo.ts';

const CALL = { caller: { kind: 'user' }, signal: new AbortController().signal, progress() {} };
const json = JSON.stringify;
const dependingOn = (name) => json({ devDependencies: { [name]: '1' } });

async function resolved(root, from, specifier) {
  const project = await openProject(root, { offline: true });
  onTestFinished(() => project.close());
  const graph = await openGraph(project, CALL);
  return graph.resolve(specifier, graph.snapshot.file(from))?.files?.[0];
}

/** `link` is `from specifier target`. Both files are made, unless `files` has them. */
async function expectLink(files, link) {
  const [from, specifier, target] = link.split(' ');
  const stub = (path) =>
    ({ go: 'package a\n', py: 'a = 1\n', rs: 'fn a() {}\n' })[path.split('.').at(-1)] ?? 'let a;\n';
  const repo = createRepo({ [from]: stub(from), ...(target && { [target]: stub(target) }), ...files }, { git: false });
  expect(await resolved(repo.root, from, specifier)).toBe(target);
}

test.each([
  [
    'vite.config.ts',
    "const alias: Record<string, string> = { '@': fileURLToPath(new URL('./src', import.meta.url)) };\nexport default defineConfig(({ mode }) => ({ resolve: { alias } }));",
    '@/b',
  ],
  [
    'vite.config.js',
    `export default { resolve: { alias: [{ find: /^~\\//, replacement: \`\${__dirname}/src/\` }] } };`,
    '~/b',
  ],
  ['vite.config.js', "\ufeffexport default {\r\n resolve: { alias: { '@': '/src' } } };", '@/b'],
  [
    'build/webpack.base.conf.js',
    "function resolve(dir) { return path.join(__dirname, '..', dir) }\nmodule.exports = { resolve: { alias: { app: resolve('src') } } };",
    'app/b',
  ],
  ['webpack.config.js', "module.exports = { resolve: { modules: [path.resolve('src'), 'node_modules'] } };", 'b'],
  [
    'webpack.config.js',
    "module.exports = { resolve: { alias: { one$: path.resolve(__dirname, 'src/b.js') } } };",
    'one',
  ],
  [
    'vue.config.js',
    "const at = (dir) => path.join(__dirname, dir);\nmodule.exports = { chainWebpack(c) { c.resolve.alias.set('x', at('x')).set('ui', at('src')); } };",
    'ui/b',
  ],
  [
    'next.config.js',
    "module.exports = { webpack(c) { c.resolve.alias['ui'] = path.join(process.cwd(), 'src'); } };",
    'ui/b',
  ],
  [
    'astro.config.mjs',
    "export default { vite: { resolve: { alias: { '~': new URL('./src', import.meta.url).pathname } } } };",
    '~/b',
  ],
  ['svelte.config.js', "export default { kit: { alias: { '$ui/*': 'src/*' } } };", '$ui/b'],
  ['nuxt.config.ts', "export default defineNuxtConfig({ srcDir: 'src/' });", '~/b'],
  ['nuxt.config.ts', 'export default defineNuxtConfig({});', '~~/src/b'],
  ['.babelrc', json({ plugins: [['module-resolver', { root: ['./src'] }]] }), 'b'],
  [
    'babel.config.js',
    "module.exports = { plugins: [['module-resolver', { alias: { '^@ui/(.+)': './src/\\\\1' } }]] };",
    '@ui/b',
  ],
  ['package.json', json({ jest: { moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } } }), '@/b'],
  ['package.json', dependingOn('@vue/cli-service'), '@/b'],
  ['jsconfig.json', json({ compilerOptions: { baseUrl: 'src' } }), 'b'],
])('an alias in %s: %#', (path, text, specifier) =>
  expectLink({ 'web/package.json': '{}', [`web/${path}`]: text }, `web/src/a.js ${specifier} web/src/b.js`),
);

const paths = (patterns, more) => json({ compilerOptions: { paths: patterns }, ...more });

test.each([
  ["SvelteKit's $lib", { 'package.json': dependingOn('@sveltejs/kit') }, 'src/a.ts $lib/b src/lib/b.ts'],
  ['Nuxt 4', { 'package.json': dependingOn('nuxt'), 'app/app.vue': '' }, 'app/a.ts ~/b app/b.ts'],
  ['a component without its extension', {}, 'a.js ./Cart Cart.vue'],
  ["a folder's component", {}, 'a.js ./cart cart/index.svelte'],
  ['a component by its extension', { 'Cart.ts': '' }, 'a.js ./Cart.astro Cart.astro'],
  [
    "no alias of a neighbour's",
    { 'web/vite.config.js': "export default { resolve: { alias: { '@': '/src' } } };", 'web/src/b.js': '' },
    'api/a.js @/b',
  ],
  [
    'no end to a configuration that refers to itself',
    { 'vite.config.js': 'const a = f(a), f = (x) => f(x) + f(x);\nexport default { alias: { a, ...a } };' },
    'a.js a/b',
  ],
  [
    'the referenced tsconfig that includes the file',
    {
      'tsconfig.json': json({ files: [], references: [{ path: './conf/tools.json' }, { path: './conf/app.json' }] }),
      'conf/tools.json': paths({ '@/*': ['../tools/*'] }, { include: ['../tools'] }),
      'conf/app.json': paths({ '@/*': ['../src/*'] }, { include: ['../src/**/*'] }),
      'tools/b.ts': '',
    },
    'src/a.ts @/b src/b.ts',
  ],
  [
    'a base that a package shares',
    {
      'web/tsconfig.json': json({ extends: ['@shop/config/base', './tsconfig.json'] }),
      'config/package.json': json({ name: '@shop/config' }),
      'config/base.json': paths({ '~/*': [`\${configDir}/src/*`] }),
    },
    'web/src/a.ts ~/b web/src/b.ts',
  ],
  [
    'a dependency on a folder',
    { 'web/package.json': json({ dependencies: { kit: 'file:../ui' } }), 'ui/package.json': '{"main":"dist/b.js"}' },
    'web/a.js kit ui/src/b.ts',
  ],
  [
    'a namespace package in two projects',
    { 'libs/x/pyproject.toml': '[project]\nname = "x"', 'apps/y/pyproject.toml': '[project]\nname = "y"' },
    'apps/y/src/acme/y/a.py acme.x.b libs/x/src/acme/x/b.py',
  ],
  [
    "Poetry's packages",
    { 'pyproject.toml': '[tool.poetry]\npackages = [{ include = "shop", from = "lib" }]' },
    'tests/a.py shop.b lib/shop/b.py',
  ],
  ["pytest's pythonpath", { 'pytest.ini': '[pytest]\r\npythonpath =\r\n  one\r\n  two' }, 'tests/a.py b two/b.py'],
  [
    'a crate with authors above its name',
    { 'w/Cargo.toml': '[package]\nauthors = ["A"]\nname = "wire-format"' },
    'cli/src/main.rs wire_format w/src/lib.rs',
  ],
  [
    "a library's own name and path",
    { 'w/Cargo.toml': '[package]\nname = "w"\n[lib]\nname = "wire"\npath = "src/wire.rs"' },
    'cli/src/main.rs wire w/src/wire.rs',
  ],
  [
    'a module of such a library',
    { 'Cargo.toml': '[package]\nname = "w"\n[lib]\npath = "src/wire.rs"', 'src/wire.rs': '' },
    'src/a.rs crate::b src/b.rs',
  ],
  [
    'a dependency that the workspace renames',
    {
      'Cargo.toml': '[workspace.dependencies]\nproto = { package = "wire", path = "w" }',
      'cli/Cargo.toml': '[package]\nname = "cli"\n[dependencies]\nproto.workspace = true',
      'w/Cargo.toml': '[package]\nname = "wire"',
    },
    'cli/src/main.rs proto w/src/lib.rs',
  ],
  [
    "Go's replace",
    {
      'till/go.mod': 'module till\nreplace (\n\tx.test/rates v1.0.0 => ../fork // ours\n)',
      'fork/go.mod': 'module fork',
    },
    'till/a.go x.test/rates/fx fork/fx/b.go',
  ],
  [
    'go.work',
    {
      'go.work': 'use (\n./till\n./v2\n)',
      'till/go.mod': 'module till',
      'old/go.mod': 'module x.test/rates',
      'old/b.go': 'package a',
      'v2/go.mod': 'module x.test/rates',
    },
    'till/a.go x.test/rates v2/b.go',
  ],
])('%s', (_, files, link) => expectLink(files, link));

test("a root below the repository's top follows the configuration above it", async () => {
  const repo = createRepo({
    'tsconfig.json': paths({ '@/*': ['./src/*'] }),
    'src/lib/a.ts': 'let a;',
    'src/lib/b.ts': 'let b;',
    'src/b.ts': 'let b;',
  });
  const root = join(repo.root, 'src/lib');
  expect([await resolved(root, 'a.ts', '@/lib/b'), await resolved(root, 'a.ts', '@/b')]).toEqual(['b.ts', undefined]);
});
