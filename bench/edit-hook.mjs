// Replays a repository's last commits as a client's edits, and tells how often the after-edit hook speaks and what it
// costs beside a one-shot `trace`. With --clients, Gemini CLI then breaks a caller with its own editor. Linux only.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { open } from '../dist/js/index.js';
import { runAgent } from './agents/launch.mjs';
import { checkout, git, moveTo, scratchFolder } from './checkout.mjs';

const script = (name) => fileURLToPath(new URL(`../dist/js/${name}.js`, import.meta.url));
const TRACE_EVERY = 5;

const { corpora, repository, symbol, commits, clients } = new Command('node bench/edit-hook.mjs')
  .option('--corpora <folder>', 'Holds the clone')
  .option('--repository <name>', 'Its name', 'flask')
  .option('--symbol <name>', 'What to trace', 'send_from_directory')
  .option('--commits <n>', 'How many commits that change code', Number, 100)
  .option('--clients <folder>', 'Where npm installed @google/gemini-cli')
  .parse()
  .opts();
Object.assign(process.env, { CODELORE_HOME: scratchFolder('home'), CODELORE_OFFLINE: '1' });

/** The CPU time of the children that have ended, in milliseconds. */
function childTime() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

function timed(times, cwd, args, input) {
  const before = childTime();
  const output = execFileSync(process.execPath, args, { cwd, input, encoding: 'utf8' });
  times.push(childTime() - before);
  return output;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function replay() {
  const root = checkout(corpora, repository);
  const code = ['*.py', '*.go', '*.ts', '*.tsx', '*.js', '*.rs', '*.java', '*.rb', '*.php'];
  const hashes = git(root, 'rev-list', '--no-merges', '--reverse', `-${commits}`, 'HEAD', '--', ...code).split('\n');
  const lore = await open(root);
  const [hook, trace] = [[], []];
  let silent = 0;
  for (const [index, hash] of hashes.entries()) {
    // As a running server would, this keeps the index of the files before the edit.
    moveTo(root, `${hash}^`);
    await lore.index({ vectors: false });
    git(root, 'read-tree', '--reset', '-u', hash);
    // Without hunks, the hook compares each file with HEAD.
    const paths = git(root, 'diff', '--name-only', '--no-renames', 'HEAD', hash).split('\n');
    const command = paths.map((path) => `*** Add File: ${path}`).join('\n');
    const told = timed(
      hook,
      root,
      [script('edit-hook'), 'codex'],
      JSON.stringify({ cwd: root, tool_input: { command } }),
    );
    if (told) console.log(hash.slice(0, 8), JSON.parse(told).hookSpecificOutput.additionalContext);
    else silent++;
    if (index % TRACE_EVERY === 0) timed(trace, root, [script('codelore'), 'trace', symbol]);
  }
  await lore.close();
  const ratio = (median(hook) / median(trace)).toFixed(2);
  console.log(
    `${repository}: silent on ${silent} of ${hashes.length}; median CPU ${median(hook)} ms, ${ratio} times trace's`,
  );
}

async function inRealClient() {
  const cwd = scratchFolder('shop');
  writeFileSync(join(cwd, 'tax.ts'), 'export function levy() {}\n');
  writeFileSync(join(cwd, 'till.ts'), "import { levy } from './tax';\nlevy();\n");
  git(cwd, 'init', '--quiet');
  const prepare = (home) => {
    const file = join(home, '.gemini/settings.json');
    const settings = JSON.parse(readFileSync(file, 'utf8'));
    settings.general.defaultApprovalMode = 'auto_edit';
    writeFileSync(file, JSON.stringify(settings));
    const args = [script('codelore'), 'setup', '--client', 'gemini', '--yes'];
    execFileSync(process.execPath, args, { cwd, env: { PATH: process.env.PATH, HOME: home, CODELORE_OFFLINE: '1' } });
  };
  const input = { file_path: join(cwd, 'tax.ts'), instruction: 'Rename it', old_string: 'levy', new_string: 'duty' };
  const calls = [{ tool: 'replace', input }];
  const { results, output } = await runAgent('gemini', { clients, cwd, calls, prepare, ownTools: true });
  const isTold = /till\.ts:\d/.test(results[0] ?? '');
  console.log(`gemini: the model was ${isTold ? '' : 'not '}told of the broken caller\n${results[0] ?? output}`);
  if (!isTold) process.exitCode = 1;
}

if (corpora) await replay();
if (clients) await inRealClient();
