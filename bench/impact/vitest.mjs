// The project whose tests Vitest runs.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import ts from 'typescript';
import { reportOf, sourcesOf } from './programs.mjs';

export const hono = {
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
    sourcesOf(root, 'src', /\.tsx?$/).flatMap((path) => {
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
  run(root, { tests: named = [], bail = 0, related }) {
    const files = [...new Set(named.map(({ path }) => path))];
    const args = (report) => [
      'node_modules/vitest/vitest.mjs',
      ...(related ? ['related', related.path, '--run'] : ['run', ...files]),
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
