// How to install, break and run each project. Functions are listed by the language's own parser, not by codelore.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseXml } from '@rgrove/parse-xml';
import ts from 'typescript';
import { git } from '../checkout.mjs';

const sourcesOf = (root, pattern) =>
  git(root, 'ls-files', 'src')
    .split('\n')
    .filter((path) => pattern.test(path) && !/\.(?:test|d)\.|test-utils/.test(path));

/** Runs a suite and gives the report that it writes. */
function reportOf(root, command, argsFor, env) {
  const report = `${root}.report`;
  rmSync(report, { force: true });
  const { stderr } = spawnSync(command, argsFor(report), {
    cwd: root,
    env: { ...process.env, ...env },
    maxBuffer: 1e9,
  });
  return existsSync(report) ? readFileSync(report, 'utf8') : { stderr: String(stderr) };
}

const flask = {
  breaks: { throw: 'raise SystemError', return: 'return' },
  install(root) {
    const lock = readFileSync(join(root, 'uv.lock'), 'utf8');
    const pins = 'asgiref blinker click greenlet itsdangerous jinja2 markupsafe pytest python-dotenv werkzeug'
      .split(' ')
      .map((name) => `${name}==${new RegExp(`^name = "${name}"\\nversion = "(.*)"`, 'm').exec(lock)[1]}`);
    execFileSync('python3', ['-m', 'venv', `${root}-tools`]);
    execFileSync(`${root}-tools/bin/pip`, ['install', '--quiet', ...pins, '--editable', root]);
  },
  functions(root) {
    const script = fileURLToPath(new URL('functions.py', import.meta.url));
    return JSON.parse(execFileSync('python3', [script, ...sourcesOf(root, /\.py$/)], { cwd: root }));
  },
  run(root, { files = [], bail = 0 }) {
    const args = (report) => [
      ...['-q', '--tb=native', '--continue-on-collection-errors', `--maxfail=${bail}`, '-p', 'no:cacheprovider'],
      ...[`--junit-xml=${report}`, ...files],
    ];
    const report = reportOf(root, `${root}-tools/bin/pytest`, args);
    if (report.stderr?.includes('while loading conftest')) {
      const all = git(root, 'ls-files', 'tests/test_*.py').split('\n');
      return { ran: 0, failed: all.map((path) => ({ id: path, path })) };
    }
    if (report.stderr !== undefined) throw new Error(`pytest did not run: ${report.stderr}`);
    const cases = parseXml(report).root.children[0].children.filter(({ name }) => name === 'testcase');
    const failed = cases
      .filter(({ children }) => children.some(({ name }) => name === 'failure' || name === 'error'))
      .map(({ attributes: { classname, name } }) => {
        const [, module, owner] = /^(.*?test_\w+)\.?(.*)$/.exec(classname || name);
        const title = classname ? [owner, name.replace(/\[.*/s, '')].filter(Boolean).join('.') : undefined;
        return { id: `${classname} ${name}`, path: `${module.replaceAll('.', '/')}.py`, title };
      });
    return { ran: cases.length, failed };
  },
  isFailureOf: ({ title }, test) => !title || title === [...test.suites, test.name].join('.'),
};

const hono = {
  breaks: { throw: 'throw 0', return: 'return' },
  install(root) {
    const tools = `${root}-tools`;
    mkdirSync(tools, { recursive: true });
    const pins = ['vitest@4.1.9', 'jsdom@22.1.0', 'msw@2.6.0', 'zod@3.23.8'];
    execFileSync('npm', ['install', '--prefix', tools, '--ignore-scripts', '--no-audit', '--no-fund', ...pins]);
    symlinkSync(join(tools, 'node_modules'), join(root, 'node_modules'));
    // Its own settings for the project `main`; the other projects need other runtimes.
    const test = { globals: true, include: ['src/**/*.test.{ts,tsx}'], exclude: ['**/sandbox/**', '**/*.case.test.*'] };
    const config = { oxc: { jsx: { runtime: 'automatic', importSource: './src/jsx' } }, test };
    writeFileSync(join(root, 'vitest.bench.config.mjs'), `export default ${JSON.stringify(config)}`);
    writeFileSync(join(root, '.git/info/exclude'), 'node_modules\nvitest.bench.config.mjs\n');
  },
  functions: (root) =>
    sourcesOf(root, /\.tsx?$/).flatMap((path) => {
      const file = ts.createSourceFile(path, readFileSync(join(root, path), 'utf8'), ts.ScriptTarget.Latest, true);
      const found = [];
      const visit = (node) => {
        const isHeld = ts.isVariableDeclaration(node.parent ?? node) || ts.isPropertyDeclaration(node.parent ?? node);
        const name = ts.isConstructorDeclaration(node) ? 'constructor' : (isHeld ? node.parent : node).name?.getText();
        if (ts.isFunctionLike(node) && node.body && ts.isBlock(node.body) && name) {
          const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
          found.push({ path, line, name, offset: node.body.getStart() + 1, wrap: '\n%;' });
        }
        ts.forEachChild(node, visit);
      };
      visit(file);
      return found;
    }),
  /** `related` leaves out files that never import the path. */
  run(root, { files = [], bail = 0, related }) {
    const args = (report) => [
      'node_modules/vitest/vitest.mjs',
      ...(related ? ['related', related, '--run'] : ['run', ...files]),
      ...['--config', 'vitest.bench.config.mjs', '--includeTaskLocation', '--maxWorkers=1', `--bail=${bail}`],
      ...['--testTimeout=60000', '--hookTimeout=60000', '--reporter=json', `--outputFile=${report}`],
    ];
    const report = reportOf(root, process.execPath, args, { NODE_COMPILE_CACHE: `${root}-tools/compiled` });
    if (report.stderr !== undefined) throw new Error(`vitest did not run: ${report.stderr}`);
    const { numTotalTests, testResults } = JSON.parse(report);
    const failed = testResults.flatMap(({ name, status, assertionResults }) => {
      const path = relative(root, name);
      const tests = assertionResults.filter((test) => test.status === 'failed');
      if (status === 'failed' && assertionResults.length === 0) return { id: path, path };
      // A failed `beforeAll` fails its suite and leaves the tests in it unrun.
      const unrun =
        status === 'failed' && tests.length === 0 ? assertionResults.filter((test) => test.status === 'skipped') : [];
      return [...tests, ...unrun].map(({ fullName, title, location }) => ({
        id: `${path} ${fullName}`,
        path,
        title,
        line: location?.line,
      }));
    });
    return { ran: numTotalTests, failed };
  },
  // A title may be a template, so a test is known by where it is written.
  isFailureOf: ({ title, line }, test) => title === undefined || (test.startLine <= line && line <= test.endLine),
};

export const SUITES = { flask, hono };
