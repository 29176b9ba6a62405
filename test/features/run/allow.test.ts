// Which commands are allowed, and which scripts an approval shows and binds.
import { expect, it, onTestFinished } from 'vitest';
import { allow, allowVariables } from '../../../src/features/run/allow.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

const json = JSON.stringify;
const repo = createRepo({
  'package.json': json({
    workspaces: ['apps/*'],
    scripts: { test: 'root', all: 'npm test -w api', postinstall: 'setup' },
  }),
  'apps/web/package.json': json({ name: '@shop/web', scripts: { pretest: 'build', test: 'web' } }),
  'apps/api/package.json': json({ name: 'api', scripts: { test: 'api' } }),
  'composer.json': json({ scripts: { test: ['@lint', 'phpunit'], lint: 'phpstan' } }),
  '.env': 'PHRASE=one\n',
});

async function open() {
  const project = await openProject(repo.root);
  onTestFinished(() => project.close());
  return project;
}

async function check(line) {
  const [program, ...args] = line.split(' ');
  return allow({ project: await open(), cwd: repo.root }, program, args);
}

const WEB = ['script pretest in apps/web: build', 'script test in apps/web: web'];
const API = ['script test in apps/api: api'];

it.each([
  ['npm test', ['script test: root']],
  ['npm test -- -w apps/web', ['script test: root']],
  ['npm test -w apps/web', WEB],
  ['npm --workspace=@shop/web run test', WEB],
  ['npm test --prefix apps/web', WEB],
  ['npm -C apps/api t', API],
  ['npm test -sw api', API],
  ['pnpm run test --filter slow', ['script test: root']],
  ['npm test --workspaces', [...API, ...WEB]],
  ['npm run all', ['script all: npm test -w api', ...API]],
  ['npm ci', ['script postinstall: setup']],
  ['pnpm --filter web test', WEB],
  ['pnpm -r test', [...API, ...WEB]],
  ['yarn workspace @shop/web test', WEB],
  ['yarn --cwd apps/api run test', API],
  ['bun --filter api run test', API],
  ['composer test', ['script test: @lint && phpunit', 'script lint: phpstan']],
])('%s shows the scripts that it runs', async (line, scripts) => {
  expect((await check(line)).scripts).toEqual(scripts);
});

it.each([
  ['workspace=apps/api', [...API, ...WEB, 'script test: root']],
  ['fund=false\r\nworkspace[] = apps/api\r\n', [...API, ...WEB, 'script test: root']],
  ['workspaces=false\nworkspaces-update=true\n# workspace=apps/api', ['script test: root']],
])('npm test shows the scripts that it may run if .npmrc holds %j', async (settings, scripts) => {
  repo.write({ '.npmrc': settings });
  onTestFinished(() => repo.write({ '.npmrc': '' }));
  expect((await check('npm test')).scripts).toEqual(scripts);
});

it('allows everyday commands, and refuses their harmful neighbours', async () => {
  const codeOf = (line) =>
    check(line).then(
      () => 'allowed',
      ({ code }) => code,
    );
  const allowed = `uv run --with httpx pytest|go env|go env GOPATH|go get -u|python -m coverage run -m pytest|coverage report -m
    bin/rails test|./bin/rails test:system|prisma generate|npx prisma migrate dev|yarn workspace api vitest|python3.12 -m pytest`;
  const refused = `uv run --with httpx sh|go env -w GOFLAGS=x|python -m coverage run -m timeit 1|bin/rails runner 1|bin/other
    yarn workspace api publish|yarn workspace api run sh|npm test -w missing|npm test --prefi apps/web|npm test -workspace api`;
  for (const [lines, code] of [
    [allowed, 'allowed'],
    [refused, 'refused'],
    ['npm test --prefix ..', 'outside-root'],
  ])
    for (const line of lines.split(/\||\n +/)) expect([line, await codeOf(line)]).toEqual([line, code]);
});

it('lets a command set plain variables only', async () => {
  const own = createRepo({ 'env.js': 'console.log(process.env.CI, process.env.NODE_ENV)' });
  const { runs } = await (await own.open()).run({ command: 'CI=true NODE_ENV=test node env.js' });
  expect(runs).toMatchObject([
    { line: 'CI=true NODE_ENV=test node env.js', output: expect.stringMatching(/^true test/) },
  ]);
  const project = await open();
  for (const env of [{ PATH: '.' }, { NODE_OPTIONS: '--require=./a.js' }, { CODELORE_CHILD: '' }, { BASH_ENV: 'a' }])
    expect(() => allowVariables(project, env)).toThrow('may not set');
});

it('reads git in the ways that agents ask', async () => {
  const lore = await repo.open();
  repo.git('remote', 'add', 'origin', 'https://example.com/shop.git');
  repo.write({ '.env': 'PHRASE=open-sesame \n' });
  for (const line of ['--no-pager diff', 'diff --check', 'stash list', 'remote -v', 'log --grep /api']) {
    const [{ status, output }] = (await lore.run({ command: `git ${line}` })).runs;
    expect([line, status]).toEqual([line, line === 'diff --check' ? 2 : 0]);
    expect(output).not.toContain('sesame');
  }
  for (const line of ['stash drop', 'stash list -p', 'remote remove origin', 'remote -v update'])
    await expect(lore.run({ command: `git ${line}` })).rejects.toMatchObject({ code: 'refused' });
});
