import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

const json = (value) => JSON.stringify(value, null, 2);
const SHOP = {
  'package.json': json({
    name: 'shop',
    description: 'Sells things.',
    workspaces: ['apps/*'],
    scripts: { build: 'x', test: 'x', lint: 'x' },
    devDependencies: { vitest: '4' },
  }),
  'pnpm-lock.yaml': '',
  'CONTRIBUTING.md': 'Run `pnpm test` first, never `pnpm test --watch`.\n',
  'apps/web/package.json': json({
    name: 'web',
    main: 'dist/index.js',
    dependencies: { next: '15', local: 'file:/home/someone/lib' },
  }),
  'apps/web/src/index.ts': 'export const start = () => 1;\n',
  'examples/vue/package.json': json({ dependencies: { vue: '3' } }),
  'docs/adr/0001-queue.md': '# Use a queue\n\nStatus: accepted\n',
};

test('says what the project is and where work stopped, without starting the index', async () => {
  const repo = createRepo(SHOP);
  const lore = await repo.open();
  const handoff = await lore.remember({ text: 'Cart done.\nNext: checkout.', category: 'handoff' });
  const mistake = await lore.remember({
    text: 'Must stay lazy.',
    category: 'mistake',
    about: ['apps/web/src/index.ts'],
  });
  repo.write({ 'apps/web/src/index.ts': 'export const start = () => 2;\n', '.env': 'A=1' });
  const { stdout } = await repo.cli(['brief']);
  expect(
    stdout
      .replace(/commit:\w+/, 'commit')
      .replace(/ ?\d{4}-\d\d-\d\d/g, '')
      .split('\n'),
  ).toEqual([
    'shop (package.json) > Sells things.',
    'Stack: TypeScript, Next.js. Tools: pnpm, Vitest',
    'Commands: build `pnpm run build` · test `pnpm test` · lint `pnpm run lint`',
    'Files: ./ 3, apps/ 2, docs/ 1, examples/ 1',
    'Entry points: apps/web/src/index.ts',
    'Packages: apps/web',
    'Branch main, 2 uncommitted files: apps/web/src/index.ts, .env (new)',
    'Last commit > Start',
    `memory:${handoff.id} (handoff,) > Cart done. Next: checkout.`,
    `memory:${mistake.id} (mistake, code changed since) > Must stay lazy.`,
    'Decision docs/adr/0001-queue.md > Use a queue',
    'Warning: Git does not ignore .env, which may hold credentials.',
    '',
  ]);
  expect(existsSync(join(process.env.CODELORE_HOME, 'cache/indexes'))).toBe(false);
  expect((await repo.cli(['brief', 'commands.test'])).stdout).toBe('pnpm test\n');
  await expect(lore.brief({ section: 'comands' })).rejects.toThrow('Did you mean commands?');
  await expect(lore.brief({ section: 'commands.constructor' })).rejects.toThrow('commands has: build, test, lint');
});

test('stays within 500 tokens however much there is, and keeps the handoff', async () => {
  const many = (make) => Object.fromEntries(Array.from({ length: 12 }, (_, n) => make(n)));
  const repo = createRepo({
    ...SHOP,
    ...many((n) => [`apps/a-rather-long-name-${n}/package.json`, n % 2 ? '{' : json({ main: 'package.json' })]),
    ...many((n) => [`.codelore/memory/m${n}.md`, `支付回调必须验证签名 qzx9f${n} `.repeat(50)]),
    '.codelore/memory/h.md': `---\ncategory: handoff\n---\n${'Did much. '.repeat(200)}Next steps: ship it. ${'And so on. '.repeat(50)}`,
  });
  repo.write(many((n) => [`new/deeply/nested/file-${n}.ts`, '']));
  const { stdout } = await repo.cli(['brief']);
  expect(countTokens(stdout)).toBeLessThanOrEqual(500);
  expect(stdout).toMatch(
    /test `pnpm test`.*Next steps: ship it.*More with section: .*memories.*note: .*package\.json was skipped/s,
  );
});

const PROJECTS = [
  [
    {
      'pyproject.toml':
        '# c\n[project]\nname = "a"\ndependencies = ["Django>=5 ; python_version > \'3\'"]\n[dependency-groups]\ndev = ["pytest"]\n',
      'uv.lock': '',
    },
    'Django',
    'uv run pytest',
  ],
  [{ 'requirements.txt': '# flask\nfastapi[all]==1\n', 'conftest.py': '' }, 'FastAPI', 'python -m pytest'],
  [
    {
      'Cargo.toml': '[package]\nname = "a"\n[dependencies]\naxum = { version = "1" }\n',
      'README.md': '```\n$ cargo test --all\n```\n',
    },
    'Axum',
    'cargo test --all',
  ],
  [
    {
      'go.mod': 'module a\nrequire (\n\tgithub.com/labstack/echo/v4 v4.0.0\n\tgorm.io/gorm v1.0.0 // indirect\n)\n',
      Makefile: 'test: x\n\tgo test\n',
    },
    'Echo',
    'make test',
  ],
  [
    {
      'pom.xml':
        '<?xml version="1.0"?>\n<project><!-- c --><parent><groupId>org.springframework.boot</groupId></parent></project>',
      mvnw: '',
    },
    'Spring Boot',
    './mvnw test',
  ],
  [
    { 'build.gradle.kts': '// implementation("io.quarkus:x:1")\nimplementation("io.ktor:ktor-server:2")\n' },
    'Ktor',
    'gradle test',
  ],
  [{ Gemfile: "gem 'rails', '~> 7'\ngroup :test do\n  gem 'rspec-rails'\nend\n" }, 'Rails', 'bundle exec rspec'],
  [
    { 'composer.json': json({ require: { 'laravel/framework': '11' }, scripts: { test: ['phpunit'] } }) },
    'Laravel',
    'composer test',
  ],
  [{ 'pubspec.yaml': 'name: a # c\ndependencies:\n  flutter:\n    sdk: flutter\n' }, 'Flutter', 'flutter test'],
  [{ 'mix.exs': 'defp deps do\n  [{:phoenix, "~> 1.7"}]\nend\n' }, 'Phoenix', 'mix test'],
  [{ 'A.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web">\n</Project>' }, 'ASP.NET Core', 'dotnet test'],
  [{ 'deno.jsonc': '{\n// c\n"imports": { "h": "jsr:@hono/hono@^4" },\n}' }, 'Hono', 'deno test'],
  [
    {
      'package.json': json({ scripts: { test: 'x' }, dependencies: { koa: '1' } }),
      'bun.lock': '',
      'README.md': '`bun test`',
    },
    'Koa',
    'bun run test',
  ],
];

test.each(PROJECTS)('reads %# the same with a BOM and CRLF', async (files, framework, command) => {
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  for (const variant of [files, Object.fromEntries(saved)]) {
    const { sections, gaps } = await (await createRepo(variant, { git: false }).open()).brief();
    expect([sections.stack.frameworks, sections.commands.test.command, gaps]).toEqual([[framework], command, []]);
  }
});

test('a server and a front end in different ecosystems each have their test command', async () => {
  const front = { scripts: { test: 'vitest' }, dependencies: { vue: '3' } };
  const server = { 'pyproject.toml': '[tool.poetry]\n[tool.pytest.ini_options]\n', 'tests/test_a.py': '' };
  const briefOf = async (files) => (await createRepo({ ...server, ...files }).cli(['brief'])).stdout;
  const apart = await briefOf({ 'web/package.json': json(front), 'web/a.test.js': '', 'web/A.vue': '<p/>'.repeat(99) });
  expect(apart).toMatch(/test `poetry run pytest`\nIn web\/: test `npm run test`/);
  expect(apart.match(/\bVue\b/g)).toHaveLength(1);
  const together = await briefOf({ 'package.json': json(front), 'a.test.js': '' });
  expect(together).toContain('test `poetry run pytest` and `npm run test`');
});

test('without a root manifest each package has its commands; settings overrule detection', async () => {
  const repo = createRepo({
    'api/go.mod': 'module api\n',
    '.claude/skills/ship/SKILL.md': '---\ndescription: Ships it\n---\n',
  });
  const lore = await repo.open();
  expect((await lore.brief()).sections.commands.packages['api/'].test.command).toBe('go test ./...');
  repo.write({ 'codelore.json': json({ brief: { commands: { test: './check' } } }) });
  expect((await lore.brief({ section: 'commands.test' })).value).toEqual({
    command: './check',
    source: 'codelore.json',
  });
  expect((await lore.brief({ section: 'skills' })).sections.skills).toMatchObject([
    { name: 'ship', description: 'Ships it' },
  ]);
});

test('the saved manifest is portable and stable, and needs write access', async () => {
  const repo = createRepo(SHOP);
  await expect((await repo.open({ readOnly: true })).brief({ write: true })).rejects.toMatchObject({
    code: 'read-only',
  });
  await expect((await repo.mcp()).call('brief', { write: true })).rejects.toThrow('only reads');
  const lore = await repo.open();
  await lore.remember({ text: 'Private note' });
  const saved = repo.read((await lore.brief({ write: true })).written);
  expect(JSON.parse(saved)).toMatchObject({
    version: 1,
    project: { name: 'shop' },
    commands: { test: { command: 'pnpm test' } },
  });
  for (const leak of [repo.root, '/home/someone', 'Private note']) expect(saved).not.toContain(leak);
  repo.commit('More', { 'apps/web/src/more.ts': '' });
  await lore.brief({ write: true });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('handoff writes the state of the work, and keeps what a person wrote', async () => {
  const repo = createRepo(SHOP);
  const lore = await repo.open();
  await lore.remember({ text: 'Cart done.', category: 'handoff' });
  await lore.remember({ text: '1. Checkout', category: 'plan' });
  await lore.remember({ text: 'Private note', category: 'preference' });
  repo.commit('Add <script>');
  repo.write({ 'new.ts': '' });
  await lore.handoff();
  const text = repo.read('HANDOFF.md');
  expect(text).toMatch(
    /## Summary\n\nCart done\..*## Plan\n\n1\. Checkout.*- new\.ts \(new\).*Add \\<script>.*test `pnpm test`/s,
  );
  expect(text).not.toContain('Private note');
  repo.write({ 'HANDOFF.md': text.replaceAll('\n', '\r\n'), 'newer.ts': '' });
  expect((await lore.handoff()).text).toContain('newer.ts');
  repo.write({ 'HANDOFF.md': `${text}Mine\n` });
  await expect(lore.handoff()).rejects.toMatchObject({ code: 'conflict' });
  await lore.handoff({ force: true });
  expect(repo.read('HANDOFF.md')).not.toContain('Mine');
});

test.skipIf(process.platform === 'win32')('handoff does not write through a link', async () => {
  const repo = createRepo(SHOP);
  symlinkSync('package.json', join(repo.root, 'HANDOFF.md'));
  await expect((await repo.open()).handoff({ force: true })).rejects.toMatchObject({ code: 'refused' });
  expect(repo.read('package.json')).toBe(SHOP['package.json']);
});

test('a HANDOFF.md from elsewhere is pointed out, and one of our own is not repeated', async () => {
  const repo = createRepo(SHOP);
  const lore = await repo.open();
  await lore.remember({ text: 'Cart done. Next: checkout.', category: 'handoff' });
  const { text } = await lore.handoff();
  expect((await repo.cli(['brief'])).stdout).not.toContain('Handoff: read');
  const elsewhere = createRepo({ 'HANDOFF.md': text.replaceAll('\n', '\r\n') });
  expect((await elsewhere.cli(['brief'])).stdout).toContain('Handoff: read HANDOFF.md > Cart done. Next: checkout.');
});
