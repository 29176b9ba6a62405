// Installs the last commit outside the checkout, from a packed file and from a git URL, and uses it as a user would.
// Usage: node scripts/check-install.mjs [NODE...], where each NODE is another Node executable to try besides this one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { git, scratchFolder } from '../bench/checkout.mjs';
import { connect } from '../bench/compare/programs.mjs';

const MAX_MEGABYTES = 150;
const QUESTION = 'run a task again after a failure';
const ANSWER = 'src/retry.ts#withRetry';
const CONSUMER = `import { type Gap, LoreError, open } from 'codelore';
const lore = await open('project');
const { hits, gaps } = await lore.search({ query: '${QUESTION}' });
const typed: { refs: string[]; gaps: Gap[] } = { refs: hits.map((hit) => hit.ref), gaps };
// @ts-expect-error A query is required, so this line proves that the types are not \`any\`.
const refused: unknown = await lore.search({}).catch((error: unknown) => error);
await lore.close();
if (!(refused instanceof LoreError) || typed.refs[0] !== '${ANSWER}') throw new Error(JSON.stringify(typed));
`;

const checkoutRoot = fileURLToPath(new URL('..', import.meta.url));
const run = (command, args, options) => execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', ...options });
const npm = (args, options) => run('npm', [...args, '--no-audit', '--no-fund'], options);

function writeProject(root) {
  mkdirSync(join(root, 'src'), { recursive: true });
  writeFileSync(
    join(root, 'src/retry.ts'),
    '/** Runs a task again after a failure. */\nexport function withRetry() {}\n',
  );
  // Enough source that workers parse it and embed it.
  const filler = (file) =>
    Array.from({ length: 50 }, (_, n) => `def step_${file}_${n}():\n    return "${'x '.repeat(900)}"\n`);
  for (let file = 0; file < 5; file++) writeFileSync(join(root, `src/m${file}.py`), filler(file).join('\n'.repeat(30)));
  git(root, 'init', '--quiet');
}

async function check(node, spec, flags, home) {
  const cwd = scratchFolder('user');
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH, CODELORE_HOME: home };
  const options = { cwd, env };
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  npm(['install', ...flags, spec], options);
  const installed = readdirSync(join(cwd, 'node_modules'), { recursive: true });
  const megabytes = installed.reduce((sum, name) => sum + lstatSync(join(cwd, 'node_modules', name)).size, 0) / 1e6;
  assert(megabytes <= MAX_MEGABYTES, `The install takes ${megabytes} MB.`);

  writeProject(join(cwd, 'project'));
  const bin = join(cwd, 'node_modules/.bin/codelore');
  const cli = (...args) => JSON.parse(run(bin, ['-C', 'project', '--json', ...args], options));
  const { files, vectors, gaps } = cli('index');
  assert.deepEqual({ files, gaps, done: vectors.done }, { files: 6, gaps: [], done: vectors.total });
  assert.equal(cli('search', QUESTION).hits[0].ref, ANSWER);
  assert.equal(cli('search', '--mode', 'regex', 'def step_4_').total, 50);
  const server = await connect({ command: bin, args: ['serve', 'project'], ...options });
  assert.match(await server.call('search', { query: QUESTION }).finally(server.close), new RegExp(`^${ANSWER}`));

  writeFileSync(join(cwd, 'consumer.ts'), CONSUMER);
  const tsc = join(checkoutRoot, 'node_modules/typescript/bin/tsc');
  run(node, [tsc, '--strict', '--module', 'nodenext', '--target', 'es2023', 'consumer.ts'], options);
  run(node, ['consumer.js'], options);
  return megabytes;
}

const clone = scratchFolder('clone');
git(checkoutRoot, 'clone', '--quiet', '.', clone);
npm(['ci', '--ignore-scripts'], { cwd: clone });
const packed = scratchFolder('packed');
npm(['pack', '--pack-destination', packed], { cwd: clone });
const sources = {
  'packed file, --ignore-scripts': [join(packed, readdirSync(packed)[0]), ['--ignore-scripts']],
  'git URL': [`git+${pathToFileURL(clone)}`, []],
};

// One home for all, so that the model is downloaded once.
const home = scratchFolder('home');
for (const node of [process.execPath, ...process.argv.slice(2).map((path) => resolve(path))]) {
  for (const [source, [spec, flags]] of Object.entries(sources)) {
    const label = `Node ${run(node, ['--version']).trim()}, ${source}`;
    try {
      console.log(`${label}: works, ${(await check(node, spec, flags, home)).toFixed(0)} MB`);
    } catch (error) {
      console.error(`${label}: ${error.message}\n${error.stdout ?? ''}`);
      process.exitCode = 1;
    }
  }
}
