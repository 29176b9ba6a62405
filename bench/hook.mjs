// The prompt hook's time over that of an empty Node script, in interleaved runs. It may be at most 2.
// node bench/hook.mjs [--runs N]      Needs a build.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { scratchFolder } from './checkout.mjs';

const HOOK = fileURLToPath(new URL('../dist/js/prompt-hook.js', import.meta.url));
const options = { runs: { type: 'string', default: '60' }, corpora: { type: 'string' } };
const runs = Number(parseArgs({ options }).values.runs);
const [home, cwd] = [scratchFolder('home'), scratchFolder('project')];
const empty = join(home, 'empty.js');
writeFileSync(empty, '');
mkdirSync(join(cwd, '.git'));
const input = JSON.stringify({ cwd, prompt: 'Find out why the total in #12 ignores tax, and add a test. '.repeat(10) });
const env = { ...process.env, CODELORE_HOME: home };

function timed(...args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { input, env });
  return performance.now() - start;
}

const pairs = Array.from({ length: runs }, () => [timed(empty), timed(HOOK, 'claude')]);
const logs = join(home, 'data/prompts');
const logged = readFileSync(join(logs, readdirSync(logs)[0]), 'utf8')
  .trim()
  .split('\n').length;
if (logged !== runs) throw new Error(`The hook logged ${logged} of ${runs} prompts.`);

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const ratio = median(pairs.map(([base, hook]) => hook / base));
console.table({
  'empty script ms': Math.round(median(pairs.map(([base]) => base))),
  'hook ms': Math.round(median(pairs.map(([, hook]) => hook))),
  'median ratio': Number(ratio.toFixed(2)),
});
console.log(`Load average ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores.`);
if (ratio > 2) process.exitCode = 1;
