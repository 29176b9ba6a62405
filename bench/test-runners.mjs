// Runs `run --tests` against real test runners, on right and on broken code. It installs no runner: a project whose
// programs are missing is skipped and named. Poetry, uv, Maven and Gradle fetch the few packages that the projects name.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { PROJECTS } from './test-runners/projects.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** A node_modules folder with vitest, jest, mocha and tsx. */
    modules: { type: 'string', default: 'node_modules' },
    /** Prints what each runner printed. */
    verbose: { type: 'boolean' },
  },
});
const scratch = mkdtempSync(join(tmpdir(), 'codelore-runners-'));
process.env.CODELORE_HOME = join(scratch, 'home');
process.env.CODELORE_OFFLINE = '1';
const { open } = await import('../dist/js/index.js');

const folders = [resolve(values.modules, '.bin'), ...process.env.PATH.split(delimiter)];
const isInstalled = (program) => folders.some((folder) => existsSync(join(folder, program)));
const IGNORED = 'node_modules .venv target build .gradle coverage .coverage .pytest_cache __pycache__'.split(' ');

function create(root, { files, prepare }) {
  for (const [path, text] of Object.entries({ ...files, '.gitignore': IGNORED.join('\n') })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  if (files['package.json']) symlinkSync(resolve(values.modules), join(root, 'node_modules'), 'junction');
  const commit = ['git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-m', 'Start'];
  for (const [program, ...args] of [...(prepare ? [prepare] : []), ['git', 'init'], ['git', 'add', '.'], commit])
    execFileSync(program, args, { cwd: root, stdio: 'pipe' });
}

async function measure(root, project) {
  create(root, project);
  const [path, text] = Object.entries(project.files).find(([, source]) => source.includes('n * 2'));
  const lore = await open(root);
  const run = async (tests, body) => {
    writeFileSync(join(root, path), text.replace('n * 2', body));
    const { ok, runs } = await lore.run({ tests, timeout: 900 });
    if (values.verbose) for (const { line, output } of runs) console.log(`$ ${line}\n${output}`);
    return { ok, line: runs.map(({ line }) => line).join('; '), ...runs[0]?.tests };
  };
  try {
    const [right, broken, all] = [
      await run('affected', 'n * (2)'),
      await run('affected', 'n * 3'),
      await run('all', 'n * 2'),
    ];
    const [failure = {}] = broken.failures ?? [];
    const checks = {
      'passes on right code': right.ok && right.passed !== 0,
      'fails on broken code': !broken.ok && broken.failed > 0,
      "names the failure's file and line": /tax/i.test(failure.path) && !!(failure.line ?? failure.origin),
      'runs the unrelated test with all': !all.ok && /fee/i.test(all.failures?.map(({ name }) => name).join()),
    };
    return { line: right.line, wrong: Object.keys(checks).filter((name) => !checks[name]) };
  } finally {
    await lore.close();
  }
}

for (const name of positionals.length > 0 ? positionals : Object.keys(PROJECTS)) {
  const missing = PROJECTS[name].needs.filter((program) => !isInstalled(program));
  if (missing.length > 0) {
    console.log(`${name}: skipped, since ${missing.join(' and ')} is not installed`);
    continue;
  }
  const { line, wrong } = await measure(join(scratch, name), PROJECTS[name]).catch(({ message }) => ({
    wrong: [message],
  }));
  console.log(`${name}: ${wrong.length > 0 ? `NOT MET: ${wrong.join('; ')}` : 'right'}  ${line ?? ''}`);
  if (wrong.length > 0) process.exitCode = 1;
}
rmSync(scratch, { recursive: true, force: true });
